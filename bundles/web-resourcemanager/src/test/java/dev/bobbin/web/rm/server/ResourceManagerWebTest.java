package dev.bobbin.web.rm.server;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import com.fasterxml.jackson.databind.JsonNode;
import dev.bobbin.api.cluster.ApplicationId;
import dev.bobbin.api.cluster.AttemptId;
import dev.bobbin.api.plugin.PluginKind;
import dev.bobbin.api.resource.Resources;
import dev.bobbin.client.ClusterClient;
import dev.bobbin.client.model.NodeInfo;
import dev.bobbin.client.model.PartitionInfo;
import dev.bobbin.client.model.PluginInfo;
import dev.bobbin.client.model.QueueInfo;
import dev.bobbin.cluster.ClusterLoop;
import dev.bobbin.cluster.protocol.ClusterSettings;
import dev.bobbin.cluster.protocol.MasterUpdate;
import dev.bobbin.config.AdminToken;
import dev.bobbin.config.Configuration;
import dev.bobbin.config.Endpoint;
import dev.bobbin.config.SiteFiles;
import dev.bobbin.kernel.protocol.AskRow;
import dev.bobbin.resourcemanager.port.ManagerWeb;
import dev.bobbin.testkit.TestApplication;
import dev.bobbin.testkit.TestCluster;
import java.io.IOException;
import java.io.StringReader;
import java.net.Socket;
import java.net.http.HttpResponse;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import javax.xml.xpath.XPathFactory;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.xml.sax.InputSource;

class ResourceManagerWebTest {
    @TempDir
    Path conf;

    private ServedManager manager;
    private ClusterLoop kernel;
    private ManagerWeb.Server server;
    private Http http;
    private ClusterClient client;
    private ApplicationId running;
    private ApplicationId killed;

    @BeforeEach
    void start() throws IOException {
        TestCluster cluster = TestCluster.in(conf);
        cluster.addNodes(2, Resources.of(4096, 4));
        TestApplication first = cluster.submit("ann", "default", Resources.of(1024, 1));
        cluster.settle();
        first.startMaster();
        first.ask(Resources.of(2048, 1), 1);
        cluster.elapse(Duration.ofSeconds(2));
        running = first.id();
        killed = cluster.submit("bob", "default").id();
        cluster.kernel().clients().kill(killed, "<b>\u001b[31m & gone");
        manager = new ServedManager(conf, cluster, new FakeHadoop(), Map.of());
        kernel = manager.kernel;
        server = manager.server;
        http = manager.http;
        client = new ClusterClient(ServedManager.configure(conf, server.port(), Map.of()));
    }

    @AfterEach
    void stop() {
        manager.close();
    }

    @Test
    void infoAndMetricsHaveHadoopsFields() throws Exception {
        assertThat(http.json("/ws/v1/cluster/")).isEqualTo(http.json("/ws/v1/cluster/info"));
        assertThat(http.json("/ws/v1/cluster").at("/clusterInfo/id").asLong()).isEqualTo(running.cluster());
        assertThat(http.json("/ws/v1/cluster").at("/clusterInfo/hadoopVersion").asText())
                .matches("\\d+\\.\\d+\\.\\d+");

        JsonNode metrics = http.json("/ws/v1/cluster/metrics").get("clusterMetrics");
        Map.of(
                        "appsSubmitted",
                        2,
                        "appsRunning",
                        1,
                        "appsKilled",
                        1,
                        "totalMB",
                        8192,
                        "allocatedMB",
                        3072,
                        "availableMB",
                        5120,
                        "containersAllocated",
                        2,
                        "activeNodes",
                        2,
                        "availableVirtualCores",
                        6)
                .forEach((field, value) ->
                        assertThat(metrics.get(field).asInt()).as(field).isEqualTo(value));
    }

    @Test
    void anApplicationHasHadoopsFields() throws Exception {
        JsonNode live = http.json("/ws/v1/cluster/apps/" + running).get("app");
        assertThat(live.get("queue").asText()).isEqualTo("root.default");
        assertThat(live.get("allocatedMB").asInt()).isEqualTo(3072);
        assertThat(live.get("amContainerLogs").asText())
                .matches("http://host\\d:8042/node/containerlogs/container_.*_01_000001/ann");
        assertThat(http.json("/ws/v1/cluster/apps/" + killed)
                        .at("/app/allocatedMB")
                        .asInt())
                .isEqualTo(-1);
        assertThat(http.json("/ws/v1/cluster/apps/" + running + "/appattempts")
                        .at("/appAttempts/appAttempt/0/containerId")
                        .asText())
                .endsWith("_01_000001");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            user=                            | ann bob
            states=running                   | ann
            states=NEW,KILLED&states=RUNNING | ann bob
            state=KILLED                     | bob
            finalStatus=KILLED               | bob
            user=ann                         | ann
            user=ann&states=KILLED           | ''
            queue=default                    | ann bob
            queue=root.other                 | ''
            applicationTypes=spark,test      | ann bob
            applicationTags=nightly          | ''
            name=test&limit=1                | ann
            finishedTimeBegin=1              | bob
            startedTimeEnd=1                 | ''
            """)
    void filtersApplications(String query, String users) throws Exception {
        assertThat(String.join(" ", http.json("/ws/v1/cluster/apps?" + query).findValuesAsText("user")))
                .isEqualTo(users);
    }

    @Test
    void noMatchIsAnEmptyObject() throws Exception {
        assertThat(http.get("/ws/v1/cluster/apps?states=NEW").body()).isEqualTo("{\"apps\":{}}");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            /apps/nonsense             | 400 | BadRequestException | Invalid ApplicationId prefix: nonsense
            /apps/application_1_x      | 400 | BadRequestException | Invalid ApplicationId: application_1_x
            /apps/application_1_9999   | 404 | NotFoundException   | app with id: application_1_9999 not found
            /apps?states=nonsense      | 400 | BadRequestException | Invalid application-state nonsense
            /apps?limit=0              | 400 | BadRequestException | limit must be at least 1
            /apps?limit=many           | 400 | BadRequestException | 'limit must be a whole number'
            /apps?user=%ff             | 400 | BadRequestException | ''
            /apps?startedTimeBegin=2&startedTimeEnd=1 | 400 | BadRequestException | must be greater
            /nothing                   | 404 | NotFoundException   | /ws/v1/cluster/nothing
            """)
    void mistakesGetHadoopsErrorBody(String path, int status, String exception, String message) throws Exception {
        assertThat(http.get("/ws/v1/cluster" + path).statusCode()).isEqualTo(status);
        JsonNode error = http.json("/ws/v1/cluster" + path).get("RemoteException");
        assertThat(error.get("exception").asText()).isEqualTo(exception);
        assertThat(error.get("javaClassName").asText()).isEqualTo("org.apache.hadoop.yarn.webapp." + exception);
        assertThat(error.get("message").asText()).contains(message);
    }

    @Test
    void xmlIsWellFormedWhateverTheDiagnosticsHold() throws Exception {
        String xml = http.send("GET", "/ws/v1/cluster/apps", "", "Accept", "application/xml")
                .body();

        assertThat(XPathFactory.newDefaultInstance()
                        .newXPath()
                        .evaluate("/apps/app[2]/diagnostics", new InputSource(new StringReader(xml))))
                .isEqualTo("<b>\uFFFD[31m & gone");
    }

    @Test
    void everyChangingRouteRefusesAMissingOrWrongToken() throws Exception {
        List<JsonNode> changing = http.json("/routes")
                .valueStream()
                .filter(route -> route.get("access").asText().matches("USER|ADMINISTRATOR"))
                .toList();
        assertThat(changing).isNotEmpty();
        for (JsonNode route : changing) {
            String path = route.get("path")
                    .asText()
                    .replace("{id}", running.toString())
                    .replace("{kind}", "scheduler")
                    .replace("{name}", "lottery")
                    .replaceAll("\\{\\w+}", "host:1");
            for (String credentials :
                    List.of("", "Bearer", token(), "Bearer " + token() + "0", "Bearer " + token().substring(0, 20))) {
                HttpResponse<String> response = http.send(
                        route.get("method").asText(), path, "{\"name\":\"lottery\"}", "Authorization", credentials);
                assertThat(response.statusCode()).as(path).isEqualTo(401);
            }
        }
        assertThat(http.get("/api/v1/apps/" + running + "/kill").statusCode()).isEqualTo(405);
        assertThat(client.application(running).state()).isEqualTo("RUNNING");
        assertThat(client.policies().scheduler()).isEqualTo("fallback");
    }

    @Test
    void aRefusalThatComesBeforeTheBodySaysThatTheConnectionCloses() throws IOException {
        try (Socket socket = new Socket("127.0.0.1", server.port())) {
            socket.getOutputStream()
                    .write("POST /api/v1/plugins HTTP/1.1\r\nHost: localhost\r\nContent-Length: 9\r\n\r\n"
                            .getBytes(StandardCharsets.UTF_8));

            assertThat(socket.getInputStream()).asString(StandardCharsets.UTF_8).contains(" 401 ", "Connection: close");
        }
    }

    @Test
    void theTokenIsPrivateAndLasts() throws IOException {
        Path file = conf.resolve("admin-token");
        assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(file)))
                .isEqualTo("rw-------");
        String token = token();
        assertThat(AdminToken.readOrCreate(conf).matches(token)).isTrue();

        Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rw-r--r--"));
        assertThatThrownBy(() -> AdminToken.readOrCreate(conf)).hasMessageContaining("open to other users");
    }

    @Test
    void theClientReadsAndChangesTheCluster() throws IOException {
        assertThat(client.nodes())
                .extracting(node -> node.capacity().get("memory-mb"))
                .containsExactly(4096L, 4096L);
        assertThat(client.queues("")).extracting(QueueInfo::path).containsExactly("root", "root.default");
        assertThat(client.nodesUsedBy(running)).contains("host1:8042");

        assertThat(client.use(PluginKind.SCHEDULER, "lottery", "").previous()).isEqualTo("fallback");
        assertThat(client.plugins()).singleElement().matches(PluginInfo::inForce);
        assertThat(client.kill(running).state()).isEqualTo("KILLED");
    }

    @Test
    void aResourceTypeThatIsAddedShowsAtOnce() throws IOException {
        assertThat(client.nodes().get(0).capacity()).containsOnlyKeys("memory-mb", "vcores");
        SiteFiles.write(conf.resolve("resource-types.xml"), Map.of("yarn.resource-types", "licence"));
        Configuration changed = Configuration.load(conf);
        kernel.run(k -> k.policies().refresh(ClusterSettings.from(changed.settings(), changed.resourceTypes())));

        assertThat(client.nodes().get(0).capacity()).containsEntry("licence", 0L);
        assertThat(client.queues("").get(0).reserved()).containsEntry("licence", 0L);
        assertThat(client.application(running).used()).containsEntry("licence", 0L);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            containers=1                       | user=NAME
            user=ann                           | Describe the job
            user=ann&containers=memory-mb=512  | COUNT:SIZE
            user=ann&containers=0              | at least one
            user=ann&containers=20001          | 20000
            user=ann&master=gpu=1              | is not a resource type
            user=ann&containers=1&tag=bobbin.gpu-linked | none of its sizes has
            user=ann&containers=1&tag=bobbin.gpu-link   | must be bobbin.gpu-model
            """)
    void aMalformedJobToTryIsABadRequest(String query, String message) throws Exception {
        HttpResponse<String> response = http.get("/api/v1/fit?" + query);
        assertThat(response.statusCode()).isEqualTo(400);
        assertThat(response.body()).contains(message);
    }

    @Test
    void aRefusedRefreshNamesItsFault() throws IOException {
        Files.writeString(conf.resolve("core-site.xml"), "<configuration>");
        assertThatThrownBy(() -> client.refresh("")).hasMessageContainingAll("core-site.xml", "nothing has changed");
    }

    @Test
    void theClientPassesOnRefusalsInTheServersWords() {
        assertThatThrownBy(() -> client.install(new byte[3000], "")).hasMessage("got 3000 bytes");
        assertThatThrownBy(() -> client.remove("a b/c;d%?@1", "")).hasMessage("no a b/c;d%?@1");
        assertThatThrownBy(() -> client.kill(new ApplicationId(1, 1)))
                .hasMessageContaining("knows no application_1_0001");
    }

    @Test
    void theClientSaysWhatIsWrongWithItsToken() throws IOException {
        Files.delete(conf.resolve("admin-token"));
        assertThatThrownBy(() -> client.kill(running)).hasMessageContaining("admin-token does not exist");

        AdminToken.readOrCreate(conf);
        assertThatThrownBy(() -> client.install(new byte[20 << 20], "")).hasMessageContaining("refused the token");

        server.close();
        Files.delete(conf.resolve("admin-token"));
        assertThatThrownBy(() -> client.kill(running)).hasMessageContainingAll("does not answer", "--conf");
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "lottery", "[]", "{\"name\": 1}"})
    void aSwapNeedsAName(String body) throws Exception {
        HttpResponse<String> response =
                http.send("PUT", "/api/v1/policies/scheduler", body, "Authorization", "Bearer " + token());

        assertThat(response.statusCode()).isEqualTo(400);
        assertThat(response.body()).contains("must be JSON");
    }

    @Test
    void aTakenPortNamesItsSetting() {
        assertThatThrownBy(() -> ServedManager.web().bind(Configuration.load(conf), new FakeHadoop()))
                .hasMessageContainingAll(":" + server.port(), Endpoint.WEB.key());
    }

    private String token() throws IOException {
        return Files.readString(conf.resolve("admin-token")).strip();
    }

    @Test
    void aLiveApplicationShowsWhatItHoldsAndAsksForUnlessThatIsDeselected() throws Exception {
        kernel.run(k -> k.masters()
                .update(
                        new AttemptId(running, 1),
                        MasterUpdate.of(
                                List.of(AskRow.anywhere(9, Resources.of(4096, 1), 5)
                                        .at(AskRow.ANYWHERE, 5, false)),
                                List.of())));

        JsonNode app = http.json("/ws/v1/cluster/apps/" + running).get("app");
        assertThat(app.at("/resourceRequests/0/numContainers").asInt()).isEqualTo(5);
        assertThat(app.at("/resourceRequests/0/capability/memory").asInt()).isEqualTo(4096);
        assertThat(app.at("/resourceInfo/resourceUsagesByPartition/0/used/memory")
                        .asInt())
                .isEqualTo(3072);
        assertThat(app.at("/resourceInfo/resourceUsagesByPartition/0/amUsed/memory")
                        .asInt())
                .isEqualTo(1024);
        assertThat(app.get("logAggregationStatus").asText()).isEqualTo("DISABLED");
        assertThat(http.json("/ws/v1/cluster/apps/" + killed).findValue("resourceInfo"))
                .isNull();

        JsonNode list = http.json("/ws/v1/cluster/apps?deSelects=resourcerequests,timeouts");
        assertThat(list.findValues("resourceInfo")).hasSize(1);
        assertThat(list.findValues("resourceRequests")).isEmpty();
        assertThat(list.findValues("timeouts")).isEmpty();
    }

    @Test
    void nodesAreLabelledAndUnlabelled() throws IOException {
        client.addLabel("ssd", false);
        client.assign("host1:8041", "ssd");
        assertThat(client.partitions())
                .extracting(PartitionInfo::name, PartitionInfo::exclusive, PartitionInfo::nodes)
                .containsExactly(tuple("", true, 1), tuple("ssd", false, 1));
        assertThatThrownBy(() -> client.assign("host2", "gpu")).hasMessageContaining("add it first");
        assertThatThrownBy(() -> client.addLabel("ssd", true)).hasMessageContaining("remove it first");

        client.assign("host1", "");
        assertThat(client.nodes()).extracting(NodeInfo::partition).containsOnly("");
    }
}
