package dev.bobbin.cluster.application;

import dev.bobbin.api.cluster.ContainerId;
import dev.bobbin.cluster.report.EndedContainer;
import dev.bobbin.cluster.report.EndedContainers;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Deque;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * A bounded memory of an application's ended containers. Each sort has room of its own, so no number of successes displaces a
 * failure, and no number of failures displaces the first ones, which tend to be the cause of the others.
 */
final class ContainerHistory {
    private static final int FAILURES_AT_EACH_END = 10;
    private static final int MOST_OF_OTHER_SORTS = 20;
    private static final int LONGEST_CAUSE = 2048;

    private final List<EndedContainer> firstFailures = new ArrayList<>();
    private final Deque<EndedContainer> laterFailures = new ArrayDeque<>(0);
    private final Deque<EndedContainer> losses = new ArrayDeque<>(0);
    private final Deque<EndedContainer> others = new ArrayDeque<>(0);
    private final Map<EndedContainer.Outcome, Long> counts = new EnumMap<>(EndedContainer.Outcome.class);
    private boolean isPartial;

    /** Returns whether it is one of the first failures, which are worth a write to the store. */
    boolean add(EndedContainer container) {
        counts.merge(container.outcome(), 1L, Long::sum);
        switch (container.outcome()) {
            case FAILED -> {
                if (firstFailures.size() < FAILURES_AT_EACH_END) {
                    return firstFailures.add(container);
                }
                keep(container, laterFailures, FAILURES_AT_EACH_END);
            }
            case PREEMPTED, LOST -> keep(container, losses, MOST_OF_OTHER_SORTS);
            case SUCCEEDED, STOPPED -> keep(container, others, MOST_OF_OTHER_SORTS);
        }
        return false;
    }

    private static void keep(EndedContainer container, Deque<EndedContainer> latest, int most) {
        if (latest.size() == most) {
            latest.removeFirst();
        }
        latest.addLast(container);
    }

    /** A node names the cause first, and ends with the last of stderr, so it is the middle that goes. */
    static String shortened(String cause) {
        if (cause.length() <= LONGEST_CAUSE) {
            return cause;
        }
        return cause.substring(0, cause.offsetByCodePoints(LONGEST_CAUSE / 2, -1)) + "\n...\n"
                + cause.substring(cause.offsetByCodePoints(cause.length() - LONGEST_CAUSE / 2, 1));
    }

    boolean has(ContainerId id) {
        return kept().anyMatch(container -> container.id().equals(id));
    }

    private Stream<EndedContainer> kept() {
        return Stream.of(firstFailures, laterFailures, losses, others).flatMap(Collection::stream);
    }

    EndedContainers report() {
        return new EndedContainers(kept().toList(), new EnumMap<>(counts), isPartial);
    }

    /** Goes on from what an earlier kernel last recorded. */
    void restore(EndedContainers recorded) {
        recorded.kept().forEach(this::add);
        counts.putAll(recorded.counts());
        isPartial = true;
    }
}
