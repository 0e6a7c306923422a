package dev.bobbin.node.docker;

import dev.bobbin.api.settings.Settings;
import dev.bobbin.node.cgroup.CgroupLimits;
import dev.bobbin.node.cgroup.ContainerGroups;
import dev.bobbin.node.device.DeviceGrant;
import dev.bobbin.node.executor.ExecutorFile;
import dev.bobbin.node.launch.ContainerSetup;
import dev.bobbin.node.launch.Workspace;
import dev.bobbin.node.port.Launch;
import dev.bobbin.node.process.Command;
import dev.bobbin.node.process.ContainerProcess;
import dev.bobbin.node.process.Execution;
import dev.bobbin.node.process.Reaper;
import dev.bobbin.node.process.Sandbox;
import dev.bobbin.node.user.RunAsUser;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** A node's use of Docker. Thread-safe. */
public final class DockerRuntime implements AutoCloseable {
    private final Reaper reaper;
    private final RunCommands commands;
    private final Duration grace;
    private final long debugDelaySeconds;
    private final DockerEngine engine;

    /**
     * Removes the containers that an earlier run of the node left, but for the survivors.
     *
     * @param names that no other node on the machine has. The first is used, and an earlier run may have used any
     */
    public DockerRuntime(
            Settings settings, Optional<ExecutorFile> file, Reaper reaper, List<String> names, Set<String> survivors) {
        this.reaper = reaper;
        Optional<FileRules> rules = file.map(FileRules::new);
        commands = new RunCommands(new SiteRules(settings), rules);
        grace = grace(settings);
        debugDelaySeconds = settings.flag(SiteRules.PREFIX + "delayed-removal.allowed", false)
                ? settings.integer("yarn.nodemanager.delete.debug-delay-sec", 0)
                : 0;
        engine = new DockerEngine(
                rules.flatMap(FileRules::binary).orElse("docker"),
                settings.text("bobbin.nodemanager.docker-host"),
                names.get(0),
                grace);
        names.forEach(name -> engine.removeAllOf(name, survivors));
    }

    /** Reads what the constructor does, and leaves the engine alone. */
    public static void check(Settings settings, Optional<ExecutorFile> file) {
        grace(settings);
        new RunCommands(new SiteRules(settings), file.map(FileRules::new));
    }

    private static Duration grace(Settings settings) {
        return Duration.ofSeconds(settings.integer(SiteRules.PREFIX + "stop.grace-period", 10, 0, 86_400));
    }

    /** How long a container has to stop before it is killed. */
    public Duration grace() {
        return grace;
    }

    /**
     * Does not reach the engine yet.
     *
     * @throws IOException with a message for the application's owner, if what it asks is malformed or not allowed
     */
    public Sandbox sandbox(Launch launch, RunAsUser runAs, ContainerSetup setup, DeviceGrant grant, CgroupLimits limits)
            throws IOException {
        return new DockerSandbox(launch, runAs, setup, grant, limits);
    }

    @Override
    public void close() {
        engine.close();
    }

    /** Each run has a fresh Docker container, under the same name. */
    private final class DockerSandbox implements Sandbox {
        private final String name;
        private final DockerRequest request;
        private final RunCommands.RunCommand command;
        private final Workspace space;
        private final RunAsUser runAs;
        private final CgroupLimits limits;
        private boolean hasRun;

        DockerSandbox(Launch launch, RunAsUser runAs, ContainerSetup setup, DeviceGrant grant, CgroupLimits limits)
                throws IOException {
            this.runAs = runAs;
            this.limits = limits;
            name = launch.id().toString();
            space = setup.space();
            request = DockerRequest.of(launch.program().environment());
            command = commands.of(request, launch, runAs.account(), setup, grant, limits);
        }

        @Override
        public Execution start() throws IOException {
            if (hasRun) {
                engine.remove(name);
            }
            hasRun = true;
            long mark = ContainerProcess.newMark();
            Files.writeString(markFile(), Long.toString(mark));
            Path variables = Files.write(space.records().resolve("docker.env"), command.variables());
            // An entry point cannot redirect its output to the logs, as a launch command does.
            boolean isRaw = request.usesEntryPoint();
            Command client = new Command(
                    engine.run(name, command, variables, mark),
                    space.records(),
                    System.getenv(),
                    isRaw ? space.logs().resolve("stdout.txt") : space.out(),
                    isRaw ? space.logs().resolve("stderr.txt") : space.err());
            ContainerProcess process =
                    ContainerProcess.start(runAs.withLogs(space.logs(), client), ContainerGroups.NONE, space.records());
            return new DockerExecution(engine, reaper, name, mark, process, limits);
        }

        private Path markFile() {
            return space.records().resolve("docker.mark");
        }

        @Override
        public Optional<Execution> resume() throws IOException {
            hasRun = true;
            Optional<ContainerProcess> client = ContainerProcess.adopt(ContainerGroups.NONE, space.records());
            return client.isEmpty()
                    ? Optional.empty()
                    : Optional.of(new DockerExecution(
                            engine, reaper, name, Long.parseLong(Files.readString(markFile())), client.get(), limits));
        }

        @Override
        public void close() {
            if (debugDelaySeconds == 0 || !request.asks(DockerRequest.Switch.DELAYED_REMOVAL)) {
                engine.remove(name);
                return;
            }
            engine.stop(name);
            if (debugDelaySeconds > 0) {
                engine.removeAfter(name, debugDelaySeconds);
            }
        }
    }
}
