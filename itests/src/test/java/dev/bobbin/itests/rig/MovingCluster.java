package dev.bobbin.itests.rig;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bobbin.itests.jobs.Chores;
import java.io.IOException;
import java.net.Socket;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.kerby.kerberos.kerb.KrbException;

/** A cluster whose ResourceManager is now Hadoop's and now Bobbin's, on the same files. Only other processes are its clients. */
public final class MovingCluster implements AutoCloseable {
    private static final HttpClient HTTP =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    private static final String RECOVERY = "org.apache.hadoop.yarn.server.resourcemanager.recovery.";

    private final Site site;
    private final Path conf;
    private final Map<String, Object> environment = new HashMap<>();
    private final List<Program> nodes = new ArrayList<>();
    private Optional<Program> manager = Optional.empty();
    private Make make = Make.HADOOP;

    /**
     * Starts nothing.
     *
     * @param stateStore the simple name of Hadoop's class
     * @param queueStore {@code fs}, {@code zk} or {@code leveldb}
     */
    public MovingCluster(String stateStore, String queueStore, Map<String, String> more) {
        Map<String, String> settings = new HashMap<>(Cluster.PATIENT);
        settings.put("yarn.resourcemanager.recovery.enabled", "true");
        settings.put("yarn.resourcemanager.store.class", RECOVERY + stateStore);
        settings.put("yarn.resourcemanager.work-preserving-recovery.scheduling-wait-ms", "2000");
        settings.put("yarn.scheduler.configuration.store.class", queueStore);
        settings.put("yarn.node-labels.enabled", "true");
        settings.put("ipc.client.connect.retry.interval", "100");
        settings.put("yarn.client.failover-sleep-base-ms", "100");
        settings.put("yarn.client.failover-sleep-max-ms", "500");
        settings.putAll(more);
        site = new Site(Workspace.folder("moving-cluster"), Ports.block(), settings);
        conf = site.shared();
    }

    /** The settings of a cluster under Kerberos. */
    public static Map<String, String> kerberos(Kdc kdc) throws KrbException {
        Map<String, String> settings = new HashMap<>();
        Path keytab = kdc.keytab("yarn/localhost", "HTTP/localhost");
        for (String daemon : List.of("yarn.resourcemanager", "yarn.nodemanager")) {
            settings.put(daemon + ".principal", "yarn/_HOST@" + Kdc.REALM);
            settings.put(daemon + ".keytab", keytab.toString());
        }
        settings.put("hadoop.security.authentication", "kerberos");
        settings.put("yarn.admin.acl", "*");
        // So that Hadoop takes the word of a caller over HTTP.
        settings.put("hadoop.http.filter.initializers", "org.apache.hadoop.security.AuthenticationFilterInitializer");
        settings.put("yarn.nodemanager.admin-env", "JAVA_TOOL_OPTIONS=" + kdc.jvmOption());
        return settings;
    }

    /** Has all programs find a KDC, and the clients use a user's ticket. */
    public void logIn(Kdc kdc, String user) throws KrbException {
        environment.put("JAVA_TOOL_OPTIONS", kdc.jvmOption());
        environment.put("KRB5CCNAME", kdc.ticketOf(user));
    }

    public Command asUser(Command command) {
        environment.forEach(command::env);
        return command;
    }

    public Path conf() {
        return conf;
    }

    /** Where Hadoop keeps those of its stores that are on disk. */
    public Path hadoopFolder() {
        return site.folder().resolve("tmp");
    }

    public void startNodes(Make nodeMake, int count) {
        for (int node = 1; node <= count; node++) {
            nodes.add(asUser(nodeMake.nodeManager(site.node(node, Map.of()))).start());
        }
    }

    public String nodeId(int node) {
        return "localhost:" + (site.basePort() + 10 * node);
    }

    /** Returns once it is active, with all nodes. */
    public Program start(Make next) {
        make = next;
        Program started = asUser(next.resourceManager(conf)).start();
        manager = Optional.of(started);
        started.awaitWhileAlive("the nodes to register", () -> {
            nodes.forEach(
                    node -> assertThat(node.handle().isAlive()).as(node::tail).isTrue());
            try {
                new Socket("127.0.0.1", site.basePort()).close();
                return send("GET", "metrics", "").body().contains("\"activeNodes\":" + nodes.size() + ",");
            } catch (IOException notUpYet) {
                return false;
            }
        });
        return started;
    }

    /** Starts a ResourceManager that is expected to refuse, and gives its log. */
    public String refusalOf(Make next) {
        Program refused = asUser(next.resourceManager(conf)).start();
        assertThat(refused.status()).isNotZero();
        return refused.stdout() + refused.stderr();
    }

    public void stop() {
        manager.ifPresent(Program::terminate);
        manager.ifPresent(Program::status);
    }

    public void crash() {
        manager.ifPresent(Program::crash);
    }

    public Command bobbin(String command) {
        return asUser(Distribution.bobbin(command).args("--conf", conf));
    }

    /** Runs {@link Chores}, and gives what they print. */
    public String chores(String... chores) {
        List<String> classPath = Stock.CLIENT.classPath(conf);
        classPath.add(Workspace.TEST_CLASSES.toString());
        return asUser(Stock.java("chores", classPath))
                .args(Chores.class.getName())
                .args(List.of(chores))
                .succeeds()
                .stdout();
    }

    /** Changes a property of the queues, as {@code yarn schedulerconf -global} does. */
    public void configure(String key, String value) throws IOException, InterruptedException {
        HttpResponse<String> reply = send(
                "PUT",
                "scheduler-conf",
                "<sched-conf><global-updates><entry><key>%s</key><value>%s</value></entry></global-updates></sched-conf>"
                        .formatted(key, value));
        assertThat(reply.statusCode()).as(reply.body()).isEqualTo(200);
    }

    /** A call under {@code /ws/v1/cluster/}, as an administrator. */
    public HttpResponse<String> send(String method, String path, String xml) throws IOException, InterruptedException {
        HttpRequest.Builder request = HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + (site.basePort() + 4)
                        + "/ws/v1/cluster/" + path + "?user.name=" + System.getProperty("user.name")))
                .header("Accept", "application/json")
                .header("Content-Type", "application/xml")
                .method(
                        method,
                        xml.isEmpty() ? HttpRequest.BodyPublishers.noBody() : HttpRequest.BodyPublishers.ofString(xml))
                .timeout(Patience.LIMIT);
        if (make == Make.BOBBIN) {
            request.header(
                    "Authorization",
                    "Bearer "
                            + Files.readString(site.folder().resolve("state/admin-token"))
                                    .strip());
        }
        return HTTP.send(request.build(), HttpResponse.BodyHandlers.ofString());
    }

    /** The nodes go first, and end their containers. */
    @Override
    public void close() {
        nodes.forEach(Program::terminate);
        nodes.forEach(Program::status);
        crash();
    }
}
