package dev.bobbin.cluster;

import dev.bobbin.cluster.recovery.Recorder;
import dev.bobbin.cluster.recovery.ServiceShard;
import dev.bobbin.kernel.ledger.ServiceTable;
import dev.bobbin.kernel.policy.ServiceRecord;
import dev.bobbin.kernel.scheduling.Kernel;
import java.util.stream.IntStream;

/** Records, now and then, what changes too often to be recorded each time. It sets no timer, since any call leads to a round. */
final class Checkpoints {
    private static final long STATE_INTERVAL_MILLIS = 10_000;

    /** The shards of attained service take turns, so each is recorded once a minute and no turn is long. */
    private static final long SHARD_INTERVAL_MILLIS = 60_000 / ServiceRecord.SHARDS;

    private final Kernel kernel;
    private Recorder recorder = Recorder.NONE;
    private long statesDueAt;
    private long lastTurn;

    Checkpoints(Kernel kernel) {
        this.kernel = kernel;
    }

    void recordTo(Recorder next) {
        recorder = next;
    }

    /** Records what is due. */
    void catchUp() {
        if (recorder == Recorder.NONE) {
            return;
        }
        long now = kernel.timers().now();
        if (now >= statesDueAt) {
            statesDueAt = now + STATE_INTERVAL_MILLIS;
            recordStates();
        }
        long turn = now / SHARD_INTERVAL_MILLIS;
        for (long due = Math.max(lastTurn, turn - ServiceRecord.SHARDS) + 1; due <= turn; due++) {
            recordShard(Math.floorMod(due, ServiceRecord.SHARDS));
        }
        lastTurn = turn;
    }

    void recordAll() {
        recordStates();
        IntStream.range(0, ServiceRecord.SHARDS).forEach(this::recordShard);
    }

    private void recordStates() {
        kernel.lifecycle().takeChanged().forEach(recorder::policy);
    }

    private void recordShard(int index) {
        ServiceTable service = kernel.ledger().service();
        if (service.takeChange(index)) {
            recorder.service(new ServiceShard(index, service.records(index)));
        }
    }
}
