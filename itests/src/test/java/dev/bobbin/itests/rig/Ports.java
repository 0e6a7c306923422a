package dev.bobbin.itests.rig;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.util.stream.IntStream;

/** Hands out blocks of ports, from below the range that Linux gives to outgoing connections. */
public final class Ports {
    private static final int BLOCK = 70;
    private static final int FIRST = 20_000;
    private static final int END = 32_000;

    /** Each JVM has a range of its own, since they share the machine's ports where they have no network namespace. */
    private static final int RANGE = (END - FIRST) / Integer.getInteger("bobbin.forks", 1);

    private static final int OWN_FIRST = FIRST + (Workspace.FORK - 1) * RANGE;

    private static int taken;

    private Ports() {}

    /** The first of enough free ports for a ResourceManager and six nodes. */
    public static synchronized int block() {
        int blocks = RANGE / BLOCK;
        for (int tried = 0; tried < blocks; tried++) {
            int base = OWN_FIRST + taken++ % blocks * BLOCK;
            if (IntStream.range(base, base + BLOCK).allMatch(Ports::isFree)) {
                return base;
            }
        }
        throw new IllegalStateException("No block of ports is free from " + OWN_FIRST + " to " + (OWN_FIRST + RANGE));
    }

    private static boolean isFree(int port) {
        try (ServerSocket socket = new ServerSocket(port, 1, InetAddress.getLoopbackAddress())) {
            return socket.isBound();
        } catch (IOException taken) {
            return false;
        }
    }
}
