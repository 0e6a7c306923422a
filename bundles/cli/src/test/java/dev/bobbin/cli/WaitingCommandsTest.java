package dev.bobbin.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.fail;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.bobbin.api.cluster.ApplicationId;
import dev.bobbin.api.queue.User;
import dev.bobbin.api.resource.Resources;
import dev.bobbin.cluster.ClusterLoop;
import dev.bobbin.cluster.protocol.Submission;
import dev.bobbin.config.Configuration;
import dev.bobbin.config.Endpoint;
import dev.bobbin.config.SiteFiles;
import dev.bobbin.daemon.Components;
import dev.bobbin.daemon.security.Identities;
import dev.bobbin.daemon.store.Store;
import dev.bobbin.host.AvailablePlugin;
import dev.bobbin.host.PluginExecutor;
import dev.bobbin.host.PluginHost;
import dev.bobbin.host.PluginListener;
import dev.bobbin.host.PluginUse;
import dev.bobbin.kernel.protocol.AskRow;
import dev.bobbin.resourcemanager.ServiceAssembly;
import dev.bobbin.resourcemanager.label.LabelStore;
import dev.bobbin.resourcemanager.membership.NodeLookups;
import dev.bobbin.resourcemanager.policy.PolicyManager;
import dev.bobbin.resourcemanager.port.ActiveManager;
import dev.bobbin.resourcemanager.port.HaStatus;
import dev.bobbin.resourcemanager.port.HadoopFormats;
import dev.bobbin.resourcemanager.port.ManagerServices;
import dev.bobbin.resourcemanager.port.ManagerWeb;
import dev.bobbin.resourcemanager.port.SubmissionForm;
import dev.bobbin.resourcemanager.port.TokenIssuer;
import dev.bobbin.resourcemanager.recovery.ApplicationStore;
import dev.bobbin.testkit.TestApplication;
import dev.bobbin.testkit.TestCluster;
import dev.bobbin.web.RouteRegistry;
import dev.bobbin.web.rm.api.ApiRoutes;
import dev.bobbin.web.rm.server.ManagerWebServers;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.lang.reflect.Proxy;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** {@code explain} and {@code fit}, through a real web server, on four nodes of 32 GB and 16 vcores. */
class WaitingCommandsTest {
    private static final String SPARK =
            "fit --user ann --queue third --executor-cores 4 --executor-memory 8g --driver-memory 4g --num-executors ";

    @TempDir
    Path conf;

    private TestCluster cluster;

    private static final class NoPlugins implements PluginHost {
        @Override
        public List<AvailablePlugin> reinstate(String name) {
            throw new UnsupportedOperationException();
        }

        @Override
        public void addUse(PluginUse use) {}

        @Override
        public List<AvailablePlugin> offers() {
            return List.of();
        }

        @Override
        public List<AvailablePlugin> install(InputStream jar) {
            throw new AssertionError();
        }

        @Override
        public <T> T tryOut(InputStream jar, Function<List<AvailablePlugin>, T> trial) {
            throw new AssertionError();
        }

        @Override
        public List<AvailablePlugin> remove(String name, Function<AvailablePlugin, Optional<String>> veto) {
            throw new AssertionError();
        }

        @Override
        public void addListener(PluginListener listener) {}

        @Override
        public PluginExecutor executor() {
            return new PluginExecutor();
        }

        @Override
        public void close() {}
    }

    /** Only grace is in a group. */
    private static final class FakeHadoop implements HadoopFormats, Identities {
        @Override
        public Optional<TokenIssuer> issuer() {
            return Optional.empty();
        }

        @Override
        public User user(String name) {
            return new User(name, name.equals("grace") ? List.of("fixed") : List.of());
        }

        @Override
        public String daemonUser() {
            return "yarn";
        }

        @Override
        public Submission read(SubmissionForm form, User owner) {
            throw new AssertionError();
        }

        @Override
        public void readAggregatedLogs(ApplicationId application, String owner, LogVisitor reader) {}
    }

    @BeforeEach
    void addNodes() {
        cluster = TestCluster.in(conf, Map.of("yarn.scheduler.maximum-allocation-mb", "32768"))
                .use("two", new TwoQueues());
        cluster.addNodes(4, Resources.of(32_768, 16));
    }

    @Test
    void f8SparksContainersIncludeTheirOverheadAndAreRoundedUp() throws IOException {
        JsonNode answer = json(SPARK + 10);

        assertThat(answer.at("/groups/0/size")).hasToString("{\"memory-mb\":9216,\"vcores\":4}");
        assertThat(answer.at("/master")).hasToString("{\"memory-mb\":5120,\"vcores\":1}");
        assertThat(answer.at("/total")).hasToString("{\"memory-mb\":97280,\"vcores\":41}");
        assertThat(run(SPARK + 10)).isEqualTo("""
                Fits now, for user ann in queue root.third.

                PART           COUNT  MEMORY-MB  VCORES
                driver             1       5120       1
                each executor     10       9216       4
                in all            11      97280      41

                The largest such job that fits now has 12 executors.
                """);
    }

    @Test
    void aBusyClusterMeansWaitingAndASmallOneNever() throws IOException {
        cluster.submit("bob", "third").ask(Resources.of(32_768, 1), 3);

        assertThat(run(SPARK + 10)).contains("Fits after waiting", "Container 4", "has 3 executors");
        assertThat(run(SPARK + 13)).contains("Never fits", "idle cluster", "Container 13");
    }

    @Test
    void inClientModeTheDriverTakesNoContainer() throws IOException {
        JsonNode answer = json("fit --queue third --deploy-mode client --driver-memory 20g --driver-cores 4");

        assertThat(answer.at("/master")).hasToString("{\"memory-mb\":1024,\"vcores\":1}");
        assertThat(answer.at("/total")).hasToString("{\"memory-mb\":5120,\"vcores\":3}");
    }

    @Test
    void countsAndSizesPairUpInOrder() throws IOException {
        JsonNode answer = json("fit --queue third -n 3 --resources memory-mb=2Gi,vcores=2 --resources vcores=3 -n 5");

        assertThat(answer.get("master").isNull()).isTrue();
        assertThat(answer.at("/total")).hasToString("{\"memory-mb\":11264,\"vcores\":21}");
    }

    @Test
    void theUsersGroupsDecideTheQueue() throws IOException {
        assertThat(run("fit --user grace --queue third")).contains("queue root.fixed", "has 2 containers");
    }

    @Test
    void eachWaitingAskIsNotNowOrNever() throws IOException {
        TestApplication application = cluster.submit("bob", "fixed")
                .ask(AskRow.anywhere(1, Resources.of(1024, 1), 3), AskRow.anywhere(2, Resources.of(4096, 1), 1));

        assertThat(run("explain " + application.id()))
                .contains(
                        "holds 2 containers",
                        "[not now] 1 container of memory-mb=1024",
                        "[never] 1 container of memory-mb=4096")
                .contains(application.report().diagnostics().lines().toList());
        JsonNode wait = json("explain " + application.id()).at("/waits/0");
        assertThat(wait.get("reason").asText()).isEqualTo("QUEUE_MAXIMUM");
        assertThat(wait.get("subject").asText()).isEqualTo("root.fixed");
        assertThat(wait.at("/limit/memory-mb").asInt()).isEqualTo(2048);
    }

    @Test
    void anApplicationThatWaitsForNothingSaysWhereItStands() throws IOException {
        TestApplication application = cluster.submit("bob", "third", Resources.of(1024, 1));
        assertThat(run("explain " + application.id())).contains("has a container, and has yet to register");

        application.startMaster();
        assertThat(run("explain " + application.id())).contains("asks for no more");

        cluster.kernel().clients().kill(application.id(), "Too\u001b[2J slow.");
        assertThat(run("explain " + application.id()))
                .contains("has ended, as KILLED", "slow.")
                .doesNotContain("\u001b");
    }

    private JsonNode json(String arguments) throws IOException {
        return new ObjectMapper().readTree(run(arguments + " --json"));
    }

    /** No node registers here. */
    private static NodeLookups noLookups() {
        return (NodeLookups) Proxy.newProxyInstance(
                NodeLookups.class.getClassLoader(),
                new Class<?>[] {NodeLookups.class},
                (self, method, arguments) -> fail(method.getName()));
    }

    /** Lends the kernel to a server for the length of one command. */
    private String run(String arguments) throws IOException {
        cluster.settle();
        NoPlugins plugins = new NoPlugins();
        Configuration configuration = configure(0);
        StringWriter out = new StringWriter();
        RouteRegistry routes = new RouteRegistry();
        routes.addProvider(new ApiRoutes());
        try (ClusterLoop loop = ClusterLoop.start(cluster.kernel());
                ApplicationStore archive = new ApplicationStore(Store.NONE, loop);
                Components parts = new Components();
                ManagerWeb.Server server = new ManagerWebServers(routes).bind(configuration, new FakeHadoop())) {
            PolicyManager policies = new PolicyManager(plugins, loop, configuration, archive::syncAll);
            ServiceAssembly assembly = new ServiceAssembly(configuration, loop, archive, parts);
            ManagerServices services = assembly.services(
                    new FakeHadoop(),
                    new LabelStore(loop, conf),
                    policies,
                    policies::admit,
                    noLookups(),
                    Optional.empty());
            server.serve(
                    new ActiveManager(services, policies, assembly.rollouts(services, policies), new FakeHadoop()),
                    new HaStatus.Alone("none"));
            configure(server.port());
            int status = Bobbin.commandLine(new CommandFactory(type -> fail("Asked for " + type)))
                    .setOut(new PrintWriter(out, true))
                    .execute(Stream.concat(Stream.of(arguments.split(" ")), Stream.of("--conf", conf.toString()))
                            .toArray(String[]::new));
            assertThat(status).isZero();
        }
        return out.toString();
    }

    private Configuration configure(int port) throws IOException {
        SiteFiles.write(
                conf.resolve("yarn-site.xml"),
                Map.of("bobbin.state-dir", conf.toString(), Endpoint.WEB.key(), "127.0.0.1:" + port));
        return Configuration.load(conf);
    }
}
