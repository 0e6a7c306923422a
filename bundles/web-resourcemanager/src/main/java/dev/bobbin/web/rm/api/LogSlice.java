package dev.bobbin.web.rm.api;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.bobbin.client.model.LogMatches;
import dev.bobbin.client.model.LogMatches.Match;
import dev.bobbin.client.model.LogPart;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BooleanSupplier;

/**
 * Some bytes of a log, which can be read once, in one of these ways. None but {@link #text} holds more than a buffer of them.
 *
 * @param size of the whole log
 * @param content from {@code start} to at least {@code end}
 */
record LogSlice(long size, long start, long end, InputStream content) {
    static final int LONGEST_SOUGHT = 1024;
    static final int MOST_MATCHES = 100;
    static final int BUFFER = 64 << 10;

    /** How much of a line is shown on each side of a match. */
    private static final int CONTEXT = 200;

    /** Leaves out a character that is cut in two at either end. The one at the log's end may be still in the writing. */
    LogPart text() throws IOException {
        byte[] bytes = content.readNBytes(Math.toIntExact(end - start));
        int first = start == 0 ? 0 : nextBoundary(bytes, 0, bytes.length);
        int last = Math.max(first, lastBoundary(bytes, bytes.length));
        return new LogPart(size, start + first, start + last, new String(bytes, first, last - first, UTF_8));
    }

    private static boolean continues(byte value) {
        return (value & 0xC0) == 0x80;
    }

    private static int nextBoundary(byte[] bytes, int from, int limit) {
        int index = from;
        while (index < Math.min(limit, from + 3) && continues(bytes[index])) {
            index++;
        }
        return index;
    }

    private static int lastBoundary(byte[] bytes, int limit) {
        for (int index = limit - 1; index >= Math.max(0, limit - 3); index--) {
            if (!continues(bytes[index])) {
                // The leading ones of a character's first byte count its bytes.
                int length = Integer.numberOfLeadingZeros(~bytes[index] & 0xFF) - (Integer.SIZE - Byte.SIZE);
                return index + length > limit ? index : limit;
            }
        }
        return limit;
    }

    /** Fails if the log ends early, so that half a copy does not pass for a whole one. */
    void copyTo(OutputStream out) throws IOException {
        byte[] buffer = new byte[BUFFER];
        for (long position = start; position < end; ) {
            int count = fill(buffer, 0, position);
            out.write(buffer, 0, count);
            position += count;
        }
    }

    /** Reads on from a position in the log, behind what the buffer has, and returns how much it has then. */
    private int fill(byte[] buffer, int kept, long position) throws IOException {
        int wanted = (int) Math.min(buffer.length - kept, end - position);
        if (content.readNBytes(buffer, kept, wanted) < wanted) {
            throw new EOFException("The log has become shorter while it was read");
        }
        return kept + wanted;
    }

    /** Finds a text, in either case of the letters of ASCII, until it has found enough or its time is up. */
    LogMatches find(String text, BooleanSupplier isTimeUp) throws IOException {
        byte[] encoded = text.getBytes(UTF_8);
        String sought = folded(encoded, encoded.length);
        List<Match> matches = new ArrayList<>();
        byte[] buffer = new byte[BUFFER];
        long base = start;
        int next = 0;
        int count = 0;
        while (true) {
            count = fill(buffer, count, base + count);
            boolean isLast = base + count == end;
            // What begins after this is left for the next turn, which has the rest of it and of its line.
            int limit = isLast ? count : count - sought.length() - CONTEXT;
            String window = folded(buffer, count);
            for (int at = window.indexOf(sought, next); at >= 0 && at < limit; at = window.indexOf(sought, next)) {
                next = addMatch(matches, buffer, count, base, at, at + sought.length());
                if (matches.size() == MOST_MATCHES) {
                    return new LogMatches(size, base + next, matches);
                }
            }
            next = Math.max(next, limit);
            if (isLast || isTimeUp.getAsBoolean()) {
                return new LogMatches(size, base + next, matches);
            }
            int dropped = limit - CONTEXT;
            System.arraycopy(buffer, dropped, buffer, 0, count - dropped);
            base += dropped;
            count -= dropped;
            next -= dropped;
        }
    }

    /** Returns where the search goes on: behind the line, or behind the match in a line too long to be shown. */
    private static int addMatch(List<Match> matches, byte[] buffer, int count, long base, int at, int behind) {
        int from = at;
        while (from > Math.max(0, at - CONTEXT) && buffer[from - 1] != '\n') {
            from--;
        }
        int to = behind;
        while (to < Math.min(count, behind + CONTEXT) && buffer[to] != '\n') {
            to++;
        }
        from = nextBoundary(buffer, from, at);
        matches.add(new Match(
                base + at, new String(buffer, from, Math.max(behind, lastBoundary(buffer, to)) - from, UTF_8)));
        return to < behind + CONTEXT ? to : behind;
    }

    /** A character for each byte, so that an index is a position. */
    private static String folded(byte[] bytes, int count) {
        byte[] lower = new byte[count];
        for (int index = 0; index < count; index++) {
            byte value = bytes[index];
            lower[index] = value >= 'A' && value <= 'Z' ? (byte) (value + 'a' - 'A') : value;
        }
        return new String(lower, ISO_8859_1);
    }
}
