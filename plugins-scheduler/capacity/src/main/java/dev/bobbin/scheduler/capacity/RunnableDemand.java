package dev.bobbin.scheduler.capacity;

import dev.bobbin.api.resource.Resources;
import dev.bobbin.api.view.ApplicationView;
import dev.bobbin.api.view.AskView;
import dev.bobbin.api.view.PartitionView;
import dev.bobbin.api.view.QueueView;
import dev.bobbin.api.view.Refusal;
import dev.bobbin.api.view.UserView;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** The waiting containers of a partition that the limits on users, masters and applications would let run. */
final class RunnableDemand {
    /**
     * Some of the containers of an ask.
     *
     * @param count includes those for which room is already being made
     */
    record RunnableAsk(AskView ask, int count) {
        int unclaimed() {
            return count - ask.claims();
        }
    }

    private final Map<QueueView, List<RunnableAsk>> byLeaf = new HashMap<>();
    private final PlannedStarts planned = new PlannedStarts();
    private final QueueConfigs configs;

    RunnableDemand(PartitionView partition, QueueConfigs configs) {
        this.configs = configs;
        partition.leaves().stream()
                .filter(queue -> !queue.isDraining() && !queue.pending().isNone())
                .sorted(Comparator.comparing(queue -> queue.claimed().isNone()))
                .forEach(queue -> byLeaf.put(queue, find(queue)));
    }

    /** In the order in which the leaf would serve them. */
    List<RunnableAsk> of(QueueView leaf) {
        return byLeaf.getOrDefault(leaf, List.of());
    }

    Resources total(QueueView leaf) {
        Resources total = Resources.NONE;
        for (RunnableAsk runnable : of(leaf)) {
            total = total.plusTimes(runnable.ask().shape(), runnable.count());
        }
        return total;
    }

    private List<RunnableAsk> find(QueueView queue) {
        LeafSettings leaf = configs.leaf(queue);
        Function<UserView, Resources> ceilings = leaf.users().ceilings(queue);
        MasterResourceLimit.Bound masters = leaf.masters().in(queue);
        Map<UserView, Resources> held = new HashMap<>();
        List<RunnableAsk> demand = new ArrayList<>();
        for (ApplicationView application : waiting(queue, leaf.ordering())) {
            if (leaf.parallel().check(application, planned).isPresent()) {
                continue;
            }
            UserView user = application.user();
            int before = demand.size();
            for (AskView ask : application.asks()) {
                Resources holding = held.getOrDefault(user, user.used());
                int count = withinUserLimit(ask, holding, ceilings.apply(user));
                if (count == 0
                        || !lacksOnlyRoom(ask)
                        || (ask.isMaster() && masters.check(ask, planned).isPresent())) {
                    continue;
                }
                demand.add(new RunnableAsk(ask, count));
                held.put(user, holding.plusTimes(ask.shape(), count));
                if (ask.isMaster()) {
                    planned.addMaster(ask);
                }
            }
            if (demand.size() > before && !application.hasStarted()) {
                planned.addStart(application);
            }
        }
        return demand;
    }

    /** Those with claims go first, since they already count against the limits. */
    private static List<? extends ApplicationView> waiting(QueueView queue, Ordering ordering) {
        return queue.applications().stream()
                .filter(application -> !application.pending().isNone())
                .sorted(Comparator.<ApplicationView, Boolean>comparing(
                                application -> application.claimed().isNone())
                        .thenComparing(ordering::rank)
                        .thenComparingLong(ApplicationView::arrival))
                .toList();
    }

    /** A user at the limit gets one container more. */
    private static int withinUserLimit(AskView ask, Resources holding, Resources ceiling) {
        QueueView leaf = ask.application().queue();
        double room = Capacities.share(leaf, ceiling) - Capacities.share(leaf, holding);
        return room < 0 ? 0 : (int) Math.min(ask.count(), IdealShares.containers(room, ask) + 1L);
    }

    private static boolean lacksOnlyRoom(AskView ask) {
        return ask.obstacle()
                .filter(refusal ->
                        refusal.outlook() == Refusal.Outlook.NEVER || refusal.reason() == Refusal.Reason.LOCALITY_DELAY)
                .isEmpty();
    }
}
