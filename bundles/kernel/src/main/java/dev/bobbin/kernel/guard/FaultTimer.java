package dev.bobbin.kernel.guard;

import java.time.Duration;

/** How long a policy has been doing one kind of thing wrong, with no break. */
public final class FaultTimer {
    /** A refused ask is offered again each second, so a lasting fault shows at least that often. */
    private static final long MAX_GAP_MILLIS = 1900;

    private boolean isRunning;
    private long since;
    private long last;

    /** Notes the fault once more, and returns whether it has lasted for the given time. */
    public boolean reaches(Duration length, long now) {
        if (!isRunning || now - last > MAX_GAP_MILLIS) {
            isRunning = true;
            since = now;
        }
        last = now;
        return now - since >= length.toMillis();
    }

    public void end() {
        isRunning = false;
    }
}
