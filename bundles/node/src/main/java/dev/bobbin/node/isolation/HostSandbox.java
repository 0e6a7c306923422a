package dev.bobbin.node.isolation;

import dev.bobbin.api.device.DeviceNumber;
import dev.bobbin.node.cgroup.ContainerGroups;
import dev.bobbin.node.cgroup.MemoryLimit;
import dev.bobbin.node.device.DeviceGrant;
import dev.bobbin.node.device.DeviceLease;
import dev.bobbin.node.disk.FileTrees;
import dev.bobbin.node.launch.Workspace;
import dev.bobbin.node.port.Signal;
import dev.bobbin.node.process.Command;
import dev.bobbin.node.process.ContainerProcess;
import dev.bobbin.node.process.Execution;
import dev.bobbin.node.process.Proc;
import dev.bobbin.node.process.ProcessTable;
import dev.bobbin.node.process.Reaper;
import dev.bobbin.node.process.Sandbox;
import dev.bobbin.node.user.RunAsUser;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Runs a container's launch script as processes of the host, in whatever cgroups the node has. */
final class HostSandbox implements Sandbox {
    private static final Logger LOG = LoggerFactory.getLogger(HostSandbox.class);

    private final Workspace space;
    private final ContainerGroups groups;
    private final Reaper reaper;
    private final RunAsUser runAs;

    /** Takes over the groups. */
    HostSandbox(Workspace space, ContainerGroups groups, Reaper reaper, RunAsUser runAs) {
        this.space = space;
        this.groups = groups;
        this.reaper = reaper;
        this.runAs = runAs;
    }

    /** Keeps the container from others' devices, those found later too. */
    void denyOtherDevices(DeviceLease lease) throws IOException {
        deny(lease.grant().denied(), lease.grant());
        denyLaterDevices(lease);
    }

    /** Keeps it from those that the node finds after the grant. */
    void denyLaterDevices(DeviceLease lease) throws IOException {
        DeviceGrant grant = lease.grant();
        lease.onDenied(files -> {
            try {
                deny(files, grant);
            } catch (IOException e) {
                LOG.error("Cannot keep {} from {}: {}", space.work().getFileName(), files, FileTrees.explain(e));
            }
        });
    }

    /** The kernel goes by numbers, and one device may have several files. */
    private void deny(List<Path> files, DeviceGrant grant) throws IOException {
        List<DeviceNumber> own = numbers(grant.allowed());
        groups.deny(numbers(files).stream().filter(each -> !own.contains(each)).toList());
    }

    static List<DeviceNumber> numbers(List<Path> files) {
        return files.stream().flatMap(file -> DeviceNumber.of(file).stream()).toList();
    }

    @Override
    public Execution start() throws IOException {
        // The container's user can put a link in the place of its directory, and so must be the one to enter it.
        List<String> words = runAs.become(List.of(
                "/bin/sh",
                "-c",
                "cd -- \"$0\" && unset OLDPWD && exec /bin/bash \"$1\"",
                space.work().toString(),
                space.script().toString()));
        return new Run(ContainerProcess.start(
                runAs.withLogs(space.logs(), new Command(words, Path.of("/"), Map.of(), space.out(), space.err())),
                groups,
                space.records()));
    }

    @Override
    public Optional<Execution> resume() {
        return ContainerProcess.adopt(groups, space.records()).map(Run::new);
    }

    @Override
    public void close() {
        groups.close();
    }

    private final class Run implements Execution {
        private final ContainerProcess process;

        Run(ContainerProcess process) {
            this.process = process;
        }

        @Override
        public CompletableFuture<Integer> exit() {
            return process.exit();
        }

        @Override
        public Set<Proc> members(ProcessTable table) {
            return process.members(table);
        }

        @Override
        public Set<Proc> marked(ProcessTable table) {
            return process.marked(table, runAs.account().uid());
        }

        @Override
        public void signal(Signal signal) throws IOException {
            process.signal(signal);
        }

        @Override
        public MemoryLimit memoryLimit() {
            return groups.memoryLimit();
        }

        @Override
        public void end() {
            reaper.end(process);
        }
    }
}
