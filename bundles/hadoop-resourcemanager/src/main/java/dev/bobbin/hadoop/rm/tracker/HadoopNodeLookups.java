package dev.bobbin.hadoop.rm.tracker;

import dev.bobbin.api.settings.Settings;
import dev.bobbin.config.ByteOrderMarks;
import dev.bobbin.hadoop.wire.HadoopContext;
import dev.bobbin.resourcemanager.membership.NodeLookups;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.apache.hadoop.fs.CommonConfigurationKeysPublic;
import org.apache.hadoop.net.CachedDNSToSwitchMapping;
import org.apache.hadoop.net.DNSToSwitchMapping;
import org.apache.hadoop.net.NetUtils;
import org.apache.hadoop.net.NetworkTopology;
import org.apache.hadoop.net.NodeBase;
import org.apache.hadoop.net.ScriptBasedMapping;
import org.apache.hadoop.util.HostsFileReader;
import org.apache.hadoop.util.ReflectionUtils;
import org.apache.hadoop.util.VersionUtil;
import org.apache.hadoop.yarn.conf.YarnConfiguration;
import org.apache.hadoop.yarn.util.YarnVersionInfo;

/** Looks nodes up with Hadoop's own readers and topology mappings. */
public final class HadoopNodeLookups implements NodeLookups {
    private static final String MAPPING = CommonConfigurationKeysPublic.NET_TOPOLOGY_NODE_SWITCH_MAPPING_IMPL_KEY;

    private final DNSToSwitchMapping racks;

    /** Whether there is no topology, so that a node's registration needs no look-up of its name. */
    private final boolean isFlat;

    public HadoopNodeLookups(Settings settings, YarnConfiguration hadoop) {
        Class<? extends DNSToSwitchMapping> type = settings.<Class<? extends DNSToSwitchMapping>>parse(
                        MAPPING, HadoopNodeLookups::load)
                .orElse(ScriptBasedMapping.class);
        isFlat = type == ScriptBasedMapping.class
                && hadoop.get(CommonConfigurationKeysPublic.NET_TOPOLOGY_SCRIPT_FILE_NAME_KEY) == null;
        DNSToSwitchMapping chosen = ReflectionUtils.newInstance(type, hadoop);
        // The cache also turns names into addresses, which is what masters hand to the same mapping.
        racks = chosen instanceof CachedDNSToSwitchMapping ? chosen : new CachedDNSToSwitchMapping(chosen);
    }

    private static Class<? extends DNSToSwitchMapping> load(String name) {
        try {
            return Class.forName(name).asSubclass(DNSToSwitchMapping.class);
        } catch (ClassNotFoundException | ClassCastException e) {
            throw new IllegalArgumentException(
                    name
                            + " is not one of Hadoop's topology mappings; use org.apache.hadoop.net.ScriptBasedMapping or TableMapping",
                    e);
        }
    }

    @Override
    public String rackOf(String host) {
        List<String> found = isFlat ? List.of() : HadoopContext.call(() -> racks.resolve(List.of(host)));
        if (found == null || found.isEmpty() || found.get(0) == null) {
            return NetworkTopology.DEFAULT_RACK;
        }
        String rack = found.get(0);
        return NodeBase.normalize(rack.startsWith("/") ? rack : "/" + rack);
    }

    @Override
    public Map<String, Optional<Integer>> hostsIn(Path file) throws IOException {
        try (InputStream text = content(file)) {
            // Read as an exclude file, which may be XML as well as text.
            Map<String, Optional<Integer>> hosts = new HashMap<>();
            HadoopContext.call(() -> new HostsFileReader("", null, file.toString(), text))
                    .getHostDetails()
                    .getExcludedMap()
                    .forEach((host, timeout) -> hosts.put(host, Optional.ofNullable(timeout)));
            return hosts;
        }
    }

    /** Hadoop's reader would take a byte order mark, or a comment that no space comes before, for part of a name. */
    private static InputStream content(Path file) throws IOException {
        if (file.toString().toLowerCase(Locale.ROOT).endsWith(".xml")) {
            return Files.newInputStream(file);
        }
        String text = new String(Files.readAllBytes(file), StandardCharsets.UTF_8);
        if (text.contains("\0")) {
            throw new IOException("it is not UTF-8 text; save it as that");
        }
        return new ByteArrayInputStream(
                ByteOrderMarks.strip(text).replaceAll("#.*|[\\u00A0,]", " ").getBytes(StandardCharsets.UTF_8));
    }

    @Override
    public String addressOf(String host) {
        return NetUtils.normalizeHostName(host);
    }

    @Override
    public boolean resolves(String host) {
        return HadoopContext.call(
                () -> !NetUtils.createSocketAddrForHost(host, 0).isUnresolved());
    }

    @Override
    public String ownVersion() {
        return HadoopContext.call(YarnVersionInfo::getVersion);
    }

    @Override
    public int compareVersions(String one, String other) {
        return VersionUtil.compareVersions(one, other);
    }
}
