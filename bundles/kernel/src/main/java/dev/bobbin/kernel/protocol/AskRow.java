package dev.bobbin.kernel.protocol;

import dev.bobbin.api.placement.Constraint;
import dev.bobbin.api.resource.Resources;
import java.util.Optional;
import java.util.Set;

/**
 * One row of an application's table of asks. Rows with the same priority and request id form one ask: the row for
 * {@link #ANYWHERE} gives its total, size, partition and tags, and the others its preferred hosts and racks.
 *
 * @param location a host, a rack (which starts with a slash) or {@link #ANYWHERE}
 * @param size as asked; the kernel validates and normalises it
 * @param count replaces the earlier count; zero withdraws the row
 * @param relaxLocality false forbids granting at this row's level, unless a more specific row matches
 * @param partition empty for the application's, or else the queue's
 * @param constraint present for a scheduling request, which has only the row for {@link #ANYWHERE} and goes to the
 *     placement handler. Those that differ in size, tags or constraint are different asks
 */
public record AskRow(
        int priority,
        long requestId,
        String location,
        Resources size,
        int count,
        boolean relaxLocality,
        Optional<String> partition,
        Set<String> tags,
        Optional<Constraint> constraint) {
    public static final String ANYWHERE = "*";

    /**
     * The tag of a scheduling request whose containers are granted all at once. Requests tagged {@code bobbin.gang=NAME} with
     * one name form one gang.
     */
    public static final String GANG = "bobbin.gang";

    /** With {@code =LEVEL}, the tag of a gang that must lie on one {@code node}, in one {@code rack}, or on one value of an attribute. */
    public static final String REQUIRE_SAME = "bobbin.require-same";

    /** The same for a gang that does not wait for it. */
    public static final String PREFER_SAME = "bobbin.prefer-same";

    /** A row that is no scheduling request. */
    public AskRow(
            int priority,
            long requestId,
            String location,
            Resources size,
            int count,
            boolean relaxLocality,
            Optional<String> partition,
            Set<String> tags) {
        this(priority, requestId, location, size, count, relaxLocality, partition, tags, Optional.empty());
    }

    /** A scheduling request without a label. */
    public static AskRow request(long requestId, Resources size, int count, Set<String> tags, Constraint constraint) {
        return new AskRow(0, requestId, ANYWHERE, size, count, true, Optional.empty(), tags, Optional.of(constraint));
    }

    /** An ask without preferences. */
    public static AskRow anywhere(int priority, Resources size, int count) {
        return new AskRow(priority, 0, ANYWHERE, size, count, true, Optional.empty(), Set.of());
    }

    /** A row of the same ask for another location. */
    public AskRow at(String otherLocation, int countThere, boolean relax) {
        return new AskRow(priority, requestId, otherLocation, size, countThere, relax, partition, tags, constraint);
    }

    /** The same row with a label. */
    public AskRow in(String label) {
        return new AskRow(
                priority, requestId, location, size, count, relaxLocality, Optional.of(label), tags, constraint);
    }
}
