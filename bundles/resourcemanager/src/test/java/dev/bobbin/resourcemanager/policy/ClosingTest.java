package dev.bobbin.resourcemanager.policy;

import static dev.bobbin.api.plugin.PluginKind.SCHEDULER;
import static org.assertj.core.api.Assertions.assertThat;

import dev.bobbin.api.plugin.PolicyHost;
import dev.bobbin.api.scheduler.Scheduler;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

class ClosingTest extends PoliciesFixture {
    private final AtomicInteger rehearsals = new AtomicInteger();
    private final Semaphore closed = new Semaphore(0);
    private final List<String> found = new CopyOnWriteArrayList<>();

    private class Watched implements Scheduler {
        boolean isRehearsal;

        @Override
        public void open(PolicyHost policyHost) {
            isRehearsal = policyHost.isRehearsal();
            rehearsals.addAndGet(isRehearsal ? 1 : 0);
            found.add(
                    (isRehearsal ? "rehearsal " : "real ") + policyHost.state().merge("opened", "I", String::concat));
        }

        @Override
        public void close(PolicyHost host) {
            rehearsals.addAndGet(isRehearsal ? -1 : 0);
            closed.release(isRehearsal ? 0 : 1);
        }
    }

    @Test
    void everyRehearsalIsClosedAndOnlyRealInstancesHandTheStateOn() throws Exception {
        host.addScheduler("watched", "1", context -> new Watched());
        restart();
        policies.use(SCHEDULER, "watched", ANN);
        policies.refresh(ANN);
        policies.trials().previewUse(SCHEDULER, "watched");
        policies.use(SCHEDULER, "fifo", ANN);
        closed.acquire(2);

        assertThat(found)
                .startsWith("rehearsal I", "rehearsal I", "real I", "rehearsal II", "real II", "rehearsal III")
                .endsWith("rehearsal III");
        assertThat(rehearsals).hasValue(0);
    }

    @Test
    void aPolicyThatHangsAsItIsClosedDoesNotUndoTheSwap() throws Exception {
        Semaphore gate = new Semaphore(0);
        host.addScheduler("stubborn", "1", context -> new Watched() {
            @Override
            public void close(PolicyHost host) {
                super.close(host);
                gate.acquireUninterruptibly(isRehearsal ? 0 : 1);
            }
        });
        configure(Map.of("bobbin.policy.hang-ms", "100"));
        restart();
        policies.use(SCHEDULER, "stubborn", ANN);
        try {
            policies.use(SCHEDULER, "fifo", ANN);
            closed.acquire();

            assertThat(inForce()).startsWith("fifo");
            assertThat(policies.status().report().failures()).isEmpty();
            assertThat(policies.status().abandonedThreads()).isOne();
        } finally {
            gate.release();
        }
    }
}
