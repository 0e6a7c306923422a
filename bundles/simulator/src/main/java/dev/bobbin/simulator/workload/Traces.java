package dev.bobbin.simulator.workload;

import com.fasterxml.jackson.core.JacksonException;
import dev.bobbin.config.ByteOrderMarks;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.zip.GZIPInputStream;
import java.util.zip.ZipException;
import org.apache.commons.csv.CSVException;

/** Reads a file of jobs or of nodes, in the JSON of SLS, the Standard Workload Format or Alibaba's CSV. One named {@code *.gz} is unpacked. */
public final class Traces {
    private static final int LARGEST_BYTES = 1 << 30;
    private static final Pattern JSON = Pattern.compile("\\s*+(\\{|\\[|//)");
    private static final Pattern SWF_NAME = Pattern.compile("(?i)\\.swf(\\.gz)?$");
    private static final Pattern NUMBER = Pattern.compile("\\+?\\d{1,20}(\\.\\d{0,20})?([eE]\\+?\\d{1,2})?");

    private Traces() {}

    /**
     * Reads jobs, and any nodes that the file describes.
     *
     * @param needsTimes whether the file must say how long its tasks run
     * @param nodes to take the place of those
     * @param warnings hears of jobs that are left out
     */
    public static Workload jobs(Path file, boolean needsTimes, Optional<Workload> nodes, Consumer<String> warnings)
            throws IOException {
        Workload trace = read(file, Workload::jobs, "jobs", text -> {
            if (JSON.matcher(text).lookingAt()) {
                return SlsJson.read(text, needsTimes);
            }
            return SWF_NAME.matcher(file.toString()).find() || StandardWorkloadFormat.matches(text)
                    ? StandardWorkloadFormat.read(
                            text, nodes.isPresent(), warning -> warnings.accept(file + ": " + warning))
                    : AlibabaCsv.tasks(text, needsTimes);
        });
        return nodes.map(trace::on).orElse(trace);
    }

    public static Workload nodes(Path file) throws IOException {
        return read(
                file,
                Workload::nodes,
                "nodes",
                text -> JSON.matcher(text).lookingAt() ? SlsJson.read(text, false) : AlibabaCsv.nodes(text));
    }

    private interface Format {
        Workload read(String text) throws IOException;
    }

    private static String textOf(Path file) throws IOException {
        try (InputStream stored = Files.newInputStream(file);
                InputStream content = file.toString().endsWith(".gz") ? new GZIPInputStream(stored) : stored) {
            byte[] bytes = content.readNBytes(LARGEST_BYTES + 1);
            if (bytes.length > LARGEST_BYTES) {
                throw new IllegalArgumentException("it unpacks to more than 1 GiB");
            }
            return ByteOrderMarks.strip(StandardCharsets.UTF_8
                    .newDecoder()
                    .decode(ByteBuffer.wrap(bytes))
                    .toString());
        }
    }

    private static Workload read(Path file, Function<Workload, List<?>> wanted, String what, Format format)
            throws IOException {
        if (!Files.isRegularFile(file) || Files.size(file) > LARGEST_BYTES) {
            throw new IOException(file + " is not a file of up to 1 GiB");
        }
        try {
            String text = textOf(file);
            if (text.isBlank()) {
                throw new IllegalArgumentException("it is empty");
            }
            Workload workload = format.read(text);
            if (wanted.apply(workload).isEmpty()) {
                throw new IllegalArgumentException("it has no " + what);
            }
            return workload;
        } catch (ZipException | EOFException e) {
            throw new IOException(file + ": it is not a whole gzip file", e);
        } catch (CharacterCodingException e) {
            throw new IOException(file + ": it is not in UTF-8", e);
        } catch (JacksonException e) {
            String line =
                    e.getLocation() == null ? "" : ": line " + e.getLocation().getLineNr();
            throw new IOException(file + line + ": " + e.getOriginalMessage(), e);
        } catch (IllegalArgumentException | UncheckedIOException | CSVException e) {
            throw new IOException(file + ": " + e.getMessage(), e);
        }
    }

    /** Spreadsheets and scripts write 12000 as 12000.0 or 1.2E4. */
    static long wholeNumber(String name, String text, long most) {
        BigDecimal number = NUMBER.matcher(text).matches() ? new BigDecimal(text).stripTrailingZeros() : null;
        if (number == null || number.scale() > 0 || number.compareTo(BigDecimal.valueOf(most)) > 0) {
            throw new IllegalArgumentException(
                    String.format("%s must be a whole number from 0 to %d, not '%.40s'", name, most, text));
        }
        return number.longValue();
    }
}
