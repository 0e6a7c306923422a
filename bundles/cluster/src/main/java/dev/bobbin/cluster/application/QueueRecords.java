package dev.bobbin.cluster.application;

import dev.bobbin.api.queue.QueueSpec;
import dev.bobbin.cluster.recovery.Recorder;
import dev.bobbin.kernel.ledger.Queue;
import dev.bobbin.kernel.ledger.QueueAccount;
import dev.bobbin.kernel.policy.QueueRecord;
import dev.bobbin.kernel.scheduling.Kernel;
import dev.bobbin.kernel.time.Timers;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Keeps a record of each leaf that has applications, so that it can drain under a later kernel whose plan lacks it. */
public final class QueueRecords {
    /** Shares move with every node that comes or goes, and a record that is a little older scales to much the same. */
    private static final long UPDATE_DELAY_MILLIS = 10_000;

    private final Kernel kernel;
    private final Map<String, QueueRecord> recorded = new HashMap<>();
    private Recorder recorder = Recorder.NONE;
    private long updateAt = Timers.NEVER;

    public QueueRecords(Kernel kernel) {
        this.kernel = kernel;
    }

    /** Takes up what earlier kernels have recorded, and records from now on. */
    void resume(List<QueueRecord> earlier, Recorder next) {
        earlier.forEach(leaf -> recorded.put(leaf.path(), leaf));
        recorder = next;
    }

    /** The record of a leaf. One of which there is none is taken to have been created below the root, without settings. */
    QueueRecord of(String path) {
        QueueRecord known = recorded.get(path);
        return known != null
                ? known
                : new QueueRecord(
                        QueueSpec.leaf(path),
                        false,
                        Map.of(),
                        Optional.of(kernel.ledger().queues().root().record()));
    }

    /** Records at once the leaves of which nothing useful is known, and other changes at a later call. */
    public void catchUp() {
        List<Queue> changed = kernel.ledger().queues().takeChanged();
        if (!changed.isEmpty() && recorder != Recorder.NONE) {
            updateAt = Math.min(updateAt, kernel.timers().now() + UPDATE_DELAY_MILLIS);
            kernel.ledger().partitions().forEach(kernel.limits()::refresh);
            changed.stream()
                    .filter(queue -> isBusyLeaf(queue) && !isKnown(queue))
                    .forEach(this::record);
        }
        if (kernel.timers().now() >= updateAt) {
            update();
        }
    }

    private static boolean isBusyLeaf(Queue queue) {
        return queue.spec().isLeaf() && queue.applications() > 0;
    }

    private boolean isKnown(Queue leaf) {
        QueueRecord known = recorded.get(leaf.path());
        return known != null && known.shares().values().stream().anyMatch(QueueRecord.Share::hadNodes);
    }

    /** Brings all records up to date. Of two leaves with one path, the draining one is recorded. */
    public void update() {
        if (recorder == Recorder.NONE) {
            return;
        }
        updateAt = Timers.NEVER;
        Map<String, Queue> busy = new HashMap<>();
        for (QueueAccount leaf : kernel.ledger().defaultPartition().leaves()) {
            if (isBusyLeaf(leaf.queue()) && (leaf.isDraining() || !busy.containsKey(leaf.path()))) {
                busy.put(leaf.path(), leaf.queue());
            }
        }
        busy.values().forEach(this::record);
        for (String path : List.copyOf(recorded.keySet())) {
            if (!busy.containsKey(path)) {
                recorded.remove(path);
                recorder.forgetQueue(path);
            }
        }
    }

    private void record(Queue leaf) {
        QueueRecord now = leaf.record();
        if (!now.equals(recorded.put(leaf.path(), now))) {
            recorder.queue(now);
        }
    }
}
