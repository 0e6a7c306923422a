package dev.bobbin.scheduler.fair;

import dev.bobbin.api.plugin.PluginContext;
import dev.bobbin.api.queue.LocalityDelay;
import dev.bobbin.api.settings.Faults;
import dev.bobbin.api.settings.Setting;
import dev.bobbin.api.settings.Settings;
import dev.bobbin.api.settings.Spelling;
import dev.bobbin.api.view.ApplicationView;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/** The scheduler's properties in {@code yarn-site.xml}. */
record SiteSettings(
        Optional<Path> allocationFile,
        boolean isUserDefaultQueue,
        boolean allowsUndeclaredQueues,
        boolean isWeightedBySize,
        LocalityDelay localityDelay,
        Optional<Preempting> preempting,
        boolean enablesAccessLists) {
    /**
     * How to preempt.
     *
     * @param utilisation the part of the cluster that must be exceeded first
     */
    record Preempting(double utilisation, Duration grace) {}

    private static final String PREFIX = "yarn.scheduler.fair.";
    static final String PREEMPTION = PREFIX + "preemption";
    private static final String UTILISATION = PREEMPTION + ".cluster-utilization-threshold";
    private static final String GRACE = PREFIX + "waitTimeBeforeKill";
    private static final String FILE = PREFIX + "allocation.file";
    private static final String USER_AS_DEFAULT = PREFIX + "user-as-default-queue";
    private static final String UNDECLARED = PREFIX + "allow-undeclared-pools";
    private static final String BY_SIZE = PREFIX + "sizebasedweight";
    private static final String NODE_THRESHOLD = PREFIX + "locality.threshold.node";
    private static final String RACK_THRESHOLD = PREFIX + "locality.threshold.rack";
    private static final Pattern OF_SCHEDULING = Pattern.compile("(?i)(scheduling|preemption)[a-z]*$");

    private static final List<String> SUPPORTED = List.of(
            FILE, USER_AS_DEFAULT, UNDECLARED, BY_SIZE, NODE_THRESHOLD, RACK_THRESHOLD, PREEMPTION, UTILISATION, GRACE);

    static SiteSettings read(PluginContext context, Faults faults) {
        Settings settings = context.settings();
        settings.all().stream()
                .filter(setting -> setting.key().startsWith(PREFIX))
                .filter(setting -> !SUPPORTED.contains(setting.key()) && !context.reportUnread(setting))
                .forEach(setting -> context.warn(
                        setting.fault("ignored: there is no such setting" + Spelling.hint(setting.key(), SUPPORTED))));
        return new SiteSettings(
                faults.read(() -> allocationFile(context), Optional.empty()),
                faults.read(() -> settings.flag(USER_AS_DEFAULT, true), true),
                faults.read(() -> settings.flag(UNDECLARED, true), true),
                faults.read(() -> settings.flag(BY_SIZE, false), false),
                localityDelay(context, faults),
                preempting(settings, faults),
                faults.read(() -> settings.flag("yarn.acl.enable", false), false));
    }

    /** An application's weight within its leaf. */
    double weight(ApplicationView application) {
        return isWeightedBySize
                ? Math.log1p((double) application.used().memory()
                        + application.pending().memory())
                : 1;
    }

    /** Those that are set, and have an effect. */
    static List<Setting> applied(Settings settings) {
        return SUPPORTED.stream().flatMap(key -> settings.find(key).stream()).toList();
    }

    /** Whether a key, from here or from the allocation file, is one of ordering or preemption. */
    static boolean isOfScheduling(String key) {
        return List.of(BY_SIZE, UTILISATION, GRACE).contains(key)
                || OF_SCHEDULING.matcher(key).find();
    }

    private static Optional<Preempting> preempting(Settings settings, Faults faults) {
        Preempting preempting = new Preempting(
                faults.read(() -> settings.decimal(UTILISATION, 0.8), 0.0),
                Duration.ofMillis(faults.read(() -> settings.integer(GRACE, 15_000, 0, Integer.MAX_VALUE), 0L)));
        return faults.read(() -> settings.flag(PREEMPTION, false), false) ? Optional.of(preempting) : Optional.empty();
    }

    private static Optional<Path> allocationFile(PluginContext context) {
        Settings settings = context.settings();
        Optional<String> named = settings.parse(FILE, SiteSettings::localName);
        Optional<Path> file = context.file(named.orElse("fair-scheduler.xml"));
        if (file.isEmpty() && named.isPresent()) {
            context.warn(
                    settings.find(FILE).orElseThrow().fault(named.get() + " does not exist, so no queue is declared"));
        }
        return file;
    }

    private static String localName(String text) {
        if (text.startsWith("file:")) {
            return Path.of(URI.create(text)).toString();
        }
        if (text.contains("://")) {
            throw new IllegalArgumentException("only a local file can be read, not " + text);
        }
        return text;
    }

    private static LocalityDelay localityDelay(PluginContext context, Faults faults) {
        Settings settings = context.settings();
        double node = Math.min(1, faults.read(() -> settings.decimal(NODE_THRESHOLD, -1), -1.0));
        double rack = Math.min(1, faults.read(() -> settings.decimal(RACK_THRESHOLD, -1), -1.0));
        if (node >= 0 && rack >= 0) {
            return (ask, nodes) -> new LocalityDelay.Offers(node * nodes, (node + rack) * nodes);
        }
        if (node > 0 || rack > 0) {
            context.warn(settings.find(node > 0 ? NODE_THRESHOLD : RACK_THRESHOLD)
                    .orElseThrow()
                    .fault("ignored, as in Hadoop, unless " + (node > 0 ? RACK_THRESHOLD : NODE_THRESHOLD)
                            + " is at least 0"));
        }
        return LocalityDelay.NONE;
    }
}
