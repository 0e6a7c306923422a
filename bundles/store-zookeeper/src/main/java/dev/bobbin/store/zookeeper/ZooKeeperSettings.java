package dev.bobbin.store.zookeeper;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.bobbin.api.settings.ConfigurationException;
import dev.bobbin.api.settings.Settings;
import dev.bobbin.config.ByteOrderMarks;
import dev.bobbin.config.Passwords;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.apache.curator.RetryPolicy;
import org.apache.curator.framework.AuthInfo;
import org.apache.curator.retry.RetryNTimes;
import org.apache.zookeeper.ZooDefs;
import org.apache.zookeeper.client.ConnectStringParser;
import org.apache.zookeeper.common.PathUtils;
import org.apache.zookeeper.data.ACL;
import org.apache.zookeeper.data.Id;

/** Hadoop's settings for ZooKeeper. */
record ZooKeeperSettings(
        String servers,
        Duration timeout,
        Optional<List<ACL>> acls,
        List<AuthInfo> credentials,
        Optional<String> serverPrincipal,
        Map<String, String> tls,
        RetryPolicy retries,
        String storePath,
        String electionPath) {
    private static final String RM = "yarn.resourcemanager.";
    private static final String PERMISSIONS = "rwcda";

    /** For high availability. */
    static ZooKeeperSettings from(Settings settings, Path directory) {
        if (settings.text(addressKey(settings)).isEmpty()) {
            throw new ConfigurationException(
                    "High availability needs ZooKeeper; set hadoop.zk.address to host:port,host:port");
        }
        return from(
                settings,
                directory,
                settings.parse(RM + "cluster-id", id -> path("/" + id))
                        .orElseThrow(() -> new ConfigurationException("High availability needs " + RM
                                + "cluster-id, which tells this cluster from others in ZooKeeper")));
    }

    /** @param cluster the part of the paths that tells the cluster from others */
    static ZooKeeperSettings from(Settings settings, Path directory, String cluster) {
        String servers = settings.parse(addressKey(settings), ZooKeeperSettings::servers)
                .orElseThrow(() -> new ConfigurationException(
                        "A store is in ZooKeeper; set hadoop.zk.address to host:port,host:port"));
        Optional<List<ACL>> acls =
                settings.parse("hadoop.zk.acl", text -> entries(text, directory, ZooKeeperSettings::acl));
        Duration timeout = Duration.ofMillis(settings.integer("hadoop.zk.timeout-ms", 10_000, 100, Integer.MAX_VALUE));
        return new ZooKeeperSettings(
                servers,
                timeout,
                acls,
                new Passwords(directory, settings)
                        .parse("hadoop.zk.auth", text -> entries(text, directory, ZooKeeperSettings::credential))
                        .orElse(List.of()),
                settings.text("hadoop.zk.server.principal"),
                ZooKeeperTls.clientProperties(settings, directory),
                retries(settings, timeout),
                path(settings, "zk-state-store.parent-path", "/rmstore") + "/bobbin" + cluster,
                path(settings, "ha.automatic-failover.zk-base-path", "/yarn-leader-election") + cluster + "/bobbin");
    }

    /** No call is repeated past a session's time-out: a leader must then step down, and a standby goes on trying in any case. */
    private static RetryPolicy retries(Settings settings, Duration timeout) {
        int most = (int) settings.integer("hadoop.zk.num-retries", 3, 0, Integer.MAX_VALUE);
        long pause = settings.integer("hadoop.zk.retry-interval-ms", 200, 0, Integer.MAX_VALUE);
        RetryPolicy counted = new RetryNTimes(most, (int) pause);
        return (retries, elapsed, sleeper) ->
                elapsed + pause < timeout.toMillis() && counted.allowRetry(retries, elapsed, sleeper);
    }

    /** For the znodes outside the store. */
    List<ACL> aclsOrOpen() {
        // ZooKeeper asks the list whether it holds null, which an immutable one answers by throwing.
        return new ArrayList<>(acls.orElse(ZooDefs.Ids.OPEN_ACL_UNSAFE));
    }

    String fencePath() {
        return storePath + "/fence";
    }

    /** Has a child for each ResourceManager that is without a store. */
    String emptyMembersPath() {
        return electionPath + "-empty";
    }

    /** Says where the leader can be watched, and has a child for each standby's permit. */
    String watchPath() {
        return electionPath + "-watch";
    }

    private static String addressKey(Settings settings) {
        return settings.text(RM + "zk-address").isPresent() ? RM + "zk-address" : "hadoop.zk.address";
    }

    private static String servers(String text) {
        String servers = text.replaceAll("\\s*,\\s*|\\s+", ",");
        if (new ConnectStringParser(servers).getServerAddresses().isEmpty()) {
            throw new IllegalArgumentException("'" + text + "' names no server");
        }
        return servers;
    }

    private static String path(Settings settings, String name, String fallback) {
        return settings.parse(RM + name, ZooKeeperSettings::path).orElse(fallback);
    }

    private static String path(String text) {
        String path = text.replaceFirst("/+$", "");
        PathUtils.validatePath(path);
        return path;
    }

    /** A list with commas between, or {@code @FILE} for a file that holds one. */
    private static <T> List<T> entries(String text, Path directory, Function<String, T> parser) {
        try {
            String list = text.startsWith("@")
                    ? ByteOrderMarks.strip(
                            Files.readString(directory.resolve(text.substring(1).strip())))
                    : text;
            return Arrays.stream(list.split("[,\\n]"))
                    .map(String::strip)
                    .filter(entry -> !entry.isEmpty())
                    .map(parser)
                    .toList();
        } catch (IOException e) {
            throw new IllegalArgumentException("cannot read " + text.substring(1) + ": " + e, e);
        }
    }

    private static ACL acl(String entry) {
        int first = entry.indexOf(':');
        int last = entry.lastIndexOf(':');
        String letters = entry.substring(last + 1);
        if (first == last || !letters.matches("[" + PERMISSIONS + "]+")) {
            throw new IllegalArgumentException("an entry is not of the form scheme:id:" + PERMISSIONS);
        }
        int permissions =
                letters.chars().map(letter -> 1 << PERMISSIONS.indexOf(letter)).reduce(0, (all, one) -> all | one);
        return new ACL(permissions, new Id(entry.substring(0, first), entry.substring(first + 1, last)));
    }

    private static AuthInfo credential(String entry) {
        String[] parts = entry.split(":", 2);
        if (parts.length < 2) {
            throw new IllegalArgumentException("an entry is not of the form scheme:credentials");
        }
        return new AuthInfo(parts[0], parts[1].getBytes(UTF_8));
    }

    /** Leaves the credentials out. */
    @Override
    public String toString() {
        return servers + storePath;
    }
}
