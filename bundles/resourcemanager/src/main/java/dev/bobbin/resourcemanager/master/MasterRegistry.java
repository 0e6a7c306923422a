package dev.bobbin.resourcemanager.master;

import dev.bobbin.api.cluster.AttemptId;
import dev.bobbin.api.placement.Constraint;
import dev.bobbin.cluster.ClusterLoop;
import dev.bobbin.cluster.protocol.Allocation;
import dev.bobbin.cluster.protocol.ClusterListener;
import dev.bobbin.cluster.protocol.MasterUpdate;
import dev.bobbin.cluster.protocol.Registration;
import dev.bobbin.cluster.report.FinalStatus;
import dev.bobbin.cluster.report.MasterAddress;
import dev.bobbin.kernel.protocol.Grant;
import dev.bobbin.kernel.protocol.KernelException;
import dev.bobbin.resourcemanager.recovery.ApplicationStore;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Serves the applications' masters. The caller makes one master's calls one at a time, and passes on no repeated heartbeat.
 * Refusals are {@link KernelException}s.
 */
public final class MasterRegistry {
    private final ClusterLoop loop;
    private final ApplicationStore store;

    /** Registrations that could not be stored. The cluster would refuse the masters' repeats. */
    private final Map<AttemptId, Registration> unanswered = new ConcurrentHashMap<>();

    public MasterRegistry(ClusterLoop loop, ApplicationStore store) {
        this.loop = loop;
        this.store = store;
        loop.run(cluster -> cluster.listen(new ClusterListener() {
            @Override
            public void attemptEnded(AttemptId attempt, Optional<Grant> master) {
                unanswered.remove(attempt);
            }
        }));
    }

    /** Returns once the registration is durable. If it cannot be stored, the call can be repeated. */
    public Registration register(AttemptId attempt, MasterAddress address, Map<Set<String>, Constraint> constraints) {
        Registration registration = loop.call(cluster -> {
            Registration earlier = unanswered.get(attempt);
            Registration answer = earlier == null ? cluster.masters().register(attempt, address, constraints) : earlier;
            unanswered.put(attempt, answer);
            return answer;
        });
        store.sync();
        unanswered.remove(attempt);
        return registration;
    }

    /** A heartbeat. New asks wait for one scheduling round, and the answer has what that round granted. */
    public Allocation allocate(AttemptId attempt, MasterUpdate update) {
        return loop.allocate(attempt, update);
    }

    /** Returns once the application's result is durable. The tracking URL may be empty. */
    public void finish(AttemptId attempt, FinalStatus status, String diagnostics, String trackingUrl) {
        loop.run(cluster -> cluster.masters().finish(attempt, status, diagnostics, trackingUrl));
        // A master that has its answer deletes its staging files, after which no second attempt could run.
        store.sync();
    }
}
