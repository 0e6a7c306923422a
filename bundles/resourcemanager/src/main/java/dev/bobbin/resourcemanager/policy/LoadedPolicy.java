package dev.bobbin.resourcemanager.policy;

import dev.bobbin.api.plugin.PluginKind;
import dev.bobbin.api.queue.QueuePlan;
import dev.bobbin.host.AvailablePlugin;
import dev.bobbin.kernel.policy.PreparedPolicy;
import java.util.List;
import java.util.Optional;

/** An instance of a plugin's policy that has read its configuration, with what it takes to make another like it. */
record LoadedPolicy(AvailablePlugin plugin, PolicyContext context, PreparedPolicy policy, List<DeclaredHarm> declared) {
    PluginId id() {
        return PluginId.of(plugin);
    }

    boolean is(PluginKind kind, String name) {
        return plugin.kind() == kind && plugin.name().equals(name);
    }

    boolean bringsQueues() {
        return policy.plan().isPresent();
    }

    /** The calculator that its queue plan names. */
    Optional<String> calculatorHint() {
        return policy.plan().flatMap(QueuePlan::calculator);
    }
}
