package dev.bobbin.local;

import dev.bobbin.config.Configuration;
import dev.bobbin.daemon.Components;
import dev.bobbin.daemon.DaemonException;
import dev.bobbin.daemon.Logging;
import dev.bobbin.daemon.Startup;
import dev.bobbin.daemon.state.DirectoryLock;
import dev.bobbin.node.daemon.NodeManagerDaemon;
import dev.bobbin.node.daemon.RunningNode;
import dev.bobbin.resourcemanager.ResourceManagerDaemon;
import dev.bobbin.resourcemanager.StandaloneManager;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A ResourceManager and its nodes in this process. A process runs one at a time. */
public final class LocalCluster implements AutoCloseable {
    private static final Pattern SHELL_SAFE = Pattern.compile("[\\w/.+@%=~:\\P{ASCII}-]+");

    private final Components parts;
    private final Configuration configuration;
    private final List<RunningNode> nodes;

    private LocalCluster(Components parts, Configuration configuration, List<RunningNode> nodes) {
        this.parts = parts;
        this.configuration = configuration;
        this.nodes = nodes;
    }

    /** Writes the configuration, starts the daemons, and returns when every node has registered. They log to the layout's file. */
    public static LocalCluster start(
            Supplier<ResourceManagerDaemon> resourceManager,
            Supplier<NodeManagerDaemon> nodeManager,
            LocalLayout layout,
            Consumer<String> warnings)
            throws IOException, InterruptedException {
        LocalCluster cluster = Startup.run(
                () -> Components.assemble(parts -> assemble(parts, resourceManager, nodeManager, layout, warnings)));
        try {
            RunningNode.awaitRegistration(cluster.nodes);
            return cluster;
        } catch (InterruptedException | RuntimeException e) {
            cluster.close();
            throw e;
        }
    }

    private static LocalCluster assemble(
            Components parts,
            Supplier<ResourceManagerDaemon> resourceManager,
            Supplier<NodeManagerDaemon> nodeManager,
            LocalLayout layout,
            Consumer<String> warnings)
            throws IOException {
        parts.add(DirectoryLock.take(
                layout.directory(), "local cluster", "Stop it, or give this one another --dir and --base-port."));
        layout.takenPort().ifPresent(port -> {
            throw new DaemonException(
                    "Cannot listen on port " + port + ". Stop what is using it, or choose another --base-port.");
        });
        layout.makePrivate();
        Logging.toFile(layout.logFile());
        LocalConfiguration.write(layout, plainPath(layout.directory(), parts));
        Configuration configuration = Configuration.load(layout.conf());
        List<Configuration> ofNodes = IntStream.rangeClosed(1, layout.nodes())
                .mapToObj(node -> Configuration.load(layout.conf(), LocalConfiguration.nodeFile(node)))
                .toList();
        Set<String> told = ConcurrentHashMap.newKeySet();
        Stream.concat(Stream.of(configuration), ofNodes.stream())
                .forEach(each -> each.reportWarnings(warning -> {
                    if (told.add(warning)) {
                        warnings.accept(warning);
                    }
                }));
        StandaloneManager manager = parts.add(resourceManager.get().startLocal(configuration, warnings));
        List<RunningNode> nodes = new ArrayList<>();
        for (Configuration ofNode : ofNodes) {
            nodes.add(parts.add(nodeManager.get().start(ofNode, manager.plugins())));
        }
        return new LocalCluster(parts, configuration, nodes);
    }

    /** MapReduce and Spark put a node's paths into shell commands unquoted, so nodes reach any other kind through a link. */
    static Path plainPath(Path directory, Components parts) throws IOException {
        if (SHELL_SAFE.matcher(directory.toString()).matches()) {
            return directory;
        }
        // Above the directory if it can be, where the link is no more likely to be cleaned away than what it leads to.
        Path folder = Stream.iterate(directory, Objects::nonNull, Path::getParent)
                .filter(above -> SHELL_SAFE.matcher(above.toString()).matches())
                .findFirst()
                .filter(Files::isWritable)
                .orElse(Path.of("/tmp"));
        Path link = Files.createSymbolicLink(folder.resolve(".bobbin-local-" + UUID.randomUUID()), directory);
        parts.add(() -> Files.deleteIfExists(link));
        return link;
    }

    /** What a client of this cluster needs. */
    public Configuration configuration() {
        return configuration;
    }

    /** As {@link RunningNode#watch}. */
    public void watch() throws InterruptedException {
        RunningNode.watch(nodes);
    }

    /** Stops the nodes while the ResourceManager still answers them, and then that too. */
    @Override
    public void close() {
        parts.close();
    }
}
