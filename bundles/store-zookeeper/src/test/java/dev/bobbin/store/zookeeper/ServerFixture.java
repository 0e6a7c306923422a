package dev.bobbin.store.zookeeper;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.bobbin.api.settings.Settings;
import dev.bobbin.daemon.store.LeaderElection;
import dev.bobbin.daemon.store.SharedStoreFile;
import dev.bobbin.daemon.store.Store;
import java.io.Closeable;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Supplier;
import org.apache.zookeeper.CreateMode;
import org.apache.zookeeper.Op;
import org.apache.zookeeper.ZKUtil;
import org.apache.zookeeper.ZooDefs;
import org.apache.zookeeper.ZooKeeper;
import org.apache.zookeeper.server.ServerCnxnFactory;
import org.apache.zookeeper.server.ZooKeeperServer;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** A real ZooKeeper server, and a client of it that has no credentials. */
abstract class ServerFixture {
    static final String ROOT = "/rmstore/bobbin/test";

    /** Lets {@link #stranger} write every znode. */
    static final Map<String, String> OPEN = Map.of("hadoop.zk.acl", "world:anyone:rwcda");

    static final Supplier<Closeable> NO_PREPARATION = () -> () -> {};

    @TempDir
    Path home;

    final List<LeaderElection> members = new ArrayList<>();
    ZooKeeperServer server;
    ZooKeeper stranger;
    private ServerCnxnFactory port;

    @BeforeEach
    void startServer() throws Exception {
        server = new ZooKeeperServer(home.toFile(), home.toFile(), 2000);
        port = ServerCnxnFactory.createFactory(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 100);
        port.startup(server);
        stranger = new ZooKeeper("127.0.0.1:" + port.getLocalPort(), 30_000, event -> {});
    }

    @AfterEach
    void stopServer() throws InterruptedException {
        members.parallelStream().forEach(LeaderElection::close);
        stranger.close();
        port.shutdown();
    }

    int serverPort() {
        return port.getLocalPort();
    }

    void cutOff() {
        port.shutdown();
    }

    Settings settings(Map<String, String> more) {
        Map<String, String> all = new HashMap<>(Map.of(
                "hadoop.zk.address", " 127.0.0.1:" + port.getLocalPort(), "yarn.resourcemanager.cluster-id", "test"));
        all.putAll(more);
        return Settings.of(all);
    }

    Path state(String id) throws IOException {
        return Files.createDirectories(home.resolve(id));
    }

    Path giveKey(String id, String text) throws IOException {
        return Files.setPosixFilePermissions(
                Files.writeString(state(id).resolve("store-key"), text), PosixFilePermissions.fromString("rw-------"));
    }

    /** A member with the key that all others of this method have. */
    LeaderElection join(String id, Map<String, String> more) throws IOException {
        giveKey(id, "ab".repeat(32));
        return joinAsItIs(id, more);
    }

    LeaderElection joinAsItIs(String id, Map<String, String> more) throws IOException {
        LeaderElection member =
                new ZooKeeperElections().join(settings(more), home, new SharedStoreFile(state(id)), id, () -> {});
        members.add(member);
        member.awaitConnection();
        return member;
    }

    static void put(Store store, String key, String value) throws IOException {
        store.commit(Map.of(key, Optional.of(value.getBytes(UTF_8))));
    }

    static Map<String, String> texts(Store store) throws IOException {
        Map<String, String> texts = new TreeMap<>();
        store.read("").forEach((key, value) -> texts.put(key, new String(value, UTF_8)));
        return texts;
    }

    /** The content of the store's znodes, by path. */
    SortedMap<String, byte[]> dump() throws Exception {
        SortedMap<String, byte[]> znodes = new TreeMap<>();
        for (String path : ZKUtil.listSubTreeBFS(stranger, ROOT)) {
            znodes.put(path, stranger.getData(path, false, null));
        }
        return znodes;
    }

    /** Puts znodes in the place of the store's. */
    void restore(SortedMap<String, byte[]> znodes) throws Exception {
        for (String parent : List.of("/rmstore", "/rmstore/bobbin", ROOT)) {
            if (stranger.exists(parent, false) == null) {
                stranger.create(parent, new byte[0], ZooDefs.Ids.OPEN_ACL_UNSAFE, CreateMode.PERSISTENT);
            }
        }
        ZKUtil.deleteRecursive(stranger, ROOT, 1000);
        if (!znodes.isEmpty()) {
            stranger.multi(znodes.entrySet().stream()
                    .map(znode -> Op.create(
                            znode.getKey(), znode.getValue(), ZooDefs.Ids.OPEN_ACL_UNSAFE, CreateMode.PERSISTENT))
                    .toList());
        }
    }
}
