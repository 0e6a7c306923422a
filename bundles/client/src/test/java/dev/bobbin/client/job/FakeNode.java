package dev.bobbin.client.job;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.bobbin.api.cluster.ContainerId;
import dev.bobbin.api.cluster.NodeId;
import dev.bobbin.client.yarn.ApplicationMaster.Grant;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.charset.StandardCharsets;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Serves logs from memory in the frame of Hadoop's REST route. */
final class FakeNode implements AutoCloseable {
    private final Map<String, String> logs = new ConcurrentHashMap<>();
    private final HttpServer server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    private volatile Runnable beforeEachAnswer = () -> {};

    FakeNode() throws IOException {
        server.createContext("/ws/v1/node/containers/", this::answer);
        server.start();
    }

    Grant grant(ContainerId id) {
        return new Grant(
                id, new NodeId("node", 1), "127.0.0.1:" + server.getAddress().getPort(), 0);
    }

    void append(ContainerId container, String file, String text) {
        logs.merge("/ws/v1/node/containers/" + container + "/logs/" + file, text, String::concat);
    }

    void beforeEachAnswer(Runnable action) {
        beforeEachAnswer = action;
    }

    private void answer(HttpExchange exchange) throws IOException {
        beforeEachAnswer.run();
        String log = logs.get(exchange.getRequestURI().getPath());
        try (exchange) {
            if (log == null) {
                exchange.sendResponseHeaders(404, -1);
                return;
            }
            int window = Integer.parseInt(exchange.getRequestURI().getQuery().replaceAll("size=-|&.*", ""));
            byte[] body =
                    ("Container: c on n\nLogAggregationType: LOCAL\n=====\nLogType:x\nLogLastModifiedTime:now\nLogLength:"
                                    + log.length() + "\nLogContents:\n"
                                    + log.substring(Math.max(0, log.length() - window)) + "End of LogType:x.\n****\n\n")
                            .getBytes(StandardCharsets.ISO_8859_1);
            exchange.sendResponseHeaders(200, body.length);
            exchange.getResponseBody().write(body);
        }
    }

    @Override
    public void close() {
        server.stop(0);
    }
}
