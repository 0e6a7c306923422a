package dev.bobbin.web.rm.server;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.bobbin.api.queue.Applicant;
import dev.bobbin.api.queue.LocalityDelay;
import dev.bobbin.api.queue.QueueCatalogue;
import dev.bobbin.api.queue.QueueChoice;
import dev.bobbin.api.queue.QueuePlan;
import dev.bobbin.api.queue.QueueRules;
import dev.bobbin.api.queue.QueueSpec;
import dev.bobbin.api.resource.Resources;
import dev.bobbin.api.scheduler.Scheduler;
import dev.bobbin.api.view.Entitlement;
import dev.bobbin.api.view.QueueView;
import dev.bobbin.cluster.protocol.NodeStatus;
import dev.bobbin.cluster.report.FinalStatus;
import dev.bobbin.kernel.protocol.AskRow;
import dev.bobbin.testkit.TestApplication;
import dev.bobbin.testkit.TestCluster;
import dev.bobbin.testkit.TestNode;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What the console's routes say of applications, queues and nodes. Only root.a may use the label gpu. */
class TrueFiguresTest {
    private static final Map<String, String> SETTINGS =
            Map.of("yarn.acl.enable", "true", "yarn.admin.acl", "boss", "yarn.resource-types", "yarn.io/gpu");
    private static final Resources ONE = Resources.of(1024, 1);

    @TempDir
    Path conf;

    private TestCluster cluster;
    private ServedManager manager;

    private record OneLabelledLeaf() implements Scheduler, QueueRules {
        @Override
        public Optional<QueuePlan> queuePlan() {
            QueueSpec leaf = QueueSpec.leaf("root.b");
            QueueSpec barred =
                    new QueueSpec(leaf.path(), true, List.of(), true, Optional.empty(), Set.of(), "", leaf.terms());
            QueueSpec root = QueueSpec.parent("root", List.of(QueueSpec.leaf("root.a"), barred));
            return Optional.of(new QueuePlan(root, this, Resources.of(1, 1), LocalityDelay.NONE, Optional.empty()));
        }

        @Override
        public QueueChoice choose(Applicant applicant, QueueCatalogue queues) {
            return new QueueChoice.Existing(applicant.queue());
        }

        @Override
        public List<Entitlement> divide(QueueView parent, List<String> children) {
            return Collections.nCopies(children.size(), parent.entitlement());
        }
    }

    @BeforeEach
    void makeCluster() {
        cluster = TestCluster.in(conf, SETTINGS).use("two", new OneLabelledLeaf());
    }

    private void serve() throws IOException {
        manager = new ServedManager(conf, cluster.settle(), new FakeHadoop(), SETTINGS);
    }

    @AfterEach
    void stop() {
        manager.close();
    }

    private JsonNode get(String path, String user) throws Exception {
        return manager.http.json("/api/v1" + path + (path.contains("?") ? "&" : "?") + "user.name=" + user);
    }

    @Test
    void aStatusTellsOfTheWorkAndNotOfTheMaster() throws Exception {
        cluster.addNode(ONE);
        cluster.submit("runs", "root.a").ask(ONE, 2);
        cluster.settle();
        cluster.submit("starves", "root.a").ask(ONE, 1);
        cluster.submit("unborn", "root.a", ONE);
        cluster.submit("succeeds", "root.a").finish();
        cluster.kernel()
                .masters()
                .finish(cluster.submit("fails", "root.a").attempt().id(), FinalStatus.FAILED, "", "");
        serve();

        assertThat(get("/search?status=waiting", "boss").findValuesAsText("user"))
                .containsExactly("unborn", "starves");
        assertThat(get("/search?status=RUNNING", "boss").findValuesAsText("user"))
                .containsExactly("runs");
        assertThat(get("/search?status=FAILED,KILLED", "boss").findValuesAsText("user"))
                .containsExactly("fails");
        assertThat(get("/search?status=FINISHED", "boss").toString()).contains("status must be among");
    }

    @Test
    void whatAStrangerMayNotViewIsMarkedAndItsFailuresAreRefused() throws Exception {
        TestNode node = cluster.addNode(ONE);
        TestApplication anns = cluster.submit("ann", "root.a").ask(ONE, 1);
        cluster.settle();
        node.exit(anns.containers().get(0).id(), 42);
        serve();
        String base = "/apps/" + anns.id();

        assertThat(get(base + "/ended-containers", "ann")
                        .at("/containers/0/exitStatus")
                        .asInt())
                .isEqualTo(42);
        assertThat(get(base, "ann").get("withheld").asBoolean()).isFalse();
        assertThat(get(base + "/rights", "ann")).hasToString("{\"view\":true,\"modify\":true}");
        assertThat(get(base + "/ended-containers", "eve").toString()).contains("may not view");
        assertThat(get(base, "eve").get("withheld").asBoolean()).isTrue();
        assertThat(get(base + "/rights", "eve")).hasToString("{\"view\":false,\"modify\":false}");
    }

    @Test
    void aQueuesFiguresAreThoseOfOnePartition() throws Exception {
        serve();
        manager.kernel.run(unused -> {
            cluster.addNode(ONE);
            cluster.addLabel("gpu", true).addNode(TestCluster.DEFAULT_RACK, "gpu", Resources.of(4096, 4));
            cluster.submit("ann", "root.a").ask(AskRow.anywhere(1, ONE, 1).in("gpu"));
            cluster.submit("bob", "root.b").ask(ONE, 1);
            cluster.submit("idle", "root.b");
        });

        JsonNode labelled = get("/queues?partition=gpu", "boss");
        assertThat(labelled.findValuesAsText("applications")).containsExactly("1", "1", "0");
        assertThat(labelled.findValues("maximum"))
                .map(most -> most.get("memory-mb").asInt())
                .containsExactly(4096, 4096, 0);
        assertThat(get("/queues", "boss").findValuesAsText("applications")).containsExactly("2", "0", "2");
    }

    @Test
    void aTileHasFractionsOfGpusAndTheFaultOfANodeThatRuns() throws Exception {
        TestNode node = cluster.addNode(Resources.of(8192, 8, 4));
        cluster.submit("ann", "root.a").ask(Resources.of(1024, 1, 0, 900), 4);
        cluster.kernel()
                .nodes()
                .heartbeat(node.spec().id(), new NodeStatus(true, "nvidia-smi failed", List.of(), List.of()));
        serve();

        assertThat(get("/map", "boss").at("/0/devices")).hasToString("{\"yarn.io/gpu\":[3.6,4]}");
        assertThat(get("/map", "boss").at("/0/warning").asText()).isEqualTo("nvidia-smi failed");
        assertThat(get("/overview", "boss").get("troubledNodes").asInt()).isOne();
    }
}
