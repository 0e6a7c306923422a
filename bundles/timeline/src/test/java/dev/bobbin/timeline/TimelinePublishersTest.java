package dev.bobbin.timeline;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.sun.net.httpserver.HttpServer;
import dev.bobbin.api.cluster.ExitStatus;
import dev.bobbin.api.queue.User;
import dev.bobbin.api.resource.Resources;
import dev.bobbin.config.Configuration;
import dev.bobbin.config.SiteFiles;
import dev.bobbin.daemon.security.Identities;
import dev.bobbin.resourcemanager.PublishingListener;
import dev.bobbin.resourcemanager.port.ApplicationPublishers.Publisher;
import dev.bobbin.testkit.TestApplication;
import dev.bobbin.testkit.TestCluster;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.http.HttpClient;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TimelinePublishersTest implements Identities {
    @TempDir
    private Path conf;

    private final Map<String, String> site = new HashMap<>(
            Map.of("yarn.timeline-service.enabled", "true", "yarn.system-metrics-publisher.enabled", "true"));

    @Override
    public User user(String name) {
        return User.named(name);
    }

    @Override
    public String daemonUser() {
        return "yarn";
    }

    private Configuration configuration() throws IOException {
        SiteFiles.write(conf.resolve("yarn-site.xml"), site);
        return Configuration.load(conf);
    }

    private boolean publishes(Configuration configuration) {
        Optional<Publisher> publisher = new TimelinePublishers().open(configuration, this);
        publisher.ifPresent(Publisher::close);
        return publisher.isPresent();
    }

    @Test
    void itPublishesToTheFirstVersionsAndWarnsOfTheSecond() throws IOException {
        assertThat(publishes(configuration())).isTrue();

        site.put("yarn.timeline-service.version", "2.0f");
        Configuration second = configuration();
        assertThat(publishes(second)).isFalse();
        assertThat(second.warnings()).anyMatch(warning -> warning.contains("Version 2"));

        site.put("yarn.timeline-service.versions", "1.5f,2.0f");
        assertThat(publishes(configuration())).isTrue();

        site.put("yarn.timeline-service.webapp.address", "two words");
        assertThatThrownBy(() -> new TimelinePublishers().check(configuration()))
                .hasMessageContaining("yarn.timeline-service.webapp.address");

        site.remove("yarn.system-metrics-publisher.enabled");
        assertThat(publishes(configuration())).isFalse();
    }

    @Test
    void aServerThatStallsInItsAnswerIsGivenUp() throws IOException {
        HttpServer server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        server.createContext("/", call -> {
            call.sendResponseHeaders(200, 2);
            call.getResponseBody().flush();
        });
        server.start();
        try {
            URI address = URI.create("http://127.0.0.1:" + server.getAddress().getPort() + "/");
            TimelineServer stalled = new TimelineServer(
                    HttpClient.newHttpClient(),
                    address,
                    this,
                    false,
                    Duration.ofMillis(500),
                    new AtomicReference<>(Dialect.DOCUMENTED));

            assertThatThrownBy(() -> stalled.send(List.of())).hasMessage("it has not answered within 500 ms");
        } finally {
            server.stop(0);
        }
    }

    @Test
    void theServerHearsOfAnApplicationItsAttemptAndEachContainer() throws IOException {
        List<JsonNode> entities = new CopyOnWriteArrayList<>();
        HttpServer server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        server.createContext("/ws/v1/timeline/", call -> {
            try (call) {
                new ObjectMapper()
                        .readTree(call.getRequestBody())
                        .path("entities")
                        .forEach(entities::add);
                call.sendResponseHeaders(200, -1);
            }
        });
        server.start();
        site.put(
                "yarn.timeline-service.webapp.address",
                "127.0.0.1:" + server.getAddress().getPort());
        try (Publisher publisher =
                new TimelinePublishers().open(configuration(), this).orElseThrow()) {
            TestCluster cluster = TestCluster.in(conf);
            cluster.kernel().listen(new PublishingListener(cluster.kernel().reports(), publisher));
            cluster.addNode(Resources.of(8192, 8));
            TestApplication application = cluster.submit("ada", "default", Resources.of(1024, 1));
            cluster.settle();
            application.startMaster();
            application.ask(Resources.of(1024, 1), 2);
            cluster.settle();
            application.complete(1).finish();
            application.exitMaster(0);

            await().until(() -> entities.toString().contains("YARN_APPLICATION_FINISHED"));
        } finally {
            server.stop(0);
        }

        assertThat(entities)
                .extracting(entity -> entity.at("/events/0/eventtype").asText().replace("YARN_", ""))
                .startsWith(
                        "APPLICATION_CREATED",
                        "CONTAINER_CREATED",
                        "APPLICATION_STATE_UPDATED",
                        "APPLICATION_ATTEMPT_REGISTERED")
                .endsWith("APPLICATION_ATTEMPT_FINISHED", "APPLICATION_FINISHED");
        assertThat(entities.get(0).fieldNames())
                .toIterable()
                .containsExactly("entitytype", "entity", "primaryfilters", "otherinfo", "events");
        assertThat(entities.stream().flatMap(entity -> entity.findValues("YARN_CONTAINER_EXIT_STATUS").stream()))
                .extracting(JsonNode::asInt)
                .containsExactly(0, 0, ExitStatus.ABORTED);
        assertThat(entities.get(entities.size() - 1)
                        .at("/otherinfo/YARN_APPLICATION_USER")
                        .asText())
                .isEqualTo("ada");
    }
}
