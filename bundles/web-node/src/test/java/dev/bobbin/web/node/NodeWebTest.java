package dev.bobbin.web.node;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.bobbin.api.cluster.ApplicationId;
import dev.bobbin.api.cluster.ContainerId;
import dev.bobbin.api.cluster.NodeId;
import dev.bobbin.api.device.Device;
import dev.bobbin.api.device.DeviceMetric;
import dev.bobbin.api.queue.User;
import dev.bobbin.api.resource.Resources;
import dev.bobbin.client.NodeClient;
import dev.bobbin.client.Transport;
import dev.bobbin.client.model.ContainerLogs;
import dev.bobbin.config.Configuration;
import dev.bobbin.config.Endpoint;
import dev.bobbin.config.SiteFiles;
import dev.bobbin.daemon.security.Identities;
import dev.bobbin.host.AvailablePlugin;
import dev.bobbin.node.DeviceStatus;
import dev.bobbin.node.NodeManager;
import dev.bobbin.node.NodePlugins;
import dev.bobbin.node.NodeWeb;
import dev.bobbin.node.port.StatusReport;
import dev.bobbin.web.RouteRegistry;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class NodeWebTest {
    private static final ContainerId CONTAINER = ContainerId.parse("container_1_0001_01_000002");
    private static final String LOGS = "/ws/v1/node/containers/" + CONTAINER + "/logs";

    @TempDir
    Path folder;

    private final SortedMap<String, Path> files = new TreeMap<>();
    private NodeWeb.Server server;
    private Http http;

    /** A node with one container. */
    private final class Node implements NodeManager {
        @Override
        public NodeId id() {
            return new NodeId("worker", 8041);
        }

        @Override
        public Activity activity() {
            StatusReport.Load load = new StatusReport.Load(3000, 5000, 1.5f);
            return new Activity(
                    new ContainerCounts(7, 4, 2, 1),
                    new StatusReport.Utilisation(load, load, Resources.NONE),
                    new DiskUse(1, 0.5),
                    new DiskUse(0, 0.25));
        }

        @Override
        public Status status() {
            return new Status(Resources.of(8192, 8), false, "disk full", Instant.EPOCH);
        }

        @Override
        public DeviceStatus devices() {
            return new DeviceStatus(
                    DeviceStatus.Isolation.WAIVED,
                    List.of(),
                    List.of(),
                    List.of(
                            gpu(
                                    "a",
                                    new DeviceMetric("power_watts", "Power.", 72.5),
                                    new DeviceMetric("errors_total", "Errors.", 2)),
                            gpu("b", new DeviceMetric("errors", "The same name as a gauge.", 9))));
        }

        private static DeviceStatus.Unit gpu(String id, DeviceMetric... metrics) {
            return new DeviceStatus.Unit(
                    Device.of(id, "yarn.io/gpu", List.of()),
                    "acme",
                    OptionalDouble.empty(),
                    List.of(metrics),
                    List.of());
        }

        @Override
        public void allowFewerDevices(AvailablePlugin version) {}

        @Override
        public CompletableFuture<Void> checkDevices() {
            return CompletableFuture.completedFuture(null);
        }

        @Override
        public CompletableFuture<Void> registered() {
            return new CompletableFuture<>();
        }

        @Override
        public boolean isRejected() {
            return false;
        }

        @Override
        public CompletableFuture<String> failed() {
            return new CompletableFuture<>();
        }

        @Override
        public List<ContainerSummary> containers() {
            return List.of();
        }

        @Override
        public Map<ApplicationId, String> applications() {
            return Map.of();
        }

        @Override
        public boolean mayView(User user, ApplicationId application) {
            return true;
        }

        @Override
        public List<ContainerId> containersWithLogs(ApplicationId application) {
            return application.equals(CONTAINER.application()) ? List.of(CONTAINER) : List.of();
        }

        @Override
        public SortedMap<String, Path> logs(ContainerId container) {
            return container.equals(CONTAINER) ? files : new TreeMap<>();
        }

        @Override
        public void close() {}
    }

    private static final class NoPlugins implements NodePlugins {
        @Override
        public List<AvailablePlugin> reinstate(String name) {
            throw new UnsupportedOperationException();
        }

        @Override
        public List<AvailablePlugin> offers() {
            return List.of();
        }

        @Override
        public List<AvailablePlugin> install(InputStream jar, boolean allowsFewerDevices) {
            throw new AssertionError("Nobody has a pass");
        }

        @Override
        public List<AvailablePlugin> remove(String name) {
            throw new AssertionError("Nobody has a pass");
        }
    }

    private static final class NoKerberos implements Identities {
        @Override
        public User user(String name) {
            return new User(name, List.of());
        }

        @Override
        public boolean negotiates() {
            return false;
        }

        @Override
        public Negotiated negotiate(String token) {
            throw new AssertionError("Nobody has a ticket");
        }

        @Override
        public String impersonate(String gateway, String user, InetAddress address) {
            throw new AssertionError("There is no gateway");
        }

        @Override
        public String daemonUser() {
            return "yarn";
        }
    }

    @BeforeEach
    void start() throws IOException {
        log("stdout", "0123456789");
        serve(Map.of());
    }

    private void serve(Map<String, String> settings) throws IOException {
        SiteFiles.write(folder.resolve("core-site.xml"), settings);
        SiteFiles.write(folder.resolve("yarn-site.xml"), Map.of(Endpoint.NODE_WEB.key(), "127.0.0.1:0"));
        RouteRegistry routes = new RouteRegistry();
        Stream.of(new ContainerRoutes(), new DeviceRoutes(), new MonitoringRoutes())
                .forEach(routes::addProvider);
        server = new NodeWebServers(routes).bind(Configuration.load(folder), new NoKerberos());
        server.serve(new Node(), new NoPlugins());
        http = new Http(server.port());
    }

    @AfterEach
    void stop() {
        server.close();
    }

    @Test
    void infoHasHadoopsFields() throws Exception {
        JsonNode info = http.json("/ws/v1/node/info").get("nodeInfo");

        assertThat(info.get("id").asText()).isEqualTo("worker:8041");
        assertThat(info.get("totalVmemAllocatedContainersMB").asInt()).isEqualTo(17203);
        assertThat(info.get("resourceTypes").asText()).isEqualTo("memory-mb (unit=Mi), vcores");
        assertThat(info.get("nodeHealthy").asBoolean(true)).isFalse();
    }

    @Test
    void aDriversMetricsAreOnThePageForPrometheusAndInTheListOfDevices() throws Exception {
        assertThat(http.get("/metrics").body().lines())
                .contains(
                        "bobbin_node_device_power_watts{device=\"a\",resource=\"yarn.io/gpu\"} 72.5",
                        "# TYPE bobbin_node_device_errors_total counter",
                        "bobbin_node_device_errors_total{device=\"a\",resource=\"yarn.io/gpu\"} 2.0")
                .noneMatch(line -> line.contains("device=\"b\""));
        assertThat(http.json("/api/v1/devices").at("/devices/0/metrics"))
                .hasToString("{\"errors_total\":2.0,\"power_watts\":72.5}");
    }

    @Test
    void answersTheProbeThatHadoopsClientsSendFirst() throws Exception {
        assertThat(http.send("OPTIONS", LOGS + "?user.name=ann", "").statusCode())
                .isEqualTo(200);
    }

    @Test
    void listsLogsAsHadoopDoes() throws Exception {
        JsonNode list = http.json(LOGS);

        assertThat(list.findValuesAsText("fileName")).containsExactly("stdout");
        assertThat(list.findValue("fileSize").textValue()).isEqualTo("10");
    }

    @ParameterizedTest
    @CsvSource({"'', 0123456789", "3, 012", "-3, 789", "0, ''", "99, 0123456789", "-9223372036854775808, 0123456789"})
    void sizeCountsFromEitherEnd(String size, String expected) throws Exception {
        assertThat(http.get(LOGS + "/stdout?size=" + size).body())
                .startsWith("Container: " + CONTAINER + " on worker:8041\n")
                .contains("LogLength:10\nLogContents:\n" + expected + "End of LogType:stdout.\n");
    }

    @Test
    void theLinksInReportsShowTheLogs() throws Exception {
        String link = "/node/containerlogs/" + CONTAINER + "/ann";

        assertThat(http.get(link).body()).contains("stdout", "0123456789");
        assertThat(http.get(link + "/stdout?start=-4").body()).isEqualTo("6789");
        assertThat(http.get(link + "/stdout/?start=2&end=4").body()).isEqualTo("23");
    }

    @Test
    void aClientFollowsAGrowingLogOfAnyName() throws Exception {
        NodeClient client = new NodeClient(Transport.PLAIN, "127.0.0.1:" + server.port());
        String name = "gc 100% +é;1?.log";
        log(name, "one");
        assertThat(client.containers(CONTAINER.application()))
                .containsExactly(new ContainerLogs(CONTAINER.toString(), Map.of("stdout", 10L, name, 3L)));
        assertThat(client.read(CONTAINER, name, 3)).isEmpty();

        log(name, "one two");
        assertThat(client.read(CONTAINER, name, 3)).hasContent(" two");
        assertThat(client.read(CONTAINER, name, 99)).isEmpty();
    }

    @Test
    void aLogIsNeverAPage() throws Exception {
        log("index.html", "<script>alert(1)</script>");
        HttpResponse<String> response = http.get("/node/containerlogs/" + CONTAINER + "/ann/index.html");

        assertThat(response.headers().firstValue("Content-Type")).contains("text/plain;charset=utf-8");
        assertThat(response.headers().firstValue("X-Content-Type-Options")).contains("nosniff");
    }

    @Test
    void servesNothingButTheContainersOwnFiles() throws Exception {
        files.put("link", Files.createSymbolicLink(folder.resolve("link"), folder.resolve("yarn-site.xml")));
        files.put("deleted", folder.resolve("deleted"));

        for (String name : List.of("link", "deleted", "yarn-site.xml", "..%2Fyarn-site.xml")) {
            assertThat(http.get(LOGS + "/" + name).statusCode()).as(name).isIn(400, 404);
        }
        assertThat(http.get("/ws/v1/node/containers/container_1_0001_01_000003/logs")
                        .statusCode())
                .isEqualTo(404);
        assertThat(http.get("/ws/v1/node/containers/nonsense/logs").body()).contains("invalid container id, nonsense");
    }

    private void log(String name, String content) throws IOException {
        files.put(name, Files.writeString(folder.resolve("log" + name.hashCode()), content));
    }

    @Test
    void hasHadoopsBean() throws Exception {
        JsonNode bean = http.json("/jmx?qry=Hadoop:service=NodeManager,name=NodeManagerMetrics")
                .at("/beans/0");

        assertThat(Stream.of(
                                "AvailableGB",
                                "ContainersLaunched",
                                "ContainersFailed",
                                "BadLocalDirs",
                                "GoodLogDirsDiskUtilizationPerc")
                        .map(name -> bean.get(name).asInt()))
                .containsExactly(8, 7, 2, 1, 25);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            unused                          | /node/containerlogs/ID/ann/a%20b?start=-9 | http://127.0.0.1:8088/logs/ID/ann/a%20b?start=-9
            unused                          | /node/containerlogs/ID/ann                | http://127.0.0.1:8088/logs/ID/ann
            yarn.log.server.url             | /node/containerlogs/ID/ann/out?start=-9   | http://history:1/x/worker:8041/ID/ID/ann/out?start=-9
            yarn.log.server.web-service.url | /ws/v1/node/containers/ID/logs/out        | http://history:1/x/containers/ID/logs/out?redirected_from_node=true
            yarn.log.server.web-service.url | /ws/v1/node/containers/ID/logs?redirected_from_node=true |
            """)
    void linksToAggregatedLogsLeadToThem(String setting, String path, String target) throws Exception {
        server.close();
        serve(Map.of("yarn.log-aggregation-enable", "true", setting, "http://history:1/x/"));
        String gone = "container_1_0002_01_000001";

        assertThat(http.get(path.replace("ID", gone)).headers().firstValue("Location"))
                .isEqualTo(Optional.ofNullable(target).map(url -> url.replace("ID", gone)));
    }
}
