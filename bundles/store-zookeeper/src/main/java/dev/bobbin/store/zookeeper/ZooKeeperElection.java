package dev.bobbin.store.zookeeper;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.bobbin.daemon.store.LeaderElection;
import dev.bobbin.daemon.store.SharedStoreFile;
import dev.bobbin.daemon.store.StoreView;
import java.io.Closeable;
import java.io.IOException;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.apache.curator.framework.CuratorFramework;
import org.apache.curator.framework.recipes.leader.LeaderLatch;
import org.apache.curator.framework.recipes.leader.LeaderLatchListener;
import org.apache.zookeeper.CreateMode;
import org.jspecify.annotations.Nullable;

/** The election, by Curator's leader latch, and the making of claims. */
final class ZooKeeperElection implements LeaderElection {
    private final ZooKeeperSettings settings;
    private final String id;
    private final Runnable onChange;
    private final ZooKeeperConnection connection;
    private final CuratorFramework curator;
    private final Znodes znodes;
    private final SharedStore store;
    private final StoreTrust trust;
    private volatile @Nullable LeaderLatch latch;
    private volatile @Nullable LeaderWatch watch;

    ZooKeeperElection(ZooKeeperSettings settings, SharedStoreFile file, String id, Runnable onChange) {
        this.settings = settings;
        this.id = id;
        this.onChange = onChange;
        connection = new ZooKeeperConnection(settings);
        znodes = connection.znodes();
        curator = znodes.curator();
        store = new SharedStore(znodes, file);
        trust = new StoreTrust(file, settings);
    }

    @Override
    public synchronized void stand(Supplier<? extends Closeable> onDoubt) throws IOException {
        withdraw();
        LeaderLatch next = new LeaderLatch(curator, settings.electionPath(), id);
        next.addListener(new LeaderLatchListener() {
            @Override
            public void isLeader() {
                onChange.run();
            }

            @Override
            public void notLeader() {
                onChange.run();
            }
        });
        latch = next;
        znodes.call(() -> {
            next.start();
            return true;
        });
        watch = new LeaderWatch(znodes, trust, next::hasLeadership, onDoubt);
    }

    @Override
    public synchronized void withdraw() throws IOException {
        stopWatching();
        LeaderLatch last = latch;
        latch = null;
        if (last != null) {
            last.close();
        }
    }

    private void stopWatching() {
        Optional.ofNullable(watch).ifPresent(LeaderWatch::close);
    }

    @Override
    public boolean isElected() {
        LeaderLatch current = latch;
        return current != null && current.hasLeadership();
    }

    @Override
    public Claim claim() throws IOException {
        Optional<String> latchPath =
                Optional.ofNullable(latch).filter(LeaderLatch::hasLeadership).map(LeaderLatch::getOurPath);
        return store.claim(id, latchPath, onChange);
    }

    @Override
    public StoreView view() throws IOException {
        connection.requireConnection();
        return store.view();
    }

    @Override
    public void awaitConnection() throws IOException {
        connection.await();
    }

    @Override
    public void declareEmpty(boolean isEmpty) throws IOException {
        String path = settings.emptyMembersPath() + "/" + URLEncoder.encode(id, UTF_8);
        if (isEmpty != znodes.data(path).isPresent()) {
            znodes.call(() -> isEmpty
                    ? curator.create()
                            .creatingParentContainersIfNeeded()
                            .withMode(CreateMode.EPHEMERAL)
                            .forPath(path, new byte[0])
                    : curator.delete().quietly().forPath(path));
        }
    }

    @Override
    public Set<String> emptyMembers() throws IOException {
        return znodes.children(settings.emptyMembersPath()).stream()
                .map(name -> URLDecoder.decode(name, UTF_8))
                .collect(Collectors.toSet());
    }

    @Override
    public String place() {
        return settings.toString();
    }

    @Override
    public Optional<String> lastClaimant() {
        try {
            return isConnected()
                    ? znodes.data(settings.fencePath()).map(name -> new String(name, UTF_8))
                    : Optional.empty();
        } catch (IOException e) {
            return Optional.empty();
        }
    }

    @Override
    public boolean isConnected() {
        return connection.isConnected();
    }

    /** Ending the session ends its candidacy too. */
    @Override
    public void close() {
        stopWatching();
        connection.close();
    }
}
