package dev.bobbin.store.zookeeper;

import dev.bobbin.daemon.store.Store;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import org.apache.curator.utils.ZKPaths;
import org.apache.zookeeper.CreateMode;
import org.apache.zookeeper.Op;

/** The znodes beneath a root, as they are. One without data has an empty value. */
final class ZnodeTree implements Store {
    /** Well below the size of a request that a server takes by default. */
    private static final int TRANSACTION_BYTES = 256 << 10;

    private static final int OPERATION_BYTES = 512;

    private final ZooKeeperConnection connection;
    private final Znodes znodes;
    private final String root;

    ZnodeTree(ZooKeeperConnection connection, String root) {
        this.connection = connection;
        this.znodes = connection.znodes();
        this.root = root;
    }

    @Override
    public Optional<byte[]> get(String key) throws IOException {
        return znodes.data(root + "/" + key);
    }

    @Override
    public SortedMap<String, byte[]> read(String prefix) throws IOException {
        List<String> paths = new ArrayList<>();
        for (List<String> level = childrenOf(List.of(root)); !level.isEmpty(); level = childrenOf(level)) {
            level.stream().filter(path -> path.startsWith(root + "/" + prefix)).forEach(paths::add);
        }
        SortedMap<String, byte[]> entries = new TreeMap<>();
        znodes.data(paths).forEach((path, data) -> entries.put(path.substring(root.length() + 1), data));
        return entries;
    }

    private List<String> childrenOf(List<String> parents) throws IOException {
        return znodes
                .<List<String>>forEach(
                        parents,
                        (client, path, reply) -> client.getChildren(
                                path,
                                false,
                                (code, same, context, names) -> Znodes.complete(reply, code, path, names),
                                null))
                .entrySet()
                .stream()
                .flatMap(parent -> parent.getValue().stream().map(name -> parent.getKey() + "/" + name))
                .toList();
    }

    @Override
    public void commit(Map<String, Optional<byte[]>> changes) throws IOException {
        Set<String> named = new HashSet<>();
        changes.keySet().forEach(key -> named.addAll(lineage(root + "/" + key)));
        Set<String> present = new HashSet<>(znodes.acls(named).keySet());
        List<Op> transaction = new ArrayList<>();
        int bytes = 0;
        for (Map.Entry<String, Optional<byte[]>> change : changes.entrySet()) {
            int size =
                    OPERATION_BYTES + change.getValue().map(data -> data.length).orElse(0);
            if (bytes + size > TRANSACTION_BYTES) {
                send(transaction);
                bytes = 0;
            }
            bytes += size;
            transaction.addAll(operations(root + "/" + change.getKey(), change.getValue(), present));
        }
        send(transaction);
    }

    /** Brings {@code present} up to date. A parent gets no data at all, which Hadoop tells from empty data. */
    private List<Op> operations(String path, Optional<byte[]> data, Set<String> present) {
        if (data.isEmpty()) {
            return present.remove(path) ? List.of(Op.delete(path, -1)) : List.of();
        }
        List<Op> operations = new ArrayList<>();
        for (String each : lineage(path)) {
            if (present.add(each)) {
                operations.add(Op.create(each, null, znodes.settings().aclsOrOpen(), CreateMode.PERSISTENT));
            }
        }
        operations.add(Op.setData(path, data.get(), -1));
        return operations;
    }

    /** A path after all its ancestors but ZooKeeper's root. */
    private static List<String> lineage(String path) {
        List<String> lineage = new ArrayList<>();
        for (String each = path;
                !each.equals("/");
                each = ZKPaths.getPathAndNode(each).getPath()) {
            lineage.add(0, each);
        }
        return lineage;
    }

    private void send(List<Op> transaction) throws IOException {
        if (!transaction.isEmpty()) {
            znodes.call(() -> znodes.client().multi(transaction));
            transaction.clear();
        }
    }

    @Override
    public String place() {
        return znodes.settings().servers() + root;
    }

    @Override
    public void close() {
        connection.close();
    }
}
