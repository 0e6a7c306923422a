package dev.bobbin.store.zookeeper;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import org.apache.curator.utils.ZKPaths;
import org.apache.zookeeper.CreateMode;
import org.apache.zookeeper.KeeperException;
import org.apache.zookeeper.Op;
import org.apache.zookeeper.ZooDefs.Ids;
import org.apache.zookeeper.ZooDefs.Perms;
import org.apache.zookeeper.ZooKeeper;
import org.apache.zookeeper.data.ACL;
import org.apache.zookeeper.data.Id;
import org.apache.zookeeper.data.Stat;
import org.apache.zookeeper.server.auth.DigestAuthenticationProvider;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Who may touch the znodes. Unless {@code hadoop.zk.acl} says, only holders of the store's key may change the store, by a digest
 * credential that is derived from it. The election is open then, since those who begin a cluster have no key in common yet. Thread-safe.
 */
final class ZnodeAcls {
    private static final Logger LOG = LoggerFactory.getLogger(ZnodeAcls.class);
    private static final String DIGEST = "digest";
    private static final String KEY_USER = "bobbin-store-key:";

    private final Znodes znodes;
    private final ZooKeeperSettings settings;
    private final Map<String, Trial> passed = new HashMap<>();
    private String presented = "";

    /** All that the outcome of {@link #requireAccess} depends on. */
    private record Trial(long session, String parent, long createdBy, int aclVersion, List<ACL> acls) {}

    ZnodeAcls(Znodes znodes) {
        this.znodes = znodes;
        settings = znodes.settings();
    }

    /** The list for the store's znodes. It presents the key's credential, if that list or the present one asks for it. */
    synchronized List<ACL> ofStore(StoreKey key) throws IOException {
        String credential = KEY_USER + HexFormat.of().formatHex(key.hash("credential", new byte[0]));
        boolean isNeeded = settings.acls().isEmpty()
                || znodes.acls(List.of(settings.storePath())).values().stream()
                        .flatMap(List::stream)
                        .anyMatch(acl -> acl.getId().getId().startsWith(KEY_USER));
        return znodes.call(() -> {
            ZooKeeper client = znodes.client();
            String presentation = client.getSessionId() + credential;
            if (isNeeded && !presentation.equals(presented)) {
                client.addAuthInfo(DIGEST, credential.getBytes(UTF_8));
                presented = presentation;
            }
            Id holder = new Id(DIGEST, DigestAuthenticationProvider.generateDigest(credential));
            List<ACL> byKey = List.of(new ACL(Perms.READ, Ids.ANYONE_ID_UNSAFE), new ACL(Perms.ALL, holder));
            // ZooKeeper asks the list whether it holds null, which an immutable one answers by throwing.
            return new ArrayList<>(settings.acls().orElse(byKey));
        });
    }

    /**
     * Throws unless this ResourceManager may make znodes at a path, and use them under a list. So a list that would lock it out is
     * never applied. It tries all that in a transaction whose last step fails, which leaves nothing behind.
     */
    synchronized void requireAccess(String path, List<ACL> acls) throws IOException {
        znodes.call(() -> {
            String parent = path;
            Stat stat = znodes.curator().checkExists().forPath(parent);
            while (stat == null) {
                parent = ZKPaths.getPathAndNode(parent).getPath();
                stat = znodes.curator().checkExists().forPath(parent);
            }
            Trial trial = new Trial(znodes.client().getSessionId(), parent, stat.getCzxid(), stat.getAversion(), acls);
            if (!trial.equals(passed.get(path))) {
                String probe = ZKPaths.makePath(parent, "probe-" + UUID.randomUUID());
                try {
                    znodes.client()
                            .multi(List.of(
                                    Op.create(probe, new byte[0], acls, CreateMode.PERSISTENT),
                                    Op.setData(probe, new byte[0], -1),
                                    Op.create(probe + "/child", new byte[0], acls, CreateMode.PERSISTENT),
                                    Op.delete(probe + "/child", -1),
                                    Op.check(probe, Integer.MAX_VALUE)));
                } catch (KeeperException.BadVersionException expected) {
                    passed.put(path, trial);
                } catch (KeeperException e) {
                    throw KeeperException.create(e.code(), path);
                }
            }
            return true;
        });
    }

    /**
     * Gives a list to a znode if it exists, and to those beneath it to a depth. A refusal is only logged, since the content is safe without.
     *
     * @param last one of those beneath, which gets it last. If it and the root have it already, only the root's children are looked at
     */
    void apply(String root, int depth, Optional<String> last, List<ACL> acls) throws IOException {
        try {
            List<ACL> former = znodes.acls(List.of(root)).getOrDefault(root, acls);
            set(differing(List.of(root), acls), acls);
            // The server has put identities in the place of the scheme "auth".
            List<ACL> wanted = znodes.acls(List.of(root)).getOrDefault(root, acls);
            List<String> unfinished = differing(last.stream().toList(), wanted);
            boolean isDone = last.isPresent() && unfinished.isEmpty() && isSame(former, wanted);
            List<String> others = znodes.descendants(root, isDone ? 1 : depth);
            others.removeAll(unfinished);
            set(differing(others, wanted), acls);
            set(unfinished, acls);
        } catch (IOException e) {
            if (!(e.getCause() instanceof KeeperException.NoAuthException)) {
                throw e;
            }
            LOG.error(
                    "The znodes at {} keep their access lists, which do not give this ResourceManager the permission 'a'. {}",
                    root,
                    e.getMessage());
        }
    }

    private List<String> differing(List<String> paths, List<ACL> acls) throws IOException {
        return znodes.acls(paths).entrySet().stream()
                .filter(znode -> !isSame(znode.getValue(), acls))
                .map(Map.Entry::getKey)
                .toList();
    }

    private static boolean isSame(List<ACL> one, List<ACL> other) {
        return Set.copyOf(one).equals(Set.copyOf(other));
    }

    private void set(List<String> paths, List<ACL> acls) throws IOException {
        znodes.<Stat>forEach(
                paths,
                (client, path, reply) -> client.setACL(
                        path, acls, -1, (code, same, context, stat) -> Znodes.complete(reply, code, path, stat), null));
    }
}
