package dev.bobbin.node.daemon;

import dev.bobbin.config.Configuration;
import dev.bobbin.daemon.Components;
import dev.bobbin.daemon.Daemon;
import dev.bobbin.daemon.DaemonException;
import dev.bobbin.node.NodeManager;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A running NodeManager with its web routes. */
public final class RunningNode implements Daemon.Running {
    private static final Logger LOG = LoggerFactory.getLogger(RunningNode.class);

    /** The ResourceManager would not admit the node. The systemd unit does not start it again after this status. */
    private static final int REFUSED = 3;

    private final Components parts;
    private final NodeManager node;
    private final Configuration configuration;

    RunningNode(Components parts, NodeManager node, Configuration configuration) {
        this.parts = parts;
        this.node = node;
        this.configuration = configuration;
    }

    @Override
    public int await() throws InterruptedException {
        LOG.info("The NodeManager {} is up, from {}", node.id(), configuration.directory());
        try {
            watch(List.of(this));
        } catch (DaemonException e) {
            if (!node.isRejected()) {
                throw e;
            }
            LOG.warn("{}", e.getMessage());
        }
        return node.registered().isDone() ? 0 : REFUSED;
    }

    /**
     * Waits until the ResourceManager has accepted every node.
     *
     * @throws DaemonException if one fails first
     */
    public static void awaitRegistration(List<RunningNode> nodes) throws InterruptedException {
        awaitUnlessFailed(
                nodes,
                CompletableFuture.allOf(
                        nodes.stream().map(daemon -> daemon.node.registered()).toArray(CompletableFuture<?>[]::new)));
    }

    /**
     * Waits for as long as all nodes work, and so returns only by throwing.
     *
     * @throws DaemonException with the cause for which one stopped
     */
    public static void watch(List<RunningNode> nodes) throws InterruptedException {
        awaitUnlessFailed(nodes, new CompletableFuture<>());
    }

    private static void awaitUnlessFailed(List<RunningNode> nodes, CompletableFuture<?> goal)
            throws InterruptedException {
        Stream<CompletableFuture<?>> failures = nodes.stream()
                .map(daemon -> daemon.node.failed().thenAccept(cause -> {
                    throw new DaemonException("The NodeManager " + daemon.node.id() + " cannot go on: " + cause);
                }));
        try {
            CompletableFuture.anyOf(Stream.concat(failures, Stream.of(goal)).toArray(CompletableFuture<?>[]::new))
                    .get();
        } catch (ExecutionException e) {
            throw new DaemonException(
                    String.valueOf(Objects.requireNonNull(e.getCause()).getMessage()));
        }
    }

    @Override
    public void close() {
        parts.close();
    }
}
