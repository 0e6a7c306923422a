package dev.bobbin.scheduler.backfill;

import dev.bobbin.api.settings.Durations;
import dev.bobbin.api.settings.Setting;
import dev.bobbin.api.settings.Settings;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * The scheduler's settings.
 *
 * @param predicts false for textbook EASY, which knows only what submitters state
 * @param patience for how long an application can be overtaken by those that came after it, other than by safe backfill
 * @param defaultEstimate for work of which nothing is known
 * @param written those that the site has set
 */
record BackfillSettings(boolean predicts, Duration patience, Duration defaultEstimate, List<Setting> written) {
    private static final String MODE = "bobbin.plugin.backfill.mode";
    private static final String PATIENCE = "bobbin.plugin.backfill.patience";
    private static final String DEFAULT_ESTIMATE = "bobbin.plugin.backfill.default-estimate";

    static BackfillSettings from(Settings settings) {
        return new BackfillSettings(
                settings.parse(MODE, BackfillSettings::predicts).orElse(true),
                settings.parse(PATIENCE, Durations::parse).orElse(Duration.ofDays(2)),
                settings.parse(DEFAULT_ESTIMATE, Durations::parse).orElse(Duration.ofHours(1)),
                Stream.of(settings.find(MODE), settings.find(PATIENCE), settings.find(DEFAULT_ESTIMATE))
                        .flatMap(Optional::stream)
                        .toList());
    }

    private static boolean predicts(String mode) {
        return switch (mode.toLowerCase(Locale.ROOT)) {
            case "predictive" -> true;
            case "easy" -> false;
            default -> throw new IllegalArgumentException("'" + mode + "' is neither predictive nor easy");
        };
    }
}
