package dev.bobbin.resourcemanager.policy;

import dev.bobbin.api.plugin.PluginKind;
import dev.bobbin.api.settings.ConfigurationException;
import dev.bobbin.api.settings.Settings;
import dev.bobbin.cluster.ClusterLoop;
import dev.bobbin.cluster.protocol.PolicyChange;
import dev.bobbin.host.AvailablePlugin;
import dev.bobbin.host.PluginException;
import dev.bobbin.host.PluginHost;
import dev.bobbin.kernel.LoopReport;
import dev.bobbin.kernel.policy.PolicyRefusedException;
import dev.bobbin.kernel.policy.PolicyReport.Failure;
import dev.bobbin.kernel.policy.Snapshot;
import dev.bobbin.resourcemanager.history.ChangeRequest;
import dev.bobbin.resourcemanager.history.PolicyEvent;
import dev.bobbin.resourcemanager.history.PolicyEvent.Action;
import dev.bobbin.resourcemanager.history.PolicyEvent.Subject;
import dev.bobbin.resourcemanager.history.PolicyHistory;
import dev.bobbin.resourcemanager.policy.RollbackChain.Target;
import java.time.Duration;
import java.util.Collections;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Puts changes in force in the kernel, and then in the store and the history. The caller holds the {@link ChangeLock}.
 *
 * @param failures what the kernel has reported, on its own thread, and the store does not reflect yet
 */
record PolicySwapper(
        PluginHost host, ClusterLoop cluster, PolicyStore store, PolicyHistory history, Queue<Failure> failures) {
    private static final Logger LOG = LoggerFactory.getLogger(PolicySwapper.class);
    private static final int MAX_ABANDONED_PLUGIN_CALLS = 16;

    /** A policy in force has failed while a change was prepared, which might therefore bring it back. */
    static final class StaleChangeException extends RuntimeException {
        private static final long serialVersionUID = 1;
    }

    PolicyLoader loader() {
        Settings settings = store.state().configuration().settings();
        return new PolicyLoader(host, host.executor(), PolicyLoader.timeout(settings));
    }

    PendingChange newChange() {
        return new PendingChange(loader(), store.state());
    }

    /** A plain name stands for the highest version that has not been rolled back, if there is one. */
    Optional<AvailablePlugin> resolve(PluginKind kind, String name, Consumer<String> warnings) {
        return host.find(kind, name).map(newest -> {
            if (name.contains("@") || !history.isRolledBack(Subject.of(newest))) {
                return newest;
            }
            Optional<AvailablePlugin> earlier = host.offers().stream()
                    .filter(plugin -> plugin.kind() == kind
                            && plugin.name().equals(newest.name())
                            && !history.isRolledBack(Subject.of(plugin)))
                    .findFirst();
            earlier.ifPresent(plugin ->
                    warnings.accept("Version " + newest.version() + " was rolled back, so this is " + plugin.version()
                            + ". To use it all the same, name " + newest.name() + "@" + newest.version() + "."));
            return earlier.orElse(newest);
        });
    }

    /** As {@link #resolve}, for a plugin that is to be tried. */
    AvailablePlugin find(PluginKind kind, String name, Consumer<String> warnings) {
        AvailablePlugin plugin = resolve(kind, name, warnings)
                .orElseThrow(() -> new PluginException(PluginException.Fault.UNKNOWN, host.unknown(kind, name)));
        if (!plugin.isBuiltIn()) {
            refuseIfThreadsAreStuck();
        }
        return plugin;
    }

    /** Throws {@link ConfigurationException} once so many are that no unproven code should run. */
    void refuseIfThreadsAreStuck() {
        int writers = cluster.load().abandonedThreads();
        int calls = host.executor().abandoned();
        if (writers >= LoopReport.MAX_ABANDONED || calls >= MAX_ABANDONED_PLUGIN_CALLS) {
            throw new ConfigurationException((writers + calls) + " threads are stuck in plugins, so no installed"
                    + " plugin is tried before the ResourceManager restarts. Built-in ones and rollbacks still work.");
        }
    }

    /**
     * Rehearses a change, and makes it between two scheduling rounds.
     *
     * @return a swap for each kind in it
     * @throws ConfigurationException with every fault; the kernel is then as it was
     */
    List<PolicySwap> apply(PendingChange change, Action action, ChangeRequest request) {
        Runnable endTrial = change.beginTrial();
        try {
            return make(change, action, request);
        } finally {
            endTrial.run();
        }
    }

    private List<PolicySwap> make(PendingChange change, Action action, ChangeRequest request) {
        PolicyChange prepared = change.forKernel();
        PolicyState before = store.state();
        boolean isOfKernel = !change.policies().isEmpty()
                || change.admission().isEmpty()
                || prepared.settings().isPresent();
        PolicyState next = before.after(change);
        Duration pause = isOfKernel ? rehearseAndCommit(change, action, prepared, before, next) : Duration.ZERO;

        PolicyChoices choices = change.choices();

        next = prepared.settings().isPresent() ? next : next.keepingCalculatorOf(before);
        store.set(next).ifPresent(change::warn);
        Map<PluginKind, PolicySwap> swaps = new EnumMap<>(PluginKind.class);
        for (LoadedPolicy policy : change.policies()) {
            PluginKind kind = policy.id().kind();
            PluginId previous = before.choices().plugin(kind);
            swaps.put(
                    kind,
                    new PolicySwap(
                            kind,
                            policy.plugin().name(),
                            policy.plugin().version(),
                            previous.name(),
                            previous.version(),
                            pause,
                            change.warnings()));
        }
        AdmissionChoice admission = choices.admission();
        boolean isUnused = admission.chain().isEmpty()
                && before.choices().admission().chain().isEmpty();
        if (change.admission().isPresent() && !(isOfKernel && isUnused)) {
            Subject previous = before.choices().admission().subject();
            swaps.put(
                    PluginKind.ADMISSION,
                    new PolicySwap(
                            PluginKind.ADMISSION,
                            admission.name(),
                            admission.subject().version(),
                            previous.name(),
                            previous.version(),
                            Duration.ZERO,
                            change.warnings()));
        }
        record(before.choices(), swaps.keySet(), action, request, pause);
        return List.copyOf(swaps.values());
    }

    /** Returns the pause. */
    private Duration rehearseAndCommit(
            PendingChange change, Action action, PolicyChange prepared, PolicyState before, PolicyState next) {
        AtomicReference<Snapshot> snapshot = new AtomicReference<>();
        Duration copying = cluster.longestStallDuring(() -> snapshot.set(cluster.sample()));
        HarmRehearsal rehearsal = new HarmRehearsal(change, before, Objects.requireNonNull(snapshot.get()));
        if (action == Action.USE || action == Action.UPGRADE) {
            rehearsal.refuseHarms(action == Action.UPGRADE);
        } else {
            // What the files ask for is not refused for a harm, which they have no way to accept.
            rehearsal.harms().forEach(finding -> change.warn(finding.evidence()));
        }
        boolean beginsBudget =
                change.isStart() || (next.proven().isKernelOnProbation() && next.swaps() != before.swaps());
        OptionalDouble budget = beginsBudget ? OptionalDouble.of(next.killBudget()) : OptionalDouble.empty();
        return Collections.max(List.of(copying, commit(change, prepared, budget)));
    }

    /**
     * Returns the pause. A policy may pass its rehearsal and still fail here.
     *
     * @param budget for killing, if a term or a probation begins. It must hold from the policy's first decision
     */
    private Duration commit(PendingChange change, PolicyChange prepared, OptionalDouble budget) {
        try {
            return cluster.longestStallDuring(() -> cluster.run(kernel -> {
                if (failures.stream().anyMatch(failure -> !failure.isQueuePlan())) {
                    throw new StaleChangeException();
                }
                kernel.policies().apply(prepared);
                budget.ifPresent(share -> {
                    kernel.policies().allowKilling(share);
                    kernel.policies().restartFigures();
                });
            }));
        } catch (PolicyRefusedException e) {
            change.blame(e.kind(), e.name());
            throw new ConfigurationException(String.valueOf(e.getMessage()));
        }
    }

    /** A refresh or a reload gets one line, unless it replaces policies. */
    private void record(
            PolicyChoices before, Set<PluginKind> kinds, Action action, ChangeRequest request, Duration pause) {
        PolicyChoices now = store.state().choices();
        List<PluginKind> shown = kinds.stream()
                .filter(kind ->
                        action != Action.REFRESH || !before.subject(kind).equals(now.subject(kind)))
                .toList();
        if (shown.isEmpty()) {
            history.add(PolicyEvent.replacement(action, Subject.NONE, Subject.NONE, request, pause));
        }
        for (PluginKind kind : shown) {
            // With the same scheduler on another's queues, it is their owner that has changed.
            boolean isOfQueues = kind == PluginKind.SCHEDULER
                    && before.plugin(kind).equals(now.plugin(kind))
                    && (action == Action.RELOAD || action == Action.EDIT || action == Action.UPGRADE);
            Subject subject = now.queueOwner()
                    .filter(owner -> isOfQueues)
                    .map(PluginId::subject)
                    .orElse(now.subject(kind));
            Subject former = before.queueOwner()
                    .filter(owner -> isOfQueues)
                    .map(PluginId::subject)
                    .orElse(before.subject(kind));
            Subject previous = action == Action.START ? Subject.NONE : former;
            history.add(PolicyEvent.replacement(action, subject, previous, request, pause));
            LOG.info(
                    "The {} is now {} ({})",
                    kind.label(),
                    now.name(kind),
                    now.subject(kind).origin());
        }
    }

    /**
     * Returns to earlier policies without a rehearsal, since the kernel has nothing better meanwhile.
     *
     * @return the pause
     * @throws ConfigurationException if they cannot be had
     */
    Duration restore(Target target) {
        PolicyState before = store.state();
        Optional<PluginId> queues = before.choices().queueOwner();
        List<LoadedPolicy> policies = target.plugins()
                .filter(id -> id.equals(target.policy()) || !queues.equals(target.queueOwner()))
                .map(id -> reload(id, before))
                .toList();
        PolicyChange change =
                new PolicyChange(policies.stream().map(LoadedPolicy::policy).toList(), Optional.empty());
        Duration pause;
        try {
            pause = cluster.longestStallDuring(
                    () -> cluster.run(kernel -> kernel.policies().apply(change)));
        } catch (PolicyRefusedException e) {
            throw new ConfigurationException(String.valueOf(e.getMessage()));
        }
        PolicyChoices choices = before.choices()
                .with(target.policy())
                .withQueuesOf(target.queueOwner().or(() -> queues));
        store.set(before.returnedTo(choices, before.rollbacks().without(target::equals), policies)
                .keepingCalculatorOf(before));
        return pause;
    }

    /** A new instance, from the files as they were last read if that was since the last refresh; failing that, the old instance. */
    private LoadedPolicy reload(PluginId id, PolicyState state) {
        Optional<LoadedPolicy> earlier = state.policy(id);
        Optional<LoadedPolicy> recent =
                earlier.filter(policy -> policy.context().configuration().equals(state.configuration()));
        AvailablePlugin plugin = recent.map(LoadedPolicy::plugin)
                .or(() -> id.in(host))
                .orElseThrow(() -> new ConfigurationException(id.name() + " is no longer installed"));
        PolicyContext context =
                recent.map(LoadedPolicy::context).orElseGet(() -> new PolicyContext(state.configuration()));
        try {
            return loader().load(plugin, context);
        } catch (ConfigurationException e) {
            return earlier.orElseThrow(() -> e);
        }
    }
}
