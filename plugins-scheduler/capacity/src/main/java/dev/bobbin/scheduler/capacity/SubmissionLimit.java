package dev.bobbin.scheduler.capacity;

import dev.bobbin.api.view.QueueView;
import java.util.Optional;
import java.util.function.DoubleSupplier;

/** Bounds how many applications, running or waiting, the cluster, a leaf and a user in it hold. More are rejected. */
final class SubmissionLimit {
    private static final int SYSTEM_DEFAULT = 10_000;

    private final Quota system;
    private final Optional<Quota> fixed;
    private final String key;
    private final String factorKey;
    private final double userPart;

    SubmissionLimit(QueueKeys queue, UserShares shares, CapacitySettings settings) {
        system = Quota.read(settings, CapacityKeys.PREFIX + CapacityKeys.MAXIMUM_APPLICATIONS, SYSTEM_DEFAULT);
        key = queue.key(CapacityKeys.MAXIMUM_APPLICATIONS);
        factorKey = queue.key(CapacityKeys.USER_LIMIT_FACTOR);
        long common = settings.integer(CapacityKeys.PREFIX + "global-queue-max-application", -1);
        // A managed leaf may be without a guarantee for a while, and must take applications all the same.
        boolean isManaged = queue.origin() == QueueKeys.Origin.MANAGED;
        long most = settings.integer(key, -1);
        if (most < 0 && (common > 0 || isManaged)) {
            most = common > 0 ? common : system.most();
        }
        fixed = most < 0 ? Optional.empty() : Optional.of(new Quota((int) most, key));
        userPart = shares.factor() == UserShares.UNLIMITED || isManaged
                ? 1
                : Math.min(1, shares.leastFraction() * shares.factor());
    }

    /**
     * Says why a leaf can take no more.
     *
     * @param fraction gives the leaf's guarantee, as a part of the cluster
     */
    Optional<String> check(String user, QueueView leaf, DoubleSupplier fraction) {
        int inCluster = leaf.partition().root().headcount().submitted();
        if (inCluster >= system.most()) {
            return full("the cluster", inCluster, system);
        }
        Quota ofLeaf = ofLeaf(fraction);
        if (fixed.isEmpty() && ofLeaf.most() == 0) {
            return Optional.of("the queue " + leaf.path()
                    + " has too little capacity to take any application. Give it some, or set " + key + ".");
        }
        if (leaf.headcount().submitted() >= ofLeaf.most()) {
            return full("the queue " + leaf.path(), leaf.headcount().submitted(), ofLeaf);
        }
        Quota ofUser = new Quota(ofUser(ofLeaf.most()), key + " or " + factorKey);
        int own = leaf.headcount(user).submitted();
        return own >= ofUser.most() ? full("in the queue " + leaf.path() + ", " + user, own, ofUser) : Optional.empty();
    }

    Quota ofLeaf(DoubleSupplier fraction) {
        return fixed.orElseGet(() -> new Quota(part(system.most(), fraction.getAsDouble()), key));
    }

    int ofUser(int ofLeaf) {
        return part(ofLeaf, userPart);
    }

    private static int part(int whole, double fraction) {
        return (int) (whole * fraction + Capacities.ROUNDING_SLACK);
    }

    private static Optional<String> full(String subject, int applications, Quota quota) {
        return Optional.of(subject + " already has " + applications + " applications" + quota.advice());
    }
}
