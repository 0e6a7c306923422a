package dev.bobbin.node.daemon;

import dev.bobbin.api.cluster.ApplicationId;
import dev.bobbin.api.cluster.ContainerId;
import dev.bobbin.api.cluster.NodeId;
import dev.bobbin.api.resource.Resources;
import dev.bobbin.config.Configuration;
import dev.bobbin.daemon.StartCheck;
import dev.bobbin.daemon.store.Journal;
import dev.bobbin.node.port.AuxiliaryServices;
import dev.bobbin.node.port.Bytes;
import dev.bobbin.node.port.ClusterLink;
import dev.bobbin.node.port.ContainerManager;
import dev.bobbin.node.port.Directories;
import dev.bobbin.node.port.HeartbeatResponse;
import dev.bobbin.node.port.Launch;
import dev.bobbin.node.port.LocalResource;
import dev.bobbin.node.port.LogStore;
import dev.bobbin.node.port.NodePorts;
import dev.bobbin.node.port.NodeResources;
import dev.bobbin.node.port.RemoteFiles;
import dev.bobbin.node.port.StatusReport;
import dev.bobbin.node.port.Submitter;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.stream.Stream;

/** Stands in for Hadoop: a ResourceManager that the test scripts, the local file system, and stores that record. */
final class FakePorts implements NodePorts, ClusterLink, RemoteFiles, LogStore, AuxiliaryServices {
    final Queue<HeartbeatResponse> response = new ConcurrentLinkedQueue<>();
    final List<StatusReport> registrations = new CopyOnWriteArrayList<>();
    final List<StatusReport> heartbeats = new CopyOnWriteArrayList<>();
    final List<URI> fetches = new CopyOnWriteArrayList<>();
    /** Each as "container counter/file name=content". */
    final List<String> uploaded = new CopyOnWriteArrayList<>();

    final List<String> events = new CopyOnWriteArrayList<>();
    volatile Duration pause = Duration.ofMillis(20);
    volatile CountDownLatch fetchGate = new CountDownLatch(0);
    volatile boolean storeDown;
    volatile int lostAnswers;
    volatile ContainerManager manager;
    volatile Resources capacity;
    volatile NodeResources resources;

    @Override
    public ClusterLink link(Configuration configuration, int httpPort, Journal journal) {
        return this;
    }

    @Override
    public Submitter current(ApplicationId application, Submitter launched) {
        return launched;
    }

    @Override
    public RemoteFiles files(Configuration configuration) {
        return this;
    }

    @Override
    public LogStore logStore(Configuration configuration, NodeId node, boolean switchesUsers) {
        return this;
    }

    @Override
    public AuxiliaryServices auxiliaryServices(
            Configuration configuration, Directories local, Optional<Path> recovery) {
        return this;
    }

    @Override
    public NodeId id() {
        return new NodeId("worker", 4711);
    }

    @Override
    public void serve(ContainerManager containers) {
        manager = containers;
    }

    @Override
    public HeartbeatResponse register(NodeResources offered, StatusReport report) {
        resources = offered;
        capacity = offered.capacity();
        registrations.add(report);
        return HeartbeatResponse.Proceed.AT_ONCE;
    }

    @Override
    public HeartbeatResponse heartbeat(StatusReport report) throws IOException {
        heartbeats.add(report);
        if (lostAnswers > 0) {
            lostAnswers--;
            throw new IOException("the answer was lost");
        }
        return Objects.requireNonNullElse(
                response.poll(), new HeartbeatResponse.Proceed(pause, List.of(), List.of(), List.of(), List.of()));
    }

    @Override
    public void unregister() {
        events.add("unregistered");
    }

    @Override
    public void fetch(LocalResource resource, Submitter submitter, Path destination) throws IOException {
        fetches.add(resource.source());
        try {
            fetchGate.await();
        } catch (InterruptedException e) {
            events.add("fetch interrupted");
            throw new IOException(e);
        }
        Path source = Path.of(resource.source());
        try (Stream<Path> tree = Files.walk(source)) {
            for (Path each : tree.toList()) {
                Files.copy(each, destination.resolve(source.relativize(each)));
            }
        }
    }

    @Override
    public void upload(
            ApplicationId application,
            Submitter submitter,
            Map<String, String> acls,
            Map<ContainerId, List<Path>> files)
            throws IOException {
        if (storeDown) {
            throw new IOException("the store is down");
        }
        for (Map.Entry<ContainerId, List<Path>> container : files.entrySet()) {
            for (Path file : container.getValue()) {
                uploaded.add(container.getKey().number() + "/" + file.getFileName() + "="
                        + Files.readString(file).strip());
            }
        }
    }

    @Override
    public Map<String, Bytes> metadata() {
        return Map.of("shuffle", new Bytes(new byte[] {0, 0, 52, -6}));
    }

    @Override
    public void containerStarting(Launch launch) {
        events.add("starting " + launch.id().number());
    }

    @Override
    public void containerFinished(Launch launch) {
        events.add("finished " + launch.id().number());
    }

    @Override
    public void applicationFinished(ApplicationId application) {
        events.add("finished " + application);
    }

    @Override
    public void close() {}

    @Override
    public void check(StartCheck check) {}
}
