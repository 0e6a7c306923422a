package dev.bobbin.node.localise;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.Collections;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.zip.CRC32;
import java.util.zip.CheckedInputStream;
import java.util.zip.GZIPInputStream;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarConstants;
import org.apache.commons.compress.archivers.zip.ZipArchiveEntry;
import org.apache.commons.compress.archivers.zip.ZipFile;
import org.apache.commons.compress.compressors.gzip.GzipCompressorInputStream;

/** Unpacks an archive into a new folder: as it was packed, or not at all. */
final class Archives {
    private static final int BUFFER = 64 * 1024;
    private static final int LONGEST_LINK = 4096;
    private static final byte VOLUME_LABEL = 'V';

    private Archives() {}

    static void unzip(Path archive, Path directory, Predicate<String> wanted) throws IOException {
        ArchiveFolder folder = new ArchiveFolder(directory);
        try (ZipFile zip = ZipFile.builder().setPath(archive).get()) {
            for (ZipArchiveEntry entry : Collections.list(zip.getEntriesInPhysicalOrder())) {
                EntryName name = nameOf(entry);
                if (wanted.test(name.toString())) {
                    extract(zip, entry, name, folder);
                }
            }
        }
    }

    /** Some Windows tools write backslashes between folders. As in Hadoop, they count as that in a name without a slash. */
    private static EntryName nameOf(ZipArchiveEntry entry) {
        EntryName name = EntryName.of(
                entry.getNameSource() == ZipArchiveEntry.NameSource.UNICODE_EXTRA_FIELD
                        ? entry.getName().getBytes(UTF_8)
                        : entry.getRawName());
        return name.bytes().contains("/") ? name : new EntryName(name.bytes().replace('\\', '/'));
    }

    private static void extract(ZipFile zip, ZipArchiveEntry entry, EntryName name, ArchiveFolder folder)
            throws IOException {
        if (name.bytes().endsWith("/")) {
            folder.addDirectory(name);
            return;
        }
        try (CheckedInputStream content = new CheckedInputStream(zip.getInputStream(entry), new CRC32())) {
            if (entry.isUnixSymlink()) {
                folder.addSymbolicLink(name, EntryName.of(content.readNBytes(LONGEST_LINK)));
            } else {
                folder.addFile(name, content, FileTime.fromMillis(entry.getTime()));
            }
            if (content.getChecksum().getValue() != entry.getCrc()) {
                throw new IOException("it is damaged: '" + name + "' has the wrong checksum");
            }
        }
    }

    static void untar(Path archive, Path directory, boolean gzipped) throws IOException {
        requireCompression(archive, gzipped);
        ArchiveFolder folder = new ArchiveFolder(directory);
        try (InputStream file = Files.newInputStream(archive);
                InputStream plain =
                        new BufferedInputStream(gzipped ? new GZIPInputStream(file, BUFFER) : file, BUFFER);
                TarStream tar = new TarStream(plain)) {
            for (Optional<TarStream.Member> next = tar.next(); next.isPresent(); next = tar.next()) {
                extract(tar, next.get(), folder);
            }
            // The checksum of gzip comes last.
            plain.transferTo(OutputStream.nullOutputStream());
        } catch (EOFException e) {
            throw new IOException("it is cut short", e);
        }
    }

    private static void requireCompression(Path archive, boolean gzipped) throws IOException {
        try (InputStream file = Files.newInputStream(archive)) {
            byte[] start = file.readNBytes(2);
            if (GzipCompressorInputStream.matches(start, start.length) != gzipped) {
                throw new IOException(
                        gzipped
                                ? "its name says that it is compressed with gzip, and it is not"
                                : "it is compressed with gzip, so its name must end in .tar.gz or .tgz");
            }
        }
    }

    private static void extract(TarStream tar, TarStream.Member member, ArchiveFolder folder) throws IOException {
        TarArchiveEntry header = member.header();
        switch (header.getLinkFlag()) {
            case TarConstants.LF_SYMLINK -> folder.addSymbolicLink(member.name(), member.target());
            case TarConstants.LF_LINK -> folder.addHardLink(member.name(), member.target());
            case TarConstants.LF_FIFO -> folder.addPipe(member.name());
            case TarConstants.LF_CHR, TarConstants.LF_BLK ->
                throw new IOException("'" + member.name() + "' is a device, which no container may bring");
            case TarConstants.LF_MULTIVOLUME ->
                throw new IOException("'" + member.name() + "' is continued from another volume");
            case VOLUME_LABEL -> {}
            default -> {
                if (header.isDirectory()) {
                    folder.addDirectory(member.name());
                } else {
                    folder.addFile(member.name(), tar, header.getLastModifiedTime());
                }
            }
        }
    }
}
