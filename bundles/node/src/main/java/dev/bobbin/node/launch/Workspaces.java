package dev.bobbin.node.launch;

import dev.bobbin.api.cluster.ApplicationId;
import dev.bobbin.api.cluster.ContainerId;
import dev.bobbin.api.cluster.NodeId;
import dev.bobbin.api.settings.Settings;
import dev.bobbin.node.disk.DeletionService;
import dev.bobbin.node.disk.DiskGroup;
import dev.bobbin.node.disk.DiskLayout;
import dev.bobbin.node.disk.Disks;
import dev.bobbin.node.disk.DisksFailedException;
import dev.bobbin.node.disk.FileTrees;
import dev.bobbin.node.disk.LogViewers;
import dev.bobbin.node.localise.LocalisedFiles;
import dev.bobbin.node.port.Bytes;
import dev.bobbin.node.port.Launch;
import dev.bobbin.node.process.ContainerProcess;
import dev.bobbin.node.user.RunAsUser;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Builds and removes the directories of containers and applications. Thread-safe. */
public final class Workspaces {
    private static final String PRIVATE = "rwx------";

    private final Disks disks;
    private final Path records;
    private final DeletionService deletions;
    private final NodeEnvironment environment;
    private final Map<String, String> nodeFacts = new TreeMap<>();
    private final boolean logScript;

    /**
     * Reads the settings.
     *
     * @param records under which each container's {@link Workspace#records} go
     * @param services the metadata of the auxiliary services, by name
     */
    public Workspaces(
            Settings settings,
            Disks disks,
            Path records,
            DeletionService deletions,
            NodeEnvironment environment,
            NodeId node,
            int httpPort,
            Map<String, Bytes> services) {
        this.disks = disks;
        this.records = records;
        this.deletions = deletions;
        this.environment = environment;
        logScript = settings.flag("yarn.nodemanager.log-container-debug-info.enabled", true);
        nodeFacts.put("NM_HOST", node.host());
        nodeFacts.put("NM_PORT", Integer.toString(node.port()));
        nodeFacts.put("NM_HTTP_PORT", Integer.toString(httpPort));
        nodeFacts.put("HOME", settings.text("yarn.nodemanager.user-home-dir").orElse("/home/"));
        services.forEach((name, metadata) ->
                nodeFacts.put("NM_AUX_SERVICE_" + name, Base64.getEncoder().encodeToString(metadata.toArray())));
    }

    /**
     * Creates a container's directories, before its files are fetched into the application's.
     *
     * @throws DisksFailedException if the node has too few good disks
     */
    public Workspace create(Launch launch, RunAsUser runAs) throws IOException {
        // A disk may have failed or filled up since the last check, and the others can do without it.
        disks.check();
        ContainerId id = launch.id();
        for (Path root : disks.local().usable()) {
            createFor(runAs, root, DiskLayout.application(launch));
        }
        for (Path root : disks.logs().usable()) {
            createFor(runAs, root, DiskLayout.logs(id));
            LogViewers.write(root, launch);
        }
        return new Workspace(
                disks.local().next().resolve(DiskLayout.workingDirectory(launch)),
                createFor(runAs, disks.logs().next(), DiskLayout.logs(id)),
                FileTrees.create(records.resolve(id.toString()), PRIVATE));
    }

    private static Path createFor(RunAsUser runAs, Path root, Path relative) throws IOException {
        FileTrees.createEach(root, relative.subpath(0, relative.getNameCount() - 1), runAs.parentPermissions());
        return runAs.give(FileTrees.create(root.resolve(relative), PRIVATE));
    }

    /**
     * Makes the working directory, with the tokens, the launch script and the links to the container's files.
     *
     * @param devices the variables that tell it of its devices
     */
    public ContainerSetup setUp(
            Workspace space,
            Launch launch,
            RunAsUser runAs,
            LocalisedFiles files,
            Map<String, String> devices,
            boolean isDocker)
            throws IOException {
        Map<String, String> facts = new TreeMap<>(devices);
        facts.putAll(facts(space, launch, files));
        String script = LaunchScript.of(launch.program(), environment, facts, space.logs(), isDocker);
        Workspace draft = new Workspace(stage(space, launch), space.logs(), space.records());
        FileTrees.create(draft.work().resolve("tmp"), PRIVATE);
        FileTrees.permit(
                Files.write(draft.tokens(), launch.submitter().credentials().toArray()), "rw-------");
        FileTrees.permit(Files.writeString(draft.script(), script), PRIVATE);
        link(draft, files);
        runAs.giveTree(draft.work());
        Files.move(draft.work(), space.work(), StandardCopyOption.ATOMIC_MOVE);
        if (logScript) {
            Path copy = space.logs().resolve(space.script().getFileName());
            runAs.reclaim(space.logs(), List.of(copy));
            runAs.give(FileTrees.permit(Files.writeString(copy, script), "rw-------"));
        }
        Stream<Path> writable = Stream.concat(
                existing(disks.local(), DiskLayout.application(launch)),
                existing(disks.logs(), DiskLayout.logs(launch.id())));
        Stream<Path> caches = Stream.of(DiskLayout.PUBLIC_CACHE, DiskLayout.privateCache(launch.user()))
                .flatMap(cache -> existing(disks.local(), cache));
        return new ContainerSetup(space, facts, files.paths(), writable.toList(), caches.toList());
    }

    /** Makes an empty directory on the disk of the working directory, which it is to become. */
    private Path stage(Workspace space, Launch launch) throws IOException {
        Path work = DiskLayout.workingDirectory(launch);
        Path root = disks.local().all().stream()
                .filter(each -> each.resolve(work).equals(space.work()))
                .findFirst()
                .orElseThrow();
        Path staging = FileTrees.createEach(root, DiskLayout.staging(launch.id()), PRIVATE);
        // A NodeManager with another recovery folder cannot adopt the container, and must still be able to end it.
        ContainerProcess.linkRecord(staging, space.records());
        return FileTrees.create(staging.resolve("work"), PRIVATE);
    }

    private static Stream<Path> existing(DiskGroup group, Path relative) {
        return group.everywhere(relative).stream().filter(Files::isDirectory);
    }

    private static void link(Workspace space, LocalisedFiles files) throws IOException {
        Map<String, Path> links = new TreeMap<>();
        for (Map.Entry<String, Path> file : files.paths().entrySet()) {
            // MapReduce's -libjars arrive so: a directory, each of whose entries gets a link.
            if (Path.of(file.getKey()).endsWith("*")) {
                FileTrees.list(file.getValue())
                        .forEach(entry -> links.putIfAbsent(entry.getFileName().toString(), entry));
            } else {
                links.put(file.getKey(), file.getValue());
            }
        }
        for (Map.Entry<String, Path> link : links.entrySet()) {
            String name = link.getKey();
            Files.createSymbolicLink(FileTrees.placeInside(space.work(), Path.of(name), name), link.getValue());
        }
    }

    private Map<String, String> facts(Workspace space, Launch launch, LocalisedFiles files) throws IOException {
        String user = launch.user();
        Map<String, String> facts = new TreeMap<>(nodeFacts);
        facts.put("CONTAINER_ID", launch.id().toString());
        facts.put("USER", user);
        facts.put("LOGNAME", user);
        facts.put("PWD", space.work().toString());
        facts.put("LOCAL_DIRS", list(disks.local(), DiskLayout.application(launch)));
        facts.put("LOCAL_USER_DIRS", list(disks.local(), DiskLayout.user(user)));
        facts.put("LOG_DIRS", list(disks.logs(), DiskLayout.logs(launch.id())));
        facts.put("HADOOP_TOKEN_FILE_LOCATION", space.tokens().toString());
        facts.put("PRELAUNCH_OUT", space.out().toString());
        facts.put("PRELAUNCH_ERR", space.err().toString());
        facts.put("LOCALIZATION_COUNTERS", files.counters());
        return facts;
    }

    private static String list(DiskGroup group, Path relative) throws IOException {
        return group.usable().stream()
                .map(root -> root.resolve(relative))
                .filter(Files::isDirectory)
                .map(Path::toString)
                .collect(Collectors.joining(","));
    }

    /** Removes what is a container's alone. Its logs, its records and the application's directories stay. */
    public void discard(Launch launch) {
        deletions.discard(disks.local().everywhere(DiskLayout.workingDirectory(launch)));
        deletions.discard(disks.local().everywhere(DiskLayout.staging(launch.id())));
    }

    /** Removes the record of a container's pid and exit code. */
    public void discardRecords(ContainerId container) {
        deletions.discard(List.of(records.resolve(container.toString())));
    }

    public void discard(String user, ApplicationId application) {
        deletions.discard(disks.local().everywhere(DiskLayout.application(user, application)));
        deletions.discard(disks.local().everywhere(DiskLayout.applicationCache(user, application)));
    }
}
