package dev.bobbin.store.sqlite;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Locale;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * How many commits a database has had at least, kept outside it. SQLite takes a damaged or missing write-ahead log for a short
 * one, and would silently go back in time.
 */
record CommitCounter(Path file) {
    private static final Logger LOG = LoggerFactory.getLogger(CommitCounter.class);

    /** Zero if a crash has left no number. */
    long read() throws IOException {
        String text = Files.exists(file) ? Files.readString(file, StandardCharsets.ISO_8859_1) : "";
        return text.matches("\\d{18}\n") ? Long.parseLong(text.strip()) : 0;
    }

    /** In place, so that it needs no room; and without a sync, since a lower count is still a true one. */
    void raiseTo(long commits) {
        try {
            Files.writeString(
                    file,
                    String.format(Locale.ROOT, "%018d", commits) + "\n",
                    StandardOpenOption.CREATE,
                    StandardOpenOption.WRITE);
        } catch (IOException e) {
            LOG.debug("{} stays behind: {}", file, e.toString());
        }
    }
}
