package dev.bobbin.cli.daemon;

import dev.bobbin.api.cluster.NodeId;
import dev.bobbin.cli.kit.CommandException;
import dev.bobbin.cli.kit.Services;
import dev.bobbin.config.Configuration;
import dev.bobbin.config.Endpoint;
import dev.bobbin.daemon.Components;
import dev.bobbin.daemon.security.Identities;
import dev.bobbin.daemon.security.LoginService;
import dev.bobbin.host.PluginCatalog;
import dev.bobbin.host.PluginFolders;
import dev.bobbin.host.PluginHost;
import dev.bobbin.host.PluginHosts;
import dev.bobbin.node.NodeManager;
import dev.bobbin.node.NodeManagers;
import dev.bobbin.web.NodePluginDesk;
import dev.bobbin.web.WebServer;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;

/** A running NodeManager with its web routes. */
public final class NodeDaemon implements AutoCloseable {
    /** In the state directory, which a ResourceManager on the same host may use too. */
    private static final String STATE_FOLDER = "nodemanager";

    private final Components parts;
    private final NodeManager node;

    private NodeDaemon(Components parts, NodeManager node) {
        this.parts = parts;
        this.node = node;
    }

    /** Starts a node that has its process to itself. Returns once its servers answer; it registers in the background. */
    public static NodeDaemon start(Services services, Configuration configuration, Consumer<String> warnings)
            throws IOException {
        configuration.requireSupported();
        Path state = configuration.stateDirectory().resolve(STATE_FOLDER);
        PluginHosts hosts = services.get(PluginHosts.class);
        return Components.assemble(parts -> {
            PluginHost host;
            try {
                parts.add(DirectoryLock.take(state, "NodeManager", "Give this one its own bobbin.state-dir."));
                host = parts.add(hosts.open(state, warnings));
            } catch (CommandException | IOException e) {
                String cause = "This node can install no plugins. "
                        + (e instanceof IOException
                                ? "It cannot use " + state + " (" + e + "); set bobbin.state-dir."
                                : e.getMessage());
                warnings.accept(cause);
                PluginCatalog builtIn = hosts.builtIn();
                return assemble(parts, services, configuration, builtIn, node -> NodePlugins.fixed(builtIn, cause));
            }
            NodeDaemon daemon = assemble(parts, services, configuration, host, node -> NodePlugins.of(node, host));
            parts.add(PluginFolders.watch(host, new NodePlugins(daemon.node, host), configuration, state, warnings));
            return daemon;
        });
    }

    /** Starts a node that shares the plugins of a ResourceManager in the same process. */
    public static NodeDaemon start(Services services, Configuration configuration, PluginHost host) throws IOException {
        configuration.requireSupported();
        return Components.assemble(
                parts -> assemble(parts, services, configuration, host, node -> NodePlugins.of(node, host)));
    }

    private static NodeDaemon assemble(
            Components parts,
            Services services,
            Configuration configuration,
            PluginCatalog plugins,
            Function<NodeManager, NodePluginDesk> desk)
            throws IOException {
        Identities identities = services.get(LoginService.class).logIn(configuration, Endpoint.NODE_WEB);
        WebServer web = parts.add(WebServer.bind(configuration, Endpoint.NODE_WEB, identities));
        NodeManager node = parts.add(services.get(NodeManagers.class).start(configuration, web.port(), plugins));
        web.serve(node, desk.apply(node));
        return new NodeDaemon(parts, node);
    }

    public NodeId id() {
        return node.id();
    }

    /** As {@link NodeManager#isDismissed}. */
    boolean isDismissed() {
        return node.isDismissed();
    }

    boolean wasRegistered() {
        return node.registered().isDone();
    }

    /**
     * Waits until the ResourceManager has accepted every node.
     *
     * @throws CommandException if one fails first
     */
    public static void awaitRegistration(List<NodeDaemon> nodes) throws InterruptedException {
        await(
                nodes,
                CompletableFuture.allOf(
                        nodes.stream().map(daemon -> daemon.node.registered()).toArray(CompletableFuture<?>[]::new)));
    }

    /**
     * Waits for as long as all nodes work, and so returns only by throwing.
     *
     * @throws CommandException with the cause for which one stopped
     */
    public static void watch(List<NodeDaemon> nodes) throws InterruptedException {
        await(nodes, new CompletableFuture<>());
    }

    private static void await(List<NodeDaemon> nodes, CompletableFuture<?> goal) throws InterruptedException {
        Stream<CompletableFuture<?>> failures = nodes.stream()
                .map(daemon -> daemon.node.failed().thenAccept(cause -> {
                    throw new CommandException("The NodeManager " + daemon.id() + " cannot go on: " + cause);
                }));
        try {
            CompletableFuture.anyOf(Stream.concat(failures, Stream.of(goal)).toArray(CompletableFuture<?>[]::new))
                    .get();
        } catch (ExecutionException e) {
            throw new CommandException(
                    String.valueOf(Objects.requireNonNull(e.getCause()).getMessage()));
        }
    }

    @Override
    public void close() {
        parts.close();
    }
}
