package dev.bobbin.scheduler.capacity;

import dev.bobbin.api.view.UserView;
import java.util.Map;
import java.util.Objects;

/**
 * How a leaf is shared among its users.
 *
 * @param factor how many times the queue's guarantee one user may take, or {@link #UNLIMITED}
 * @param leastFraction the part of the queue below which competition does not push a user's limit
 * @param weights by user; others weigh 1
 */
record UserShares(double factor, double leastFraction, Map<String, Weight> weights) {
    static final double UNLIMITED = -1;

    /** A user's weight, and the property that gives it. */
    record Weight(double value, String key) {}

    double weight(UserView user) {
        Weight weight = weights.get(user.name());
        return weight == null ? 1 : weight.value();
    }

    double greatestWeight() {
        return weights.values().stream().mapToDouble(Weight::value).reduce(1, Math::max);
    }

    /** Of a user who has been given a weight. */
    String weightKey(UserView user) {
        return Objects.requireNonNull(weights.get(user.name())).key();
    }
}
