package dev.bobbin.web.rm.server;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.bobbin.api.cluster.ContainerId;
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
import dev.bobbin.cluster.protocol.MasterUpdate;
import dev.bobbin.resourcemanager.port.HaStatus;
import dev.bobbin.resourcemanager.port.TokenIssuer;
import dev.bobbin.testkit.TestApplication;
import dev.bobbin.testkit.TestCluster;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.net.URLEncoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import javax.management.MBeanServer;
import javax.management.ObjectName;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The routes that a site's monitoring and Hadoop's commands use. */
class SiteToolsTest {
    private static final String BEAN = "Hadoop:service=ResourceManager,name=";
    private static final String AUTHORIZATION = "Authorization";
    private static final String DELEGATION = "Hadoop-YARN-RM-Delegation-Token";
    private static final String EDIT = "/ws/v1/cluster/scheduler-conf";

    @TempDir
    Path conf;

    private FakeHadoop hadoop = new FakeHadoop();
    private ServedManager manager;
    private Http http;
    private TestApplication running;

    /** Two queues, each with a guarantee of half. */
    private record Halves() implements Scheduler, QueueRules {
        @Override
        public Optional<QueuePlan> queuePlan() {
            QueueSpec root = QueueSpec.parent("root", List.of(QueueSpec.leaf("root.a"), QueueSpec.leaf("root.b=c")));
            return Optional.of(new QueuePlan(root, this, Resources.of(1, 1), LocalityDelay.NONE, Optional.empty()));
        }

        @Override
        public QueueChoice choose(Applicant applicant, QueueCatalogue queues) {
            return new QueueChoice.Existing(applicant.queue());
        }

        @Override
        public List<Entitlement> divide(QueueView parent, List<String> children) {
            Entitlement whole = parent.entitlement();
            return Collections.nCopies(2, new Entitlement(whole.guarantee().scale(0.5), whole.maximum(), 1));
        }
    }

    /** Ann holds 6 of 8 GB, and bob's application has been killed. */
    private void start(Map<String, String> settings) throws IOException {
        TestCluster cluster = TestCluster.in(conf, settings).use("halves", new Halves());
        cluster.addNode(Resources.of(8192, 8));
        running = cluster.submit("ann", "root.a").ask(Resources.of(2048, 1), 4);
        cluster.settle();
        running.heartbeat();
        running.release(running.containers().get(0));
        cluster.kernel().clients().kill(cluster.submit("bob", "root.a").id(), "");
        manager = new ServedManager(conf, cluster, hadoop, settings);
        http = manager.http;
    }

    @AfterEach
    void stop() {
        manager.close();
    }

    private JsonNode bean(String name) throws Exception {
        return http.json("/jmx?qry=" + URLEncoder.encode(BEAN + name, UTF_8)).at("/beans/0");
    }

    private int status(String path, String... headers) throws Exception {
        return http.send("GET", path, "", headers).statusCode();
    }

    @Test
    void theBeansHaveTheClustersFiguresAndEndWithTheTerm() throws Exception {
        start(Map.of());
        Map<String, Long> expected = Map.of(
                "AllocatedMB",
                6144L,
                "AvailableMB",
                2048L,
                "AppsSubmitted",
                2L,
                "AppsRunning",
                1L,
                "AppsKilled",
                1L,
                "AggregateContainersAllocated",
                4L,
                "AggregateContainersReleased",
                1L,
                "ActiveUsers",
                1L,
                "running_0",
                1L);
        JsonNode root = bean("QueueMetrics,q0=root");
        expected.forEach(
                (name, value) -> assertThat(root.path(name).asLong(-1)).as(name).isEqualTo(value));
        assertThat(root.get("name").asText()).isEqualTo(BEAN + "QueueMetrics,q0=root");
        assertThat(bean("QueueMetrics,q0=root,q1=a").get("AvailableMB").asLong())
                .isZero();
        assertThat(bean("QueueMetrics,q0=root,q1=\"b=c\"").get("AvailableMB").asLong())
                .isEqualTo(2048);
        assertThat(bean("RMNMInfo").get("LiveNodeManagers").asText())
                .contains("\"UsedMemoryMB\":6144", "\"State\":\"RUNNING\"");
        assertThat(bean("JvmMetrics").get("MemHeapUsedM").asDouble()).isPositive();
        assertThat(http.json("/jmx?get=" + BEAN + "ClusterMetrics::NumActiveNMs")
                        .at("/beans/0")
                        .toString())
                .endsWith("\"modelerType\":\"ClusterMetrics\",\"NumActiveNMs\":1}");
        assertThat(List.of(status("/jmx?get=x"), status("/jmx?qry=x"))).containsOnly(400);

        MBeanServer jvm = ManagementFactory.getPlatformMBeanServer();
        assertThat(jvm.getAttribute(new ObjectName(BEAN + "ClusterMetrics"), "CapabilityMB"))
                .isEqualTo(8192L);
        manager.server.standBy(new HaStatus.Alone("none"));
        assertThat(http.json("/jmx?qry=Hadoop:*").findValuesAsText("name")).containsExactly(BEAN + "JvmMetrics");
        assertThat(jvm.queryNames(new ObjectName("Hadoop:*"), null))
                .containsExactly(new ObjectName(BEAN + "JvmMetrics"));
        assertThat(http.get("/stacks?user.name=yarn").body()).contains("active threads", "ThreadDump.reply");
    }

    @Test
    void settingsAndThreadsAreForAdministratorsAndHaveNoSecret() throws Exception {
        start(Map.of(
                "yarn.admin.acl",
                " operators",
                "db.password",
                "hunter22",
                "db.url",
                "x?p=${db.password}",
                "db.pin",
                "pin-1357"));
        for (String path : List.of("/conf", "/stacks")) {
            assertThat(List.of(status(path), status(path + "?user.name=ann"), status(path + "?user.name=olga")))
                    .containsExactly(401, 403, 200);
        }
        assertThat(http.get("/conf?user.name=olga").body())
                .contains("<name>yarn.admin.acl</name><value> operators</value><source>yarn-site.xml", "db.pin")
                .doesNotContain("hunter22", "pin-1357");
        assertThat(http.send("GET", "/conf", "", AUTHORIZATION, manager.administrator())
                        .body())
                .contains("<value>x?p=${db.password}</value>", "pin-1357")
                .doesNotContain("hunter22");
        assertThat(http.json("/conf?user.name=olga&format=json&name=db.password")
                        .at("/property/value")
                        .asText())
                .isEqualTo("******");
        assertThat(status("/conf?user.name=olga&name=unset")).isEqualTo(404);

        System.setProperty("test.keyStorePassword", "changeit");
        try {
            assertThat(http.get("/jmx?user.name=olga").body())
                    .contains("StartTime")
                    .doesNotContain("SystemProperties", "InputArguments", "test.keyStorePassword");
            assertThat(http.send("GET", "/jmx", "", AUTHORIZATION, manager.administrator())
                            .body())
                    .contains("test.keyStorePassword")
                    .doesNotContain("changeit");
        } finally {
            System.clearProperty("test.keyStorePassword");
        }
    }

    @ParameterizedTest
    @CsvSource({
        "file, false, yarn, curl, 401",
        "zk, false, yarn, curl, 400",
        "zk, false, ann, curl, 403",
        "zk, false, yarn, Mozilla/5.0, 401",
        "zk, true, yarn, curl, 401"
    })
    void aNameChangesQueuesOnlyInAStoreWithoutKerberosAndNeverFromABrowser(
            String store, boolean kerberos, String user, String agent, int status) throws Exception {
        hadoop = new FakeHadoop(kerberos);
        start(Map.of("yarn.scheduler.configuration.store.class", store));

        // Whoever is let in hears that these queues are not Capacity's.
        assertThat(http.send("PUT", EDIT + "?user.name=" + user, "{\"remove-queue\": \"root.a\"}", "User-Agent", agent)
                        .statusCode())
                .isEqualTo(status);
        assertThat(status(EDIT + "/format?user.name=" + user, "User-Agent", agent, "Sec-Fetch-Site", "same-origin"))
                .isEqualTo(status);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            {}                                                     | changes nothing
            {"addQueueInfo": [{"queue": "root.c", "params": {}}]}  | not from capacity-scheduler.xml
            {"add-queues": []}                                     | add-queues is none of
            {"add-queue": {"params": {}}}                          | queue-name is missing
            {"update-queue": {"queue-name": "a", "param": {}}}     | param is none of
            {"update-queue": {"queue-name": "a", "params": "x=1"}} | must have entries
            """)
    void aMalformedEditIsRefusedByItsField(String body, String cause) throws Exception {
        start(Map.of());
        assertThat(http.send("POST", EDIT + "/validate", body, AUTHORIZATION, manager.administrator())
                        .body())
                .contains(cause);
    }

    @Test
    void theTokenForMetricsReadsThemUnderKerberosAndNothingElse() throws Exception {
        hadoop = new FakeHadoop(true);
        Path file = Files.writeString(conf.resolve("metrics-token"), "0123456789abcdef\r\n");
        start(Map.of(
                "bobbin.metrics.token-file", file.toString(),
                "hadoop.security.authorization", "true",
                "hadoop.security.instrumentation.requires.admin", "true",
                "yarn.admin.acl", "olga"));
        String token = "Bearer 0123456789abcdef";

        assertThat(List.of(status("/metrics", AUTHORIZATION, token), status("/jmx", AUTHORIZATION, token)))
                .containsOnly(200);
        assertThat(List.of(status("/jmx"), status("/jmx", AUTHORIZATION, token + "0")))
                .containsOnly(401);
        for (String path : List.of("/api/v1/apps", "/conf", "/jmx?doAs=olga")) {
            assertThat(status(path, AUTHORIZATION, token)).as(path).isEqualTo(403);
        }
        assertThat(status("/jmx", AUTHORIZATION, "Negotiate ann")).isEqualTo(403);
    }

    @Test
    void aDelegationTokenActsForItsOwnerButGetsNoOtherAndAdministersNothing() throws Exception {
        hadoop = new FakeHadoop(true);
        hadoop.issuer = Optional.of(new TokenIssuer() {
            @Override
            public IssuedToken issue(String owner, Optional<String> gateway, String renewer) {
                return new IssuedToken("of-" + owner, "KIND", owner, renewer, Long.MAX_VALUE, Long.MAX_VALUE);
            }

            @Override
            public long renew(String token, String caller) {
                return 7;
            }

            @Override
            public void cancel(String token, String caller) {}

            @Override
            public Optional<IssuedToken> verify(String token) {
                return Optional.of(token).filter("of-yarn"::equals).map(good -> issue("yarn", Optional.empty(), ""));
            }
        });
        start(Map.of());
        String path = "/ws/v1/cluster/delegation-token";
        String body = "{\"renewer\": \"bob\"}";

        assertThat(http.send("POST", path, body, AUTHORIZATION, "Negotiate yarn")
                        .body())
                .contains("\"token\":\"of-yarn\"");
        assertThat(http.send("GET", "/api/v1/session", "", DELEGATION, "of-yarn")
                        .body())
                .contains("\"user\":\"yarn\",\"administrator\":false");
        assertThat(status("/api/v1/session", DELEGATION, "forged")).isEqualTo(401);
        assertThat(List.of(
                        status("/conf", DELEGATION, "of-yarn"), status("/api/v1/apps?doAs=ann", DELEGATION, "of-yarn")))
                .containsOnly(403);
        assertThat(http.send("POST", "/api/v1/tokens/ann", "", DELEGATION, "of-yarn")
                        .statusCode())
                .isEqualTo(403);
        assertThat(http.send("POST", path, body, DELEGATION, "of-yarn").statusCode())
                .isEqualTo(401);
        assertThat(http.send("POST", path, body, AUTHORIZATION, manager.bearer("ann"))
                        .statusCode())
                .isEqualTo(403);
    }

    @Test
    void aggregatedLogsAreShownInAnyRangeToThoseWhoMayViewThem() throws Exception {
        start(Map.of("yarn.acl.enable", "true"));
        String known = new ContainerId(running.attempt().id(), 2).toString();
        String forgotten = "container_7_0001_01_000002";
        String large = "x".repeat(3 << 20) + "end";
        for (String container : List.of(known, forgotten)) {
            hadoop.logsOfAnn.putAll(Map.of(container + "/stdout", "0123456789", container + "/stderr", large));
            String link = "/logs/" + container + "/ann";

            assertThat(http.get(link + "?user.name=ann").body())
                    .contains("==> stdout (10 bytes) <==\n0123456789", "xend")
                    .hasSizeLessThan(5000);
            assertThat(http.get(link + "/stdout?user.name=ann&start=-4").body()).isEqualTo("6789");
            assertThat(http.get(link + "/stdout?user.name=yarn&start=2&end=-6").body())
                    .isEqualTo("23");
            assertThat(http.get(link + "/stderr?user.name=ann").body()).isEqualTo(large);
            assertThat(status(link + "/syslog?user.name=ann")).isEqualTo(404);
            assertThat(status(link + "/stdout?user.name=bob")).isEqualTo(403);
            assertThat(status("/logs/" + container + "/bob/stdout?user.name=bob"))
                    .isEqualTo(container.equals(known) ? 403 : 404);
        }
    }

    @Test
    void anAttemptShowsItsBlacklistAndAKilledApplicationItsPage() throws Exception {
        start(Map.of());
        MasterUpdate update =
                new MasterUpdate(0, List.of(), List.of(), List.of("far", "slow"), List.of(), Optional.empty());
        manager.kernel.run(cluster -> cluster.masters().update(running.attempt().id(), update));

        assertThat(http.json("/ws/v1/cluster/apps/" + running.id() + "/appattempts")
                        .findValuesAsText("blacklistedNodes"))
                .containsExactly("far, slow");
        JsonNode killed = http.json("/ws/v1/cluster/apps?states=KILLED").at("/apps/app/0");
        assertThat(killed.get("trackingUrl").asText())
                .endsWith("/cluster/app/" + killed.get("id").asText());
    }
}
