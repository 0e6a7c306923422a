package dev.bobbin.scheduler.capacity;

import static dev.bobbin.scheduler.capacity.Capacities.share;

import dev.bobbin.api.queue.QueueLimits;
import dev.bobbin.api.resource.Resources;
import dev.bobbin.api.view.ApplicationView;
import dev.bobbin.api.view.Entitlement;
import dev.bobbin.api.view.HeldShares;
import dev.bobbin.api.view.QueueView;
import dev.bobbin.api.view.Refusal;
import dev.bobbin.api.view.UserView;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;

/**
 * Bounds what one user holds in a leaf. Amounts are compared as the calculator's share of the partition, and before a
 * container is granted, so a user can end one container above the limit.
 */
final class UserLimit {
    private final UserShares shares;
    private final MasterResourceLimit masters;
    private final Resources step;
    private final String factorKey;
    private final String percentKey;
    private final Map<String, Double> weights;

    UserLimit(QueueKeys queue, UserShares shares, MasterResourceLimit masters, Resources step) {
        this.shares = shares;
        this.masters = masters;
        this.step = step;
        factorKey = queue.key(CapacityKeys.USER_LIMIT_FACTOR);
        percentKey = queue.key(CapacityKeys.MINIMUM_USER_PERCENT);
        weights = shares.weights().entrySet().stream()
                .collect(Collectors.toUnmodifiableMap(
                        Map.Entry::getKey, weight -> weight.getValue().value()));
    }

    UserShares shares() {
        return shares;
    }

    QueueLimits.PerUser stated(QueueView queue) {
        return new QueueLimits.PerUser(
                amount(queue, cap(queue, guarantee(queue))), masters.ofUser(queue, 1), shares.leastFraction(), weights);
    }

    Optional<Refusal> check(ApplicationView application) {
        QueueView queue = application.queue();
        UserView user = application.user();
        double used = share(queue, user.used());
        double guarantee = guarantee(queue);
        double cap = cap(queue, guarantee);
        double weight = shares.weight(user);
        // Most calls end here, without a look at the other users.
        if (used <= weight * Math.min(cap, shares.leastFraction() * Math.max(guarantee, share(queue, queue.used())))) {
            return Optional.empty();
        }
        double contended = contended(queue, guarantee);
        Resources limit = weighted(amount(queue, Math.min(cap, contended)), weight);
        if (used <= share(queue, limit)) {
            return Optional.empty();
        }
        return Optional.of(new Refusal(
                Refusal.Reason.USER_LIMIT,
                Refusal.Outlook.NOT_NOW,
                user.name(),
                user.used(),
                limit,
                weight < 1 ? shares.weightKey(user) : cap <= contended ? factorKey : percentKey));
    }

    Resources headroom(ApplicationView application) {
        UserView user = application.user();
        return ceilings(application.queue())
                .apply(user)
                .minusOrZero(user.used())
                .roundDown(step);
    }

    /** How far each user of a leaf can grow as things stand. */
    Function<UserView, Resources> ceilings(QueueView queue) {
        double guarantee = guarantee(queue);
        double cap = cap(queue, guarantee);
        // At 100 percent the contended limit recedes as fast as the user grows, so only the cap ever binds.
        boolean isCapped = shares.leastFraction() == 1 && shares.weights().isEmpty();
        Resources limit = amount(queue, isCapped ? cap : Math.min(cap, contended(queue, guarantee)));
        return user -> weighted(limit, shares.weight(user));
    }

    private Resources weighted(Resources limit, double weight) {
        return weight == 1 ? limit : limit.scale(weight).roundDown(step);
    }

    private double guarantee(QueueView queue) {
        return Math.max(share(queue, queue.entitlement().guarantee()), share(queue, step));
    }

    /** The limit of a user who has the queue to themselves. */
    private double cap(QueueView queue, double guarantee) {
        Entitlement entitlement = queue.entitlement();
        return shares.factor() == UserShares.UNLIMITED
                        || entitlement.guarantee().isNone()
                ? share(queue, entitlement.maximum())
                : guarantee * shares.factor();
    }

    /** An equal part of what the waiting users hold, but no less than the least fraction of the queue. */
    private double contended(QueueView queue, double guarantee) {
        HeldShares held = queue.heldShares();
        double rivals = held.waitingHolders() + extraWeightOfRivals(queue);
        double oneMore = share(queue, step);
        double contested = held.ofWaiting() + oneMore;
        double least = shares.leastFraction() * (held.ofAll() < guarantee ? guarantee : held.ofAll() + oneMore);
        if (shares.leastFraction() < 1) {
            // Room kept for a user whose master may not start would stand idle.
            rivals += masters.admissibleNewcomers(queue, contested / least - rivals);
        }
        return Math.max(contested / (rivals > 0 ? rivals : 1), least);
    }

    /** How much more than 1 each those weigh who hold something and wait for more. */
    private double extraWeightOfRivals(QueueView queue) {
        return shares.weights().keySet().stream()
                .flatMap(name -> queue.user(name).stream())
                .filter(user -> !user.used().isNone() && !user.pending().isNone())
                .mapToDouble(user -> shares.weight(user) - 1)
                .sum();
    }

    private Resources amount(QueueView queue, double share) {
        return queue.partition().total().scale(Math.min(1, share)).max(step).roundUp(step);
    }
}
