package dev.bobbin.node.isolation;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.bobbin.api.device.Device;
import dev.bobbin.api.settings.Settings;
import dev.bobbin.config.Configuration;
import dev.bobbin.daemon.StartCheck;
import dev.bobbin.node.cgroup.Controller;
import dev.bobbin.node.cgroup.LimitRules;
import dev.bobbin.node.cgroup.NodeGroups;
import dev.bobbin.node.device.DeviceIsolation;
import dev.bobbin.node.device.DeviceLease;
import dev.bobbin.node.docker.DockerRuntime;
import dev.bobbin.node.executor.DeviceRules;
import dev.bobbin.node.executor.ExecutorFile;
import dev.bobbin.node.executor.LinuxExecutor;
import dev.bobbin.node.launch.ContainerSetup;
import dev.bobbin.node.port.Directories;
import dev.bobbin.node.port.Launch;
import dev.bobbin.node.process.HostStats;
import dev.bobbin.node.process.Reaper;
import dev.bobbin.node.process.Sandbox;
import dev.bobbin.node.user.RunAsUser;
import dev.bobbin.node.user.RunAsUsers;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Gives each of a node's containers a sandbox. Thread-safe. */
public final class Isolation implements DeviceIsolation, AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Isolation.class);
    private static final String RUNTIME = "yarn.nodemanager.runtime.linux.";
    private static final String TYPE = "YARN_CONTAINER_RUNTIME_TYPE";
    private static final String HOST = "default";
    private static final String DOCKER = "docker";

    private final RunAsUsers users;
    private final Reaper reaper;
    private final List<String> runtimes;
    private final String usualRuntime;

    private final Map<String, DeviceRules> deviceRules;
    private final LimitRules limits;
    private final Optional<DockerRuntime> docker;
    private final NodeGroups groups;

    /**
     * Removes the cgroups and Docker containers that an earlier NodeManager with these directories left.
     *
     * @param local directories that this node has locked
     * @param survivors the ids of the containers that must be left alone, now and on closing
     */
    public Isolation(
            Configuration configuration,
            Directories local,
            Reaper reaper,
            RunAsUsers users,
            LongSupplier offeredVcores,
            Supplier<Set<String>> survivors)
            throws IOException {
        this.reaper = reaper;
        this.users = users;
        Settings settings = configuration.settings();
        runtimes = runtimes(configuration);
        usualRuntime = runtimeName(settings.text(RUNTIME + "type").orElse(HOST));

        Optional<ExecutorFile> file = executorFile(configuration);
        deviceRules = file.map(DeviceRules::of).orElse(Map.of());
        limits = new LimitRules(settings, HostStats.cores(settings), offeredVcores);

        List<String> names = local.all().stream().map(Isolation::nameAfter).toList();
        docker = runtimes.contains(DOCKER)
                ? Optional.of(new DockerRuntime(settings, file, reaper, names, survivors.get()))
                : Optional.empty();
        groups = new NodeGroups(settings, LinuxExecutor.isConfigured(settings), limits, names, survivors);
        report();
    }

    /** Reads what the constructor does, and touches neither cgroups nor Docker. */
    public static void check(StartCheck check) {
        Configuration configuration = check.configuration();
        Settings settings = check.settings();
        check.read(() -> NodeGroups.check(
                configuration,
                LinuxExecutor.isConfigured(settings),
                new LimitRules(settings, HostStats.cores(settings), () -> 1)));
        check.read(() -> executorFile(configuration).ifPresent(DeviceRules::of));
        if (runtimes(configuration).contains(DOCKER)) {
            check.read(() -> DockerRuntime.check(settings, executorFile(configuration)));
        }
    }

    private static List<String> runtimes(Configuration configuration) {
        Settings settings = configuration.settings();
        List<String> allowed = settings.list(RUNTIME + "allowed-runtimes").stream()
                .map(Isolation::runtimeName)
                .toList();
        allowed.stream()
                .filter(name -> !name.equals(HOST) && !name.equals(DOCKER))
                .forEach(name -> configuration.warn(settings.find(RUNTIME + "allowed-runtimes")
                        .orElseThrow()
                        .fault("not supported: a container that asks for " + name + " fails")));
        return allowed.isEmpty() ? List.of(HOST) : allowed;
    }

    private static Optional<ExecutorFile> executorFile(Configuration configuration) {
        Optional<ExecutorFile> file = ExecutorFile.find(configuration.settings(), configuration.directory());
        if (file.isEmpty() && LinuxExecutor.isConfigured(configuration.settings())) {
            configuration.warn(
                    configuration.directory() + " has no container-executor.cfg; if yours is elsewhere, name it with"
                            + " bobbin.nodemanager.container-executor-cfg");
        }
        return file;
    }

    private static String runtimeName(String text) {
        return text.strip().toLowerCase(Locale.ROOT);
    }

    /** No two nodes hold one directory, and a node that starts again holds the same. */
    private static String nameAfter(Path directory) {
        String digest =
                UUID.nameUUIDFromBytes(directory.toString().getBytes(UTF_8)).toString();
        return "bobbin-" + digest.substring(digest.lastIndexOf('-') + 1);
    }

    private void report() {

        groups.fault(Controller.MEMORY).ifPresent(why -> LOG.warn("The kernel does not limit memory: {}", why));
        groups.fault(Controller.CPU).ifPresent(why -> LOG.warn("Processor time is not limited: {}", why));
        whyDevicesAreOpen().ifPresent(why -> LOG.info("Devices cannot be isolated: {}", why));
        LOG.info("In force: {}", inForce().isEmpty() ? "none" : String.join(", ", inForce()));
    }

    @Override
    public Optional<String> whyDevicesAreOpen() {
        return groups.fault(Controller.DEVICES);
    }

    @Override
    public Optional<String> objection(Device device) {
        return Optional.ofNullable(deviceRules.get(device.resourceType()))
                .flatMap(rules -> rules.objection(HostSandbox.numbers(device.nodes())));
    }

    @Override
    public List<String> inForce() {
        return Stream.of(
                        phrase("devices", Controller.DEVICES),
                        phrase("memory", Controller.MEMORY),
                        phrase("CPU", Controller.CPU),
                        docker.map(unused -> "Docker on request"),
                        users.phrase())
                .flatMap(Optional::stream)
                .toList();
    }

    private Optional<String> phrase(String what, Controller controller) {
        return groups.version(controller).map(version -> what + " by cgroup v" + version);
    }

    /**
     * Whether a container is to run in Docker.
     *
     * @throws IOException if it asks for a runtime that it cannot have
     */
    public boolean isDocker(Launch launch) throws IOException {
        String asked = runtimeName(launch.program().environment().getOrDefault(TYPE, ""));
        String runtime = asked.isEmpty() ? usualRuntime : asked;
        if (!runtime.equals(HOST) && !runtime.equals(DOCKER)) {
            throw new IOException(
                    "The runtime '" + runtime + "' is not supported; set " + TYPE + " to default or docker");
        }
        if (!runtimes.contains(runtime)) {
            throw new IOException("The runtime '" + runtime + "' is not allowed by " + RUNTIME
                    + "allowed-runtimes, which is '" + String.join(",", runtimes) + "'");
        }
        return runtime.equals(DOCKER);
    }

    /** Takes a lease that has settled. */
    public Sandbox sandbox(Launch launch, RunAsUser runAs, ContainerSetup setup, DeviceLease devices)
            throws IOException {
        if (isDocker(launch)) {
            return docker.orElseThrow().sandbox(launch, runAs, setup, devices.grant(), limits.of(launch.size()));
        }
        RunAsUser holder = runAs.inGroups(devices.grant().groups());
        HostSandbox sandbox = new HostSandbox(setup.space(), groups.create(launch.id(), launch.size()), reaper, holder);
        try {
            sandbox.denyOtherDevices(devices);
            return sandbox;
        } catch (IOException | RuntimeException e) {
            sandbox.close();
            throw e;
        }
    }

    /** The sandbox that an earlier NodeManager made. */
    public Sandbox resume(Launch launch, ContainerSetup setup, DeviceLease devices, boolean isDocker)
            throws IOException {
        try {
            RunAsUser runAs = users.of(launch);
            if (isDocker) {
                return docker.orElseThrow(() -> new IOException("The node no longer allows Docker."))
                        .sandbox(launch, runAs, setup, devices.grant(), limits.of(launch.size()));
            }
            HostSandbox sandbox = new HostSandbox(
                    setup.space(),
                    groups.of(launch.id()),
                    reaper,
                    runAs.inGroups(devices.grant().groups()));
            sandbox.denyLaterDevices(devices);
            return sandbox;
        } catch (IOException e) {
            reaper.endRecorded(List.of(setup.space().records()));
            throw e;
        }
    }

    /** The longest that a container takes to stop, roughly. */
    public Duration longestStop() {
        return reaper.longestWait().plus(docker.map(DockerRuntime::grace).orElse(Duration.ZERO));
    }

    @Override
    public void close() {
        docker.ifPresent(DockerRuntime::close);
        groups.close();
    }
}
