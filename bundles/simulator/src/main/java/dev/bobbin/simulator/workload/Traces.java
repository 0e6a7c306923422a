package dev.bobbin.simulator.workload;

import com.fasterxml.jackson.core.JacksonException;
import dev.bobbin.config.ByteOrderMarks;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Function;
import org.apache.commons.csv.CSVException;

/** Reads a file of jobs or of nodes. One whose first character opens a JSON object is in the format of SLS, and any other is Alibaba's CSV. */
public final class Traces {
    private static final long LARGEST_BYTES = 1L << 30;

    private Traces() {}

    /**
     * Reads jobs, and any nodes that the file describes.
     *
     * @param needsTimes whether the file must say how long its tasks run
     */
    public static Workload jobs(Path file, boolean needsTimes) throws IOException {
        return read(
                file,
                text -> SlsJson.read(text, needsTimes),
                text -> AlibabaCsv.tasks(text, needsTimes),
                Workload::jobs,
                "jobs");
    }

    public static Workload nodes(Path file) throws IOException {
        return read(file, text -> SlsJson.read(text, false), AlibabaCsv::nodes, Workload::nodes, "nodes");
    }

    private interface Format {
        Workload read(String text) throws IOException;
    }

    private static Workload read(Path file, Format json, Format csv, Function<Workload, List<?>> wanted, String what)
            throws IOException {
        if (!Files.isRegularFile(file) || Files.size(file) > LARGEST_BYTES) {
            throw new IOException(file + " is not a file of up to 1 GiB");
        }
        try {
            String text = ByteOrderMarks.strip(Files.readString(file));
            if (text.isBlank()) {
                throw new IllegalArgumentException("it is empty");
            }
            Workload workload = (text.stripLeading().matches("(?s)(\\{|\\[|//).*") ? json : csv).read(text);
            if (wanted.apply(workload).isEmpty()) {
                throw new IllegalArgumentException("it has no " + what);
            }
            return workload;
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
        BigDecimal number = text.matches("\\+?\\d{1,20}(\\.\\d{0,20})?([eE]\\+?\\d{1,2})?")
                ? new BigDecimal(text).stripTrailingZeros()
                : null;
        if (number == null || number.scale() > 0 || number.compareTo(BigDecimal.valueOf(most)) > 0) {
            throw new IllegalArgumentException(
                    String.format("%s must be a whole number from 0 to %d, not '%.40s'", name, most, text));
        }
        return number.longValue();
    }
}
