package dev.bobbin.resourcemanager.policy;

import dev.bobbin.api.cluster.ApplicationId;
import dev.bobbin.api.cluster.AttemptId;
import dev.bobbin.api.cluster.ContainerId;
import dev.bobbin.api.cluster.NodeId;
import dev.bobbin.api.plugin.PolicyHost;
import dev.bobbin.api.queue.Applicant;
import dev.bobbin.api.queue.LocalityDelay;
import dev.bobbin.api.queue.QueueCatalogue;
import dev.bobbin.api.queue.QueueChoice;
import dev.bobbin.api.queue.QueuePlan;
import dev.bobbin.api.queue.QueueRules;
import dev.bobbin.api.queue.QueueSpec;
import dev.bobbin.api.queue.User;
import dev.bobbin.api.resource.Resources;
import dev.bobbin.api.scheduler.Rank;
import dev.bobbin.api.scheduler.Scheduler;
import dev.bobbin.api.view.Entitlement;
import dev.bobbin.api.view.QueueView;
import dev.bobbin.cluster.Cluster;
import dev.bobbin.cluster.protocol.Allocation;
import dev.bobbin.cluster.protocol.ClusterSettings;
import dev.bobbin.cluster.protocol.MasterUpdate;
import dev.bobbin.cluster.protocol.NodeStatus;
import dev.bobbin.cluster.protocol.Ownership;
import dev.bobbin.cluster.protocol.Payload;
import dev.bobbin.cluster.protocol.Submission;
import dev.bobbin.cluster.report.MasterAddress;
import dev.bobbin.kernel.protocol.AskRow;
import dev.bobbin.kernel.protocol.NodeSpec;
import dev.bobbin.resourcemanager.history.PolicyEvent;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.BeforeEach;

/** Adds a fake clock, a node of 40 slots, and two queues that are each guaranteed half. The first scheduler is {@code halves}. */
abstract class LoadedPoliciesFixture extends PoliciesFixture {
    static final int PROBATION_SECONDS = 40;
    private static final Resources SLOT = Resources.of(1024, 1);

    private final AtomicLong now = new AtomicLong(1_000_000);
    private final Map<AttemptId, List<ContainerId>> masters = new LinkedHashMap<>();

    /** Serves the queue that has less. */
    static class Even implements Scheduler {
        boolean isRehearsal;

        @Override
        public void open(PolicyHost host) {
            isRehearsal = host.isRehearsal();
        }

        @Override
        public Rank rank(QueueView queue) {
            return new Rank((double) queue.used().memory(), 0);
        }
    }

    static final class Halves extends Even implements QueueRules {
        @Override
        public Optional<QueuePlan> queuePlan() {
            QueueSpec root = QueueSpec.parent("root", List.of(QueueSpec.leaf("root.a"), QueueSpec.leaf("root.b")));
            return Optional.of(new QueuePlan(root, this, SLOT, LocalityDelay.NONE, Optional.empty()));
        }

        @Override
        public QueueChoice choose(Applicant applicant, QueueCatalogue queues) {
            return new QueueChoice.Existing(applicant.queue());
        }

        @Override
        public List<Entitlement> divide(QueueView parent, List<String> children) {
            Resources all = parent.entitlement().maximum();
            return Collections.nCopies(children.size(), new Entitlement(all.scale(0.5), all, 1));
        }
    }

    @BeforeEach
    void offerHalves() throws IOException {
        clock = now::get;
        host.addsBuiltIns = true;
        host.addScheduler("halves", "1", context -> new Halves());
        host.addsBuiltIns = false;
        configureAlso(Map.of());
    }

    void configureAlso(Map<String, String> more) throws IOException {
        Map<String, String> settings = new HashMap<>(Map.of(
                "bobbin.policy.scheduler",
                "halves",
                "bobbin.policy.probation-ms",
                String.valueOf(1000 * PROBATION_SECONDS),
                ClusterSettings.MISSED_HEARTBEATS,
                "1000000",
                "yarn.nm.liveness-monitor.expiry-interval-ms",
                "100000000",
                "yarn.resourcemanager.rm.container-allocation.expiry-interval-ms",
                "100000000"));
        settings.putAll(more);
        configure(settings);
    }

    /** Starts with the node, and nothing on it. */
    @Override
    String restart() throws IOException {
        masters.clear();
        String inForce = super.restart();
        NodeSpec node = new NodeSpec(
                new NodeId("host", 1), 2, "/rack", "", Resources.NONE.plusTimes(SLOT, 40), "test", Map.of(), true);
        kernel.run(cluster -> cluster.nodes().register(node, NodeStatus.IDLE, Set.of()));
        return inForce;
    }

    static Submission submission(ApplicationId id, String user, String queue) {
        return new Submission(
                id,
                Ownership.of(User.named(user)),
                "test",
                "YARN",
                queue,
                OptionalInt.empty(),
                Set.of(),
                List.of(),
                Optional.empty(),
                Submission.Retries.DEFAULT,
                Optional.empty(),
                Payload.EMPTY);
    }

    /** Gives each queue endless demand. The first takes the whole node before the second asks. */
    void load() {
        for (String queue : List.of("root.a", "root.b")) {
            AttemptId attempt = kernel.call(cluster -> {
                ApplicationId id = cluster.clients().newApplication();
                cluster.clients().submit(submission(id, "ann", queue));
                AttemptId first = new AttemptId(id, 1);
                cluster.masters().register(first, MasterAddress.NONE);
                cluster.masters().update(first, MasterUpdate.of(List.of(AskRow.anywhere(1, SLOT, 10_000)), List.of()));
                settle(cluster);
                return first;
            });
            masters.put(attempt, new ArrayList<>());
        }
    }

    /** In each second, so many containers of each master end, and the watch looks. */
    void elapse(int seconds, int ending) {
        for (int second = 0; second < seconds; second++) {
            kernel.run(cluster -> {
                masters.forEach((attempt, held) -> {
                    Allocation news = cluster.masters().collect(attempt);
                    news.granted().forEach(grant -> held.add(grant.id()));
                    news.completed().forEach(ended -> held.remove(ended.id()));
                    cluster.masters()
                            .update(
                                    attempt,
                                    MasterUpdate.of(
                                            List.of(),
                                            held.stream().limit(ending).toList()));
                });
                now.addAndGet(1000);
                settle(cluster);
            });
            policies.watch().check();
        }
    }

    void elapse(int seconds) {
        elapse(seconds, 2);
    }

    private void settle(Cluster cluster) {
        long due = cluster.advance();
        while (due <= now.get()) {
            due = cluster.advance();
        }
    }

    String scheduler() {
        return inForce().split(" ", 2)[0];
    }

    ProbationReport report() {
        return policies.watch().report();
    }

    /** Each as in "scheduler trial 40", with the seconds that are left. */
    List<String> onProbation() {
        return report().policies().stream()
                .flatMap(each -> each
                        .timeLeft()
                        .map(left -> each.policy().kind() + " " + each.policy().name() + " " + left.toSeconds())
                        .stream())
                .toList();
    }

    PolicyEvent lastEvent() {
        return policies.history(1).get(0);
    }
}
