package dev.bobbin.cluster.report;

import dev.bobbin.api.resource.Resources;
import dev.bobbin.api.view.Refusal;
import java.util.Optional;
import java.util.OptionalLong;

/**
 * An ask that waits, and why.
 *
 * @param reserved for how many of its containers room is being kept or made
 * @param expectedStart known only for an ask for which the scheduler holds room
 * @param hold the room that is held for it, or that keeps it out
 * @param text all of it in a sentence or two, as in the application's diagnostics
 */
public record Wait(
        int priority,
        boolean isMaster,
        String partition,
        Resources shape,
        int count,
        int reserved,
        Refusal refusal,
        OptionalLong expectedStart,
        Optional<HeldRoom> hold,
        String text) {
    /** How many of an application's are reported. */
    public static final int MAX_LISTED = 200;
}
