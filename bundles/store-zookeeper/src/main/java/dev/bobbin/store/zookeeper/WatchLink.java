package dev.bobbin.store.zookeeper;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.DataInputStream;
import java.io.IOException;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.HexFormat;
import java.util.Optional;

/**
 * The link by which a standby watches the leader, so that a dead one is replaced before its session ends. A broken link proves nothing, so
 * both sides keep to terms under which a mistake is safe:
 *
 * <ul>
 *   <li>The leader sends a challenge again and again. Each answer promises not to depose it for the time in its {@link Notice}.
 *   <li>The leader gives the standby a permit, which is a znode. While that may exist, it serves only under a running promise.
 *   <li>When the link breaks, a leader that lives takes the permit back. The standby waits out its promise, and deposes the leader in
 *       one transaction with using the permit up. ZooKeeper lets only one of the two succeed.
 * </ul>
 */
record WatchLink(ZooKeeperSettings settings, StoreKey key) {
    private static final long SHORTEST_PROMISE_MILLIS = 800;

    /** Of a challenge, and of the name that a standby gives its permit. */
    static final int NONCE_BYTES = 16;

    static final int SIGNATURE_BYTES = 32;

    /** Where a leader can be watched, how long a promise to it lasts, and its election znode. */
    record Notice(String host, int port, Duration promise, String latchPath) {
        /** How long either side waits for the other. The rest of a promise is the leader's time to take a permit back. */
        int patienceMillis() {
            return (int) promise.toMillis() / 2;
        }
    }

    /** A site that has lengthened the session expects its ZooKeeper to be slow. */
    Notice notice(String host, int port, String latchPath) {
        long promise = Math.max(SHORTEST_PROMISE_MILLIS, settings.timeout().toMillis() / 15);
        return new Notice(host, port, Duration.ofMillis(promise), latchPath);
    }

    static byte[] nonce() {
        return StoreKey.random(NONCE_BYTES);
    }

    /** Only a holder of the store's key can promise. */
    byte[] signature(byte[] permit, byte[] challenge) {
        return key.hash(
                "promise",
                ByteBuffer.allocate(2 * NONCE_BYTES).put(permit).put(challenge).array());
    }

    String permitPath(byte[] permit) {
        return settings.watchPath() + "/" + HexFormat.of().formatHex(permit);
    }

    byte[] seal(Notice notice) {
        return key.seal(
                settings.watchPath(),
                (notice.host + " " + notice.port + " " + notice.promise + " " + notice.latchPath).getBytes(UTF_8));
    }

    Optional<Notice> open(byte[] sealed) {
        return key.open(settings.watchPath(), sealed)
                .map(plain -> new String(plain, UTF_8).split(" ", 4))
                .map(words -> new Notice(words[0], Integer.parseInt(words[1]), Duration.parse(words[2]), words[3]));
    }

    static byte[] read(Socket socket, int length) throws IOException {
        byte[] bytes = new byte[length];
        new DataInputStream(socket.getInputStream()).readFully(bytes);
        return bytes;
    }
}
