package dev.bobbin.itests.jobs;

import dev.bobbin.api.plugin.Harm;
import dev.bobbin.api.plugin.PluginContext;
import dev.bobbin.api.plugin.PolicyHost;
import dev.bobbin.api.resource.Resources;
import dev.bobbin.api.scheduler.Proposal;
import dev.bobbin.api.scheduler.Rank;
import dev.bobbin.api.scheduler.Scheduler;
import dev.bobbin.api.scheduler.SchedulerPlugin;
import dev.bobbin.api.view.PartitionView;
import dev.bobbin.api.view.QueueView;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;

/** Breaks no rule, and does harm. The folder that a setting names has a file with the name of its {@link Bug}. */
public final class HarmfulScheduler implements SchedulerPlugin {
    public static final String FOLDER = "harmful.folder";

    /** With a file of this name too, it behaves in a rehearsal. */
    public static final String ONLY_IN_FORCE = "only-in-force";

    /** The queue that it starves. */
    public static final String VICTIM = "root.b";

    /** A mistake, and what comes of it. */
    public enum Bug {
        RECLAIMS_FROM_EVERYONE(Harm.KILLING),
        NEVER_SERVES_A_QUEUE(Harm.STARVATION),
        RANKS_A_QUEUE_LAST(Harm.STARVATION),
        GRANTS_ONE_A_SECOND(Harm.IDLENESS),
        HOLDS_ALL_FOR_LATER(Harm.IDLENESS),
        REVIEWS_SLOWLY(Harm.SLOWNESS);

        private final Harm harm;

        Bug(Harm harm) {
            this.harm = harm;
        }

        public Harm harm() {
            return harm;
        }
    }

    @Override
    public String name() {
        return "harmful";
    }

    @Override
    public Scheduler create(PluginContext context) {
        Path folder = Path.of(context.settings().text(FOLDER).orElseThrow());
        Bug bug = Stream.of(Bug.values())
                .filter(each -> Files.exists(folder.resolve(each.name())))
                .findFirst()
                .orElseThrow();
        return new Policy(bug, Files.exists(folder.resolve(ONLY_IN_FORCE)));
    }

    public static Scheduler with(Bug bug) {
        return new Policy(bug, false);
    }

    private static final class Policy implements Scheduler {
        private final Bug bug;
        private final boolean isOnlyInForce;
        private boolean behaves;
        private long grantedAt;

        Policy(Bug bug, boolean isOnlyInForce) {
            this.bug = bug;
            this.isOnlyInForce = isOnlyInForce;
        }

        @Override
        public void open(PolicyHost host) {
            behaves = isOnlyInForce && host.isRehearsal();
        }

        private boolean has(Bug one) {
            return bug == one && !behaves;
        }

        @Override
        public Rank rank(QueueView queue) {
            boolean isLast = has(Bug.RANKS_A_QUEUE_LAST) && queue.path().equals(VICTIM);
            return new Rank(
                    isLast ? 1 : 0,
                    queue.used().dominantShareOf(queue.entitlement().guarantee()));
        }

        @Override
        public Optional<Proposal> propose(PartitionView partition) {
            if (has(Bug.NEVER_SERVES_A_QUEUE)) {
                return partition.root().children().stream()
                        .filter(queue -> !queue.path().equals(VICTIM))
                        .sorted(Comparator.comparing(this::rank))
                        .flatMap(queue -> queue.nextAsk().stream())
                        .findFirst()
                        .map(Proposal::place);
            }
            if (has(Bug.HOLDS_ALL_FOR_LATER)) {
                return partition.root().nextAsk().map(ask -> new Proposal.Hold(ask, partition.now() + 3_600_000));
            }
            if (has(Bug.GRANTS_ONE_A_SECOND)) {
                if (partition.now() - grantedAt < 1000) {
                    return Optional.empty();
                }
                grantedAt = partition.now();
            }
            return Scheduler.super.propose(partition);
        }

        @Override
        public List<Proposal> review(PartitionView partition) {
            long end = System.nanoTime()
                    + (has(Bug.REVIEWS_SLOWLY) ? Duration.ofMillis(900).toNanos() : 0);
            for (long now = System.nanoTime(); now - end < 0; now = System.nanoTime()) {
                LockSupport.parkNanos(end - now);
            }
            if (!has(Bug.RECLAIMS_FROM_EVERYONE)) {
                return has(Bug.NEVER_SERVES_A_QUEUE) ? List.of() : Scheduler.super.review(partition);
            }
            List<Proposal.Donor> everyone = partition.leaves().stream()
                    .map(leaf -> new Proposal.Donor(leaf, Resources.NONE))
                    .toList();
            return partition.leaves().stream()
                    .flatMap(leaf -> leaf.applications().stream())
                    .flatMap(application -> application.asks().stream())
                    .<Proposal>map(ask -> new Proposal.Reclaim(ask, ask.count(), everyone, Duration.ZERO))
                    .toList();
        }
    }
}
