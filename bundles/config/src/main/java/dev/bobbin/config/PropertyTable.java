package dev.bobbin.config;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.bobbin.api.settings.Setting;
import dev.bobbin.api.settings.Settings;
import dev.bobbin.api.settings.Spelling;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** What Bobbin does with each property, as the file {@code properties.txt} beside this class says. */
public final class PropertyTable {
    private static final Pattern PLACEHOLDER = Pattern.compile("(?<=\\.)([A-Z]+|\\*)(?=\\.|$)");

    /** These matter only under their own scheduler, which reports the ones that it does not read. */
    private static final List<String> OF_SCHEDULERS =
            List.of("yarn.scheduler.capacity.", "yarn.scheduler.fair.", "yarn.resourcemanager.monitor.capacity.");

    /** Applications and plugins have names of their own under {@code yarn.} and {@code bobbin.}, but not under these. */
    private static final List<String> OF_DAEMONS = List.of("yarn.resourcemanager.", "yarn.nodemanager.");

    /** Each hint is a search through all names. */
    private static final int MOST_HINTS = 100;

    private static final List<KnownProperty> ROWS = read();
    private static final Map<String, KnownProperty> BY_NAME =
            ROWS.stream().collect(Collectors.toMap(KnownProperty::name, Function.identity()));

    /** The most specific first. */
    private static final List<Family> FAMILIES = ROWS.stream()
            .filter(row -> PLACEHOLDER.matcher(row.name()).find())
            .map(Family::of)
            .sorted(Comparator.comparingInt(Family::fixedLength).reversed())
            .toList();

    private record Family(KnownProperty row, Pattern names, int fixedLength) {
        static Family of(KnownProperty row) {
            List<String> fixed = List.of(PLACEHOLDER.split(row.name(), -1));
            return new Family(
                    row,
                    Pattern.compile(fixed.stream().map(Pattern::quote).collect(Collectors.joining(".+"))),
                    String.join("", fixed).length());
        }
    }

    private PropertyTable() {}

    private static List<KnownProperty> read() {
        try (InputStream file = Objects.requireNonNull(PropertyTable.class.getResourceAsStream("properties.txt"))) {
            return new String(file.readAllBytes(), UTF_8)
                    .lines()
                    .filter(line -> !line.isBlank() && !line.startsWith("#"))
                    .map(KnownProperty::parse)
                    .toList();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public static List<KnownProperty> rows() {
        return ROWS;
    }

    /** The row of a property, under its current name or an older one. */
    public static Optional<KnownProperty> find(String key) {
        return Optional.ofNullable(BY_NAME.get(OlderNames.current(key)))
                .or(() -> FAMILIES.stream()
                        .filter(family -> family.names().matcher(key).matches())
                        .map(Family::row)
                        .findFirst());
    }

    static boolean isOfYarn(String key) {
        return key.startsWith("yarn.") || key.startsWith("bobbin.");
    }

    static boolean isLenient(String key) {
        return find(key).filter(KnownProperty::isLenient).isPresent();
    }

    /** Of the settings that ask for a feature that Bobbin lacks, and of those that nothing reads. */
    static List<String> warnings(Settings settings) {
        List<String> warnings = new ArrayList<>();
        int unknown = 0;
        for (Setting setting : settings.all()) {
            String key = setting.key();
            if (OF_SCHEDULERS.stream().anyMatch(key::startsWith)) {
                continue;
            }
            Optional<KnownProperty> row = find(key);
            row.flatMap(known -> known.warning(setting)).ifPresent(warnings::add);
            if (row.isEmpty() && isOfYarn(key)) {
                String hint = ++unknown > MOST_HINTS
                        ? ""
                        : Spelling.hint(
                                key, ROWS.stream().map(KnownProperty::name).toList());
                if (!hint.isEmpty() || OF_DAEMONS.stream().anyMatch(key::startsWith)) {
                    warnings.add(setting.fault("ignored: neither Bobbin nor Hadoop 3.5.0 has such a setting" + hint));
                }
            }
        }
        return warnings;
    }

    /** Of the settings that ask for a protection that Bobbin lacks. */
    static List<String> refusals(Settings settings) {
        return settings.all().stream()
                .flatMap(setting -> find(setting.key()).flatMap(row -> row.refusal(setting)).stream())
                .toList();
    }
}
