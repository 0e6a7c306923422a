package dev.bobbin.itests.rig;

import java.nio.file.Path;
import java.util.List;

/** A real ZooKeeper server in a process of its own, which ends with the test. */
public record ZooKeeperServer(String address, Path folder, Program process) {
    public static ZooKeeperServer start() {
        return start(Workspace.folder("zookeeper-data"));
    }

    /** With the data that a folder has, and options for its JVM. */
    public static ZooKeeperServer start(Path folder, String... options) {
        return start(folder, "", List.of(options));
    }

    /** The same, with more lines for its configuration. */
    public static ZooKeeperServer start(Path folder, String more, List<String> options) {
        int port = Ports.block();
        Path settings = Disk.write(folder.resolve("zoo.cfg"), """
            dataDir=%s
            clientPortAddress=127.0.0.1
            clientPort=%d
            tickTime=500
            maxSessionTimeout=60000
            admin.enableServer=false
            preAllocSize=8
            authProvider.1=org.apache.zookeeper.server.auth.SASLAuthenticationProvider
            """.formatted(folder, port) + more);
        return new ZooKeeperServer(
                "127.0.0.1:" + port,
                folder,
                Stock.java("zookeeper", Stock.SERVER.classPath(folder))
                        .args(options)
                        .args("org.apache.zookeeper.server.ZooKeeperServerMain", settings)
                        .start());
    }
}
