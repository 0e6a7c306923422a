package dev.bobbin.itests.scenario;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bobbin.api.cluster.ContainerId;
import dev.bobbin.api.cluster.ExitStatus;
import dev.bobbin.api.cluster.NodeId;
import dev.bobbin.api.placement.Constraint;
import dev.bobbin.api.queue.User;
import dev.bobbin.api.resource.Resources;
import dev.bobbin.calculator.dominant.DominantPlugin;
import dev.bobbin.calculator.memory.MemoryPlugin;
import dev.bobbin.cluster.Cluster;
import dev.bobbin.cluster.protocol.ClusterSettings;
import dev.bobbin.cluster.protocol.Labelling;
import dev.bobbin.cluster.protocol.MasterUpdate;
import dev.bobbin.cluster.protocol.Submission;
import dev.bobbin.cluster.report.ContainerReport;
import dev.bobbin.cluster.report.FitQuery;
import dev.bobbin.config.SiteFiles;
import dev.bobbin.kernel.protocol.AskRow;
import dev.bobbin.kernel.protocol.Grant;
import dev.bobbin.kernel.protocol.KernelException;
import dev.bobbin.kernel.protocol.QueueReport;
import dev.bobbin.kernel.protocol.Usage;
import dev.bobbin.ranker.spread.SpreadPlugin;
import dev.bobbin.scheduler.attained.LeastAttainedPlugin;
import dev.bobbin.scheduler.backfill.BackfillPlugin;
import dev.bobbin.scheduler.capacity.CapacityPlugin;
import dev.bobbin.scheduler.decay.DecayPlugin;
import dev.bobbin.scheduler.fair.FairPlugin;
import dev.bobbin.scheduler.fifo.FifoPlugin;
import dev.bobbin.testkit.TestApplication;
import dev.bobbin.testkit.TestCluster;
import dev.bobbin.testkit.TestNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.stream.Collectors;

/** A small cluster to which anything may happen. Each event checks what an outsider could see of it. */
final class RandomCluster implements AutoCloseable {
    private static final List<String> QUEUES =
            List.of("root.a", "root.b.x", "root.b.y", "default", "root.own", "root.b");
    private static final List<String> RACKS = List.of("/r1", "/r2");
    private static final List<Integer> EXITS = List.of(0, 0, 1, 137, ExitStatus.DISKS_FAILED);

    private final Random random;
    private final Path conf = Files.createTempDirectory("bobbin-events");
    private final TestCluster cluster;
    private final List<TestNode> nodes = new ArrayList<>();
    private final List<TestApplication> applications = new ArrayList<>();
    private final Set<ContainerId> everGranted = new HashSet<>();
    private final List<Runnable> events = new ArrayList<>();

    RandomCluster(long seed) throws IOException {
        random = new Random(seed);
        writeConfiguration();
        cluster = TestCluster.in(conf).use(new CapacityPlugin());
        weigh(2, this::addNode);
        weigh(3, this::disturbNode);
        weigh(3, this::submit);
        weigh(20, this::driveApplication);
        weigh(6, this::moveContainer);
        weigh(2, this::swap);
        weigh(1, this::relabel);
        weigh(1, this::tryJob);
        weigh(8, this::schedule);
        weigh(2, () -> cluster.elapse(Duration.ofMillis(random.nextInt(3000))));
    }

    private void writeConfiguration() throws IOException {
        Map<String, String> site = new HashMap<>(Map.of(
                "yarn.resource-types",
                "yarn.io/gpu",
                ClusterSettings.MISSED_HEARTBEATS,
                "8",
                "yarn.resourcemanager.max-completed-applications",
                "100000",
                "yarn.nm.liveness-monitor.expiry-interval-ms",
                "20000",
                "yarn.am.liveness-monitor.expiry-interval-ms",
                "15000",
                "yarn.resourcemanager.rm.container-allocation.expiry-interval-ms",
                "8000"));
        Map.of(
                        "queues",
                        "a,b",
                        "a.capacity",
                        "40",
                        "a.maximum-capacity",
                        "60",
                        "a.user-limit-factor",
                        "2",
                        "b.capacity",
                        "60",
                        "b.queues",
                        "x,y",
                        "b.x.capacity",
                        "50",
                        "b.x.ordering-policy",
                        "fair",
                        "b.y.capacity",
                        "50",
                        "b.y.user-limit-factor",
                        "-1")
                .forEach((key, value) -> site.put("yarn.scheduler.capacity.root." + key, value));
        SiteFiles.write(conf.resolve("yarn-site.xml"), site);
        Files.writeString(conf.resolve("fair-scheduler.xml"), """
                <allocations>
                  <queue name="a"><weight>2</weight><schedulingPolicy>drf</schedulingPolicy></queue>
                  <queue name="b"><maxResources>12288 mb, 12 vcores</maxResources></queue>
                </allocations>
                """);
    }

    private void weigh(int weight, Runnable event) {
        events.addAll(Collections.nCopies(weight, event));
    }

    Cluster kernel() {
        return cluster.kernel();
    }

    void randomEvent() {
        pick(events).run();
    }

    private <T> T pick(List<T> options) {
        return options.get(random.nextInt(options.size()));
    }

    private void addNode() {
        if (nodes.size() < 8) {
            Resources capacity =
                    Resources.of(4096L * (1 + random.nextInt(3)), 2 + random.nextInt(8), 2 * random.nextInt(2));
            nodes.add(cluster.addNode(pick(RACKS), random.nextInt(5) == 0 ? "ssd" : "", capacity));
        }
    }

    private void disturbNode() {
        if (nodes.isEmpty()) {
            return;
        }
        TestNode node = pick(nodes);
        switch (random.nextInt(12)) {
            case 0 -> kernel().nodes().unregister(node.spec().id());
            case 1 -> node.restart();
            case 2 -> node.reportHealth(false);
            case 3, 4 -> node.reportHealth(true);
            case 5 -> kernel().nodeControl().drain(node.spec().id(), Optional.of(Duration.ofSeconds(10)), true);
            case 6 -> kernel().nodeControl().recommission(node.spec().id());
            default -> nodes.stream().filter(each -> each.heartbeat().isEmpty()).forEach(TestNode::register);
        }
    }

    private void submit() {
        List<AskRow> master = random.nextBoolean() ? List.of() : List.of(AskRow.anywhere(0, Resources.of(1024, 1), 1));
        Submission.Retries retries = new Submission.Retries(random.nextInt(3), Optional.empty(), random.nextBoolean());
        applications.add(cluster.submit("user" + random.nextInt(3), pick(QUEUES), master, retries));
    }

    private void driveApplication() {
        applications.removeIf(application -> application
                .report()
                .attempt()
                .map(attempt -> attempt.state().isFinal())
                .orElse(true));
        if (applications.isEmpty()) {
            return;
        }
        TestApplication application = pick(applications);
        switch (application.attempt().state()) {
            case ALLOCATED -> {
                if (random.nextInt(8) == 0) {
                    kernel().masters().launchFailed(application.attempt().id(), "scripted");
                } else {
                    application.startMaster();
                }
            }
            case LAUNCHED -> application.register();
            case RUNNING -> driveMaster(application);
            case FINISHING -> application.exitMaster(0);
            default -> kernel().clients().prioritise(application.id(), -random.nextInt(3));
        }
    }

    private void driveMaster(TestApplication application) {
        int dice = random.nextInt(40);
        if (dice == 0) {
            kernel().clients().kill(application.id(), "scripted");
        } else if (dice == 1) {
            application.finish();
        } else if (dice == 2) {
            kernel().clients().failAttempt(application.attempt().id(), "scripted");
        } else if (dice == 3) {
            move(application);
        } else if (dice < 7) {
            List<String> location = List.of(random.nextBoolean() ? pick(RACKS) : "host" + (1 + random.nextInt(8)));
            boolean adds = random.nextBoolean();
            application.update(new MasterUpdate(
                    0,
                    List.of(),
                    List.of(),
                    adds ? location : List.of(),
                    adds ? List.of() : location,
                    Optional.empty()));
        } else if (dice < 22) {
            ask(application);
        } else {
            for (Grant grant : application.heartbeat().granted()) {
                assertThat(everGranted.add(grant.id()))
                        .as("%s is granted once", grant.id())
                        .isTrue();
                switch (random.nextInt(6)) {
                    case 0 -> application.release(grant);
                    case 1 -> {
                        // Left unstarted, to expire.
                    }
                    default -> cluster.nodeOf(grant).start(grant);
                }
            }
        }
    }

    private void ask(TestApplication application) {
        Resources size = size();
        Optional<String> partition = random.nextInt(8) == 0 ? Optional.of("ssd") : Optional.empty();
        Set<String> tags = random.nextBoolean() ? Set.of("t" + random.nextInt(2)) : Set.of();
        int priority = random.nextInt(3);
        List<AskRow> rows = new ArrayList<>();
        boolean isRequest = random.nextInt(4) == 0;
        rows.add(
                isRequest
                        ? request(size, tags).in(partition.orElse(""))
                        : new AskRow(
                                priority,
                                0,
                                AskRow.ANYWHERE,
                                size,
                                random.nextInt(6),
                                random.nextInt(8) > 0,
                                partition,
                                tags));
        if (!isRequest && random.nextInt(3) == 0) {
            AskRow local = AskRow.anywhere(priority, size, 0);
            rows.add(local.at("host" + (1 + random.nextInt(8)), random.nextInt(3), true));
            rows.add(local.at(pick(RACKS), random.nextInt(4), random.nextInt(4) > 0));
        }
        Collections.shuffle(rows, random);
        Usage before = application.report().usage();
        try {
            application.ask(rows.toArray(AskRow[]::new));
        } catch (KernelException refused) {
            assertThat(refused.fault())
                    .isIn(KernelException.Fault.INVALID_RESOURCE, KernelException.Fault.INVALID_LABEL);
            assertThat(application.report().usage()).isEqualTo(before);
        }
    }

    /** One in six has a GPU, and as many have a fraction of one. */
    private Resources size() {
        int dice = random.nextInt(6);
        return Resources.of(
                500L * (1 + random.nextInt(9)),
                1 + random.nextInt(3),
                dice == 0 ? 1 : 0,
                dice == 1 ? 300L * (1 + random.nextInt(3)) : 0);
    }

    private AskRow request(Resources size, Set<String> tags) {
        Constraint constraint = random.nextBoolean()
                ? Constraint.none()
                : new Constraint.Cardinality(
                        pick(List.of(Constraint.Scope.values())),
                        new Constraint.Namespace.All(),
                        Set.of("t" + random.nextInt(2)),
                        0,
                        random.nextInt(3));
        return AskRow.request(
                1 + random.nextInt(3),
                size,
                random.nextInt(5),
                random.nextBoolean() ? tags : Set.of(AskRow.GANG),
                constraint);
    }

    private void relabel() {
        Map<NodeId, String> labels =
                nodes.isEmpty() ? Map.of() : Map.of(pick(nodes).spec().id(), pick(List.of("", "ssd")));
        kernel().labels().apply(new Labelling(Map.of("ssd", random.nextBoolean()), labels, Map.of()));
    }

    private void move(TestApplication application) {
        Usage before = application.report().usage();
        try {
            kernel().clients().move(application.id(), pick(QUEUES), User.named("operator"));
        } catch (KernelException refused) {
            assertThat(refused).hasMessageStartingWith("Cannot move");
        }
        assertThat(application.report().usage()).isEqualTo(before);
    }

    private void tryJob() {
        QueueReport before = kernel().reports().queues();
        List<FitQuery.Group> groups = List.of(new FitQuery.Group(Resources.of(2048, 1), 1 + random.nextInt(20)));
        kernel().reports()
                .fit(new FitQuery(
                        User.named("user0"),
                        pick(QUEUES),
                        Optional.empty(),
                        Optional.of(Resources.of(1024, 1)),
                        groups));
        assertThat(kernel().reports().queues()).isEqualTo(before);
    }

    private void moveContainer() {
        if (!nodes.isEmpty()) {
            TestNode node = pick(nodes);
            List<ContainerId> running = node.running().stream()
                    .sorted(Comparator.comparing(ContainerId::toString))
                    .toList();
            if (!running.isEmpty()) {
                node.exit(pick(running), pick(EXITS));
            }
        }
    }

    private void swap() {
        List<ContainerReport> containers = containers();
        long pending = kernel().reports().cluster().usage().pendingContainers();
        if (random.nextInt(4) == 0) {
            cluster.use("erratic", new ErraticScheduler(random));
        } else {
            cluster.use(pick(List.of(
                    new CapacityPlugin(),
                    new FairPlugin(),
                    new FifoPlugin(),
                    new BackfillPlugin(),
                    new DecayPlugin(),
                    new LeastAttainedPlugin(),
                    new MemoryPlugin(),
                    new DominantPlugin(),
                    new SpreadPlugin())));
        }
        assertThat(containers()).isEqualTo(containers);
        assertThat(kernel().reports().cluster().usage().pendingContainers()).isEqualTo(pending);
    }

    private List<ContainerReport> containers() {
        return applications.stream()
                .flatMap(application -> kernel().reports().containers(application.id()).stream())
                .toList();
    }

    /** A queue may be over a maximum that has shrunk, but never by a grant. */
    private void schedule() {
        Map<String, Long> before = kernel().reports()
                .queues()
                .flatten()
                .collect(Collectors.toMap(
                        QueueReport::path, queue -> queue.usage().used().memory(), Math::max));
        cluster.settle();
        kernel().reports()
                .queues()
                .flatten()
                .forEach(queue -> assertThat(queue.usage().used().memory())
                        .as(queue.path())
                        .isLessThanOrEqualTo(Math.max(
                                before.get(queue.path()),
                                queue.entitlement().maximum().memory())));
    }

    void killAll() {
        applications.forEach(application -> kernel().clients().kill(application.id(), "scripted"));
        cluster.elapse(Duration.ofMinutes(1));
    }

    @Override
    public void close() throws IOException {
        Files.delete(conf.resolve("yarn-site.xml"));
        Files.delete(conf.resolve("fair-scheduler.xml"));
        Files.delete(conf);
    }
}
