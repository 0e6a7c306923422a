package dev.bobbin.resourcemanager.client;

import dev.bobbin.api.cluster.ApplicationId;
import dev.bobbin.api.cluster.AttemptId;
import dev.bobbin.cluster.protocol.ClusterListener;
import dev.bobbin.cluster.protocol.Submission;
import dev.bobbin.kernel.protocol.KernelException;
import dev.bobbin.kernel.protocol.KernelException.Fault;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;

/** Bounds the heap that the submissions of live applications take together. Thread-safe. */
final class Backlog implements ClusterListener {
    /** What the cluster keeps of an application beside its submission, roughly. */
    private static final int OVERHEAD = 4096;

    private final long mostBytes;
    private final Map<ApplicationId, Entry> live = new HashMap<>();
    private final Map<String, Long> byUser = new HashMap<>();
    private long total;

    private record Entry(String user, int size) {
        Entry(Submission submission) {
            this(submission.user(), submission.payload().size() + OVERHEAD);
        }
    }

    /** One user may take three quarters of the bytes, and so cannot shut the others out. */
    Backlog(long mostBytes) {
        this.mostBytes = mostBytes;
    }

    /** Keeps room for a submission for as long as the work takes, and then for as long as its application lives. */
    <T> T admit(Submission submission, Supplier<T> work) {
        Entry entry = new Entry(submission);
        reserve(entry);
        try {
            return work.get();
        } finally {
            count(entry.user(), -entry.size());
        }
    }

    private synchronized void reserve(Entry entry) {
        if (total + entry.size() > mostBytes
                || byUser.getOrDefault(entry.user(), 0L) + entry.size() > mostBytes / 4 * 3) {
            throw new KernelException(
                    Fault.INVALID_REQUEST,
                    "The live applications' submissions fill the " + (mostBytes >> 20)
                            + " MiB that the ResourceManager's heap has for them, or the three quarters of it that one user may take. Try again when some have ended.");
        }
        count(entry.user(), entry.size());
    }

    @Override
    public synchronized void attemptStarted(AttemptId attempt, Submission submission) {
        Entry entry = new Entry(submission);
        if (live.putIfAbsent(submission.id(), entry) == null) {
            count(entry.user(), entry.size());
        }
    }

    @Override
    public synchronized void applicationEnded(ApplicationId application) {
        Optional.ofNullable(live.remove(application)).ifPresent(entry -> count(entry.user(), -entry.size()));
    }

    private synchronized void count(String user, long bytes) {
        total += bytes;
        byUser.merge(user, bytes, (held, more) -> held + more == 0 ? null : held + more);
    }
}
