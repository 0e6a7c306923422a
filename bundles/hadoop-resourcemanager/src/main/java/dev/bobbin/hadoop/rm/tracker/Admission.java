package dev.bobbin.hadoop.rm.tracker;

import dev.bobbin.config.Configuration;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.hadoop.net.NetUtils;
import org.apache.hadoop.util.HostsFileReader;
import org.apache.hadoop.util.VersionUtil;
import org.apache.hadoop.yarn.conf.YarnConfiguration;
import org.apache.hadoop.yarn.util.YarnVersionInfo;

/** Which NodeManagers may join: the include and exclude files as they were when it was made, and the least version. */
final class Admission {
    private static final String INCLUDE = YarnConfiguration.RM_NODES_INCLUDE_FILE_PATH;
    private static final String EXCLUDE = YarnConfiguration.RM_NODES_EXCLUDE_FILE_PATH;
    private static final String VERSION = YarnConfiguration.RM_NODEMANAGER_MINIMUM_VERSION;
    private static final String KNOWN_NAME = YarnConfiguration.RM_NM_REGISTRATION_IP_HOSTNAME_CHECK_KEY;

    private final Set<String> included;
    /** Each with its own time-out in seconds, which only a file in XML can give. */
    private final Map<String, Optional<Integer>> excluded;

    private final Optional<String> leastVersion;
    private final boolean needsKnownName;

    Admission(Configuration configuration) {
        included = hosts(configuration, INCLUDE).keySet();
        excluded = hosts(configuration, EXCLUDE);
        needsKnownName = configuration.settings().flag(KNOWN_NAME, false);
        leastVersion = configuration
                .settings()
                .text(VERSION)
                .filter(version -> !version.equals("NONE"))
                .map(version -> version.equals("EqualToRM") ? YarnVersionInfo.getVersion() : version);
    }

    private static Map<String, Optional<Integer>> hosts(Configuration configuration, String key) {
        return configuration
                .settings()
                .parse(key, name -> {
                    Path file = configuration.directory().resolve(name);
                    try (InputStream text = content(file)) {
                        // Read as an exclude file, which may be XML as well as text.
                        Map<String, Optional<Integer>> hosts = new HashMap<>();
                        new HostsFileReader("", null, file.toString(), text)
                                .getHostDetails()
                                .getExcludedMap()
                                .forEach((host, timeout) ->
                                        hosts.put(host.strip().toLowerCase(Locale.ROOT), Optional.ofNullable(timeout)));
                        return hosts;
                    } catch (IOException | RuntimeException e) {
                        throw new IllegalArgumentException("cannot read the hosts in " + file + ": " + e, e);
                    }
                })
                .orElse(Map.of());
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
                text.replaceAll("#.*|[\\uFEFF\\u00A0,]", " ").getBytes(StandardCharsets.UTF_8));
    }

    /** Why the nodes of a host may not join. This may take a name lookup. */
    Optional<String> toHost(String host) {
        if (!included.isEmpty() && listed(included, host).isEmpty()) {
            return Optional.of("the file of " + INCLUDE + " does not list its host");
        }
        return listed(excluded.keySet(), host).map(name -> "the file of " + EXCLUDE + " lists its host");
    }

    Optional<Integer> timeoutOf(String host) {
        return listed(excluded.keySet(), host).flatMap(name -> excluded.getOrDefault(name, Optional.empty()));
    }

    /** This may take a name lookup. */
    Optional<String> toName(String host) {
        return needsKnownName && NetUtils.createSocketAddrForHost(host, 0).isUnresolved()
                ? Optional.of("its host name does not resolve (" + KNOWN_NAME + ")")
                : Optional.empty();
    }

    Optional<String> toVersion(String version) {
        return leastVersion
                .filter(least -> VersionUtil.compareVersions(version, least) < 0)
                .map(least -> "its version " + version + " is below " + least + " (" + VERSION + ")");
    }

    private static Optional<String> listed(Set<String> hosts, String host) {
        return hosts.isEmpty()
                ? Optional.empty()
                : Optional.of(host.toLowerCase(Locale.ROOT))
                        .filter(hosts::contains)
                        .or(() -> Optional.of(NetUtils.normalizeHostName(host)).filter(hosts::contains));
    }
}
