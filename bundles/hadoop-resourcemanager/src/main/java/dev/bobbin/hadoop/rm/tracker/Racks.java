package dev.bobbin.hadoop.rm.tracker;

import dev.bobbin.api.settings.Settings;
import java.util.List;
import org.apache.hadoop.fs.CommonConfigurationKeysPublic;
import org.apache.hadoop.net.CachedDNSToSwitchMapping;
import org.apache.hadoop.net.DNSToSwitchMapping;
import org.apache.hadoop.net.NetworkTopology;
import org.apache.hadoop.net.NodeBase;
import org.apache.hadoop.net.ScriptBasedMapping;
import org.apache.hadoop.util.ReflectionUtils;
import org.apache.hadoop.yarn.conf.YarnConfiguration;

/** Finds a host's rack by Hadoop's topology settings. That may take a name lookup and a script. */
final class Racks {
    private static final String MAPPING = CommonConfigurationKeysPublic.NET_TOPOLOGY_NODE_SWITCH_MAPPING_IMPL_KEY;

    private final DNSToSwitchMapping mapping;

    Racks(Settings settings, YarnConfiguration hadoop) {
        Class<? extends DNSToSwitchMapping> type = settings.<Class<? extends DNSToSwitchMapping>>parse(
                        MAPPING, Racks::load)
                .orElse(ScriptBasedMapping.class);
        DNSToSwitchMapping chosen = ReflectionUtils.newInstance(type, hadoop);
        // The cache also turns names into addresses, which is what masters hand to the same mapping.
        mapping = chosen instanceof CachedDNSToSwitchMapping ? chosen : new CachedDNSToSwitchMapping(chosen);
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

    String of(String host) {
        List<String> racks = mapping.resolve(List.of(host));
        if (racks == null || racks.isEmpty() || racks.get(0) == null) {
            return NetworkTopology.DEFAULT_RACK;
        }
        String rack = racks.get(0);
        return NodeBase.normalize(rack.startsWith("/") ? rack : "/" + rack);
    }
}
