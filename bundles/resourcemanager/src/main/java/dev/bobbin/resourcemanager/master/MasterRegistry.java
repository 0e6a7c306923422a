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
import dev.bobbin.resourcemanager.recovery.ApplicationStore;
import dev.bobbin.resourcemanager.service.MasterService;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** Passes the masters' calls to the cluster, and answers none before what it must not forget is durable. Thread-safe. */
public final class MasterRegistry implements MasterService {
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

    @Override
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

    @Override
    public Allocation allocate(AttemptId attempt, MasterUpdate update) {
        return loop.allocate(attempt, update);
    }

    @Override
    public void finish(AttemptId attempt, FinalStatus status, String diagnostics, String trackingUrl) {
        loop.run(cluster -> cluster.masters().finish(attempt, status, diagnostics, trackingUrl));
        // A master that has its answer deletes its staging files, after which no second attempt could run.
        store.sync();
    }
}
