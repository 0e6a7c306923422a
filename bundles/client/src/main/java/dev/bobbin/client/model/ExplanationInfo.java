package dev.bobbin.client.model;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * An application, and what it waits for.
 *
 * @param waits the most urgent first; none if it asks for nothing or has ended
 */
public record ExplanationInfo(ApplicationInfo application, List<Wait> waits) {
    /**
     * An ask that waits.
     *
     * @param outlook {@code NOT_NOW} or {@code NEVER}
     * @param reserved for how many of its containers room is being kept or made
     * @param subject the queue, user or node whose limit binds, or empty
     * @param limit resources, or {@code applications} for a limit on their number; empty if the reason has no numbers
     * @param setting the property that would move the limit, or empty
     * @param expectedStart epoch milliseconds; known only for an ask for which the scheduler holds room
     * @param hold the room that is held for it, or that keeps it out
     * @param text all of it in words, as in the application's diagnostics
     */
    public record Wait(
            String outlook,
            String reason,
            boolean master,
            int priority,
            String partition,
            Map<String, Long> size,
            int count,
            int reserved,
            String subject,
            Map<String, Long> used,
            Map<String, Long> limit,
            String setting,
            @Nullable Long expectedStart,
            @Nullable HeldFor hold,
            String text) {}

    /**
     * Room that is held for a waiting ask.
     *
     * @param room what its containers add up to. Some of it is still in use
     * @param nodes the first 100 of the {@code nodeCount} on which it lies
     * @param until when the holder is expected to start, in epoch milliseconds, if that is known
     */
    public record HeldFor(
            String application,
            Map<String, Long> room,
            int nodeCount,
            List<String> nodes,
            @Nullable Long until) {}
}
