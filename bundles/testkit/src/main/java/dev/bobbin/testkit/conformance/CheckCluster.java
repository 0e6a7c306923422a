package dev.bobbin.testkit.conformance;

import dev.bobbin.api.queue.Applicant;
import dev.bobbin.api.resource.ResourceTypes;
import dev.bobbin.api.resource.Resources;
import dev.bobbin.api.view.PartitionView;
import dev.bobbin.api.view.Refusal;
import dev.bobbin.cluster.report.Wait;
import dev.bobbin.kernel.policy.PreparedPolicy;
import dev.bobbin.kernel.protocol.QueueReport;
import dev.bobbin.testkit.TestApplication;
import dev.bobbin.testkit.TestCluster;
import dev.bobbin.testkit.TestNode;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A test cluster with sizes that suit its configuration, which fails the check as soon as the plugin has erred. */
final class CheckCluster {
    /** How many of the smallest containers a node holds. */
    static final int SLOTS = 8;

    /** The name under which the plugin is in force. */
    static final String CANDIDATE = "candidate";

    /** Long enough for a scheduler that acts only in its reviews. */
    static final Duration A_WHILE = Duration.ofSeconds(3);

    /** For how long a scheduler may leave the cluster idle on purpose.  */
    private static final Duration LONGEST_PAUSE = Duration.ofMinutes(2);

    private final CallMonitor monitor;
    private final TestCluster cluster;
    private final ResourceTypes types;
    private final Resources unit;
    private AtomicLong waitsUntil = new AtomicLong();

    /** Without nodes, and with the queues of {@link DefaultQueues}. */
    CheckCluster(PluginUnderTest subject) {
        monitor = subject.monitor();
        types = subject.configuration().resourceTypes();
        unit = types.minimum().max(Resources.of(1024, 1)).min(types.maximum());
        cluster =
                TestCluster.in(subject.configuration().directory()).use("tenants", new DefaultQueues(types.minimum()));
        subject.clusters().add(cluster);
    }

    TestCluster scripted() {
        return cluster;
    }

    CheckCluster use(PreparedPolicy policy) {
        if (policy instanceof PreparedPolicy.OfScheduler prepared
                && prepared.scheduler() instanceof CheckedScheduler checked) {
            waitsUntil = checked.waitsUntil();
        }
        cluster.kernel().policies().adopt(policy);
        return this;
    }

    /** A container of so many of the smallest amounts, as far as the configuration allows. */
    Resources shape(int memory, int vcores, int devices) {
        return size(memory, vcores, devices).min(types.maximum());
    }

    Resources small() {
        return unit;
    }

    /** Adds a node, in one of two racks. Devices are of the first custom type, if there is one. */
    TestNode addNode(int devices) {
        String rack = "/rack" + cluster.kernel().reports().nodes().size() % 2;
        return cluster.addNode(rack, PartitionView.DEFAULT, unit.scale(SLOTS).max(size(0, 0, devices)));
    }

    CheckCluster addNodes(int count) {
        IntStream.range(0, count).forEach(node -> addNode(0));
        return this;
    }

    private Resources size(int memory, int vcores, int devices) {
        return Resources.of(unit.memory() * memory, unit.vcores() * vcores, types.size() > 2 ? devices : 0);
    }

    /** The open leaves, or the default queue if the rules in force create theirs on demand. */
    List<String> queues() {
        List<String> leaves = leaves().filter(queue -> queue.state() == QueueReport.State.RUNNING)
                .map(QueueReport::path)
                .toList();
        return leaves.isEmpty() ? List.of(Applicant.DEFAULT_QUEUE) : leaves;
    }

    Stream<QueueReport> leaves() {
        return cluster.kernel().reports().queues().flatten().filter(QueueReport::isLeaf);
    }

    /** An application in each queue that takes one, asking for small containers. */
    List<TestApplication> askInEachQueue(int count) {
        return askInEachQueue("user", count);
    }

    /** The same, by users whose names begin alike. */
    List<TestApplication> askInEachQueue(String user, int count) {
        List<TestApplication> all = queues().stream()
                .map(queue -> cluster.submit(user + "-of-" + queue.replace('.', '-'), queue))
                .toList();
        List<TestApplication> accepted =
                all.stream().filter(CheckCluster::isLive).toList();
        Check.require(
                !accepted.isEmpty(),
                () -> "No queue takes an application: " + all.get(0).report().diagnostics());
        accepted.forEach(application -> application.ask(unit, count));
        return accepted;
    }

    static boolean isLive(TestApplication application) {
        return !application.report().state().isFinal();
    }

    int containers() {
        return cluster.kernel().reports().cluster().usage().containers();
    }

    List<Wait> waits(List<TestApplication> applications) {
        return applications.stream()
                .flatMap(application -> cluster.kernel().reports().waits(application.id()).stream())
                .toList();
    }

    void elapse(Duration time) {
        cluster.elapse(time);
        monitor.requireNoFault();
        cluster.kernel().policies().current().failures().stream().findFirst().ifPresent(failure -> {
            throw new Check.Violation("The kernel's guard dropped it: " + failure.cause());
        });
    }

    /** Lets a while pass, and more for as long as the scheduler grants nothing and says that it waits on purpose. */
    void awaitGrants() {
        long start = cluster.now();
        int before = containers();
        elapse(A_WHILE);
        while (containers() <= before && cluster.now() < waitsUntil.get() + A_WHILE.toMillis()) {
            if (cluster.now() - start > LONGEST_PAUSE.toMillis()) {
                throw new Check.Skipped("It waits on purpose for over " + LONGEST_PAUSE.toMinutes() + " minutes.");
            }
            elapse(A_WHILE);
        }
    }

    /** Ends containers until no more are granted. By then, nothing may be waiting that the cluster could run. */
    void drain(List<TestApplication> applications) {
        do {
            applications.forEach(
                    application -> application.complete(application.containers().size()));
            awaitGrants();
        } while (applications.stream().anyMatch(each -> !each.containers().isEmpty()));
        for (Wait wait : waits(applications)) {
            Check.require(
                    wait.refusal().reason() != Refusal.Reason.NOT_PROPOSED,
                    () -> "It places nothing, although " + wait.count() + " containers of " + types.format(wait.shape())
                            + " wait and nothing stands in their way.");
        }
    }
}
