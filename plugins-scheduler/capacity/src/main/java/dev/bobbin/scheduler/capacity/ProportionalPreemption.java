package dev.bobbin.scheduler.capacity;

import static dev.bobbin.scheduler.capacity.Capacities.share;

import dev.bobbin.api.resource.Resources;
import dev.bobbin.api.scheduler.Proposal;
import dev.bobbin.api.view.ApplicationView;
import dev.bobbin.api.view.AskView;
import dev.bobbin.api.view.PartitionView;
import dev.bobbin.api.view.QueueView;
import dev.bobbin.scheduler.capacity.RunnableDemand.RunnableAsk;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Takes room from leaves above their ideal share for leaves below theirs. Neither is taken past that share, so what has
 * been moved is never moved back. The one exception is for a claimant's guarantee; see {@link #lastResort}.
 */
final class ProportionalPreemption {
    private static final System.Logger LOG = System.getLogger(ProportionalPreemption.class.getName());

    /**
     * The last round in a partition. Forgetting it costs at most an early round.
     *
     * @param first the ask that went first, unless there was none
     * @param unserved how many of its containers had neither room nor a claim
     * @param skipped how many asks were passed over, because rounds that began with them had come to nothing
     */
    private record Round(long time, @Nullable AskView first, int unserved, int skipped) {
        boolean hadNoEffect() {
            return first != null && first.count() - first.claims() == unserved;
        }
    }

    private final PreemptionSettings settings;
    private final QueueConfigs configs;
    private final Map<String, Round> lastRounds = new HashMap<>();

    ProportionalPreemption(PreemptionSettings settings, QueueConfigs configs) {
        this.settings = settings;
        this.configs = configs;
    }

    boolean kills() {
        return !settings.observesOnly();
    }

    /** The reclaims that are due, followed by the given reservations. */
    List<Proposal> review(PartitionView partition, List<Proposal> reservations) {
        Round last = lastRounds.get(partition.name());
        if (last != null && partition.now() - last.time() < settings.interval().toMillis()) {
            return reservations;
        }
        List<Proposal.Reclaim> reclaims =
                round(partition, Optional.ofNullable(last).filter(Round::hadNoEffect));
        if (settings.observesOnly()) {
            reclaims.forEach(ProportionalPreemption::log);
            return reservations;
        }
        return Stream.<Proposal>concat(reclaims.stream(), reservations.stream()).toList();
    }

    private static void log(Proposal.Reclaim reclaim) {
        ApplicationView claimant = reclaim.claimant().application();
        LOG.log(
                System.Logger.Level.INFO,
                "Would preempt for " + reclaim.count() + " containers of " + claimant.id() + " in "
                        + claimant.queue().path());
    }

    private List<Proposal.Reclaim> round(PartitionView partition, Optional<Round> inVain) {
        lastRounds.put(partition.name(), new Round(partition.now(), null, 0, 0));
        List<? extends QueueView> borrowers =
                partition.leaves().stream().filter(this::isBorrower).toList();
        if (borrowers.isEmpty()) {
            return List.of();
        }
        RunnableDemand demand = new RunnableDemand(partition, configs);
        IdealShares ideals = new IdealShares(partition, demand, this::isPreemptable);
        ToDoubleFunction<QueueView> excess = leaf -> share(leaf, leaf.used()) - ideals.of(leaf);
        List<? extends QueueView> over = borrowers.stream()
                .filter(leaf -> excess.applyAsDouble(leaf) > IdealShares.SLACK)
                .sorted(Comparator.comparingDouble(excess).reversed())
                .toList();
        double due = settings.pace()
                * Math.min(
                        settings.perRound(), over.stream().mapToDouble(excess).sum());
        double allowance = due - share(partition.root(), partition.root().warned());
        List<RunnableAsk> line = line(partition, demand, ideals);
        if (allowance <= IdealShares.SLACK || line.isEmpty()) {
            return List.of();
        }
        // An ask that no victims can help must not use up every round.
        int skipped = inVain.map(round -> round.skipped() + 1).orElse(0);
        Collections.rotate(line, -skipped);
        AskView first = line.get(0).ask();
        lastRounds.put(partition.name(), new Round(partition.now(), first, first.count() - first.claims(), skipped));
        List<Proposal.Donor> donors = over.stream()
                .map(leaf -> new Proposal.Donor(leaf, partition.total().scale(ideals.of(leaf))))
                .toList();
        Optional<Proposal.Reclaim> lastResort = inVain.map(Round::first)
                .filter(ask -> line.stream().anyMatch(runnable -> runnable.ask().equals(ask)))
                .flatMap(ask -> lastResort(ask, over));
        return Stream.concat(lastResort.stream(), reclaims(line, ideals, donors, allowance).stream())
                .toList();
    }

    /**
     * If each of the borrowers' containers is larger than all that they owe, none can go without taking them below their
     * ideal share. For a container within its leaf's guarantee, they then keep only their own guarantees.
     */
    private Optional<Proposal.Reclaim> lastResort(AskView ask, List<? extends QueueView> over) {
        QueueView leaf = ask.application().queue();
        if (share(leaf, leaf.expected().plus(ask.shape()))
                > share(leaf, leaf.entitlement().guarantee())) {
            return Optional.empty();
        }
        List<Proposal.Donor> donors = over.stream()
                .map(donor -> new Proposal.Donor(donor, donor.entitlement().guarantee()))
                .toList();
        return Optional.of(new Proposal.Reclaim(ask, 1, donors, settings.grace()));
    }

    /** The asks that fit in their leaves' ideal shares, beginning with the leaf that is furthest from it. */
    private static List<RunnableAsk> line(PartitionView partition, RunnableDemand demand, IdealShares ideals) {
        return partition.leaves().stream()
                .filter(leaf -> share(leaf, leaf.expected()) < ideals.of(leaf) - IdealShares.SLACK)
                .sorted(Comparator.comparingDouble(leaf -> share(leaf, leaf.expected()) / ideals.of(leaf)))
                .flatMap(leaf -> demand.of(leaf).stream())
                .filter(runnable ->
                        deserved(runnable, runnable.ask().application().queue().expected(), ideals) > 0)
                .collect(Collectors.toCollection(ArrayList::new));
    }

    /** A leaf that holds nothing deserves one container, even if its share is smaller. */
    private static int deserved(RunnableAsk runnable, Resources holding, IdealShares ideals) {
        QueueView leaf = runnable.ask().application().queue();
        int fitting = IdealShares.containers(ideals.of(leaf) - share(leaf, holding), runnable.ask());
        return Math.min(runnable.unclaimed(), holding.isNone() ? Math.max(1, fitting) : fitting);
    }

    private List<Proposal.Reclaim> reclaims(
            List<RunnableAsk> line, IdealShares ideals, List<Proposal.Donor> donors, double allowance) {
        List<Proposal.Reclaim> reclaims = new ArrayList<>();
        Map<QueueView, Resources> holdings = new HashMap<>();
        double left = allowance;
        for (Iterator<RunnableAsk> next = line.iterator(); next.hasNext() && left > IdealShares.SLACK; ) {
            RunnableAsk runnable = next.next();
            QueueView leaf = runnable.ask().application().queue();
            Resources holding = holdings.getOrDefault(leaf, leaf.expected());
            double each = share(leaf, runnable.ask().shape());
            // Rounded up, or the last containers would never be taken.
            int count =
                    Math.min(deserved(runnable, holding, ideals), (int) Math.ceil((left - IdealShares.SLACK) / each));
            if (count > 0) {
                reclaims.add(new Proposal.Reclaim(runnable.ask(), count, donors, settings.grace()));
                holdings.put(leaf, holding.plusTimes(runnable.ask().shape(), count));
                left -= count * each;
            }
        }
        return reclaims;
    }

    private boolean isBorrower(QueueView leaf) {
        double tolerated = share(leaf, leaf.entitlement().guarantee()) * (1 + settings.tolerance());
        return share(leaf, leaf.used()) > tolerated + IdealShares.SLACK && isPreemptable(leaf);
    }

    private boolean isPreemptable(QueueView leaf) {
        return leaf.isDraining()
                ? share(leaf, leaf.used()) > share(leaf, leaf.floor())
                : configs.of(leaf).isPreemptable();
    }
}
