package dev.bobbin.node.localise;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveInputStream;
import org.jspecify.annotations.Nullable;

/** Reads a tar file with its names as bytes, and refuses the damage that the library would take for its end, or for an entry. */
final class TarStream extends TarArchiveInputStream {
    private static final int MOST_HEADER_BYTES = 16 << 20;
    /** In an incremental archive, a directory has a list of its files for content. */
    private static final byte LISTED_DIRECTORY = 'D';

    /** An entry, whose content the stream gives next. */
    record Member(TarArchiveEntry header, EntryName name, EntryName target) {}

    private final ByteArrayOutputStream paxRecords = new ByteArrayOutputStream();
    private final InputStream source;
    private long headerBytes;

    TarStream(InputStream source) {
        super(source, ISO_8859_1.name());
        this.source = source;
    }

    Optional<Member> next() throws IOException {
        paxRecords.reset();
        headerBytes = 0;
        TarArchiveEntry entry = getNextEntry();
        if (entry == null) {
            return Optional.empty();
        }
        if (!entry.isCheckSumOK()) {
            throw new IOException("it is damaged, or is no tar file: a header has the wrong checksum");
        }
        if (entry.getLinkFlag() == LISTED_DIRECTORY) {
            // The library skips nothing after a directory.
            source.skipNBytes((entry.getSize() + getRecordSize() - 1) / getRecordSize() * getRecordSize());
        }
        Map<String, String> pax = parse(paxRecords.toString(ISO_8859_1));
        return Optional.of(new Member(
                entry,
                new EntryName(pax.getOrDefault("GNU.sparse.name", pax.getOrDefault("path", entry.getName()))),
                new EntryName(pax.getOrDefault("linkpath", entry.getLinkName()))));
    }

    /** Each record is "LENGTH KEY=VALUE\n", where the length is that of the whole. */
    private static Map<String, String> parse(String records) throws IOException {
        Map<String, String> values = new HashMap<>();
        try {
            int start = 0;
            while (start < records.length() && Character.isDigit(records.charAt(start))) {
                int space = records.indexOf(' ', start);
                int equals = records.indexOf('=', space);
                int end = start + Integer.parseInt(records, start, space, 10);
                values.put(records.substring(space + 1, equals), records.substring(equals + 1, end - 1));
                start = end;
            }
        } catch (IndexOutOfBoundsException | NumberFormatException e) {
            throw new IOException("it is damaged: an extended header is malformed", e);
        }
        values.values().removeIf(String::isEmpty);
        return values;
    }

    /** The library reads extended headers through this too. It holds them in memory, and decodes their names as UTF-8. */
    @Override
    public int read(byte[] buffer, int offset, int length) throws IOException {
        int count = super.read(buffer, offset, length);
        TarArchiveEntry entry = getCurrentEntry();
        if (count > 0 && isExtendedHeader(entry)) {
            headerBytes += count;
            if (headerBytes > MOST_HEADER_BYTES) {
                throw new IOException("an entry has more than " + (MOST_HEADER_BYTES >> 20) + " MiB of headers");
            }
            if (entry.isPaxHeader()) {
                paxRecords.write(buffer, offset, count);
            }
        }
        return count;
    }

    private static boolean isExtendedHeader(TarArchiveEntry entry) {
        return entry.isPaxHeader()
                || entry.isGlobalPaxHeader()
                || entry.isGNULongNameEntry()
                || entry.isGNULongLinkEntry();
    }

    /** As to tar, the mark of the end may be missing after an entry. */
    @Override
    protected byte @Nullable [] readRecord() throws IOException {
        long before = getBytesRead();
        byte[] header = super.readRecord();
        if (header == null && !isAtEOF() && (before == 0 || getBytesRead() > before)) {
            throw new IOException("it is cut short, or is no tar file");
        }
        return header;
    }
}
