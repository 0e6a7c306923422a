package dev.bobbin.client.job;

import dev.bobbin.client.yarn.UnmanagedApplication;
import java.io.IOException;
import java.time.Duration;
import java.util.function.LongSupplier;

/** Tells when a wait is worth a notice: after five seconds, and ever more rarely from then on. */
final class WaitNotices {
    private static final Duration FIRST_NOTICE = Duration.ofSeconds(5);
    private static final int STRETCH = 4;
    /** How the ResourceManager's diagnostics say that the end of other work will not help. */
    private static final String NEVER = "can never run";

    private final LongSupplier nanos;
    private long since;
    private Duration nextNotice = FIRST_NOTICE;
    private boolean fitsNoNode;

    WaitNotices(LongSupplier nanos) {
        this.nanos = nanos;
        since = nanos.getAsLong();
    }

    /** Something has arrived. The threshold stays, so that a job of many slow waves does not report each one. */
    void restart() {
        since = nanos.getAsLong();
    }

    /** No node in service is large enough. Only the ResourceManager knows whether one that is may come back. */
    void noNodeFits() {
        fitsNoNode = true;
    }

    /**
     * Tells the listener of the wait if it is due, with the ResourceManager's reason if it has one.
     *
     * @throws IOException if the ResourceManager confirms that no node can ever take the job
     */
    void reportIfDue(String awaited, UnmanagedApplication application, JobListener listener) throws IOException {
        if (fitsNoNode) {
            fitsNoNode = false;
            String reason = application.diagnostics();
            if (reason.contains(NEVER)) {
                throw new IOException(reason + " See 'bobbin nodes', and ask for less with --resources.");
            }
            // Hadoop's gives no reasons.
            if (reason.isEmpty()) {
                listener.notice("No node in service is large enough. The job waits for one; Ctrl-C gives up.");
            }
        }
        Duration waited = Duration.ofNanos(nanos.getAsLong() - since);
        if (waited.compareTo(nextNotice) >= 0) {
            nextNotice = waited.multipliedBy(STRETCH);
            String reason = application.diagnostics();
            listener.notice(application.id() + " has waited " + waited.toSeconds() + " s for " + awaited + ". "
                    + (reason.isEmpty() ? "See 'bobbin queues' and 'bobbin nodes'." : reason)
                    + (reason.contains(NEVER) ? " The job waits until that changes; Ctrl-C gives up." : ""));
        }
    }
}
