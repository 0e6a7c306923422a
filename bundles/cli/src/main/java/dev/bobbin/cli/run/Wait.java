package dev.bobbin.cli.run;

import dev.bobbin.hadoop.client.UnmanagedApplication;
import java.io.IOException;
import java.time.Duration;
import java.util.function.LongSupplier;

/** Tells when a wait is worth a word: after five seconds, and ever more rarely from then on. */
final class Wait {
    private static final Duration FIRST_WORD = Duration.ofSeconds(5);
    private static final int STRETCH = 4;
    /** How the ResourceManager's diagnostics say that the end of other work will not help. */
    private static final String NEVER = "can never run";

    private final LongSupplier nanos;
    private long since;
    private Duration nextWord = FIRST_WORD;
    private boolean isInDoubt;

    Wait(LongSupplier nanos) {
        this.nanos = nanos;
        since = nanos.getAsLong();
    }

    /** Something has arrived. The threshold stays, so that a job of many slow waves does not report each one. */
    void restart() {
        since = nanos.getAsLong();
    }

    /** No node in service is large enough. Only the ResourceManager knows whether one that is may come back. */
    void doubt() {
        isInDoubt = true;
    }

    /**
     * Tells the audience of the wait if it is due, with the ResourceManager's reason if it has one.
     *
     * @throws IOException if the ResourceManager bears a {@link #doubt} out
     */
    void mention(String awaited, UnmanagedApplication application, Audience audience) throws IOException {
        if (isInDoubt) {
            isInDoubt = false;
            String reason = application.diagnostics();
            if (reason.contains(NEVER)) {
                throw new IOException(reason + " See 'bobbin nodes', and ask for less with --resources.");
            }
            // Hadoop's gives no reasons.
            if (reason.isEmpty()) {
                audience.notice("No node in service is large enough. The job waits for one; Ctrl-C gives up.");
            }
        }
        Duration waited = Duration.ofNanos(nanos.getAsLong() - since);
        if (waited.compareTo(nextWord) >= 0) {
            nextWord = waited.multipliedBy(STRETCH);
            String reason = application.diagnostics();
            audience.notice(application.id() + " has waited " + waited.toSeconds() + " s for " + awaited + ". "
                    + (reason.isEmpty() ? "See 'bobbin queues' and 'bobbin nodes'." : reason)
                    + (reason.contains(NEVER) ? " The job waits until that changes; Ctrl-C gives up." : ""));
        }
    }
}
