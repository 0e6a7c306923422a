package dev.bobbin.itests.rig;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.net.Socket;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.IntStream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.ipc.RPC;
import org.apache.hadoop.yarn.client.ClientRMProxy;
import org.apache.hadoop.yarn.conf.YarnConfiguration;
import org.apache.hadoop.yarn.exceptions.YarnException;
import org.apache.hadoop.yarn.server.api.ResourceManagerAdministrationProtocol;
import org.apache.hadoop.yarn.server.api.protocolrecords.RefreshQueuesRequest;

/**
 * A ResourceManager of either make for a benchmark, or a pair of them, with the JVM's options as shipped. Hadoop's logs only
 * errors: it would warn whenever it tries a GPU ask on a node without any.
 */
public final class ManagersUnderLoad implements AutoCloseable {
    /** More options for Bobbin's daemons, to compare collectors. */
    public static final String OPTIONS = System.getProperty("jvm", "");

    private static final Path PROGRAM = Distribution.inPlainFolder().resolve("bin/bobbin");
    private static final HttpClient HTTP =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

    private final Make make;
    private final Site site;
    private final List<String> jvm;
    private final List<Path> confs;
    private final List<Program> managers = new CopyOnWriteArrayList<>();
    private final List<Program> others = new CopyOnWriteArrayList<>();
    private volatile int active;
    private Path cache = Command.CACHE;

    /** Writes their configuration, in which nodes have the make's own interval unless the settings give one. */
    public ManagersUnderLoad(Make make, boolean isPair, Map<String, String> settings, List<String> jvm) {
        this.make = make;
        this.jvm = jvm;
        Path folder = Workspace.folder("manager");
        Map<String, String> all = new HashMap<>(settings);
        all.putIfAbsent(YarnConfiguration.RM_NM_HEARTBEAT_INTERVAL_MS, Site.UNSET);
        if (isPair) {
            ZooKeeperServer zooKeeper = ZooKeeperServer.start();
            others.add(zooKeeper.process());
            all.put(YarnConfiguration.RM_HA_ENABLED, "true");
            all.put(YarnConfiguration.RM_HA_IDS, "rm1,rm2");
            all.put(YarnConfiguration.RM_CLUSTER_ID, "benchmark");
            all.put("hadoop.zk.address", zooKeeper.address());
            all.put("yarn.resourcemanager.zk-address", zooKeeper.address());
        }
        site = new Site(folder, Ports.block(), all);
        confs = isPair ? List.of(site.manager(1), site.manager(2)) : List.of(site.shared());
        write(
                "log4j.properties",
                Disk.read(Workspace.TEST_CLASSES.resolve("stock/log4j.properties"))
                        .replace("=INFO", "=ERROR"));
    }

    /** With another folder for Bobbin's archives of classes. */
    public ManagersUnderLoad withCache(Path folder) {
        cache = folder;
        return this;
    }

    /** Puts a file in the configuration. */
    public void write(String name, String text) {
        confs.forEach(conf -> Disk.write(conf.resolve(name), text));
    }

    public void write(String name, Map<String, String> settings) {
        confs.forEach(conf -> Disk.writeSettings(conf.resolve(name), settings));
    }

    /** Does not wait for the last. */
    public void start() throws IOException {
        boolean isOurPair = make == Make.BOBBIN && confs.size() == 2;
        if (isOurPair) {
            make.resourceManager(confs.get(0)).args("--keep-store", "zookeeper").succeeds();
        }
        managers.add(launch(make.resourceManager(confs.get(0))));
        if (confs.size() == 2) {
            awaitNodes(0);
            if (isOurPair) {
                Path second = Files.createDirectories(site.folder().resolve("state2"));
                Files.copy(
                        site.folder().resolve("state/store-key"),
                        second.resolve("store-key"),
                        StandardCopyOption.COPY_ATTRIBUTES);
            }
            managers.add(launch(make.resourceManager(confs.get(1))));
        }
    }

    private Program launch(Command command) {
        List<String> options = new ArrayList<>(jvm);
        if (make == Make.BOBBIN && !OPTIONS.isEmpty()) {
            options.add(OPTIONS);
        }
        return asShipped(command, options).start();
    }

    private Command asShipped(Command command, List<String> options) {
        return (make == Make.BOBBIN ? command.withProgram(PROGRAM) : command)
                .withJvm(options)
                .env("XDG_CACHE_HOME", cache);
    }

    public void startNode() {
        others.add(launch(make.nodeManager(site.node(1, Map.of("yarn.nodemanager.aux-services", "")))));
    }

    /** The make's command that lists the applications. */
    public Command listApplications() {
        Path conf = confs.get(active);
        Command command = make == Make.BOBBIN
                ? Distribution.bobbin("apps").args("--conf", conf)
                : Stock.java("yarn", Stock.CLIENT.classPath(conf))
                        .args("org.apache.hadoop.yarn.client.cli.ApplicationCLI", "application", "-list");
        return asShipped(command, List.of());
    }

    /** Kills the active one with SIGKILL. Of a pair, the other is then taken for active. Returns what starts it again. */
    public Runnable crash() {
        int killed = active;
        Command command = managers.get(killed).crash();
        active = (killed + 1) % managers.size();
        return () -> managers.set(killed, command.start());
    }

    public Make make() {
        return make;
    }

    /** The first port of each. */
    public List<Integer> ports() {
        return IntStream.range(0, confs.size()).mapToObj(this::port).toList();
    }

    private int port(int manager) {
        return site.basePort() + manager * Site.SERVERS.size();
    }

    /** The active one. */
    public Program daemon() {
        return managers.get(active);
    }

    /** The NodeManager, once it is started. */
    public Program node() {
        return others.get(others.size() - 1);
    }

    /** Waits until the active one has so many, and serves clients. */
    public void awaitNodes(int nodes) {
        daemon().awaitWhileAlive(nodes + " nodes", () -> {
            try {
                new Socket("127.0.0.1", port(active)).close();
                return get("/ws/v1/cluster/metrics").contains("\"activeNodes\":" + nodes + ",");
            } catch (IOException notUpYet) {
                return false;
            }
        });
    }

    public void awaitStandby() {
        int standby = 1 - active;
        managers.get(standby).awaitWhileAlive("a standby", () -> {
            try {
                return send(request(standby, "/ws/v1/cluster/info")).contains("\"STANDBY\"");
            } catch (IOException notUpYet) {
                return false;
            }
        });
    }

    /** Has the active one read its queue file again. */
    public void refreshQueues() throws IOException, YarnException {
        Configuration client = new YarnConfiguration();
        client.set(YarnConfiguration.RM_ADMIN_ADDRESS, "localhost:" + (port(active) + 3));
        ResourceManagerAdministrationProtocol admin =
                ClientRMProxy.createRMProxy(client, ResourceManagerAdministrationProtocol.class);
        try {
            admin.refreshQueues(RefreshQueuesRequest.newInstance());
        } finally {
            RPC.stopProxy(admin);
        }
    }

    public URI web(String path) {
        return request(active, path).build().uri();
    }

    public String get(String path) throws IOException, InterruptedException {
        return send(request(active, path));
    }

    /** Only ours can. */
    public JsonNode use(String scheduler) throws IOException, InterruptedException {
        return Json.parse(send(request(active, "/api/v1/policies/scheduler")
                .header(
                        "Authorization",
                        "Bearer "
                                + Disk.read(site.folder().resolve("state/admin-token"))
                                        .strip())
                .PUT(HttpRequest.BodyPublishers.ofString("{\"name\": \"" + scheduler + "\"}"))));
    }

    private HttpRequest.Builder request(int manager, String path) {
        return HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + (port(manager) + 4) + path))
                .header("Accept", "application/json");
    }

    private static String send(HttpRequest.Builder request) throws IOException, InterruptedException {
        HttpResponse<String> reply = HTTP.send(request.build(), HttpResponse.BodyHandlers.ofString());
        if (reply.statusCode() != 200) {
            throw new IOException("HTTP " + reply.statusCode() + ": " + reply.body());
        }
        return reply.body();
    }

    @Override
    public void close() {
        managers.forEach(Program::kill);
        others.forEach(Program::kill);
        managers.forEach(Program::status);
    }
}
