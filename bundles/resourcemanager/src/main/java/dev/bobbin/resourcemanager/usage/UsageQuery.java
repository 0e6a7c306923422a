package dev.bobbin.resourcemanager.usage;

import java.time.LocalDate;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;

/**
 * A question about use. Days are in UTC, and both ends are included.
 *
 * @param by what tells the lines of the answer apart
 * @param queue a full path, which includes the queues below
 */
public record UsageQuery(
        LocalDate since, LocalDate until, Set<Grouping> by, Optional<String> user, Optional<String> queue) {
    /** Something by which use can be added up. */
    public enum Grouping {
        DAY,
        USER,
        QUEUE,
        APPLICATION
    }

    boolean overlaps(UsageBlock block) {
        return block.lastDay() >= since.toEpochDay() && block.firstDay() <= until.toEpochDay();
    }

    Predicate<UsageBlock.Cursor> filter() {
        long first = since.toEpochDay();
        long last = until.toEpochDay();
        return row -> row.day >= first
                && row.day <= last
                && (user.isEmpty() || user.get().equals(row.user))
                && (queue.isEmpty() || isWithin(row.queue, queue.get()));
    }

    private static boolean isWithin(String path, String top) {
        return path.startsWith(top) && (path.length() == top.length() || path.charAt(top.length()) == '.');
    }
}
