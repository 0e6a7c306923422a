package dev.bobbin.device.kubernetes;

import io.grpc.Server;
import io.grpc.ServerServiceDefinition;
import java.io.IOException;
import java.net.ConnectException;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.SocketChannel;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Optional;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/** The file {@code kubelet.sock}, at which plugins register. It is never taken from another program. Thread-safe. */
final class KubeletSocket implements AutoCloseable {
    static final String NAME = "kubelet.sock";

    private static final int FILE_TYPE = 0xf000;
    private static final int SOCKET_FILE = 0xc000;
    private static final int WRITABLE_BY_OTHERS = 0b000_010_010;

    private final Path folder;
    private final Path socket;
    private final Path note;
    private final UnixGrpc grpc;
    private final ServerServiceDefinition service;
    private @Nullable Server server;
    private Optional<String> own = Optional.empty();
    private boolean isClosed;

    /** {@code note} is a file in which the node's drivers say which socket is theirs, so that one can take over from another. */
    KubeletSocket(Path folder, Path note, UnixGrpc grpc, ServerServiceDefinition service) {
        this.folder = folder;
        this.note = note;
        this.grpc = grpc;
        this.service = service;
        socket = folder.resolve(NAME);
    }

    /**
     * Listens, unless it does already. Like a kubelet that starts, it first removes the plugins' sockets: some plugins register
     * again when theirs is gone, and the others when this one is new.
     *
     * @return whether it has only now begun to
     * @throws IOException if the folder is not this node's to use
     */
    synchronized boolean claim() throws IOException {
        Optional<String> present = identity();
        if (isClosed || (present.isPresent() && present.equals(own))) {
            return false;
        }
        Files.createDirectories(
                folder, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
        if ((modeOf(folder.toRealPath()) & WRITABLE_BY_OTHERS) != 0) {
            throw new IOException("others than its owner can write to " + folder + ", and so could pose as a plugin");
        }
        Object owner = Files.getAttribute(folder, "unix:uid");
        if (!owner.equals(0) && !owner.equals(Files.getAttribute(note.getParent(), "unix:uid"))) {
            throw new IOException(
                    folder + " belongs to neither root nor the node, and its owner could pose as a plugin");
        }
        boolean isPredecessors = Files.exists(note) && present.equals(Optional.of(Files.readString(note)));
        if (present.isPresent() && !isPredecessors && answers()) {
            throw new IOException(
                    "a kubelet or another node is listening on " + socket + ", so the folder is left alone");
        }
        stopListening();
        removeSockets();
        // Under another name, no plugin connects before the permissions are set, and closing cannot remove a
        // successor's file.
        Path draft =
                folder.resolve(".%08x".formatted(ThreadLocalRandom.current().nextInt()));
        server = grpc.listen(draft, service);
        Files.setPosixFilePermissions(draft, PosixFilePermissions.fromString("rw-------"));
        Files.move(draft, socket);
        own = identity();
        Files.writeString(note, own.orElse(""));
        return true;
    }

    /** With the time, since an inode's number is used again. */
    private Optional<String> identity() throws IOException {
        try {
            BasicFileAttributes file = Files.readAttributes(socket, BasicFileAttributes.class);
            return Optional.of(file.fileKey() + " " + file.lastModifiedTime());
        } catch (NoSuchFileException e) {
            return Optional.empty();
        }
    }

    private boolean answers() throws IOException {
        try (SocketChannel probe = SocketChannel.open(StandardProtocolFamily.UNIX)) {
            probe.configureBlocking(false);
            probe.connect(UnixDomainSocketAddress.of(socket));
            return true;
        } catch (ConnectException refused) {
            return false;
        } catch (IOException e) {
            throw new IOException("cannot tell whether a kubelet is listening on " + socket + ": " + e.getMessage(), e);
        }
    }

    private void removeSockets() throws IOException {
        try (DirectoryStream<Path> files = Files.newDirectoryStream(folder)) {
            for (Path file : files) {
                try {
                    if ((modeOf(file) & FILE_TYPE) == SOCKET_FILE) {
                        Files.delete(file);
                    }
                } catch (NoSuchFileException gone) {
                    // Its plugin was quicker.
                }
            }
        }
    }

    private static int modeOf(Path file) throws IOException {
        return (int) Files.getAttribute(file, "unix:mode", LinkOption.NOFOLLOW_LINKS);
    }

    private void stopListening() {
        if (server != null) {
            server.shutdownNow();
        }
    }

    @Override
    public synchronized void close() throws IOException {
        isClosed = true;
        stopListening();
        if (own.isPresent() && own.equals(identity())) {
            Files.deleteIfExists(socket);
        }
    }
}
