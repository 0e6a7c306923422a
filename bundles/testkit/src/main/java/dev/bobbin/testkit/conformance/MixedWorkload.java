package dev.bobbin.testkit.conformance;

import dev.bobbin.api.resource.Resources;
import dev.bobbin.kernel.policy.PreparedPolicy;
import dev.bobbin.kernel.protocol.AskRow;
import dev.bobbin.kernel.protocol.KernelException;
import dev.bobbin.testkit.TestApplication;
import dev.bobbin.testkit.TestNode;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;

/** A seeded run of a small cluster: nodes and applications come and go, and ask for all manner of containers. */
final class MixedWorkload {
    static final String CLAIM = "finishes a mixed workload while nodes and applications come and go";

    private static final int EVENTS = 300;
    private static final int EVENTS_PER_SCRAPE = 25;

    private final Random random = new Random(1);
    private final CheckCluster cluster;
    private final List<TestNode> nodes = new ArrayList<>();
    private final List<TestApplication> applications = new ArrayList<>();
    private final List<TestApplication> awaitingMaster = new ArrayList<>();
    private int priority;

    private MixedWorkload(CheckCluster cluster) {
        this.cluster = cluster;
    }

    static void run(PluginUnderTest subject, PreparedPolicy policy) {
        new MixedWorkload(new CheckCluster(subject).use(policy)).run();
    }

    private void run() {
        nodes.add(cluster.addNode(4));
        for (int event = 0; event < EVENTS; event++) {
            int roll = random.nextInt(20);
            if (roll == 0) {
                changeNodes();
            } else if (roll < 4) {
                submit();
            } else if (!applications.isEmpty()) {
                drive(pick(applications), roll);
            }
            cluster.elapse(Duration.ofMillis(random.nextInt(400)));
            startMasters();
            if (event % EVENTS_PER_SCRAPE == 0) {
                cluster.scripted().metrics();
            }
        }
        awaitingMaster.forEach(this::kill);
        cluster.drain(applications);
    }

    private <T> T pick(List<T> options) {
        return options.get(random.nextInt(options.size()));
    }

    /** The first node stays, so that whatever is asked for fits somewhere. */
    private void changeNodes() {
        if (nodes.size() > 1 && random.nextInt(3) == 0) {
            cluster.scripted()
                    .kernel()
                    .nodes()
                    .unregister(nodes.remove(1).spec().id());
        } else {
            nodes.add(cluster.addNode(random.nextBoolean() ? 2 : 0));
        }
    }

    private void submit() {
        String user = "user" + random.nextInt(3);
        String queue = pick(cluster.queues());
        if (random.nextInt(4) == 0) {
            awaitingMaster.add(cluster.scripted().submit(user, queue, cluster.small()));
        } else {
            applications.add(cluster.scripted().submit(user, queue));
        }
    }

    private void startMasters() {
        for (TestApplication application : List.copyOf(awaitingMaster)) {
            if (CheckCluster.isLive(application)
                    && application.attempt().master().isPresent()) {
                application.startMaster();
                awaitingMaster.remove(application);
                applications.add(application);
            }
        }
        awaitingMaster.removeIf(application -> !CheckCluster.isLive(application));
        // A master that went with its node is not started again.
        applications.stream()
                .filter(each -> CheckCluster.isLive(each) && each.attempt().id().number() > 1)
                .forEach(this::kill);
        applications.removeIf(application -> !CheckCluster.isLive(application));
    }

    private void drive(TestApplication application, int roll) {
        if (roll < 6) {
            kill(application);
        } else if (roll < 13) {
            ask(application);
        } else {
            application.complete(random.nextInt(application.containers().size() + 1));
        }
    }

    private void kill(TestApplication application) {
        cluster.scripted().kernel().clients().kill(application.id(), "scripted");
    }

    private void ask(TestApplication application) {
        Resources shape = random.nextBoolean()
                ? cluster.small()
                : cluster.shape(1 + random.nextInt(6), 1 + random.nextInt(3), random.nextInt(4) / 3);
        AskRow row = AskRow.anywhere(++priority, shape, 1 + random.nextInt(6));
        try {
            if (random.nextInt(4) == 0) {
                application.ask(row, row.at(pick(nodes).host(), 1, true));
            } else {
                application.ask(row);
            }
        } catch (KernelException e) {
            // The scheduler's own file may forbid a size.
            if (e.fault() != KernelException.Fault.INVALID_RESOURCE) {
                throw e;
            }
        }
    }
}
