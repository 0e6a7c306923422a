package dev.bobbin.itests.rig;

import static dev.bobbin.itests.rig.Patience.await;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.EOFException;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.IntFunction;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.yarn.api.records.ApplicationId;
import org.apache.hadoop.yarn.api.records.ApplicationReport;
import org.apache.hadoop.yarn.api.records.YarnApplicationState;
import org.apache.hadoop.yarn.client.api.YarnClient;
import org.apache.hadoop.yarn.conf.YarnConfiguration;
import org.apache.hadoop.yarn.exceptions.YarnException;
import org.assertj.core.api.ThrowingConsumer;

/** A running ResourceManager with nodes of 4 GB, two as a rule, and the ways to reach it. */
public final class Cluster implements AutoCloseable {
    public static final int NODES = 2;

    /** Settings under which the clients in this JVM wait for a ResourceManager that is away. */
    public static final Map<String, String> PATIENT =
            Map.of(YarnConfiguration.RESOURCEMANAGER_CONNECT_MAX_WAIT_MS, "" + Patience.LIMIT.toMillis());

    private static final Set<YarnApplicationState> ENDED =
            EnumSet.of(YarnApplicationState.FINISHED, YarnApplicationState.FAILED, YarnApplicationState.KILLED);
    private static final HttpClient HTTP =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    private static final List<Cluster> OPEN = new CopyOnWriteArrayList<>();

    private final Path conf;
    private final int basePort;
    private final List<Program> daemons;
    private final int nodes;
    private final YarnClient client = YarnClient.createYarnClient();
    private volatile int manager;

    private Cluster(Path conf, int basePort, int nodes, List<Program> daemons) {
        this.nodes = nodes;
        this.conf = conf;
        this.basePort = basePort;
        this.daemons = new CopyOnWriteArrayList<>(daemons);
        awaitNodes();
        client.init(configuration());
        client.start();
        OPEN.add(this);
    }

    /** Starts {@code bobbin local}. */
    public static Cluster local(Object... options) {
        return local(Workspace.folder("local-cluster"), Ports.block(), NODES, options);
    }

    /** The same, with another number of nodes. */
    public static Cluster localOf(int nodes) {
        return local(Workspace.folder("local-cluster"), Ports.block(), nodes, new Object[0]);
    }

    /** The same, with settings in its {@code yarn-site.xml}. It takes half the CPU time of {@link #ofDaemons}. */
    public static Cluster localWith(Map<String, String> settings) {
        Path folder = Workspace.folder("local-cluster");
        Disk.writeSettings(folder.resolve("conf/yarn-site.xml"), settings);
        return local(folder, Ports.block(), NODES, new Object[0]);
    }

    private static Cluster local(Path folder, int port, int nodes, Object[] options) {
        Program daemon = Distribution.bobbin("local")
                .args("--dir", folder, "--nodes", nodes, "--base-port", port)
                .args(options)
                .start();
        return new Cluster(folder.resolve("conf"), port, nodes, List.of(daemon));
    }

    /** Starts a process for the ResourceManager and one for each node. */
    public static Cluster ofDaemons(Make resourceManager, Make nodeManagers, Map<String, String> settings) {
        return ofDaemons(resourceManager, nodeManagers, settings, node -> Map.of());
    }

    /** The same, with more settings for each node, counted from 1. */
    public static Cluster ofDaemons(
            Make resourceManager,
            Make nodeManagers,
            Map<String, String> settings,
            IntFunction<Map<String, String>> ofNode) {
        return ofDaemons(resourceManager, Collections.nCopies(NODES, nodeManagers), settings, ofNode);
    }

    /** Starts a process for our ResourceManager and one for a single node. */
    public static Cluster ofOneNode(Map<String, String> settings) {
        return ofOneNode(settings, Map.of());
    }

    /** The same, with more settings for the node. */
    public static Cluster ofOneNode(Map<String, String> settings, Map<String, String> ofNode) {
        return ofDaemons(Make.BOBBIN, List.of(Make.BOBBIN), settings, node -> ofNode);
    }

    /** With a node of each make in the list. */
    public static Cluster ofDaemons(
            Make resourceManager,
            List<Make> nodeManagers,
            Map<String, String> settings,
            IntFunction<Map<String, String>> ofNode) {
        Site site = new Site(Workspace.folder("cluster"), Ports.block(), settings);
        Path conf = site.shared();
        List<Program> daemons =
                new ArrayList<>(List.of(resourceManager.resourceManager(conf).start()));
        for (int node = 1; node <= nodeManagers.size(); node++) {
            daemons.add(nodeManagers
                    .get(node - 1)
                    .nodeManager(site.node(node, ofNode.apply(node)))
                    .start());
        }
        return new Cluster(conf, site.basePort(), nodeManagers.size(), daemons);
    }

    /** Starts a ResourceManager and one node with bnd's command, each from its {@code .bndrun} file. */
    public static Cluster ofBndruns() {
        Site site = new Site(Workspace.folder("cluster"), Ports.block(), Map.of());
        Path conf = site.shared();
        return new Cluster(
                conf,
                site.basePort(),
                1,
                List.of(bndRun("resourcemanager", conf), bndRun("nodemanager", site.node(1, Map.of()))));
    }

    private static Program bndRun(String daemon, Path conf) {
        Path runtime = Workspace.CHECKOUT.resolve("runtime");
        return new Command("bnd-" + daemon, Path.of(System.getProperty("java.home"), "bin", "java"))
                .args("-jar", runtime.resolve("target/bnd.jar"), "run", runtime.resolve(daemon + ".bndrun"))
                .env("BOBBIN_CONF_DIR", conf)
                .env("JAVA_TOOL_OPTIONS", String.join(" ", Stock.QUICK_JVM))
                .start();
    }

    /** Two ResourceManagers, of which the first is active, and the nodes. The second comes last among the {@link #daemons}. */
    public static Cluster ofPair(ZooKeeperServer zooKeeper, Map<String, String> more) {
        return ofPair(zooKeeper, more, Distribution.HOME);
    }

    /** The same, from another installation. */
    public static Cluster ofPair(ZooKeeperServer zooKeeper, Map<String, String> more, Path home) {
        Path program = home.resolve("bin/bobbin");
        ManagerPair pair = new ManagerPair(zooKeeper, more);
        Site site = pair.site();
        Path conf = site.shared();
        List<Program> daemons =
                new ArrayList<>(List.of(pair.founder(1).withProgram(program).start()));
        IntStream.rangeClosed(1, NODES)
                .forEach(node -> daemons.add(Make.BOBBIN
                        .nodeManager(site.node(node, Map.of()))
                        .withProgram(program)
                        .start()));
        Cluster cluster = new Cluster(conf, site.basePort(), NODES, daemons);
        pair.copyKey();
        cluster.daemons.add(pair.manager(2).withProgram(program).start());
        return cluster;
    }

    /** Has {@link #request} go to the first ResourceManager of a pair, which is 0, or to the second. */
    public Cluster aimedAt(int index) {
        manager = index;
        return this;
    }

    /** Kills one of the {@link #daemons} with SIGKILL, and starts it again after the given work, without waiting for it. */
    public void crash(int daemon, ThrowingConsumer<Command> meanwhile) {
        Command command = daemons.get(daemon).crash();
        try {
            meanwhile.accept(command);
        } finally {
            daemons.set(daemon, command.start());
        }
    }

    /** Like {@link #crash}, with SIGTERM. */
    public void restart(int daemon, ThrowingConsumer<Command> meanwhile) {
        daemons.get(daemon).terminate();
        daemons.get(daemon).exits(0);
        crash(daemon, meanwhile);
    }

    public void crash(int daemon) {
        crash(daemon, command -> {});
    }

    public void awaitNodes() {
        await("the nodes to register").until(() -> {
            daemons.forEach(daemon ->
                    assertThat(daemon.handle().isAlive()).as(daemon::tail).isTrue());
            return activeNodes() == nodes;
        });
    }

    /** Stops a cluster of {@link #local}, and starts it again from its folder. */
    public Cluster restarted() {
        close();
        return local(conf.getParent(), basePort, nodes, new Object[0]);
    }

    static List<Cluster> open() {
        return List.copyOf(OPEN);
    }

    /** The configuration folder for clients. */
    public Path conf() {
        return conf;
    }

    /** The ResourceManager's {@code bobbin.state-dir}. */
    public Path state() {
        return conf.resolveSibling("state");
    }

    /** The ResourceManager's process comes first. */
    public List<Program> daemons() {
        return daemons;
    }

    /** Each node as {@code host:port}. */
    public List<String> nodeIds() {
        return IntStream.rangeClosed(1, nodes)
                .mapToObj(node -> "localhost:" + (basePort + 10 * node))
                .toList();
    }

    /** The folder's settings, for clients in this JVM. Unless it is {@link #PATIENT} they never retry, so that every failed call shows. */
    public Configuration configuration() {
        Configuration configuration = new YarnConfiguration();
        configuration.addResource(
                new org.apache.hadoop.fs.Path(conf.resolve("yarn-site.xml").toUri()));
        configuration.addResource(
                new org.apache.hadoop.fs.Path(conf.resolve("core-site.xml").toUri()));
        if (configuration.getLong(YarnConfiguration.RESOURCEMANAGER_CONNECT_MAX_WAIT_MS, 0)
                != Patience.LIMIT.toMillis()) {
            configuration.setLong(YarnConfiguration.RESOURCEMANAGER_CONNECT_MAX_WAIT_MS, 0);
            configuration.setLong(YarnConfiguration.RESOURCEMANAGER_CONNECT_RETRY_INTERVAL_MS, 1);
        }
        configuration.setInt("ipc.client.connect.max.retries", 0);
        return configuration;
    }

    public YarnClient client() {
        return client;
    }

    /** A command of ours, such as {@code "policy use"}, aimed at this cluster. */
    public Command bobbin(String command) {
        return Distribution.bobbin(command).args("--conf", conf);
    }

    /** One of the tools behind Hadoop's {@code yarn} command, such as {@code RMAdminCLI}. */
    public Command yarn(String tool, Object... arguments) {
        return Stock.java("yarn", Stock.CLIENT.classPath(conf))
                .args("org.apache.hadoop.yarn.client.cli." + tool)
                .args(arguments);
    }

    /** Hadoop's {@code yarn logs}. */
    public Command yarnLogs(ApplicationId application) {
        return Stock.java("yarn-logs", Stock.CLIENT.classPath(conf))
                .args("org.apache.hadoop.yarn.client.cli.LogsCLI", "-applicationId", application);
    }

    /** What {@code yarn logs} prints once the logs of at least so many containers have been aggregated. */
    public String aggregatedLogs(ApplicationId application, long containers) {
        awaitEnd(application);
        return await("the aggregated logs of " + containers + " containers of " + application)
                // Each look starts a JVM.
                .pollInterval(Duration.ofSeconds(2))
                .until(
                        () -> {
                            Program logs = yarnLogs(application).start();
                            return logs.status() == 0 ? logs.stdout() : "";
                        },
                        logs -> aggregatedContainers(logs).size() >= containers);
    }

    /** The ids of the containers that {@code yarn logs} found among the aggregated logs, rather than on a node. */
    public static Set<String> aggregatedContainers(String logs) {
        return Pattern.compile("(?m)^Container: (\\S+) on .*\nLogAggregationType: AGGREGATED$")
                .matcher(logs)
                .results()
                .map(match -> match.group(1))
                .collect(Collectors.toSet());
    }

    /** The one that was submitted last. */
    public ApplicationId newestApplication() {
        try {
            return client.getApplications().stream()
                    .map(ApplicationReport::getApplicationId)
                    .max(Comparator.naturalOrder())
                    .orElseThrow();
        } catch (IOException | YarnException e) {
            throw new IllegalStateException(e);
        }
    }

    public ApplicationReport awaitEnd(ApplicationId application) {
        return await("the end of " + application)
                .until(
                        () -> client.getApplicationReport(application),
                        report -> ENDED.contains(report.getYarnApplicationState()));
    }

    /** A request to the ResourceManager's web port. */
    public HttpRequest.Builder request(String path) {
        return HttpRequest.newBuilder(
                        URI.create("http://127.0.0.1:" + (basePort + manager * Site.SERVERS.size() + 4) + path))
                .header("Accept", "application/json")
                .timeout(Patience.LIMIT);
    }

    public HttpResponse<String> send(HttpRequest.Builder request) throws IOException, InterruptedException {
        return HTTP.send(request.build(), HttpResponse.BodyHandlers.ofString());
    }

    /** The reply of Hadoop's REST interface, for a path under {@code /ws/v1/cluster/}. */
    public JsonNode rest(String path) throws IOException, InterruptedException {
        HttpResponse<String> reply = send(request("/ws/v1/cluster/" + path));
        if (reply.statusCode() != 200) {
            throw new IOException(reply + ": " + reply.body());
        }
        return Json.parse(reply.body());
    }

    /** Kills the applications that began at or after a time, if they still run, and returns them all. */
    List<ApplicationId> endApplicationsSince(Instant time) throws IOException, YarnException {
        List<ApplicationId> applications = new ArrayList<>();
        for (ApplicationReport report : applications()) {
            if (report.getStartTime() >= time.toEpochMilli()) {
                // One that has ended may be forgotten by now.
                if (!ENDED.contains(report.getYarnApplicationState())) {
                    client.killApplication(report.getApplicationId());
                }
                applications.add(report.getApplicationId());
            }
        }
        return applications;
    }

    /** The client does not retry, and learns only by a call that its connection is to a ResourceManager that has crashed. */
    private List<ApplicationReport> applications() throws IOException, YarnException {
        try {
            return client.getApplications();
        } catch (EOFException stale) {
            return client.getApplications();
        }
    }

    private int activeNodes() throws InterruptedException {
        try {
            return rest("metrics").at("/clusterMetrics/activeNodes").asInt();
        } catch (IOException notUpYet) {
            return 0;
        }
    }

    /** Sends SIGTERM to each daemon and waits for it. Nodes go first, while there is someone to take their leave of. */
    @Override
    public void close() {
        OPEN.remove(this);
        client.stop();
        try {
            stop(daemons.subList(1, daemons.size()));
            stop(daemons.subList(0, 1));
        } finally {
            daemons.forEach(Program::kill);
        }
    }

    private static void stop(List<Program> daemons) {
        daemons.forEach(Program::terminate);
        daemons.forEach(Program::status);
    }
}
