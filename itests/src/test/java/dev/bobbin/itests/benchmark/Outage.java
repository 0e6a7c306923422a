package dev.bobbin.itests.benchmark;

import dev.bobbin.itests.rig.ManagersUnderLoad;
import dev.bobbin.itests.traffic.Traffic;
import java.time.Duration;

/** How long nothing is granted after SIGKILL. One that is alone is started again at once, and one of a pair once the other has taken over. */
record Outage() implements Measure {
    /** For the last nodes to come back, and for a standby to learn of the active one. */
    private static final Duration REST = Duration.ofSeconds(4);

    @Override
    public void run(Trial trial) throws Exception {
        ManagersUnderLoad managers = trial.managers();
        Traffic traffic = trial.traffic();
        boolean isPair = managers.ports().size() > 1;
        if (isPair) {
            managers.awaitStandby();
        }
        traffic.run(REST);

        traffic.tally().cut();
        Runnable restart = managers.crash();
        long killed = System.nanoTime();
        if (!isPair) {
            restart.run();
        }
        // A reply that was on its way does not count.
        long since = killed + Duration.ofMillis(200).toNanos();
        traffic.await(() -> traffic.hasServedAllSince(since));
        trial.report("Without a grant, s", traffic.tally().cut().longestGap().toMillis() / 1e3);
        trial.report("Until every master has had one, s", (System.nanoTime() - killed) / 1e9);
        managers.awaitNodes(traffic.plan().nodes());
        if (isPair) {
            restart.run();
        }
    }

    @Override
    public boolean leavesItUsable() {
        return false;
    }
}
