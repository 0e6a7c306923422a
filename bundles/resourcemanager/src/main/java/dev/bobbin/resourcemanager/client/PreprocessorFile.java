package dev.bobbin.resourcemanager.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.bobbin.api.settings.ConfigurationException;
import dev.bobbin.api.settings.Faults;
import dev.bobbin.config.ByteOrderMarks;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;

/** The file of Hadoop's submission preprocessor, whose lines are like {@code gateway1 Q=etl NL=ssd TA=team:data}. */
record PreprocessorFile(List<Line> lines) {
    static final PreprocessorFile EMPTY = new PreprocessorFile(List.of());

    private static final String OTHER_HOSTS = "*";
    private static final Pattern CHANGE = Pattern.compile("(Q|NL|TA)=[^=]+");
    private static final int LARGEST = 16 << 20;

    /** What becomes of the submissions from a host. */
    record Changes(Optional<String> queue, Optional<String> label, Optional<String> tag) {
        static final Changes NONE = new Changes(Optional.empty(), Optional.empty(), Optional.empty());
    }

    /** The host is a name, a regular expression that is looked for in names, or {@code *}. */
    record Line(String host, Predicate<String> isFoundIn, Changes changes) {}

    /** Throws {@link ConfigurationException} for what would leave submitters free to choose. */
    static PreprocessorFile read(Path file, Consumer<String> warnings) {
        Faults faults = new Faults();
        List<Line> lines = new ArrayList<>();
        List<String> rows = text(file).lines().toList();
        for (int index = 0; index < rows.size(); index++) {
            List<String> words = List.of(rows.get(index)
                    .replaceFirst("(^|\\h)#.*", "")
                    .replaceAll("\\h+", " ")
                    .strip()
                    .split(" "));
            String source = file + ":" + (index + 1) + ": ";
            if (words.size() > 1) {
                faults.check(() -> lines.add(line(words, source)));
            } else if (!words.get(0).isEmpty()) {
                warnings.accept(source + "ignored: it changes nothing for " + words.get(0));
            }
        }
        faults.throwIfAny();
        return new PreprocessorFile(List.copyOf(lines));
    }

    private static String text(Path file) {
        try (InputStream content = Files.newInputStream(file)) {
            byte[] bytes = content.readNBytes(LARGEST + 1);
            String text = new String(bytes, UTF_8);
            if (bytes.length > LARGEST || text.contains("\0")) {
                throw new IOException("it is not UTF-8 text of up to 16 MiB");
            }
            return ByteOrderMarks.strip(text);
        } catch (IOException e) {
            throw new ConfigurationException("Cannot read the submission preprocessor's file " + file + ": " + e);
        }
    }

    private static Line line(List<String> words, String source) {
        Map<String, String> values = new HashMap<>();
        for (String word : words.subList(1, words.size())) {
            if (!CHANGE.matcher(word).matches()) {
                throw new ConfigurationException(source + "'" + word + "' is not like Q=QUEUE, NL=LABEL or TA=TAG");
            }
            values.put(word.substring(0, word.indexOf('=')), word.substring(word.indexOf('=') + 1));
        }
        String host = words.get(0);
        try {
            return new Line(
                    host,
                    host.equals(OTHER_HOSTS)
                            ? name -> false
                            : Pattern.compile(host).asPredicate(),
                    new Changes(
                            Optional.ofNullable(values.get("Q")),
                            Optional.ofNullable(values.get("NL")),
                            Optional.ofNullable(values.get("TA"))));
        } catch (PatternSyntaxException e) {
            throw new ConfigurationException(
                    source + "'" + host + "' is not a regular expression: " + e.getDescription());
        }
    }

    /** Those of the host's own line, or else of an expression that matches it, or else of {@code *}. The last of a kind counts. */
    Changes changesFor(Supplier<String> hostName) {
        if (lines.isEmpty()) {
            return Changes.NONE;
        }
        String host = hostName.get();
        return last(line -> line.host().equals(host))
                .or(() -> last(line -> line.isFoundIn().test(host)))
                .or(() -> last(line -> line.host().equals(OTHER_HOSTS)))
                .orElse(Changes.NONE);
    }

    private Optional<Changes> last(Predicate<Line> matches) {
        return lines.stream().filter(matches).reduce((earlier, later) -> later).map(Line::changes);
    }
}
