package dev.bobbin.itests.benchmark;

import dev.bobbin.itests.rig.Disk;
import dev.bobbin.itests.rig.Make;
import dev.bobbin.itests.rig.ManagersUnderLoad;
import dev.bobbin.itests.rig.Patience;
import dev.bobbin.itests.rig.Program;
import dev.bobbin.itests.rig.Workspace;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.ObjDoubleConsumer;

/** How long a ResourceManager and a real node take to start together, and a command to list the applications. */
final class StartUp {
    static final String NAME = "start";
    static final String TITLE = "A ResourceManager and a node";

    /** The daemons' and the command's. */
    private static final int ARCHIVES = 3;

    private StartUp() {}

    /** Bobbin starts twice, first without archives of classes. */
    static void run(Make make, ObjDoubleConsumer<String> figures) throws Exception {
        Path cache = Workspace.folder("cache");
        if (make == Make.BOBBIN) {
            try (ManagersUnderLoad managers = unstarted(make, cache)) {
                figures.accept("The first start, s", start(managers));
                managers.listApplications().succeeds();
                Patience.await("the archives of classes").until(() -> archivesIn(cache) == ARCHIVES);
            }
        }
        try (ManagersUnderLoad managers = unstarted(make, cache)) {
            figures.accept("Until both are ready, s", start(managers));
            figures.accept("The ResourceManager's resident memory, MB", residentMegabytes(managers.daemon()));
            figures.accept("The node's, MB", residentMegabytes(managers.node()));
            // The daemons' compilers come to rest meanwhile.
            managers.listApplications().succeeds();
            figures.accept(
                    "A command that lists the applications, s",
                    Trial.seconds(() -> managers.listApplications().succeeds()));
        }
    }

    private static ManagersUnderLoad unstarted(Make make, Path cache) {
        return new ManagersUnderLoad(make, false, Map.of(), List.of()).withCache(cache);
    }

    private static double start(ManagersUnderLoad managers) throws Exception {
        return Trial.seconds(() -> {
            managers.start();
            managers.startNode();
            managers.awaitNodes(1);
        });
    }

    private static long archivesIn(Path cache) {
        return Disk.list(Disk.list(cache.resolve("bobbin")).get(0)).stream()
                .filter(file -> file.toString().endsWith(".jsa"))
                .count();
    }

    private static long residentMegabytes(Program daemon) {
        return Long.parseLong(Disk.read(Path.of("/proc/" + daemon.handle().pid() + "/status"))
                        .replaceFirst("(?s).*VmRSS:\\s*(\\d+).*", "$1"))
                >> 10;
    }
}
