package dev.bobbin.scheduler.fair;

import dev.bobbin.api.queue.AccessList;
import dev.bobbin.api.queue.QueueTerms;
import java.util.Optional;

/**
 * What the allocation file says about one queue.
 *
 * @param masterShare the part of its fair share that masters may take, or {@link #UNLIMITED}
 * @param running how many applications may run in it and below it
 */
record QueueSettings(
        double weight,
        Bound minimum,
        Limit<Bound> maximum,
        SchedulingPolicy policy,
        Limit<Double> masterShare,
        Limit<Integer> running) {
    static final double UNLIMITED = -1;

    QueueTerms terms(AccessList submit, AccessList administer) {
        return new QueueTerms(submit, administer, 0, Optional.empty(), Optional.empty(), maximum.setting());
    }

    QueueSettings withMaximum(Limit<Bound> other) {
        return new QueueSettings(weight, minimum, other, policy, masterShare, running);
    }
}
