package dev.bobbin.client.model;

import java.util.List;

/**
 * What a search has found in some of a log.
 *
 * @param size of the whole log, in bytes like the positions
 * @param end where to go on; the size once all has been searched
 */
public record LogMatches(long size, long end, List<Match> matches) {
    /** Where the text was found, and as much of its line as is near. */
    public record Match(long position, String line) {}
}
