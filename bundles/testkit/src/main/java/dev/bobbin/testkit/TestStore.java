package dev.bobbin.testkit;

import dev.bobbin.api.cluster.ApplicationId;
import dev.bobbin.api.cluster.NodeId;
import dev.bobbin.cluster.Cluster;
import dev.bobbin.cluster.protocol.Submission;
import dev.bobbin.cluster.recovery.EndedApplication;
import dev.bobbin.cluster.recovery.KnownNode;
import dev.bobbin.cluster.recovery.LiveApplication;
import dev.bobbin.cluster.recovery.Recorder;
import dev.bobbin.cluster.recovery.RecoveredState;
import dev.bobbin.cluster.recovery.ServiceShard;
import dev.bobbin.kernel.policy.PolicyRecord;
import dev.bobbin.kernel.policy.QueueRecord;
import dev.bobbin.kernel.protocol.KernelException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** What a scripted cluster's kernel has recorded, in the place of a store. */
final class TestStore implements Recorder {
    private final Map<ApplicationId, Submission> submissions = new LinkedHashMap<>();
    private final Map<ApplicationId, LiveApplication> live = new LinkedHashMap<>();
    private final Map<ApplicationId, EndedApplication> ended = new LinkedHashMap<>();
    private final Map<NodeId, KnownNode> nodes = new LinkedHashMap<>();
    private final Map<String, QueueRecord> queues = new LinkedHashMap<>();
    private final Map<String, PolicyRecord> policies = new LinkedHashMap<>();
    private final Map<Integer, ServiceShard> service = new LinkedHashMap<>();
    private long epoch;

    List<PolicyRecord> policyStates() {
        return List.copyOf(policies.values());
    }

    void resume(Cluster kernel) {
        kernel.resume(
                new RecoveredState(
                        epoch++,
                        List.copyOf(submissions.values()),
                        List.copyOf(live.values()),
                        List.copyOf(ended.values()),
                        List.copyOf(nodes.values()),
                        List.copyOf(queues.values()),
                        List.copyOf(service.values())),
                this);
    }

    void submit(Cluster kernel, Submission submission) {
        submissions.put(submission.id(), submission);
        try {
            kernel.clients().submit(submission);
        } catch (KernelException refusal) {
            submissions.remove(submission.id());
            throw refusal;
        }
    }

    @Override
    public void live(LiveApplication application) {
        // One that a test has submitted straight to the kernel is not remembered.
        if (submissions.containsKey(application.id())) {
            live.put(application.id(), application);
        }
    }

    @Override
    public void ended(EndedApplication application) {
        forget(application.report().id());
        ended.put(application.report().id(), application);
    }

    @Override
    public void forget(ApplicationId application) {
        Stream.of(submissions, live, ended).forEach(kind -> kind.remove(application));
    }

    @Override
    public void node(KnownNode node) {
        nodes.put(node.reported().id(), node);
    }

    @Override
    public void forget(NodeId node) {
        nodes.remove(node);
    }

    @Override
    public void queue(QueueRecord leaf) {
        queues.put(leaf.path(), leaf);
    }

    @Override
    public void forgetQueue(String path) {
        queues.remove(path);
    }

    @Override
    public void policy(PolicyRecord policy) {
        policies.put(policy.kind() + " " + policy.name(), policy);
    }

    @Override
    public void service(ServiceShard shard) {
        service.put(shard.index(), shard);
    }
}
