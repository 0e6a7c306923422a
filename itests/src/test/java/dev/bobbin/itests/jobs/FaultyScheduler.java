package dev.bobbin.itests.jobs;

import dev.bobbin.api.plugin.PluginContext;
import dev.bobbin.api.scheduler.Proposal;
import dev.bobbin.api.scheduler.Rank;
import dev.bobbin.api.scheduler.Scheduler;
import dev.bobbin.api.scheduler.SchedulerPlugin;
import dev.bobbin.api.view.NodeView;
import dev.bobbin.api.view.PartitionView;
import dev.bobbin.api.view.QueueView;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.Comparator;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;

/** Schedules well, except while the folder that a setting names has a file with the name of a {@link Fault}. */
public final class FaultyScheduler implements SchedulerPlugin {
    public static final String FOLDER = "faulty.folder";

    /** A mistake, with words that its cause in the history must have. */
    public enum Fault {
        THROWS("IllegalStateException"),
        THROWS_AN_ERROR("NoClassDefFoundError: org/example/Missing"),
        OVERFLOWS_THE_STACK("StackOverflowError"),
        BLOCKS("held up the scheduling thread|did not return"),
        SPINS("held up the scheduling thread|did not return"),
        OVERFILLS_A_NODE("the policy chose node|placed nothing"),
        IGNORES_A_MAXIMUM("the maximum of queue root.small|placed nothing"),
        PLACES_NOTHING("placed nothing");

        private final String cause;

        Fault(String cause) {
            this.cause = cause;
        }

        /** A regular expression. */
        public String cause() {
            return cause;
        }
    }

    @Override
    public String name() {
        return "faulty";
    }

    @Override
    public Scheduler create(PluginContext context) {
        return new Policy(Path.of(context.settings().text(FOLDER).orElseThrow()));
    }

    private record Policy(Path folder) implements Scheduler {
        @Override
        public Rank rank(QueueView queue) {
            return Rank.of(
                    queue.used().memory() / (queue.entitlement().guarantee().memory() + 1.0));
        }

        @Override
        public Optional<Proposal> propose(PartitionView partition) {
            return Stream.of(Fault.values())
                    .filter(this::has)
                    .findFirst()
                    .map(fault -> commit(fault, partition))
                    .orElseGet(() -> Scheduler.super.propose(partition));
        }

        private boolean has(Fault fault) {
            return Files.exists(folder.resolve(fault.name()));
        }

        private Optional<Proposal> commit(Fault fault, PartitionView partition) {
            if (fault == Fault.THROWS) {
                throw new IllegalStateException("a mistake");
            }
            if (fault == Fault.THROWS_AN_ERROR) {
                throw new NoClassDefFoundError("org/example/Missing");
            }
            if (fault == Fault.OVERFLOWS_THE_STACK) {
                return commit(fault, partition);
            }
            while (fault == Fault.BLOCKS && has(fault)) {
                Thread.interrupted();
                LockSupport.parkNanos(100_000_000);
            }
            while (fault == Fault.SPINS && has(fault)) {
                Thread.onSpinWait();
            }
            if (fault == Fault.OVERFILLS_A_NODE) {
                NodeView fullest = Collections.max(
                        partition.nodes(),
                        Comparator.comparingLong(node -> node.used().memory()));
                return partition.root().nextAsk().map(ask -> Proposal.place(ask, fullest));
            }
            return partition.leaves().stream()
                    .filter(leaf ->
                            fault == Fault.IGNORES_A_MAXIMUM && leaf.path().equals("root.small"))
                    .flatMap(leaf -> leaf.applications().stream())
                    .flatMap(application -> application.asks().stream())
                    .findFirst()
                    .map(Proposal::place);
        }
    }
}
