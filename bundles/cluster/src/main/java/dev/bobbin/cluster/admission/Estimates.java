package dev.bobbin.cluster.admission;

import dev.bobbin.api.settings.Durations;
import dev.bobbin.api.view.ApplicationView;
import dev.bobbin.kernel.protocol.KernelException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Reads the run time that a submitter has stated in an application's tags. */
public final class Estimates {
    private static final String TAG = ApplicationView.ESTIMATE_TAG;

    private Estimates() {}

    /** Refuses a submission whose estimate is malformed. */
    public static void check(Set<String> tags) {
        try {
            read(tags);
        } catch (IllegalArgumentException e) {
            throw new KernelException(
                    KernelException.Fault.INVALID_REQUEST,
                    "Invalid application tag " + TAG + ": " + e.getMessage() + ".");
        }
    }

    /** A malformed estimate counts as none, since an application may have been stored with any tags. */
    public static Optional<Duration> among(Set<String> tags) {
        try {
            return read(tags);
        } catch (IllegalArgumentException e) {
            return Optional.empty();
        }
    }

    private static Optional<Duration> read(Set<String> tags) {
        List<String> values = tags.stream()
                .filter(tag -> tag.equals(TAG) || tag.startsWith(TAG + "=") || tag.startsWith(TAG + ":"))
                .map(tag -> tag.substring(Math.min(tag.length(), TAG.length() + 1)))
                .sorted()
                .toList();
        if (values.size() > 1) {
            throw new IllegalArgumentException("it is given more than once, as " + String.join(" and ", values));
        }
        return values.stream().findFirst().map(Durations::parse);
    }
}
