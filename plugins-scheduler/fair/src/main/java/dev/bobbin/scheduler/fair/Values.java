package dev.bobbin.scheduler.fair;

import java.time.Duration;
import java.util.Locale;

/** Reads the allocation file's plain values. Each parser throws {@link IllegalArgumentException} to say what is wrong. */
final class Values {
    private Values() {}

    static double weight(String text) {
        double weight = Double.parseDouble(text);
        if (!Double.isFinite(weight)) {
            throw new NumberFormatException();
        }
        if (weight < 0) {
            throw new OddValue(text + " must be at least 0", "0");
        }
        return weight;
    }

    static double masterShare(String text) {
        double share = Double.parseDouble(text);
        if (!(share >= 0 || share == QueueSettings.UNLIMITED)) {
            throw new OddValue(text + " must be from 0 to 1, or -1 for no limit", "0");
        }
        return Math.min(1, share);
    }

    static double threshold(String text) {
        double threshold = Double.parseDouble(text);
        if (Double.isNaN(threshold)) {
            throw new NumberFormatException();
        }
        return Math.max(0, Math.min(1, threshold));
    }

    static int count(String text) {
        return (int) Math.min(Integer.MAX_VALUE, natural(text));
    }

    static Duration seconds(String text) {
        return Duration.ofSeconds(natural(text));
    }

    private static long natural(String text) {
        long number = Long.parseLong(text);
        if (number < 0) {
            throw new OddValue(text + " must be at least 0 (for no limit, leave the element out)", "0");
        }
        return number;
    }

    static boolean flag(String text) {
        return switch (text.toLowerCase(Locale.ROOT)) {
            case "true" -> true;
            case "false" -> false;
            default -> throw new OddValue("'" + text + "' is neither true nor false", "false");
        };
    }
}
