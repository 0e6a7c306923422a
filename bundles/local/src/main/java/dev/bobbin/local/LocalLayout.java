package dev.bobbin.local;

import dev.bobbin.daemon.DaemonException;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermission;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.OptionalInt;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * Where an embedded cluster has its files and ports. The ResourceManager has the five ports from {@code basePort}, and
 * node n, counted from 1, the five from {@code basePort + 10 n}.
 *
 * @param gpus how many simulated ones each node offers
 */
public record LocalLayout(Path directory, int nodes, int basePort, int gpus) {
    private static final int MAX_NODES = 64;
    private static final int MAX_GPUS = 64;
    private static final int STRIDE = 10;
    private static final int PORTS_EACH = 5;
    private static final int MAX_PORT = 65_535;

    private static final Set<PosixFilePermission> OWN_FOLDER = PosixFilePermissions.fromString("rwx------");
    private static final Set<PosixFilePermission> OWN_FILE = PosixFilePermissions.fromString("rw-------");

    /** Below the ports that Linux picks for outgoing connections. */
    private static final int FREE_RANGE_START = 20_000;

    private static final int FREE_RANGE_END = 32_000;
    private static final int FREE_RANGE_TRIES = 100;

    /**
     * Checks what the user asked for.
     *
     * @throws IllegalArgumentException with a message for the user
     */
    public LocalLayout {
        directory = directory.toAbsolutePath().normalize();
        if (nodes < 0 || nodes > MAX_NODES) {
            throw new IllegalArgumentException("--nodes must be from 0 to " + MAX_NODES + ", not " + nodes);
        }
        if (gpus < 0 || gpus > MAX_GPUS) {
            throw new IllegalArgumentException("--gpus must be from 0 to " + MAX_GPUS + ", not " + gpus);
        }
        int highest = MAX_PORT - STRIDE * nodes - (PORTS_EACH - 1);
        if (basePort < 1 || basePort > highest) {
            throw new IllegalArgumentException("--base-port must be from 1 to " + highest + ", not " + basePort);
        }
        if (Pattern.compile("[,\\p{Cc}]|\\$\\{").matcher(directory.toString()).find()) {
            throw new IllegalArgumentException("Hadoop's settings cannot name the directory " + directory
                    + ", which has a comma, a control character or '${'; choose another");
        }
    }

    /** A layout whose ports are all free at this moment. */
    public static LocalLayout onFreePorts(Path directory, int nodes) {
        return ThreadLocalRandom.current()
                .ints(FREE_RANGE_TRIES, FREE_RANGE_START, FREE_RANGE_END)
                .mapToObj(port -> new LocalLayout(directory, nodes, port, 0))
                .filter(layout -> layout.takenPort().isEmpty())
                .findFirst()
                .orElseThrow(() -> new DaemonException("Found no free ports on loopback for a cluster."));
    }

    /** The configuration, for the daemons and for any YARN client. */
    public Path conf() {
        return directory.resolve("conf");
    }

    public Path logFile() {
        return directory.resolve("bobbin.log");
    }

    /**
     * Closes the state, the temporary files, the aggregated logs and the log to other accounts, who may still read {@link
     * #conf}. The nodes close their own folders, and the directory itself may be one that the user has other uses for.
     */
    void makePrivate() throws IOException {
        // One that exists may be the machine's, and keeps its mode.
        if (!Files.exists(directory.resolve("tmp"))) {
            Files.createDirectory(directory.resolve("tmp"), PosixFilePermissions.asFileAttribute(OWN_FOLDER));
        }
        for (String name : List.of("state", "app-logs")) {
            Files.setPosixFilePermissions(
                    Files.createDirectories(directory.resolve(name), PosixFilePermissions.asFileAttribute(OWN_FOLDER)),
                    OWN_FOLDER);
        }
        if (!Files.exists(logFile())) {
            Files.createFile(logFile(), PosixFilePermissions.asFileAttribute(OWN_FILE));
        }
        Files.setPosixFilePermissions(logFile(), OWN_FILE);
    }

    /** One of a daemon's ports. The ResourceManager is daemon 0. */
    int port(int daemon, int offset) {
        return basePort + STRIDE * daemon + offset;
    }

    OptionalInt takenPort() {
        return IntStream.rangeClosed(0, nodes)
                .flatMap(daemon -> IntStream.range(0, PORTS_EACH).map(offset -> port(daemon, offset)))
                .filter(port -> !isFree(port))
                .findFirst();
    }

    private static boolean isFree(int port) {
        try {
            new ServerSocket(port, 1, InetAddress.getLoopbackAddress()).close();
            return true;
        } catch (IOException e) {
            return false;
        }
    }
}
