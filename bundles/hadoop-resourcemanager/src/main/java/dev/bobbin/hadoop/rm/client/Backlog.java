package dev.bobbin.hadoop.rm.client;

import dev.bobbin.api.cluster.ApplicationId;
import dev.bobbin.api.cluster.AttemptId;
import dev.bobbin.cluster.protocol.ClusterListener;
import dev.bobbin.cluster.protocol.Submission;
import dev.bobbin.kernel.protocol.KernelException;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/** Bounds the heap that the submissions of live applications take together. Thread-safe. */
final class Backlog implements ClusterListener {
    private static final long MOST_BYTES = Runtime.getRuntime().maxMemory() / 6;

    /** What the kernel keeps of an application beside its submission, roughly. */
    private static final int OVERHEAD = 4096;

    /** So that one user cannot shut the others out. */
    private static final long MOST_OF_ONE_USER = MOST_BYTES / 4 * 3;

    private final Map<ApplicationId, Entry> entries = new HashMap<>();
    private final Map<String, Long> byUser = new HashMap<>();
    private long total;

    private record Entry(String user, int size) {}

    /** Keeps room for a submission for as long as the work takes, and then for as long as its application lives. */
    void admit(Submission submission, Runnable work) {
        int size = sizeOf(submission);
        synchronized (this) {
            if (total + size > MOST_BYTES || byUser.getOrDefault(submission.user(), 0L) + size > MOST_OF_ONE_USER) {
                throw new KernelException(
                        KernelException.Fault.INVALID_REQUEST,
                        "The live applications' submissions fill the " + (MOST_BYTES >> 20)
                                + " MiB that the ResourceManager's heap has for them, or the three quarters of it that one user may take. Try again when some have ended.");
            }
            count(submission.user(), size);
        }
        try {
            work.run();
        } finally {
            synchronized (this) {
                count(submission.user(), -size);
            }
        }
    }

    private static int sizeOf(Submission submission) {
        return submission.payload().size() + OVERHEAD;
    }

    @Override
    public synchronized void attemptStarted(AttemptId attempt, Submission submission) {
        if (entries.putIfAbsent(submission.id(), new Entry(submission.user(), sizeOf(submission))) == null) {
            count(submission.user(), sizeOf(submission));
        }
    }

    @Override
    public synchronized void applicationEnded(ApplicationId application) {
        Optional.ofNullable(entries.remove(application)).ifPresent(entry -> count(entry.user(), -entry.size()));
    }

    private void count(String user, long bytes) {
        total += bytes;
        byUser.merge(user, bytes, (held, more) -> held + more == 0 ? null : held + more);
    }
}
