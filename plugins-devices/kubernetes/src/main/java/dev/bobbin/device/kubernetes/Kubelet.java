package dev.bobbin.device.kubernetes;

import dev.bobbin.api.device.DeviceHost;
import dev.bobbin.device.cdi.spec.CdiFolders;
import io.grpc.ServerServiceDefinition;
import io.grpc.Status;
import io.grpc.stub.ServerCalls;
import io.grpc.stub.StreamObserver;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collections;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;

/** Takes plugins' registrations, and keeps a {@link HostedResource} for each resource. Thread-safe. */
final class Kubelet implements AutoCloseable {
    private static final int MOST_RESOURCES = 64;
    private static final Pattern RESOURCE = Pattern.compile("[\\p{Alnum}.-]{1,160}/\\p{Alnum}[\\w.-]{0,62}");
    private static final Pattern ENDPOINT = Pattern.compile("[^/\\p{Cntrl}]{1,100}");

    /** Plugins poll for a new kubelet every few seconds. */
    private static final Duration RETURN_TIME = Duration.ofSeconds(10);

    private final KubernetesSettings settings;
    private final Path stateFolder;
    private final HostedResource.Surroundings around;
    private final Map<String, HostedResource> resources = new ConcurrentSkipListMap<>();
    private final UnixGrpc grpc = new UnixGrpc();
    private final KubeletSocket socket;
    private volatile Optional<String> lastRefusal = Optional.empty();

    /** Touches no socket yet. */
    Kubelet(KubernetesSettings settings, DeviceHost host) throws IOException {
        this.settings = settings;
        stateFolder = host.stateFolder();
        around = new HostedResource.Surroundings(
                settings, new CdiFolders(settings.cdiFolders(), host), grpc::inBackground, host::devicesChanged);
        socket = new KubeletSocket(
                settings.folder(),
                stateFolder.resolve("socket"),
                grpc,
                ServerServiceDefinition.builder(PluginApi.REGISTRATION)
                        .addMethod(PluginApi.REGISTER, ServerCalls.asyncUnaryCall(this::answer))
                        .build());
        for (String name : KnownFiles.resourcesIn(stateFolder)) {
            if (!settings.types().isIgnored(name)) {
                resource(name);
            }
        }
    }

    private synchronized HostedResource resource(String name) throws IOException {
        HostedResource resource = resources.get(name);
        if (resource == null) {
            if (resources.size() >= MOST_RESOURCES) {
                throw new IOException("a node hosts at most " + MOST_RESOURCES + " resources");
            }
            resource = new HostedResource(name, new KnownFiles(stateFolder, name), around);
            resources.put(name, resource);
        }
        return resource;
    }

    private void answer(ProtoMessage request, StreamObserver<ProtoMessage> reply) {
        try {
            register(PluginApi.Registration.read(request));
            lastRefusal = Optional.empty();
            reply.onNext(ProtoMessage.EMPTY);
            reply.onCompleted();
        } catch (IOException e) {
            lastRefusal = Optional.of("a plugin's registration was refused: " + e.getMessage());
            around.onChange().run();
            reply.onError(
                    Status.INVALID_ARGUMENT.withDescription(e.getMessage()).asRuntimeException());
        }
    }

    private void register(PluginApi.Registration plugin) throws IOException {
        if (!RESOURCE.matcher(plugin.resource()).matches()) {
            throw new IOException("its resource's name is not like vendor.com/class");
        }
        if (!plugin.version().equals(PluginApi.VERSION)) {
            throw new IOException(
                    "that of " + plugin.resource() + " is not for version " + PluginApi.VERSION + " of the API");
        }
        if (!ENDPOINT.matcher(plugin.endpoint()).matches() || plugin.endpoint().equals(KubeletSocket.NAME)) {
            throw new IOException(
                    "the endpoint of " + plugin.resource() + " must name a socket of its own in " + settings.folder());
        }
        if (!settings.types().isIgnored(plugin.resource())) {
            resource(plugin.resource())
                    .register(new PluginClient(
                            grpc.connect(settings.folder().resolve(plugin.endpoint())),
                            settings.timeout(),
                            plugin.options()));
        }
    }

    /**
     * Makes sure of the socket, and has every plugin asked whether it is alive. After a restart it waits a moment for those that
     * were there before, so that their devices do not go and come back.
     */
    void check() throws IOException {
        if (!socket.claim()) {
            resources.values().forEach(HostedResource::poll);
            return;
        }
        CompletableFuture.allOf(resources.values().stream()
                        .map(HostedResource::listedOnce)
                        .toArray(CompletableFuture<?>[]::new))
                .completeOnTimeout(
                        null,
                        Math.min(RETURN_TIME.toMillis(), settings.timeout().toMillis()),
                        TimeUnit.MILLISECONDS)
                .join();
    }

    /** By their names. */
    Map<String, HostedResource> resources() {
        return Collections.unmodifiableMap(resources);
    }

    /** Until the next registration succeeds. */
    Optional<String> lastRefusal() {
        return lastRefusal;
    }

    @Override
    public void close() throws IOException {
        try (grpc;
                socket) {
            resources.values().forEach(HostedResource::close);
        }
    }
}
