package dev.bobbin.resourcemanager.rollout;

import dev.bobbin.host.PluginJar;
import java.io.IOException;
import java.util.List;
import java.util.Optional;

/**
 * What one node should have of one bundle. Versions that it does not name are left alone.
 *
 * @param taking the roll-outs whose versions have yet to be taken from the node
 * @param outranking further versions that must go
 */
record NodeOrder(String bundle, Optional<Rollout> wanted, List<Rollout> taking, List<String> outranking) {
    /**
     * Installs before it removes, so that the node's devices are never without a plugin.
     *
     * @param isNew whether the node may not have seen this order yet
     * @return whether it has changed anything
     */
    boolean carryOut(NodeGateway gateway, String address, List<NodePlugin> all, WantedPlugins jars, boolean isNew)
            throws IOException {
        List<NodePlugin> own =
                all.stream().filter(each -> each.bundle().equals(bundle)).toList();
        boolean hasChanged = false;
        if (wanted.isPresent()) {
            Rollout rollout = wanted.get();
            List<NodePlugin> present = own.stream()
                    .filter(each -> each.version().equals(rollout.version()))
                    .toList();
            boolean mayHaveRefused = present.stream()
                    .anyMatch(each -> !each.isBuiltIn() && each.work().isEmpty());
            if (present.isEmpty() || (isNew && rollout.allowsFewerDevices() && mayHaveRefused)) {
                gateway.install(address, jars.jar(bundle, rollout.version()), rollout.allowsFewerDevices());
                hasChanged = true;
            }
        }
        for (String version : own.stream()
                .filter(each -> !each.isBuiltIn())
                .map(NodePlugin::version)
                .distinct()
                .filter(version -> isUnwanted(version, own))
                .toList()) {
            gateway.remove(address, bundle + "@" + version);
            hasChanged = true;
        }
        return hasChanged;
    }

    private boolean isUnwanted(String version, List<NodePlugin> own) {
        if (wanted.map(Rollout::version).equals(Optional.of(version))) {
            return false;
        }
        boolean canGoBack =
                wanted.isPresent() || own.stream().anyMatch(each -> PluginJar.isOlder(each.version(), version));
        return outranking.contains(version)
                || taking.stream()
                        .anyMatch(rollout -> rollout.removes(version)
                                || (rollout.version().equals(version)
                                        && (canGoBack || rollout.state() != Rollout.State.ROLLED_BACK)));
    }
}
