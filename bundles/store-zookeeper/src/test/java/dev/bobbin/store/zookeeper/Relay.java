package dev.bobbin.store.zookeeper;

import dev.bobbin.daemon.Threads;
import java.io.Closeable;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntUnaryOperator;

/** Passes connections on to a port of 127.0.0.1, until a test breaks them. */
final class Relay implements Closeable {
    final AtomicInteger replies = new AtomicInteger();
    private final ServerSocket port;
    private final List<Socket> near = new CopyOnWriteArrayList<>();
    private final List<Socket> far = new CopyOnWriteArrayList<>();

    /** @param target gives the other port from its own */
    Relay(String host, IntUnaryOperator target) throws IOException {
        port = new ServerSocket(0, 10, InetAddress.getByName(host));
        start(() -> {
            while (true) {
                Socket caller = port.accept();
                near.add(caller);
                Socket server = new Socket(InetAddress.getLoopbackAddress(), target.applyAsInt(port()));
                far.add(server);
                start(() -> caller.getInputStream().transferTo(server.getOutputStream()));
                start(() -> {
                    byte[] buffer = new byte[8192];
                    for (int length; (length = server.getInputStream().read(buffer)) > 0; replies.incrementAndGet()) {
                        caller.getOutputStream().write(buffer, 0, length);
                    }
                    return true;
                });
            }
        });
    }

    /** It ends with its sockets. */
    private static void start(Callable<?> task) {
        Threads.named("relay").newThread(new FutureTask<>(task)).start();
    }

    int port() {
        return port.getLocalPort();
    }

    void refuse() throws IOException {
        port.close();
    }

    void hangUpOnServer() throws IOException {
        for (Socket socket : far) {
            socket.close();
        }
    }

    void hangUpOnCallers() throws IOException {
        for (Socket socket : near) {
            socket.close();
        }
    }

    @Override
    public void close() throws IOException {
        refuse();
        hangUpOnCallers();
        hangUpOnServer();
    }
}
