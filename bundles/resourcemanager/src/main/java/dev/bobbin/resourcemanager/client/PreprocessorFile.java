package dev.bobbin.resourcemanager.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.bobbin.config.ByteOrderMarks;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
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

    /** Warns of what it does not understand, and leaves that out. */
    static PreprocessorFile read(Path file, Consumer<String> warnings) throws IOException {
        List<Line> lines = new ArrayList<>();
        List<String> rows = text(file).lines().toList();
        for (int index = 0; index < rows.size(); index++) {
            String row = rows.get(index)
                    .replaceFirst("(^|\\h)#.*", "")
                    .replaceAll("\\h+", " ")
                    .strip();
            String source = file + ":" + (index + 1) + ": ";
            if (!row.isEmpty()) {
                line(List.of(row.split(" ")), warning -> warnings.accept(source + warning))
                        .ifPresent(lines::add);
            }
        }
        return new PreprocessorFile(List.copyOf(lines));
    }

    private static String text(Path file) throws IOException {
        try (InputStream content = Files.newInputStream(file)) {
            byte[] bytes = content.readNBytes(LARGEST + 1);
            String text = new String(bytes, UTF_8);
            if (bytes.length > LARGEST || text.contains("\0")) {
                throw new IOException("it is not UTF-8 text of up to 16 MiB");
            }
            return ByteOrderMarks.strip(text);
        }
    }

    private static Optional<Line> line(List<String> words, Consumer<String> warnings) {
        Map<String, String> values = new HashMap<>();
        for (String word : words.subList(1, words.size())) {
            if (CHANGE.matcher(word).matches()) {
                values.put(word.substring(0, word.indexOf('=')), word.substring(word.indexOf('=') + 1));
            } else {
                warnings.accept("ignored: '" + word + "' is not like Q=QUEUE, NL=LABEL or TA=TAG");
            }
        }
        String host = words.get(0);
        if (values.isEmpty()) {
            warnings.accept("ignored: it changes nothing for " + host);
            return Optional.empty();
        }
        return Optional.of(new Line(
                host,
                expression(host, warnings),
                new Changes(
                        Optional.ofNullable(values.get("Q")),
                        Optional.ofNullable(values.get("NL")),
                        // YARN keeps tags in lower case.
                        Optional.ofNullable(values.get("TA")).map(tag -> tag.toLowerCase(Locale.ROOT)))));
    }

    private static Predicate<String> expression(String host, Consumer<String> warnings) {
        try {
            return host.equals(OTHER_HOSTS)
                    ? name -> false
                    : Pattern.compile(host).asPredicate();
        } catch (PatternSyntaxException e) {
            warnings.accept("ignored: '" + host + "' is not a regular expression: " + e.getDescription());
            return name -> false;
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
