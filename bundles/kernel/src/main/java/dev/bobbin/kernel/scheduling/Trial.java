package dev.bobbin.kernel.scheduling;

import dev.bobbin.api.cluster.ApplicationId;
import dev.bobbin.api.queue.Applicant;
import dev.bobbin.api.resource.Resources;
import dev.bobbin.cluster.report.FitQuery;
import dev.bobbin.kernel.guard.Fallback;
import dev.bobbin.kernel.guard.Policies;
import dev.bobbin.kernel.ledger.Application;
import dev.bobbin.kernel.ledger.Ask;
import dev.bobbin.kernel.ledger.Enforcement;
import dev.bobbin.kernel.ledger.Ledger;
import dev.bobbin.kernel.ledger.Partition;
import dev.bobbin.kernel.ledger.Queue;
import dev.bobbin.kernel.time.Timers;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Pencils a job into a ledger under the checks of a real placement, and takes it out again. */
public final class Trial {
    /**
     * How far a job got.
     *
     * @param placed by group
     * @param obstacle what stopped it, in a sentence
     */
    public record Result(List<Integer> placed, Optional<String> obstacle) {}

    /** In which order a job's groups get their turn, and when it is complete. */
    public enum Goal {
        /** All that was asked for. The largest shapes go first, which packs best. */
        WHOLE_JOB,
        /** As many as fit, in the job's proportions. */
        LARGEST_JOB
    }

    private final Ledger ledger;
    private final Limits limits;
    private final NodeChooser chooser;
    private final Explainer explainer;

    public Trial(Ledger ledger, Limits limits, NodeChooser chooser, Explainer explainer) {
        this.ledger = ledger;
        this.limits = limits;
        this.chooser = chooser;
        this.explainer = explainer;
    }

    /** A trial on the same nodes and queues with nothing running, where the first node that fits is taken. */
    public static Trial onIdleCopyOf(Ledger busy, Policies policies, Timers timers) {
        Ledger idle = busy.idleCopy();
        Limits limits = new Limits(idle, policies);
        NodeIndexes indexes = new NodeIndexes(idle, () -> Fallback.RANKER, timers);
        NodeChooser chooser = new NodeChooser(idle, policies, indexes, timers);
        return new Trial(idle, limits, chooser, new Explainer(idle, limits, chooser, indexes));
    }

    public Ledger ledger() {
        return ledger;
    }

    /** Tries a job whose sizes are normalised, as an application that nobody else sees. The leaf is pruned afterwards. */
    public Result run(
            Applicant applicant,
            Queue leaf,
            String partitionName,
            Optional<Resources> master,
            List<FitQuery.Group> groups,
            Goal goal) {
        Partition partition = ledger.partition(partitionName).orElseGet(ledger::defaultPartition);
        return ledger.drafts().tentatively(() -> {
            Application phantom = ledger.admit(new ApplicationId(0, 0), applicant, 0, leaf);
            ledger.drafts().note(() -> {
                ledger.asks().withdrawAll(phantom);
                ledger.dismiss(phantom);
            });
            limits.refresh(partition);
            Optional<String> obstacle =
                    master.flatMap(size -> pencil(ledger.asks().suppose(phantom, size, 1, partition, true), 0));
            List<Ask> asks = groups.stream()
                    .map(group -> ledger.asks().suppose(phantom, group.size(), group.count(), partition, false))
                    .toList();
            int[] placed = new int[groups.size()];
            for (int count = 0; obstacle.isEmpty() && count < FitQuery.MAX_CONTAINERS; count++) {
                Optional<Integer> next = next(groups, placed, goal, partition.total());
                if (next.isEmpty()) {
                    break;
                }
                obstacle = pencil(asks.get(next.get()), placed[next.get()]);
                placed[next.get()] += obstacle.isEmpty() ? 1 : 0;
            }
            return new Result(Arrays.stream(placed).boxed().toList(), obstacle);
        });
    }

    private static Optional<Integer> next(List<FitQuery.Group> groups, int[] placed, Goal goal, Resources total) {
        Comparator<Integer> largestFirst =
                Comparator.comparingDouble(group -> -groups.get(group).size().dominantShareOf(total));
        Stream<Integer> all = IntStream.range(0, placed.length).boxed();
        return switch (goal) {
            case WHOLE_JOB ->
                all.filter(group -> placed[group] < groups.get(group).count()).min(largestFirst);
            case LARGEST_JOB ->
                all.min(Comparator.<Integer>comparingDouble(group ->
                                (double) placed[group] / groups.get(group).count())
                        .thenComparing(largestFirst));
        };
    }

    private Optional<String> pencil(Ask ask, int alreadyPlaced) {
        if (limits.check(ask).isEmpty() && chooser.choose(ask) instanceof Verdict.Fits fits) {
            ledger.containers().pencil(ask, fits.node());
            return Optional.empty();
        }
        String which = ask.isMaster() ? "The ApplicationMaster" : "Container " + (alreadyPlaced + 1);
        Enforcement enforcement = ledger.enforcement();
        return Optional.of(which + " of " + enforcement.types().format(ask.shape()) + " does not fit: "
                + new Wording(enforcement).cause(ask, explainer.refusal(ask).orElseThrow()));
    }
}
