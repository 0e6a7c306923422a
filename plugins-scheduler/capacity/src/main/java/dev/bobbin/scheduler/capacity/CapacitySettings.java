package dev.bobbin.scheduler.capacity;

import dev.bobbin.api.plugin.PluginContext;
import dev.bobbin.api.settings.Faults;
import dev.bobbin.api.settings.Setting;
import dev.bobbin.api.settings.Settings;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.DoublePredicate;
import java.util.function.DoubleUnaryOperator;
import java.util.function.Function;

/** The scheduler's properties. It notes faults instead of throwing them, and remembers which keys were asked for. */
final class CapacitySettings {
    private final Settings settings;
    private final PluginContext context;
    private final Faults faults = new Faults();
    private final Set<String> keysRead = new HashSet<>();
    private final NavigableSet<String> keys = new TreeSet<>();
    private final Set<String> warnings = new LinkedHashSet<>();

    /** Lays the scheduler's file over the site files. */
    CapacitySettings(PluginContext context) {
        this.context = context;
        settings = context.settingsWith(CapacityKeys.FILE);
        settings.all().forEach(setting -> keys.add(setting.key()));
    }

    /** Empty if the property is unset or faulty. */
    <T> Optional<T> parse(String key, Function<String, T> parser) {
        keysRead.add(key);
        return faults.read(() -> settings.parse(key, parser), Optional.empty());
    }

    Optional<String> text(String key) {
        return parse(key, text -> text);
    }

    /** The value with its white space, for the properties in which a lone space means "none". */
    Optional<String> verbatim(String key) {
        keysRead.add(key);
        return settings.find(key).map(Setting::value).filter(value -> !value.isEmpty());
    }

    /** What stands between a prefix and a suffix in each key that has both. */
    List<String> between(String prefix, String suffix) {
        return keys.subSet(prefix, prefix + Character.MAX_VALUE).stream()
                .map(key -> key.substring(prefix.length()))
                .filter(rest -> rest.endsWith(suffix))
                .map(rest -> rest.substring(0, rest.length() - suffix.length()))
                .toList();
    }

    List<String> list(String key) {
        keysRead.add(key);
        return settings.list(key);
    }

    boolean flag(String key, boolean fallback) {
        keysRead.add(key);
        return faults.read(() -> settings.flag(key, fallback), fallback);
    }

    /** A whole number, where -1 stands for none. */
    long integer(String key, long fallback) {
        keysRead.add(key);
        return faults.read(() -> settings.integer(key, fallback, -1, Integer.MAX_VALUE), fallback);
    }

    /** A whole number of at least 0. */
    int count(String key, int fallback) {
        keysRead.add(key);
        return faults.read(() -> (int) settings.integer(key, fallback, 0, Integer.MAX_VALUE), fallback);
    }

    /**
     * A decimal number. Hadoop checks no range, so one outside it gets a warning and the fallback.
     *
     * @param range completes "must be"
     */
    double decimal(String key, double fallback, DoublePredicate isValid, String range) {
        return bounded(key, fallback, number -> isValid.test(number) ? number : fallback, range);
    }

    double nonNegative(String key, double fallback) {
        return bounded(key, fallback, number -> Math.max(0, number), "at least 0");
    }

    /** A decimal number from 0 to a limit. */
    double upTo(int most, String key, double fallback) {
        return bounded(key, fallback, number -> Math.max(0, Math.min(most, number)), "from 0 to " + most);
    }

    private double bounded(String key, double fallback, DoubleUnaryOperator bound, String range) {
        keysRead.add(key);
        double written = faults.read(() -> settings.decimal(key, fallback), fallback);
        double number = bound.applyAsDouble(written);
        if (number != written) {
            warn(key, written + " must be " + range + ", so it counts as " + number);
        }
        return number;
    }

    boolean isSet(String key) {
        return settings.text(key).isPresent();
    }

    void refuse(String key, String cause) {
        faults.add(describe(key, cause));
    }

    void warn(String key, String cause) {
        warnings.add(describe(key, cause));
    }

    private String describe(String key, String cause) {
        return settings.find(key)
                .orElseGet(() -> new Setting(key, "", CapacityKeys.FILE))
                .fault(cause);
    }

    /** The properties that are set and have been asked for. */
    List<Setting> read() {
        return settings.all().stream()
                .filter(setting -> keysRead.contains(setting.key()))
                .toList();
    }

    /** Warns of every property that nothing asked for, and throws the faults noted. */
    void finish(Set<String> queues) {
        warnings.forEach(context::warn);
        UnreadSettings unread = new UnreadSettings(queues, keysRead);
        settings.all().stream()
                .filter(setting -> !keysRead.contains(setting.key()))
                .filter(setting -> !(isOwn(setting.key()) && context.reportUnread(setting)))
                .forEach(setting -> unread.explain(setting).map(setting::fault).ifPresent(context::warn));
        faults.throwIfAny();
    }

    private static boolean isOwn(String key) {
        return key.startsWith(CapacityKeys.PREFIX) || key.startsWith(PreemptionSettings.PREFIX);
    }
}
