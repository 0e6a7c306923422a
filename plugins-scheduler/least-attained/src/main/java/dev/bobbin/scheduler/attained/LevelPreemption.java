package dev.bobbin.scheduler.attained;

import dev.bobbin.api.cluster.ApplicationId;
import dev.bobbin.api.cluster.ContainerId;
import dev.bobbin.api.scheduler.Proposal;
import dev.bobbin.api.view.ApplicationView;
import dev.bobbin.api.view.AskView;
import dev.bobbin.api.view.ContainerView;
import dev.bobbin.api.view.NodeView;
import dev.bobbin.api.view.PartitionView;
import dev.bobbin.api.view.QueueView;
import dev.bobbin.api.view.Refusal;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Takes room for waiting applications from those of lower levels in the same leaf, as far as the budget goes. */
final class LevelPreemption {
    /** The shortages that a victim in the same leaf can end. */
    private static final Set<Refusal.Reason> SHORTAGES = Set.of(Refusal.Reason.NO_ROOM, Refusal.Reason.QUEUE_MAXIMUM);

    /** The most nodes that one review tries. */
    private static final int MAX_TRIES = 20_000;

    /** How long a claimant that the kernel has refused leaves the budget to others. */
    private static final long REST_MILLIS = 60_000;

    /** A victim that has been paid for. Only the next review shows whether the kernel has warned it. */
    private record Charge(ApplicationId claimant, double share) {}

    private record Claimant(ApplicationView application, int level) {}

    private static final Comparator<Claimant> FIRST_IN_LINE = Comparator.<Claimant>comparingInt(
                    each -> -each.application.priority())
            .thenComparingInt(Claimant::level)
            .thenComparingLong(each -> each.application.arrival());

    private final Levels levels;
    private final PreemptionBudget budget;
    private final Duration grace;
    private final Map<String, Map<ContainerId, Charge>> charges = new HashMap<>();
    private final Map<ApplicationId, Long> restingUntil = new HashMap<>();
    private int triesLeft;

    LevelPreemption(Levels levels, PreemptionBudget budget, Duration grace) {
        this.levels = levels;
        this.budget = budget;
        this.grace = grace;
    }

    double budgetLeft(PartitionView partition) {
        return budget.left(partition);
    }

    List<Proposal> review(PartitionView partition) {
        refund(partition);
        restingUntil.values().removeIf(until -> until <= partition.now());
        triesLeft = MAX_TRIES;
        List<Proposal> proposals = new ArrayList<>();
        if (!mayGoOn(partition)) {
            return proposals;
        }
        Map<QueueView, VictimPool> pools = new HashMap<>();
        for (Claimant claimant : claimants(partition)) {
            for (AskView ask : claimant.application.asks()) {
                if (mayGoOn(partition) && isShort(ask)) {
                    VictimPool pool =
                            pools.computeIfAbsent(claimant.application.queue(), leaf -> new VictimPool(leaf, levels));
                    claim(ask, claimant.level, pool, proposals);
                }
            }
        }
        return proposals;
    }

    private boolean mayGoOn(PartitionView partition) {
        return triesLeft > 0 && budget.left(partition) > 0;
    }

    private List<Claimant> claimants(PartitionView partition) {
        return partition.leaves().stream()
                .filter(leaf -> !leaf.pending().isNone() && leaf.isPreemptable())
                .flatMap(leaf -> leaf.applications().stream())
                .filter(application -> !application.pending().isNone() && !restingUntil.containsKey(application.id()))
                .map(application -> new Claimant(application, levels.of(application)))
                .filter(claimant -> claimant.level < levels.count() - 1)
                .sorted(FIRST_IN_LINE)
                .toList();
    }

    private static boolean isShort(AskView ask) {
        return ask.gang().isEmpty()
                && ask.count() > ask.claims()
                && ask.obstacle()
                        .filter(obstacle ->
                                obstacle.outlook() == Refusal.Outlook.NOT_NOW && SHORTAGES.contains(obstacle.reason()))
                        .isPresent();
    }

    private void claim(AskView ask, int level, VictimPool pool, List<Proposal> proposals) {
        PartitionView partition = ask.application().queue().partition();
        int wanted = ask.count() - ask.claims();
        for (NodeView node : pool.nodes()) {
            while (wanted > 0 && mayGoOn(partition)) {
                triesLeft--;
                Optional<List<ContainerView>> victims = pool.take(node, ask, level);
                if (victims.isEmpty()) {
                    break;
                }
                victims.get().forEach(victim -> charge(victim, ask, partition));
                proposals.add(
                        new Proposal.Preempt(victims.get().isEmpty() ? pool.going(node) : victims.get(), ask, grace));
                wanted--;
            }
        }
    }

    private void charge(ContainerView victim, AskView claimant, PartitionView partition) {
        double share = victim.shape().dominantShareOf(partition.total());
        budget.spend(partition, share);
        charges.computeIfAbsent(partition.name(), unused -> new HashMap<>())
                .put(victim.id(), new Charge(claimant.application().id(), share));
    }

    /** Gives back what was paid for the victims that still run unwarned. */
    private void refund(PartitionView partition) {
        Map<ContainerId, Charge> paid = charges.remove(partition.name());
        if (paid == null) {
            return;
        }
        Set<ApplicationId> owners =
                paid.keySet().stream().map(ContainerId::application).collect(Collectors.toSet());
        partition.leaves().stream()
                .flatMap(leaf -> leaf.applications().stream())
                .filter(application -> owners.contains(application.id()))
                .flatMap(application -> application.containers().stream())
                .filter(container -> !container.isWarned())
                .flatMap(container -> Stream.ofNullable(paid.get(container.id())))
                .forEach(charge -> {
                    budget.spend(partition, -charge.share);
                    restingUntil.put(charge.claimant, partition.now() + REST_MILLIS);
                });
    }
}
