package dev.bobbin.testkit.conformance;

import dev.bobbin.api.scheduler.Rank;
import dev.bobbin.api.scheduler.Scheduler;
import dev.bobbin.api.view.QueueView;

/** The least that a scheduler must do to starve none of equal queues. */
class TakingTurns implements Scheduler {
    @Override
    public Rank rank(QueueView queue) {
        return Rank.of(queue.used().memory());
    }
}
