package dev.bobbin.web.rm.server;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.bobbin.api.cluster.ApplicationId;
import dev.bobbin.api.queue.AccessList;
import dev.bobbin.api.queue.Applicant;
import dev.bobbin.api.queue.LocalityDelay;
import dev.bobbin.api.queue.QueueCatalogue;
import dev.bobbin.api.queue.QueueChoice;
import dev.bobbin.api.queue.QueuePlan;
import dev.bobbin.api.queue.QueueRules;
import dev.bobbin.api.queue.QueueSpec;
import dev.bobbin.api.queue.QueueTerms;
import dev.bobbin.api.resource.Resources;
import dev.bobbin.api.scheduler.Scheduler;
import dev.bobbin.api.view.Entitlement;
import dev.bobbin.api.view.QueueView;
import dev.bobbin.kernel.protocol.AskRow;
import dev.bobbin.testkit.TestCluster;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Ann runs in root.a, which the operators administer, and bob in root.ab. */
class UsageRouteTest {
    private static final Map<String, String> SETTINGS =
            Map.of("yarn.acl.enable", "true", "yarn.admin.acl", "boss", "yarn.resource-types", "yarn.io/gpu");
    private static final String ALL = "/api/v1/usage?since=1970-01-01&until=2999-01-01";

    private ServedManager manager;

    private record TwoLeaves() implements Scheduler, QueueRules {
        @Override
        public Optional<QueuePlan> queuePlan() {
            QueueSpec administered = QueueSpec.leaf("root.a")
                    .with(new QueueTerms(
                            AccessList.EVERYONE,
                            AccessList.parse(" operators"),
                            0,
                            Optional.empty(),
                            Optional.empty(),
                            ""));
            QueueSpec root = QueueSpec.parent("root", List.of(administered, QueueSpec.leaf("root.ab")));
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

    /** Bob's application ends, and ann's goes on. Each has had 10 s since the record began. */
    @BeforeEach
    void start(@TempDir Path conf) throws IOException {
        TestCluster cluster = TestCluster.in(conf, SETTINGS).use("two", new TwoLeaves());
        cluster.addNode(Resources.of(8192, 8, 2));
        cluster.submit("ann", "root.a")
                .ask(Resources.of(2048, 1, 1), 1)
                .ask(AskRow.anywhere(5, Resources.of(1024, 1, 0, 500), 1));
        ApplicationId bobs =
                cluster.submit("bob", "root.ab").ask(Resources.of(1024, 2), 1).id();
        cluster.elapse(Duration.ofSeconds(10));
        manager = new ServedManager(conf, cluster, new FakeHadoop(), SETTINGS);
        manager.kernel.run(kernel -> kernel.clients().kill(bobs, ""));
    }

    @AfterEach
    void stop() {
        manager.close();
    }

    @Test
    void hasEndedAndRunningApplicationsForThoseWhoMaySeeThem() throws Exception {
        assertThat(manager.http.json(ALL + "&user.name=boss&by=queue").findValues("seconds"))
                .map(JsonNode::toString)
                .containsExactly(
                        "{\"memory-mb\":30720,\"vcores\":20,\"yarn.io/gpu\":15}",
                        "{\"memory-mb\":10240,\"vcores\":20}");
        assertThat(users("boss")).containsExactly("ann", "bob");
        assertThat(users("boss&queue=a")).containsExactly("ann");
        assertThat(users("boss&user=bob&by=user,day,application")).containsExactly("bob");
        assertThat(users("bob")).containsExactly("bob");
        assertThat(users("olga")).containsExactly("ann");
        assertThat(users("eve&user=ann")).isEmpty();
        assertThat(manager.http
                        .json("/api/v1/usage?user.name=boss&since=2999-01-01&until=2999-01-01")
                        .get("lines"))
                .isEmpty();
        for (String query : List.of("since=12h", "since=0d", "until=2030-02-30", "by=team", "since=1d&until=2d")) {
            assertThat(manager.http.get("/api/v1/usage?" + query).statusCode())
                    .as(query)
                    .isEqualTo(400);
        }
    }

    private List<String> users(String caller) throws Exception {
        return manager.http.json(ALL + "&user.name=" + caller).findValuesAsText("user");
    }
}
