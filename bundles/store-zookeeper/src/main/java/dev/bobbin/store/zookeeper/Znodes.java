package dev.bobbin.store.zookeeper;

import java.io.IOException;
import java.io.InterruptedIOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import org.apache.curator.framework.CuratorFramework;
import org.apache.zookeeper.KeeperException;
import org.apache.zookeeper.ZooKeeper;
import org.apache.zookeeper.data.ACL;
import org.jspecify.annotations.Nullable;

/** Reads znodes, whatever they hold. Every {@link IOException} is worded for the operator. */
record Znodes(CuratorFramework curator, ZooKeeperSettings settings) {
    /** Starts a call whose callback goes to {@link #complete}. */
    @FunctionalInterface
    interface Request<T> {
        void send(ZooKeeper client, String path, CompletableFuture<Optional<T>> reply);
    }

    ZooKeeper client() throws Exception {
        return curator.getZookeeperClient().getZooKeeper();
    }

    Optional<byte[]> data(String path) throws IOException {
        return call(() -> {
            try {
                return Optional.of(Objects.requireNonNullElse(curator.getData().forPath(path), new byte[0]));
            } catch (KeeperException.NoNodeException e) {
                return Optional.empty();
            }
        });
    }

    /** The content of those that exist, by path. */
    Map<String, byte[]> data(Collection<String> paths) throws IOException {
        return forEach(
                paths,
                (client, path, reply) -> client.getData(
                        path,
                        false,
                        (code, same, context, data, stat) ->
                                complete(reply, code, path, Objects.requireNonNullElse(data, new byte[0])),
                        null));
    }

    /** The access lists of those that exist, by path. */
    Map<String, List<ACL>> acls(Collection<String> paths) throws IOException {
        return forEach(
                paths,
                (client, path, reply) -> client.getACL(
                        path, null, (code, same, context, acls, stat) -> complete(reply, code, path, acls), null));
    }

    /** The calls overlap, since there may be tens of thousands. A znode that does not exist is left out. */
    <T> Map<String, T> forEach(Collection<String> paths, Request<T> request) throws IOException {
        return call(() -> {
            Map<String, CompletableFuture<Optional<T>>> replies = new HashMap<>();
            for (String path : paths) {
                request.send(client(), path, replies.computeIfAbsent(path, same -> new CompletableFuture<>()));
            }
            Map<String, T> results = new HashMap<>();
            for (Map.Entry<String, CompletableFuture<Optional<T>>> reply : replies.entrySet()) {
                reply.getValue().get().ifPresent(result -> results.put(reply.getKey(), result));
            }
            return results;
        });
    }

    static <T> void complete(CompletableFuture<Optional<T>> reply, int code, String path, @Nullable T result) {
        switch (KeeperException.Code.get(code)) {
            case OK -> reply.complete(Optional.ofNullable(result));
            case NONODE -> reply.complete(Optional.empty());
            default -> reply.completeExceptionally(KeeperException.create(KeeperException.Code.get(code), path));
        }
    }

    /** The paths beneath a znode, to a depth, each after its children. */
    List<String> descendants(String path, int depth) throws IOException {
        List<String> found = new ArrayList<>();
        for (String name : depth == 0 ? List.<String>of() : children(path)) {
            found.addAll(descendants(path + "/" + name, depth - 1));
            found.add(path + "/" + name);
        }
        return found;
    }

    /** Their names; none if it does not exist. */
    List<String> children(String path) throws IOException {
        return call(() -> {
            try {
                return curator.getChildren().forPath(path);
            } catch (KeeperException.NoNodeException e) {
                return List.of();
            }
        });
    }

    <T> T call(Callable<T> work) throws IOException {
        try {
            return work.call();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new InterruptedIOException("Interrupted while waiting for ZooKeeper");
        } catch (Exception e) {
            Throwable cause = e instanceof ExecutionException ? Objects.requireNonNull(e.getCause()) : e;
            String remedy = cause instanceof KeeperException.NoAuthException
                    ? ". Check that hadoop.zk.auth, or the Client section of the JAAS file, makes this ResourceManager one of"
                            + " those in hadoop.zk.acl."
                    : "";
            throw new IOException(
                    "ZooKeeper at " + settings.servers() + " failed: " + cause.getMessage() + remedy, cause);
        }
    }
}
