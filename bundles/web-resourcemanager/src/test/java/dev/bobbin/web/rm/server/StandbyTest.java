package dev.bobbin.web.rm.server;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.bobbin.resourcemanager.port.HaStatus;
import dev.bobbin.testkit.TestCluster;
import java.io.IOException;
import java.net.ConnectException;
import java.net.Socket;
import java.net.URI;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A ResourceManager that has been active, and steps down. */
class StandbyTest {
    private ServedManager manager;
    private Http http;

    private record Follower(Optional<String> leader, Optional<String> problem, String store, String connection)
            implements HaStatus {
        Follower(Optional<String> leader, Optional<String> problem) {
            this(leader, problem, "ZooKeeper", "CONNECTED");
        }
    }

    @BeforeEach
    void start(@TempDir Path conf) throws IOException {
        manager = new ServedManager(conf, TestCluster.in(conf), new FakeHadoop(), Map.of());
        http = manager.http;
    }

    @AfterEach
    void stop() {
        manager.close();
    }

    @Test
    void itTellsItsRoleAndSendsAllElseToTheActiveOne() throws Exception {
        assertThat(http.json("/api/v1/role").asText()).isEqualTo("ACTIVE");

        manager.server.standBy(new Follower(Optional.of("localhost:18088"), Optional.empty()));

        assertThat(http.json("/api/v1/role").asText()).isEqualTo("STANDBY");
        assertThat(http.get("/health").statusCode()).isEqualTo(200);
        assertThat(http.get("/ready").statusCode()).isEqualTo(503);
        assertThat(location(http.send("POST", "/api/v1/refresh?reason=x", "")))
                .hasToString("http://localhost:18088/api/v1/refresh?reason=x");
    }

    @Test
    void itSaysWhenItKnowsNoActiveOneOrCannotTakeOver() throws Exception {
        manager.server.standBy(new Follower(Optional.empty(), Optional.of("No connection.")));

        assertThat(http.get("/api/v1/apps").body()).contains("knows of no active one");
        assertThat(http.get("/health").body()).contains("No connection.");
    }

    @Test
    void theProxysPortClosesWithTheTerm() throws Exception {
        int port = location(http.get("/proxy/application_1_0001/")).getPort();
        assertThat(new Http(port).get("/routes").statusCode()).isEqualTo(200);

        manager.server.standBy(new Follower(Optional.empty(), Optional.empty()));

        assertThatThrownBy(() -> new Socket("127.0.0.1", port).close()).isInstanceOf(ConnectException.class);
    }

    private static URI location(HttpResponse<String> response) {
        return URI.create(response.headers().firstValue("Location").orElseThrow());
    }
}
