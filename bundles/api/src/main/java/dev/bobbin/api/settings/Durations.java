package dev.bobbin.api.settings;

import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Lengths of time as people write them: {@code 45s}, {@code 30m}, {@code 1h30m} or {@code 7d}. */
public final class Durations {
    private static final Pattern SYNTAX = Pattern.compile(
            "(?:(\\d{1,9})d)?(?:(\\d{1,9})h)?(?:(\\d{1,9})m)?(?:(\\d{1,9})s)?", Pattern.CASE_INSENSITIVE);
    private static final List<ChronoUnit> UNITS =
            List.of(ChronoUnit.DAYS, ChronoUnit.HOURS, ChronoUnit.MINUTES, ChronoUnit.SECONDS);
    private static final String LETTERS = "dhms";

    private Durations() {}

    /**
     * Reads a positive length of time.
     *
     * @throws IllegalArgumentException for anything else, a number without a unit included
     */
    public static Duration parse(String text) {
        Matcher parts = SYNTAX.matcher(text);
        if (text.isEmpty() || !parts.matches()) {
            throw new IllegalArgumentException("'" + text + "' is not a length of time such as 45s, 30m, 1h30m or 7d");
        }
        Duration sum = Duration.ZERO;
        for (int unit = 0; unit < UNITS.size(); unit++) {
            String number = parts.group(unit + 1);
            sum = number == null ? sum : sum.plus(Long.parseLong(number), UNITS.get(unit));
        }
        if (sum.isZero()) {
            throw new IllegalArgumentException("'" + text + "' must be at least 1s");
        }
        return sum;
    }

    /** The reverse of {@link #parse}, in whole seconds. */
    public static String format(Duration length) {
        StringBuilder text = new StringBuilder();
        long left = length.toSeconds();
        for (int unit = 0; unit < UNITS.size(); unit++) {
            long seconds = UNITS.get(unit).getDuration().toSeconds();
            if (left >= seconds) {
                text.append(left / seconds).append(LETTERS.charAt(unit));
                left %= seconds;
            }
        }
        return text.isEmpty() ? "0s" : text.toString();
    }
}
