package dev.bobbin.web.rm.server;

import static org.assertj.core.api.Assertions.fail;

import dev.bobbin.api.plugin.Plugin;
import dev.bobbin.cluster.ClusterLoop;
import dev.bobbin.config.AdminToken;
import dev.bobbin.config.Configuration;
import dev.bobbin.config.Endpoint;
import dev.bobbin.config.SiteFiles;
import dev.bobbin.daemon.Components;
import dev.bobbin.daemon.store.Store;
import dev.bobbin.resourcemanager.ServiceAssembly;
import dev.bobbin.resourcemanager.label.LabelStore;
import dev.bobbin.resourcemanager.membership.NodeLookups;
import dev.bobbin.resourcemanager.policy.PolicyManager;
import dev.bobbin.resourcemanager.port.ActiveManager;
import dev.bobbin.resourcemanager.port.HaStatus;
import dev.bobbin.resourcemanager.port.ManagerServices;
import dev.bobbin.resourcemanager.port.ManagerWeb;
import dev.bobbin.resourcemanager.recovery.ApplicationStore;
import dev.bobbin.testkit.TestCluster;
import dev.bobbin.web.RouteRegistry;
import dev.bobbin.web.rm.access.UserTokens;
import dev.bobbin.web.rm.api.AccessRoutes;
import dev.bobbin.web.rm.api.ApiRoutes;
import dev.bobbin.web.rm.api.RoleRoutes;
import dev.bobbin.web.rm.api.StandbyRoutes;
import dev.bobbin.web.rm.console.ConsoleRoutes;
import dev.bobbin.web.rm.hadoop.HadoopRoutes;
import dev.bobbin.web.rm.metrics.MetricsRoutes;
import dev.bobbin.web.rm.openapi.OpenApiRoutes;
import dev.bobbin.web.rm.proxy.ProxyRoutes;
import java.io.IOException;
import java.lang.reflect.Proxy;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.InstantSource;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** A ResourceManager's web server on loopback, over the kernel of a test cluster. */
final class ServedManager implements AutoCloseable {
    final ClusterLoop kernel;
    final ManagerWeb.Server server;
    final Http http;
    private final Path conf;
    private final Components parts = new Components();

    ServedManager(Path conf, TestCluster cluster, FakeHadoop hadoop, Map<String, String> settings, Plugin<?>... offered)
            throws IOException {
        this.conf = conf;
        Configuration configuration = configure(conf, 0, settings);
        OneScheduler plugins = new OneScheduler(offered);
        kernel = ClusterLoop.start(cluster.kernel());
        ApplicationStore archive = parts.add(new ApplicationStore(Store.NONE, kernel));
        PolicyManager policies = new PolicyManager(plugins, kernel, configuration, archive::syncAll);
        ServiceAssembly assembly = new ServiceAssembly(configuration, kernel, archive, parts);
        ManagerServices services = assembly.services(
                hadoop, new LabelStore(kernel, conf), policies, policies::admit, noLookups(), Optional.empty());
        server = web().bind(configuration, hadoop);
        server.serve(
                new ActiveManager(services, policies, assembly.rollouts(services, policies), hadoop),
                new HaStatus.Alone("none"));
        http = new Http(server.port());
    }

    /** No node registers here. */
    private static NodeLookups noLookups() {
        return (NodeLookups) Proxy.newProxyInstance(
                NodeLookups.class.getClassLoader(),
                new Class<?>[] {NodeLookups.class},
                (self, method, arguments) -> fail(method.getName()));
    }

    /** With all groups of routes, as the framework would wire it. */
    static ManagerWeb web() {
        RouteRegistry registry = new RouteRegistry();
        Stream.of(
                        new AccessRoutes(),
                        new ApiRoutes(),
                        new ConsoleRoutes(),
                        new HadoopRoutes(),
                        new MetricsRoutes(),
                        new OpenApiRoutes(),
                        new ProxyRoutes(),
                        new RoleRoutes(),
                        new StandbyRoutes())
                .forEach(registry::addProvider);
        return new ManagerWebServers(registry);
    }

    static Configuration configure(Path conf, int port, Map<String, String> more) throws IOException {
        Map<String, String> settings = new HashMap<>(more);
        settings.putAll(Map.of("bobbin.state-dir", conf.toString(), Endpoint.WEB.key(), "127.0.0.1:" + port));
        SiteFiles.write(conf.resolve("yarn-site.xml"), settings);
        return Configuration.load(conf);
    }

    /** The value of an Authorization header. */
    String bearer(String user) throws IOException {
        return bearer(user, Duration.ofDays(1));
    }

    String bearer(String user, Duration validity) throws IOException {
        return "Bearer "
                + new UserTokens(AdminToken.readOrCreate(conf), InstantSource.system())
                        .issue(user, validity)
                        .token();
    }

    String administrator() throws IOException {
        return "Bearer " + Files.readString(conf.resolve("admin-token")).strip();
    }

    List<String> audit() throws IOException {
        return Files.readAllLines(conf.resolve("audit.log"));
    }

    @Override
    public void close() {
        server.close();
        parts.close();
        kernel.close();
    }
}
