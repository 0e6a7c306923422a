package dev.bobbin.scheduler.capacity;

import dev.bobbin.api.resource.Resources;
import dev.bobbin.api.view.PartitionView;
import java.util.HashMap;
import java.util.Map;
import java.util.function.DoublePredicate;

/** Reads the limits and the ordering of a queue that takes applications. */
record LeafReader(CapacitySettings settings, Resources step) {
    private static final String POLICIES = "org.apache.hadoop.yarn.server.resourcemanager.scheduler.policy.";

    LeafSettings read(QueueKeys queue, InheritedSettings inherited) {
        UserShares shares = shares(queue, inherited.weights());
        MasterResourceLimit masters = new MasterResourceLimit(masterParts(queue), shares, inherited.parallel(), step);
        return new LeafSettings(
                ordering(queue),
                new UserLimit(queue, shares, masters, step),
                masters,
                inherited.parallel(),
                new SubmissionLimit(queue, shares, settings),
                PriorityRights.read(queue, settings));
    }

    private UserShares shares(QueueKeys queue, Map<String, UserShares.Weight> weights) {
        DoublePredicate isFactor = number -> number >= 0 || number == UserShares.UNLIMITED;
        String factors = "at least 0, or -1 for no limit";
        double usual = settings.decimal(CapacityKeys.PREFIX + CapacityKeys.USER_LIMIT_FACTOR, 1, isFactor, factors);
        double factor = settings.decimal(
                queue.key(CapacityKeys.USER_LIMIT_FACTOR),
                isFlexible(queue) ? UserShares.UNLIMITED : usual,
                isFactor,
                factors);
        double usualPercent = settings.upTo(100, CapacityKeys.PREFIX + CapacityKeys.MINIMUM_USER_PERCENT, 100);
        double percent = settings.upTo(100, queue.key(CapacityKeys.MINIMUM_USER_PERCENT), usualPercent);
        weights.values().stream()
                .filter(weight -> weight.value() > 100 / percent)
                .forEach(weight -> settings.refuse(
                        weight.key(),
                        "times the " + CapacityKeys.MINIMUM_USER_PERCENT + " of " + queue.path()
                                + ", this is more than 100; lower either"));
        return new UserShares(factor, percent / 100, weights);
    }

    private Map<String, MasterResourceLimit.Part> masterParts(QueueKeys queue) {
        double usual = masterFraction(queue);
        Map<String, MasterResourceLimit.Part> parts = new HashMap<>();
        parts.put(PartitionView.DEFAULT, new MasterResourceLimit.Part(queue.key(CapacityKeys.MASTER_PERCENT), usual));
        for (String label : queue.between(CapacityKeys.LABELS + ".", "." + CapacityKeys.MASTER_PERCENT)) {
            String key = queue.key(CapacityKeys.LABELS + "." + label + "." + CapacityKeys.MASTER_PERCENT);
            parts.put(label, new MasterResourceLimit.Part(key, settings.nonNegative(key, usual)));
        }
        return Map.copyOf(parts);
    }

    private double masterFraction(QueueKeys queue) {
        String own = queue.key(CapacityKeys.MASTER_PERCENT);
        String common = CapacityKeys.PREFIX + CapacityKeys.MASTER_PERCENT;
        double usual = settings.nonNegative(common, 0.1);
        double fraction = settings.nonNegative(own, isFlexible(queue) ? 1 : usual);
        if (fraction > 1) {
            settings.warn(
                    settings.isSet(own) ? own : common,
                    "this is a fraction, so masters may fill " + queue.path() + "; 0.1 stands for 10 percent");
        }
        return fraction;
    }

    private static boolean isFlexible(QueueKeys queue) {
        return queue.origin() == QueueKeys.Origin.FLEXIBLE;
    }

    private Ordering ordering(QueueKeys queue) {
        boolean isBySize = settings.flag(queue.key("ordering-policy.fair.enable-size-based-weight"), false);
        return settings.parse(queue.key("ordering-policy"), name -> switch (name) {
                    case "fifo", "fifo-with-partitions", "fifo-for-pending-apps", POLICIES + "FifoOrderingPolicy" ->
                        Ordering.FIFO;
                    case "fair", POLICIES + "FairOrderingPolicy" -> isBySize ? Ordering.FAIR_BY_SIZE : Ordering.FAIR;
                    default -> throw new IllegalArgumentException("'" + name + "' is neither fifo nor fair");
                })
                .orElse(Ordering.FIFO);
    }
}
