package dev.bobbin.testkit;

import dev.bobbin.api.admission.AdmissionPlugin;
import dev.bobbin.api.admission.AdmissionPolicy;
import dev.bobbin.api.cluster.ApplicationId;
import dev.bobbin.api.cluster.NodeId;
import dev.bobbin.api.plugin.Metric;
import dev.bobbin.api.plugin.Plugin;
import dev.bobbin.api.plugin.PluginKind;
import dev.bobbin.api.plugin.PolicyHost;
import dev.bobbin.api.queue.User;
import dev.bobbin.api.resource.Resources;
import dev.bobbin.api.scheduler.Scheduler;
import dev.bobbin.api.settings.Setting;
import dev.bobbin.api.settings.Settings;
import dev.bobbin.api.view.PartitionView;
import dev.bobbin.cluster.Cluster;
import dev.bobbin.cluster.protocol.ClusterSettings;
import dev.bobbin.cluster.protocol.Labelling;
import dev.bobbin.cluster.protocol.Ownership;
import dev.bobbin.cluster.protocol.Payload;
import dev.bobbin.cluster.protocol.Submission;
import dev.bobbin.cluster.protocol.SubmissionUnderReview;
import dev.bobbin.config.Configuration;
import dev.bobbin.config.SiteFiles;
import dev.bobbin.kernel.policy.PolicyRecord;
import dev.bobbin.kernel.policy.PreparedPolicy;
import dev.bobbin.kernel.policy.Rehearsal;
import dev.bobbin.kernel.policy.Snapshot;
import dev.bobbin.kernel.protocol.AskRow;
import dev.bobbin.kernel.protocol.Grant;
import dev.bobbin.kernel.protocol.NodeSpec;
import dev.bobbin.kernel.protocol.QueueReport;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * A kernel with scripted nodes and applications. Nothing is scheduled until {@link #settle} or {@link #elapse}, so a
 * test can register competing demand first.
 */
public final class TestCluster {
    public static final String DEFAULT_RACK = "/default-rack";

    private static final long START = Instant.parse("2026-01-01T00:00:00Z").toEpochMilli();
    private static final int MAX_ROUNDS = 10_000;

    private final Configuration configuration;
    private final ClusterSettings settings;
    private final TestStore store = new TestStore();
    private final List<Supplier<PreparedPolicy>> policies = new ArrayList<>();
    private final List<String> warnings = new ArrayList<>();
    private final Map<NodeId, TestNode> nodes = new LinkedHashMap<>();
    private final Map<String, AdmissionPolicy> admission = new LinkedHashMap<>();
    private Cluster kernel;
    private long now = START;

    private TestCluster(Configuration configuration) {
        this.configuration = configuration;
        // Scripted nodes report only when a test says so, and must not be passed over for that unless it is the point.
        List<Setting> site =
                new ArrayList<>(List.of(new Setting(ClusterSettings.MISSED_HEARTBEATS, "1000000", "test cluster")));
        site.addAll(configuration.settings().all());
        settings = ClusterSettings.from(new Settings(site), configuration.resourceTypes());
        kernel = new Cluster(settings, () -> now);
        store.resume(kernel);
    }

    /** A cluster without nodes, under the kernel's own policies, configured by a directory that may be empty. */
    public static TestCluster in(Path directory) {
        return new TestCluster(Configuration.load(directory));
    }

    /** Like {@link #in(Path)}, after writing the directory's {@code yarn-site.xml}. */
    public static TestCluster in(Path directory, Map<String, String> yarnSite) {
        try {
            SiteFiles.write(directory.resolve("yarn-site.xml"), yarnSite);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return in(directory);
    }

    /** Puts plugins in force, as {@code bobbin policy use} would. An admission policy joins those before it, and its refusal is thrown at the submission. */
    public TestCluster use(Plugin<?>... plugins) {
        for (Plugin<?> plugin : plugins) {
            if (plugin instanceof AdmissionPlugin factory) {
                admission.put(plugin.name(), factory.create(configuration.pluginContext(warnings::add)));
            } else {
                adopt(() -> prepare(plugin));
            }
        }
        return this;
    }

    /** Puts a scheduler in force that has no plugin. */
    public TestCluster use(String name, Scheduler scheduler) {
        adopt(() -> new PreparedPolicy.OfScheduler(name, scheduler, scheduler.queuePlan()));
        return this;
    }

    private PreparedPolicy prepare(Plugin<?> plugin) {
        return PreparedPolicy.of(plugin, configuration.pluginContext(warnings::add));
    }

    private void adopt(Supplier<PreparedPolicy> policy) {
        kernel.policies().adopt(policy.get());
        policies.add(policy);
    }

    /**
     * Replaces the kernel a millisecond later, as after a crash of the ResourceManager. Its policies and labels are put in force
     * again. Nodes and masters must then register.
     */
    public TestCluster restart() {
        return restart(kernel.labels().current());
    }

    /** Like {@link #restart()}, after the stored labels have been changed. */
    public TestCluster restart(Labelling labels) {
        now++;
        kernel = new Cluster(settings, () -> now);
        kernel.labels().apply(labels);
        kernel.policies().restore(store.policyStates());
        policies.forEach(policy -> kernel.policies().adopt(policy.get()));
        store.resume(kernel);
        return this;
    }

    /** Stops in good order: closes the policies, and records what a crash would lose. A {@link #restart} may follow. */
    public TestCluster shutDown() {
        kernel.shutDown();
        return this;
    }

    /** Tries a plugin on a copy of the cluster for a time, as a dry run would. The cluster stays as it is. */
    public Rehearsal.Outcome rehearse(Plugin<?> plugin, Duration time) {
        Rehearsal rehearsal = Snapshot.from(kernel.beginSnapshot()).rehearse();
        try {
            rehearsal.adopt(prepare(plugin));
            return rehearsal.run(time);
        } finally {
            rehearsal.close();
        }
    }

    /** What the policies of a kind and name have kept in their {@link PolicyHost#state}. */
    public Map<String, String> state(PluginKind kind, String name) {
        return kernel.policies().states().stream()
                .filter(kept -> kept.kind() == kind && kept.name().equals(name))
                .findFirst()
                .map(PolicyRecord::state)
                .orElse(Map.of());
    }

    /** What the policies in force publish. */
    public List<Metric> metrics() {
        return kernel.policies().metrics().stream()
                .flatMap(policy -> policy.metrics().stream())
                .toList();
    }

    /** What the plugins have warned of. */
    public List<String> warnings() {
        return List.copyOf(warnings);
    }

    public Cluster kernel() {
        return kernel;
    }

    public long now() {
        return now;
    }

    /** Registers the node {@code hostN}, where N counts from 1, in the default rack and partition. */
    public TestNode addNode(Resources capacity) {
        return addNode(DEFAULT_RACK, PartitionView.DEFAULT, capacity);
    }

    /** Adds a node label to the cluster. */
    public TestCluster addLabel(String label, boolean isExclusive) {
        kernel.labels().apply(kernel.labels().current().declaring(label, isExclusive));
        return this;
    }

    /** A label that the cluster lacks is added, as an exclusive one. */
    public TestNode addNode(String rack, String partition, Resources capacity) {
        if (!partition.isEmpty() && !kernel.labels().current().exclusivity().containsKey(partition)) {
            addLabel(partition, true);
        }
        return addNode(spec ->
                new NodeSpec(spec.id(), spec.httpPort(), rack, partition, capacity, spec.version(), Map.of(), true));
    }

    /** Registers the next node as a function describes it, starting from one without resources or attributes. */
    public TestNode addNode(UnaryOperator<NodeSpec> description) {
        NodeSpec spec = description.apply(new NodeSpec(
                new NodeId("host" + (nodes.size() + 1), 8041),
                8042,
                DEFAULT_RACK,
                PartitionView.DEFAULT,
                Resources.NONE,
                "test",
                Map.of(),
                true));
        TestNode node = new TestNode(this::kernel, spec);
        node.register();
        nodes.put(spec.id(), node);
        return node;
    }

    public List<TestNode> addNodes(int count, Resources capacity) {
        return Stream.generate(() -> addNode(capacity)).limit(count).toList();
    }

    /** The node of a container. */
    public TestNode nodeOf(Grant container) {
        return Objects.requireNonNull(nodes.get(container.node()));
    }

    /** Submits an application with an unmanaged master and, if a queue takes it, registers that. */
    public TestApplication submit(String user, String queue) {
        return submit(user, queue, Set.of());
    }

    /** The same, with application tags. */
    public TestApplication submit(String user, String queue, Set<String> tags) {
        TestApplication application = submit(User.named(user), queue, tags, List.of(), Submission.Retries.DEFAULT);
        if (!application.report().state().isFinal()) {
            application.register();
        }
        return application;
    }

    /** Submits an application whose master needs a container; see {@link TestApplication#startMaster}. */
    public TestApplication submit(String user, String queue, Resources master) {
        return submit(user, queue, List.of(AskRow.anywhere(0, master, 1)), Submission.Retries.DEFAULT);
    }

    /** The same, with application tags. */
    public TestApplication submit(String user, String queue, Set<String> tags, Resources master) {
        return submit(
                User.named(user), queue, tags, List.of(AskRow.anywhere(0, master, 1)), Submission.Retries.DEFAULT);
    }

    public TestApplication submit(String user, String queue, List<AskRow> master, Submission.Retries retries) {
        return submit(User.named(user), queue, master, retries);
    }

    /** Submits an application, and leaves it to the test to register its master. */
    public TestApplication submit(User user, String queue, List<AskRow> master, Submission.Retries retries) {
        return submit(user, queue, Set.of(), master, retries);
    }

    private TestApplication submit(
            User user, String queue, Set<String> tags, List<AskRow> master, Submission.Retries retries) {
        ApplicationId id = kernel.clients().newApplication();
        Submission submission = new Submission(
                id,
                Ownership.of(user),
                "test",
                "TEST",
                queue,
                OptionalInt.empty(),
                tags,
                master,
                Optional.empty(),
                retries,
                Optional.empty(),
                Payload.EMPTY);
        for (Map.Entry<String, AdmissionPolicy> policy : admission.entrySet()) {
            SubmissionUnderReview view = new SubmissionUnderReview(submission);
            submission = view.after(policy.getKey(), policy.getValue().admit(view));
        }
        store.submit(kernel, submission);
        return new TestApplication(this, id);
    }

    /**
     * Schedules until nothing more can be done at this instant.
     *
     * @throws AssertionError if that never comes, or leaves the ledger inconsistent
     */
    public TestCluster settle() {
        return elapse(Duration.ZERO);
    }

    /** Lets time pass, with every timer firing at its moment. Nodes and masters send no heartbeats meanwhile. */
    public TestCluster elapse(Duration time) {
        long end = now + time.toMillis();
        for (long due = schedule(); now < end; due = schedule()) {
            now = Math.min(due, end);
        }
        List<String> discrepancies = kernel.audit();
        if (!discrepancies.isEmpty()) {
            throw new AssertionError("The ledger is inconsistent: " + String.join("\n", discrepancies));
        }
        return this;
    }

    /** Lets time pass in which nothing is scheduled, as on a machine that gives the kernel no turn. */
    public TestCluster stall(Duration time) {
        now += time.toMillis();
        return this;
    }

    private long schedule() {
        for (int round = 0; round < MAX_ROUNDS; round++) {
            long due = kernel.advance();
            if (due > now) {
                return due;
            }
        }
        throw new AssertionError("Scheduling does not come to rest");
    }

    /** A queue of the default partition, by its path. */
    public QueueReport queue(String path) {
        return kernel.reports()
                .queues()
                .flatten()
                .filter(queue -> queue.path().equals(path))
                .findFirst()
                .orElseThrow(() -> new AssertionError("There is no queue " + path));
    }
}
