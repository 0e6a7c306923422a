package dev.bobbin.resourcemanager.policy;

import dev.bobbin.api.plugin.PluginKind;
import dev.bobbin.api.settings.ConfigurationException;
import dev.bobbin.api.settings.Faults;
import dev.bobbin.host.PluginFailure;
import dev.bobbin.kernel.policy.OutcomeFigures.PolicyTime;
import dev.bobbin.kernel.policy.PolicyReport.Failure;
import dev.bobbin.kernel.policy.PreparedPolicy;
import dev.bobbin.kernel.policy.Rehearsal;
import dev.bobbin.kernel.policy.Snapshot;
import dev.bobbin.kernel.protocol.KernelException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Runs copies of a change's policies on a snapshot, beside copies of those in force that it keeps. Each step throws
 * {@link ConfigurationException} if it hangs, or if a policy of the change fails.
 */
final class PolicyRehearsal implements AutoCloseable {
    /** So that a full cluster has decisions to make too. */
    private static final double RELEASED_SHARE = 0.1;

    /** Longer than the kernel puts up with a policy that makes no progress. */
    private static final Duration CHECKED_TIME = Duration.ofSeconds(5);

    private final PendingChange change;
    private final PolicyLoader loader;
    private final List<LoadedPolicy> added;
    private final List<LoadedPolicy> kept;
    private final Rehearsal rehearsal;
    private final RehearsalTimer timer;

    /** How many threads are in the rehearsal. Between two steps, those are the ones that hang. */
    private final AtomicInteger threads = new AtomicInteger();

    /** With an empty change, it shows what the policies in force would do. */
    PolicyRehearsal(PendingChange change, PolicyState state, Snapshot snapshot) {
        this(change, state, snapshot.rehearse());
    }

    PolicyRehearsal(PendingChange change, PolicyState state, Rehearsal rehearsal) {
        this.change = change;
        loader = change.loader();
        added = change.policies();
        this.rehearsal = rehearsal;
        timer = new RehearsalTimer(rehearsal);
        List<PluginKind> replaced =
                added.stream().map(policy -> policy.id().kind()).toList();
        Optional<PluginId> queues =
                change.queueOwner().isEmpty() ? state.choices().queueOwner() : Optional.empty();
        Stream<PluginKind> unchanged = PolicyKinds.OF_KERNEL.stream().filter(kind -> !replaced.contains(kind));
        kept = Stream.concat(queues.stream(), unchanged.map(state.choices()::plugin))
                .distinct()
                .flatMap(id -> state.policy(id).stream())
                .toList();
        for (LoadedPolicy policy : kept) {
            try {
                adoptCopy(policy);
            } catch (ConfigurationException e) {
                // Its file may be in the middle of an edit. That must not stand in the way of another policy.
                change.warn("The rehearsal went without " + policy.id().name() + ": " + e.getMessage());
            }
        }
        for (LoadedPolicy policy : added) {
            try {
                adoptCopy(policy);
            } catch (ConfigurationException e) {
                change.blame(policy.id().kind(), policy.id().name());
                close();
                throw e;
            }
        }
    }

    private void adoptCopy(LoadedPolicy original) {
        PreparedPolicy copy = loader.copy(original).policy();
        loader.call(original.id(), "failed when first asked", () -> {
            try {
                return inside(copied -> {
                    copied.adopt(copy);
                    return true;
                });
            } catch (KernelException e) {
                throw new ConfigurationException("The " + original.id().kind().label() + " " + e.getMessage());
            }
        });
    }

    /** What a change must pass that {@link HarmRehearsal} does not try. */
    static void check(PendingChange change, PolicyState state, Snapshot snapshot) {
        try (PolicyRehearsal rehearsal = new PolicyRehearsal(change, state, snapshot)) {
            rehearsal.releaseAndRun(CHECKED_TIME);
        }
    }

    /** Ends some of the containers first. */
    Rehearsal.Outcome releaseAndRun(Duration time) {
        return unlessFailed(step(copy -> {
            copy.release(RELEASED_SHARE);
            return copy.run(time);
        }));
    }

    Rehearsal.Outcome run(Duration time) {
        return unlessFailed(step(copy -> copy.run(time)));
    }

    PolicyTime policyTime() {
        return timer.time();
    }

    private Rehearsal.Outcome unlessFailed(Rehearsal.Outcome outcome) {
        Faults faults = new Faults();
        for (Failure failure : outcome.failures()) {
            if (change.blame(failure.kind(), failure.name())) {
                faults.add("In its rehearsal, the " + failure.kind().label() + " " + failure.name() + " "
                        + failure.cause());
            }
        }
        faults.throwIfAny();
        return outcome;
    }

    /** Any of the policies may be the one that hangs, so a stuck thread counts against them only together. */
    <T> T step(Function<Rehearsal, T> step) {
        String owners = Stream.concat(added.stream(), kept.stream())
                .map(policy -> policy.id().origin())
                .collect(Collectors.joining(" "));
        try {
            return loader.executor().call(owners, loader.timeout(), timer, () -> inside(step));
        } catch (PluginFailure failure) {
            String names = (added.isEmpty() ? kept : added)
                    .stream().map(policy -> "the " + policy.id().title()).collect(Collectors.joining(" with "));
            throw new ConfigurationException(
                    "The rehearsal of " + names + (failure.isHang() ? " hung: it " : " ") + failure.getMessage());
        }
    }

    private <T> T inside(Function<Rehearsal, T> step) {
        threads.incrementAndGet();
        try {
            return step.apply(rehearsal);
        } finally {
            threads.decrementAndGet();
        }
    }

    /** Closes the copies, unless one of them hangs. */
    @Override
    public void close() {
        if (threads.get() == 0) {
            step(copy -> {
                copy.close();
                return true;
            });
        }
    }
}
