package dev.bobbin.api.settings;

import java.time.Duration;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Immutable properties. The typed readers strip white space, treat a blank value as unset, and throw {@link
 * ConfigurationException} for one that does not parse. A daemon's are {@link #lenient} with Hadoop's own properties.
 */
public final class Settings {
    /** Nothing is set, so every reader gives its fallback. */
    public static final Settings EMPTY = new Settings(List.of());

    private static final Pattern TIME = Pattern.compile("(\\d{1,9})\\s*(ms|s|m|h|d)", Pattern.CASE_INSENSITIVE);

    private final Map<String, Setting> byKey;
    private final Predicate<String> isLenient;
    private final Consumer<String> warnings;
    private final Optional<Faults> faults;
    private final Consumer<String> reads;

    /** Of two settings with one key, the later wins. */
    public Settings(Collection<Setting> settings) {
        this(new LinkedHashMap<>(), key -> false, warning -> {}, Optional.empty(), key -> {});
        settings.forEach(setting -> byKey.put(setting.key(), setting));
    }

    private Settings(
            Map<String, Setting> byKey,
            Predicate<String> isLenient,
            Consumer<String> warnings,
            Optional<Faults> faults,
            Consumer<String> reads) {
        this.byKey = byKey;
        this.isLenient = isLenient;
        this.warnings = warnings;
        this.faults = faults;
        this.reads = reads;
    }

    /**
     * The same properties, of which some get a warning and a stand-in where they are odd. A flag that is neither true
     * nor false has its fallback. A whole number outside its range has the nearest bound, or its fallback if it must be positive and is too small.
     */
    public Settings lenient(Predicate<String> keys, Consumer<String> listener) {
        return new Settings(byKey, keys, listener, faults, reads);
    }

    /** The same properties, whose readers of flags, numbers and times note a fault and give their fallback. So does {@link #parse} where a number is none. */
    public Settings noting(Faults noted) {
        return new Settings(byKey, isLenient, warnings, Optional.of(noted), reads);
    }

    /** The same properties, which tell of each key that is looked up, set or not. A listing is told as its prefix and {@code *}. */
    public Settings observed(Consumer<String> listener) {
        return new Settings(byKey, isLenient, warnings, faults, listener);
    }

    /** Settings made by a program. */
    public static Settings of(Map<String, String> values) {
        return new Settings(new TreeMap<>(values)
                .entrySet().stream()
                        .map(entry -> new Setting(entry.getKey(), entry.getValue(), "settings"))
                        .toList());
    }

    /** One for each key, blank ones included. */
    public Collection<Setting> all() {
        reads.accept("*");
        return Collections.unmodifiableCollection(byKey.values());
    }

    /** Those of {@link #all} whose keys have a prefix. A device driver that lists no more is not restarted when others change. */
    public List<Setting> startingWith(String prefix) {
        reads.accept(prefix + "*");
        return byKey.values().stream()
                .filter(setting -> setting.key().startsWith(prefix))
                .toList();
    }

    /** The setting as written, blank or not. */
    public Optional<Setting> find(String key) {
        reads.accept(key);
        return Optional.ofNullable(byKey.get(key));
    }

    /** Reads a value with a parser that throws {@link IllegalArgumentException} to say what is wrong. */
    public <T> Optional<T> parse(String key, Function<String, T> parser) {
        return find(key).filter(setting -> !setting.value().isBlank()).flatMap(setting -> {
            try {
                return Optional.ofNullable(parser.apply(setting.value().strip()));
            } catch (NumberFormatException e) {
                String fault = setting.fault("'" + setting.value().strip() + "' is not a valid number");
                faults.orElseThrow(() -> new ConfigurationException(fault)).add(fault);
                return Optional.empty();
            } catch (IllegalArgumentException e) {
                throw new ConfigurationException(setting.fault(String.valueOf(e.getMessage())));
            }
        });
    }

    /** The value without surrounding white space. */
    public Optional<String> text(String key) {
        return parse(key, text -> text);
    }

    /** A comma-separated list, without its blank entries. */
    public List<String> list(String key) {
        return text(key).stream()
                .flatMap(text -> Arrays.stream(text.split("[,\\n]")))
                .map(String::strip)
                .filter(entry -> !entry.isEmpty())
                .toList();
    }

    /** A whole number, decimal or with the prefix {@code 0x}. */
    public long integer(String key, long fallback) {
        return typed(key, Settings::parseInteger, fallback);
    }

    /** A whole number from {@code least} to {@code most}. */
    public long integer(String key, long fallback, long least, long most) {
        return typed(key, text -> within(key, parseInteger(text), fallback, least, most), fallback);
    }

    /** A finite number. */
    public double decimal(String key, double fallback) {
        return typed(
                key,
                text -> {
                    double number = Double.parseDouble(text);
                    if (!Double.isFinite(number)) {
                        throw new NumberFormatException();
                    }
                    return number;
                },
                fallback);
    }

    /** Either {@code true} or {@code false}, in any case. */
    public boolean flag(String key, boolean fallback) {
        return typed(
                key,
                text -> switch (text.toLowerCase(Locale.ROOT)) {
                    case "true" -> true;
                    case "false" -> false;
                    default -> odd(key, "'" + text + "' is neither true nor false", fallback);
                },
                fallback);
    }

    /** A positive number of milliseconds, or of the unit that follows it: {@code ms}, {@code s}, {@code m}, {@code h} or {@code d}. */
    public Duration millis(String key, Duration fallback) {
        long usual = fallback.toMillis();
        return Duration.ofMillis(
                typed(key, text -> within(key, parseMillis(text), usual, 1, Long.MAX_VALUE / 4), usual));
    }

    private <T> T typed(String key, Function<String, T> parser, T fallback) {
        Supplier<T> reader = () -> parse(key, parser).orElse(fallback);
        return faults.isPresent() ? faults.get().read(reader, fallback) : reader.get();
    }

    private long within(String key, long number, long fallback, long least, long most) {
        if (number < least) {
            return odd(key, number + " must be at least " + least, least > 0 ? fallback : least);
        }
        return number > most ? odd(key, number + " must be at most " + most, most) : number;
    }

    private <T> T odd(String key, String cause, T standIn) {
        if (!isLenient.test(key)) {
            throw new IllegalArgumentException(cause);
        }
        warnings.accept(find(key).orElseThrow().fault(cause + ", so it counts as " + standIn));
        return standIn;
    }

    private static long parseMillis(String text) {
        Matcher time = TIME.matcher(text);
        if (!time.matches()) {
            return parseInteger(text);
        }
        TimeUnit unit = switch (time.group(2).toLowerCase(Locale.ROOT)) {
            case "d" -> TimeUnit.DAYS;
            case "h" -> TimeUnit.HOURS;
            case "m" -> TimeUnit.MINUTES;
            case "s" -> TimeUnit.SECONDS;
            default -> TimeUnit.MILLISECONDS;
        };
        return unit.toMillis(Long.parseLong(time.group(1)));
    }

    private static long parseInteger(String text) {
        return text.regionMatches(true, 0, "0x", 0, 2) ? Long.parseLong(text.substring(2), 16) : Long.parseLong(text);
    }
}
