package dev.bobbin.itests.rig;

import static dev.bobbin.itests.rig.Patience.await;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.HashMap;
import java.util.Map;

/** The configuration of two ResourceManagers under high availability, counted from 1. The test starts them. */
public final class ManagerPair {
    private static final HttpClient HTTP =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

    private final Site site;

    private ManagerPair(Path folder, int basePort, ZooKeeperServer zooKeeper, Map<String, String> more) {
        Map<String, String> settings = new HashMap<>(Cluster.PATIENT);
        settings.put("yarn.resourcemanager.ha.enabled", "true");
        settings.put("yarn.resourcemanager.ha.rm-ids", "rm1,rm2");
        settings.put("yarn.resourcemanager.cluster-id", "test");
        settings.put("hadoop.zk.address", zooKeeper.address());
        settings.put("hadoop.zk.timeout-ms", "8000");
        settings.put("ipc.client.rpc-timeout.ms", "10000");
        settings.put("ipc.ping.interval", "1000");
        settings.putAll(more);
        site = new Site(folder, basePort, settings);
    }

    public ManagerPair(ZooKeeperServer zooKeeper, Map<String, String> more) {
        this(Workspace.folder("cluster"), Ports.block(), zooKeeper, more);
    }

    /** The first has the state directory and the ports of a cluster's only ResourceManager. */
    public ManagerPair(Cluster cluster, ZooKeeperServer zooKeeper, Map<String, String> more) {
        this(cluster.conf().getParent(), cluster.request("/").build().uri().getPort() - 4, zooKeeper, more);
    }

    Site site() {
        return site;
    }

    public Command manager(int number) {
        return Make.BOBBIN.resourceManager(site.manager(number));
    }

    /** Starts one as the first of a new cluster, which waits for no other. */
    public Command founder(int number) {
        manager(number).args("--keep-store", "zookeeper").succeeds();
        return manager(number);
    }

    public Command checkHealth(int number) {
        return Stock.java("yarn", Stock.CLIENT.classPath(site.manager(number)))
                .args("org.apache.hadoop.yarn.client.cli.RMAdminCLI", "-checkHealth", "rm" + number);
    }

    public Path state(int number) {
        return site.folder().resolve(number == 1 ? "state" : "state" + number);
    }

    /** Gives the second the key that the first has made. */
    public void copyKey() {
        try {
            Files.copy(
                    state(1).resolve("store-key"),
                    Files.createDirectories(state(2)).resolve("store-key"),
                    StandardCopyOption.COPY_ATTRIBUTES);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Waits until the reply for a path has a status and a text. */
    public void awaitReply(int number, String path, int status, String text) {
        int port = site.basePort() + (number - 1) * Site.SERVERS.size() + 4;
        HttpRequest request = HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + port + path))
                .timeout(Patience.LIMIT)
                .build();
        await("rm" + number + " to answer " + path + " with " + text)
                .ignoreExceptionsInstanceOf(IOException.class)
                .until(
                        () -> {
                            HttpResponse<String> reply = HTTP.send(request, HttpResponse.BodyHandlers.ofString());
                            return reply.statusCode() + " " + reply.body();
                        },
                        reply -> reply.startsWith(status + " ") && reply.contains(text));
    }
}
