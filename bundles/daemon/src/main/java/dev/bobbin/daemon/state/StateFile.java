package dev.bobbin.daemon.state;

import java.io.IOException;
import java.io.Reader;
import java.io.StringWriter;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Properties;
import java.util.Set;

/**
 * Properties in a daemon's state directory, with the version of their format.
 *
 * @param purpose a comment for whoever opens the file
 * @param remedy ends the sentence "Delete it to"
 */
public record StateFile(Path path, String purpose, String remedy) {
    private static final String FORMAT_KEY = "format";
    private static final String FORMAT = "1";

    /** Empty if there is no file. */
    public Properties read() throws IOException {
        Properties stored = new Properties();
        try (Reader reader = Files.newBufferedReader(path)) {
            stored.load(reader);
        } catch (NoSuchFileException e) {
            return stored;
        } catch (IllegalArgumentException | CharacterCodingException e) {
            throw unreadable(path, remedy);
        }
        if (!FORMAT.equals(stored.remove(FORMAT_KEY))) {
            throw unreadable(path, remedy);
        }
        return stored;
    }

    public static IOException unreadable(Path file, String remedy) {
        return new IOException(file + " is damaged, or from a later version of Bobbin. Delete it to " + remedy + ".");
    }

    public void write(Properties properties) throws IOException {
        Properties stored = new Properties();
        stored.putAll(properties);
        stored.setProperty(FORMAT_KEY, FORMAT);
        StringWriter text = new StringWriter();
        stored.store(text, purpose);
        replace(path, text.toString());
    }

    public static void replace(Path file, String content) throws IOException {
        replace(file, content.getBytes(StandardCharsets.UTF_8));
    }

    /** In one step, so that a crash leaves the old content or the new. Only the daemon's user can read it. */
    public static void replace(Path file, byte[] content) throws IOException {
        Path next = file.resolveSibling(file.getFileName() + ".next");
        try (FileChannel channel = FileChannel.open(
                next,
                Set.of(
                        StandardOpenOption.CREATE,
                        StandardOpenOption.WRITE,
                        StandardOpenOption.TRUNCATE_EXISTING,
                        StandardOpenOption.SYNC),
                PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------")))) {
            Channels.newOutputStream(channel).write(content);
        }
        Files.move(next, file, StandardCopyOption.ATOMIC_MOVE);
        syncFolderOf(file);
    }

    /** Makes it durable that a file has come or gone. */
    public static void syncFolderOf(Path file) throws IOException {
        try (FileChannel folder = FileChannel.open(file.toAbsolutePath().resolveSibling(""))) {
            folder.force(true);
        }
    }
}
