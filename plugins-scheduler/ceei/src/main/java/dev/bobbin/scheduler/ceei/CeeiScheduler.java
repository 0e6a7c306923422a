package dev.bobbin.scheduler.ceei;

import dev.bobbin.api.plugin.Harm;
import dev.bobbin.api.resource.Resources;
import dev.bobbin.api.scheduler.Proposal;
import dev.bobbin.api.scheduler.Rank;
import dev.bobbin.api.scheduler.Scheduler;
import dev.bobbin.api.view.ApplicationView;
import dev.bobbin.api.view.AskView;
import dev.bobbin.api.view.PartitionView;
import dev.bobbin.api.view.QueueView;
import dev.bobbin.api.view.UserView;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/**
 * Serves the user whose holding, with the next container, would cost the least at the equilibrium's prices. So every
 * container that an income pays for in full comes before any that it does not, and those then fill what room is left.
 *
 * <p>A price depends on everybody's demand, which a {@link Rank} may not, so this scheduler proposes for itself.
 */
final class CeeiScheduler implements Scheduler {
    private static final long REPRICING_INTERVAL_MILLIS = 1000;

    /** Prices, and what they were computed from. */
    private record Market(Resources supply, Map<String, Resources> demands, long time, Prices prices) {
        /** A grant leaves demand as it was. A container's end does not, so mere amounts have to wait their turn. */
        boolean holdsFor(PartitionView partition, Map<String, Resources> current) {
            return supply.equals(partition.total())
                    && (partition.now() - time < REPRICING_INTERVAL_MILLIS
                            ? demands.keySet().equals(current.keySet())
                            : demands.equals(current));
        }
    }

    private record Bid(AskView ask, double cost) {}

    private static final Comparator<Bid> CHEAPEST_THEN_OLDEST = Comparator.comparingDouble(Bid::cost)
            .thenComparingLong(bid -> bid.ask().application().arrival());

    private final Map<String, Market> markets = new HashMap<>();

    @Override
    public Map<Harm, String> declaredHarms() {
        return Map.of(Harm.STARVATION, "shares among users, whatever their queues' guarantees");
    }

    @Override
    public Optional<Proposal> propose(PartitionView partition) {
        Prices prices = prices(partition);
        Map<String, Resources> held = byUser(partition, UserView::used);
        Map<String, AskView> next = new HashMap<>();
        for (QueueView leaf : partition.leaves()) {
            if (leaf.nextAsk().isPresent()) {
                leaf.users()
                        .forEach(user ->
                                firstInLine(user).ifPresent(ask -> next.merge(user.name(), ask, CeeiScheduler::older)));
            }
        }
        return next.values().stream()
                .map(ask -> new Bid(ask, prices.costOf(holdingWith(ask, held))))
                .min(CHEAPEST_THEN_OLDEST)
                .map(bid -> Proposal.place(bid.ask()));
    }

    private static Optional<AskView> firstInLine(UserView user) {
        for (ApplicationView application : user.applications()) {
            for (AskView ask : application.pending().isNone() ? List.<AskView>of() : application.asks()) {
                if (ask.obstacle().isEmpty()) {
                    return Optional.of(ask);
                }
            }
        }
        return Optional.empty();
    }

    private static AskView older(AskView one, AskView other) {
        return one.application().arrival() < other.application().arrival() ? one : other;
    }

    private static Resources holdingWith(AskView ask, Map<String, Resources> held) {
        return held.getOrDefault(ask.application().user().name(), Resources.NONE)
                .plus(ask.shape());
    }

    /** The kernel's own line is in order of arrival here, so it cannot say who deserves a reservation. */
    @Override
    public List<Proposal> review(PartitionView partition) {
        Prices prices = prices(partition);
        Map<String, Resources> expected = byUser(partition, UserView::expected);
        return partition.leaves().stream()
                .flatMap(leaf -> leaf.overtakenAsk().stream())
                .map(ask -> new Bid(ask, prices.costOf(holdingWith(ask, expected))))
                .filter(bid -> bid.cost() <= 1)
                .min(CHEAPEST_THEN_OLDEST)
                .map(bid -> Proposal.reserve(bid.ask()))
                .stream()
                .toList();
    }

    private Prices prices(PartitionView partition) {
        Map<String, Resources> demands = byUser(partition, user -> user.used().plus(user.pending()));
        Market market = markets.get(partition.name());
        if (market == null || !market.holdsFor(partition, demands)) {
            Resources supply = partition.total();
            market = new Market(supply, demands, partition.now(), Prices.clearing(supply, demands.values()));
            markets.put(partition.name(), market);
        }
        return market.prices();
    }

    /** Adds up each user's accounts in all queues. */
    private static Map<String, Resources> byUser(PartitionView partition, Function<UserView, Resources> amount) {
        Map<String, Resources> sums = new LinkedHashMap<>();
        for (QueueView leaf : partition.leaves()) {
            leaf.users().forEach(user -> sums.merge(user.name(), amount.apply(user), Resources::plus));
        }
        return sums;
    }
}
