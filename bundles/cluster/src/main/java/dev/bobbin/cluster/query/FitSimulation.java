package dev.bobbin.cluster.query;

import dev.bobbin.api.cluster.ApplicationId;
import dev.bobbin.api.queue.Applicant;
import dev.bobbin.api.resource.Resources;
import dev.bobbin.cluster.report.FitQuery;
import dev.bobbin.kernel.ledger.Application;
import dev.bobbin.kernel.ledger.Ask;
import dev.bobbin.kernel.ledger.Ledger;
import dev.bobbin.kernel.ledger.Partition;
import dev.bobbin.kernel.ledger.Queue;
import dev.bobbin.kernel.scheduling.Kernel;
import dev.bobbin.kernel.scheduling.PlacementProbe;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Drafts a job in a ledger under the checks of a real placement, and takes it out again. */
final class FitSimulation {
    /**
     * How far a job got.
     *
     * @param placed by group
     * @param obstacle what stopped it, in a sentence
     */
    record Result(List<Integer> placed, Optional<String> obstacle) {}

    /** In which order a job's groups get their turn, and when it is complete. */
    enum Goal {
        /** All that was asked for. The largest shapes go first, which packs best. */
        WHOLE_JOB,
        /** As many as fit, in the job's proportions. */
        LARGEST_JOB
    }

    private final PlacementProbe probe;
    private final Ledger ledger;
    private final Explainer explainer;

    FitSimulation(PlacementProbe probe, Kernel kernel) {
        this.probe = probe;
        this.ledger = probe.ledger();
        this.explainer = new Explainer(probe, kernel);
    }

    Ledger ledger() {
        return ledger;
    }

    /** Tries a job whose sizes are normalised, as an application that nobody else sees. The leaf is pruned afterwards. */
    Result run(
            Applicant applicant,
            Queue leaf,
            String partitionName,
            Optional<Resources> master,
            List<FitQuery.Group> groups,
            Goal goal) {
        Partition partition = ledger.partition(partitionName).orElseGet(ledger::defaultPartition);
        return ledger.drafts().tentatively(() -> {
            Application hypothetical = ledger.admit(new ApplicationId(0, 0), applicant, 0, leaf);
            ledger.drafts().note(() -> {
                ledger.asks().withdrawAll(hypothetical);
                ledger.remove(hypothetical, false);
            });
            probe.limits().refresh(partition);
            Optional<String> obstacle =
                    master.flatMap(size -> draft(ledger.asks().suppose(hypothetical, size, 1, partition, true), 0));
            List<Ask> asks = groups.stream()
                    .map(group -> ledger.asks().suppose(hypothetical, group.size(), group.count(), partition, false))
                    .toList();
            int[] placed = new int[groups.size()];
            for (int count = 0; obstacle.isEmpty() && count < FitQuery.MAX_CONTAINERS; count++) {
                Optional<Integer> next = next(groups, placed, goal, partition.total());
                if (next.isEmpty()) {
                    break;
                }
                obstacle = draft(asks.get(next.get()), placed[next.get()]);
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

    private Optional<String> draft(Ask ask, int alreadyPlaced) {
        if (probe.draft(ask)) {
            return Optional.empty();
        }
        String which = ask.isMaster() ? "The ApplicationMaster" : "Container " + (alreadyPlaced + 1);

        return Optional.of(which + " of " + explainer.size(ask) + " does not fit: "
                + explainer.cause(ask, explainer.refusal(ask).orElseThrow()));
    }
}
