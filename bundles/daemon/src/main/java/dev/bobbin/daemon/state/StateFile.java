package dev.bobbin.daemon.state;

import dev.bobbin.config.AtomicFiles;
import java.io.IOException;
import java.io.Reader;
import java.io.StringWriter;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Properties;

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
        AtomicFiles.write(path, text.toString());
    }
}
