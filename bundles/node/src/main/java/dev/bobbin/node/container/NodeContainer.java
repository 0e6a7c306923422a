package dev.bobbin.node.container;

import dev.bobbin.node.NodeManager;
import dev.bobbin.node.port.ContainerStatus;
import dev.bobbin.node.port.Exit;
import dev.bobbin.node.port.Launch;
import dev.bobbin.node.process.Execution;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** What other threads see of a container, and can do to it, while {@link ContainerRunner} takes it through its life. */
final class NodeContainer {
    private final Launch launch;
    private final CompletableFuture<Exit> stopRequest = new CompletableFuture<>();
    private volatile @Nullable Execution execution;
    private volatile @Nullable Exit exit;

    // Containers guards these two.
    private boolean acknowledged;
    private boolean isEndReported;

    NodeContainer(Launch launch) {
        this.launch = launch;
    }

    Launch launch() {
        return launch;
    }

    /** Asks for the container to end. The first reason is the one reported, and for that the answer is true. */
    boolean stop(Exit reason) {
        return stopRequest.complete(reason);
    }

    /** Waits for an event, unless a stop is asked for, and then returns its reason. */
    Optional<Exit> awaitUnlessStopped(CompletableFuture<?> event) {
        CompletableFuture.anyOf(event, stopRequest).join();
        return stopRequest.isDone() ? Optional.of(stopRequest.join()) : Optional.empty();
    }

    Optional<Execution> execution() {
        return Optional.ofNullable(execution);
    }

    void runAs(@Nullable Execution current) {
        execution = current;
    }

    void finish(Exit outcome) {
        exit = outcome;
    }

    /** The ResourceManager has answered a report. It may acknowledge while a container that it killed is still dying. */
    void answered(ContainerStatus report, boolean acknowledges) {
        acknowledged |= acknowledges;
        isEndReported |= report.exit() != null;
    }

    /** Whether the ResourceManager needs to hear no more. */
    boolean acknowledged() {
        return acknowledged;
    }

    /** Whether the ResourceManager has answered a report of its end. */
    boolean isEndReported() {
        return isEndReported;
    }

    ContainerStatus report() {
        return new ContainerStatus(launch.id(), launch.token(), exit);
    }

    NodeManager.ContainerSummary summary() {
        return new NodeManager.ContainerSummary(launch.id(), launch.user(), launch.size(), Optional.ofNullable(exit));
    }
}
