package dev.bobbin.api.queue;

import java.time.Duration;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Who may use a queue, and on what conditions. A right on a queue holds for all queues below it.
 *
 * @param administer those who may kill and move its applications, and submit too
 * @param defaultPriority for applications that name none
 * @param defaultLifetime for applications that name none; the maximum if empty
 * @param maximumSetting the property that sets the queue's maximum, for the explanation of a wait
 */
public record QueueTerms(
        AccessList submit,
        AccessList administer,
        int defaultPriority,
        Optional<Duration> defaultLifetime,
        Optional<Duration> maximumLifetime,
        String maximumSetting) {
    public QueueTerms {
        Stream.of(submit, administer, defaultLifetime, maximumLifetime, maximumSetting)
                .forEach(Objects::requireNonNull);
    }

    /** Everyone may submit to the root, and so to every queue. No queue has administrators of its own. */
    public static QueueTerms defaultsFor(String path) {
        AccessList submit = path.equals(QueueSpec.ROOT) ? AccessList.EVERYONE : AccessList.NOBODY;
        return new QueueTerms(submit, AccessList.NOBODY, 0, Optional.empty(), Optional.empty(), "");
    }
}
