package dev.bobbin.cluster.harm;

import dev.bobbin.kernel.policy.OutcomeFigures;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;

/** The fewest of the latest figures that cover a length of observed time. */
final class Window {
    private final Duration length;
    private final Deque<OutcomeFigures> parts = new ArrayDeque<>();
    private OutcomeFigures sum = OutcomeFigures.NONE;

    Window(Duration length) {
        this.length = length;
    }

    void add(OutcomeFigures latest) {
        parts.add(latest);
        Duration covered = sum.observed().plus(latest.observed());
        while (covered.minus(parts.element().observed()).compareTo(length) >= 0) {
            covered = covered.minus(parts.remove().observed());
        }
        sum = parts.stream().reduce(OutcomeFigures.NONE, OutcomeFigures::then);
    }

    OutcomeFigures sum() {
        return sum;
    }

    long mostRunning() {
        return parts.stream().mapToLong(OutcomeFigures::running).max().orElse(0);
    }
}
