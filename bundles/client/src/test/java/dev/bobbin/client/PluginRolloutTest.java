package dev.bobbin.client;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.bobbin.client.model.PluginInfo;
import dev.bobbin.config.Configuration;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PluginRolloutTest implements ProgressMeter {
    private static final PluginInfo NPU =
            new PluginInfo("device", "npu", List.of(), "org.example.npu", "1.0.0", false, false, null);

    private final List<HttpServer> servers = new ArrayList<>();

    @AfterEach
    void stop() {
        servers.forEach(server -> server.stop(0));
    }

    @Test
    void reportsARemovalForEachNodeThatSharedThePlugin(@TempDir Path conf) throws Exception {
        AtomicReference<List<PluginInfo>> shared = new AtomicReference<>(List.of(NPU));
        List<Map<String, String>> nodes =
                List.of(node("a:1", shared), node("b:1", shared), node("c:1", new AtomicReference<>(List.of())));
        HttpServer manager = server();
        manager.createContext("/api/v1/nodes", call -> answer(call, 200, nodes));
        manager.createContext("/api/v1/token/check", call -> answer(call, 200, true));
        manager.createContext("/api/v1/rollouts/npu", call -> answer(call, 200, List.of()));
        manager.createContext("/api/v1/passes", call -> answer(call, 200, "pass"));
        Files.writeString(conf.resolve("yarn-site.xml"), """
                <configuration>
                  <property><name>yarn.resourcemanager.webapp.address</name><value>%s</value></property>
                  <property><name>bobbin.state-dir</name><value>%s</value></property>
                </configuration>""".formatted(address(manager), conf));

        PluginRollout rollout = new PluginRollout(new ClusterClient(Configuration.load(conf)), List.of("all"), this);

        assertThat(rollout.remove("npu", ""))
                .map(outcome -> outcome.node() + " " + outcome.result() + " " + outcome.detail())
                .containsExactly(
                        "a:1 OK Removed npu 1.0.0.", "b:1 OK Removed npu 1.0.0.", "c:1 SKIPPED It does not have npu.");
        assertThat(PluginRollout.succeeded(rollout.remove("npu", ""))).isFalse();
    }

    private Map<String, String> node(String id, AtomicReference<List<PluginInfo>> plugins) throws IOException {
        HttpServer node = server();
        node.createContext("/api/v1/devices", call -> answer(call, 200, Map.of()));
        node.createContext("/api/v1/plugins", call -> answer(call, 200, plugins.get()));
        node.createContext("/api/v1/plugins/incidents", call -> answer(call, 404, Map.of()));
        node.createContext("/api/v1/plugins/npu", call -> {
            List<PluginInfo> gone = plugins.getAndSet(List.of());
            answer(call, gone.isEmpty() ? 404 : 200, gone);
        });
        return Map.of("id", id, "state", "RUNNING", "httpAddress", address(node));
    }

    private HttpServer server() throws IOException {
        HttpServer server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        servers.add(server);
        server.start();
        return server;
    }

    private static String address(HttpServer server) {
        return "127.0.0.1:" + server.getAddress().getPort();
    }

    private static void answer(HttpExchange call, int status, Object body) throws IOException {
        try (call) {
            byte[] json = RestClient.MAPPER.writeValueAsBytes(body);
            call.sendResponseHeaders(status, json.length);
            call.getResponseBody().write(json);
        }
    }

    @Override
    public void begin(long total, String what) {}

    @Override
    public void count() {}
}
