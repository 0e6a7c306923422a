package dev.bobbin.web.node;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.channels.WritableByteChannel;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.SortedMap;

/**
 * A log as it was at one moment. A container can put links among its logs, so none is followed.
 *
 * @param modified in Hadoop's notation
 */
record LogFile(String name, Path path, long size, String modified) {
    private static final DateTimeFormatter TIME =
            DateTimeFormatter.ofPattern("EEE MMM dd HH:mm:ss Z yyyy", Locale.US).withZone(ZoneId.systemDefault());

    /** Those of the files that are still there. */
    static List<LogFile> all(SortedMap<String, Path> files) throws IOException {
        List<LogFile> logs = new ArrayList<>();
        for (Map.Entry<String, Path> file : files.entrySet()) {
            try {
                BasicFileAttributes stat =
                        Files.readAttributes(file.getValue(), BasicFileAttributes.class, LinkOption.NOFOLLOW_LINKS);
                if (stat.isRegularFile()) {
                    String modified = TIME.format(stat.lastModifiedTime().toInstant());
                    logs.add(new LogFile(file.getKey(), file.getValue(), stat.size(), modified));
                }
            } catch (NoSuchFileException deleted) {
                // It went after it was listed.
            }
        }
        return logs;
    }

    /** Copies the bytes between two positions. A negative position counts from the end. */
    void copy(long from, long to, OutputStream out) throws IOException {
        WritableByteChannel target = Channels.newChannel(out);
        try (FileChannel file = FileChannel.open(path, LinkOption.NOFOLLOW_LINKS)) {
            long position = resolve(from);
            long end = resolve(to);
            while (position < Math.min(end, file.size())) {
                position += file.transferTo(position, end - position, target);
            }
        }
    }

    private long resolve(long position) {
        return position < 0 ? Math.max(0, size + position) : Math.min(position, size);
    }
}
