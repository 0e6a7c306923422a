package dev.bobbin.store.zookeeper;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.bobbin.daemon.store.LeaderElection;
import dev.bobbin.daemon.store.SharedStoreFile;
import dev.bobbin.daemon.store.StoreView;
import java.io.IOException;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import org.apache.curator.framework.CuratorFramework;
import org.apache.curator.framework.CuratorFrameworkFactory;
import org.apache.curator.framework.api.ACLProvider;
import org.apache.curator.framework.recipes.leader.LeaderLatch;
import org.apache.curator.framework.recipes.leader.LeaderLatchListener;
import org.apache.curator.framework.state.SessionConnectionStateErrorPolicy;
import org.apache.curator.retry.RetryNTimes;
import org.apache.zookeeper.CreateMode;
import org.apache.zookeeper.Watcher;
import org.apache.zookeeper.Watcher.Event.KeeperState;
import org.apache.zookeeper.ZooKeeper;
import org.apache.zookeeper.client.ZKClientConfig;
import org.apache.zookeeper.data.ACL;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The election, by Curator's leader latch, and the making of claims. */
final class ZooKeeperElection implements LeaderElection {
    private static final Logger LOG = LoggerFactory.getLogger(ZooKeeperElection.class);
    private static final Duration LOGIN_PAUSE = Duration.ofSeconds(10);

    /** Has the JDK's parser and login modules, which the bundle does not see, and ZooKeeper's, which only the bundle does. */
    private static final ClassLoader LOGIN_CLASSES = new ClassLoader(ClassLoader.getPlatformClassLoader()) {
        @Override
        protected Class<?> findClass(String name) throws ClassNotFoundException {
            return ZooKeeper.class.getClassLoader().loadClass(name);
        }
    };

    private final ZooKeeperSettings settings;
    private final String id;
    private final Runnable onChange;
    private final CuratorFramework curator;
    private final Znodes znodes;
    private final SharedStore store;
    private volatile @Nullable LeaderLatch latch;
    private volatile boolean hasFailedToAuthenticate;
    private long nextLogin = System.nanoTime();

    ZooKeeperElection(ZooKeeperSettings settings, SharedStoreFile file, String id, Runnable onChange) {
        this.settings = settings;
        this.id = id;
        this.onChange = onChange;
        int timeout = (int) settings.timeout().toMillis();
        CuratorFrameworkFactory.Builder builder = CuratorFrameworkFactory.builder()
                .connectString(settings.servers())
                .sessionTimeoutMs(timeout)
                .connectionTimeoutMs(timeout)
                .retryPolicy(new RetryNTimes(3, 200))
                .ensembleTracker(false)
                .zookeeperFactory(this::connect)
                // A leader rides out a broken connection for as long as its session does. Its claim keeps it safe
                // meanwhile.
                .connectionStateErrorPolicy(new SessionConnectionStateErrorPolicy())
                .aclProvider(new ACLProvider() {
                    @Override
                    public List<ACL> getDefaultAcl() {
                        return settings.aclsOrOpen();
                    }

                    @Override
                    public List<ACL> getAclForPath(String path) {
                        return settings.aclsOrOpen();
                    }
                });
        curator = (settings.credentials().isEmpty() ? builder : builder.authorization(settings.credentials())).build();
        curator.getConnectionStateListenable()
                .addListener((client, state) -> LOG.info("ZooKeeper at {}: {}", settings.servers(), state));
        curator.start();
        znodes = new Znodes(curator, settings);
        store = new SharedStore(znodes, file);
    }

    /** JAAS finds its classes through the context class loader of the client's threads, which inherit it from this one. */
    private ZooKeeper connect(String servers, int timeout, Watcher watcher, boolean mayBeReadOnly) throws IOException {
        ZKClientConfig config = new ZKClientConfig();
        settings.serverPrincipal()
                .ifPresent(name -> config.setProperty(ZKClientConfig.ZOOKEEPER_SERVER_PRINCIPAL, name));
        Thread thread = Thread.currentThread();
        ClassLoader outer = thread.getContextClassLoader();
        thread.setContextClassLoader(LOGIN_CLASSES);
        try {
            return new ZooKeeper(
                    servers,
                    timeout,
                    event -> {
                        if (event.getState() == KeeperState.AuthFailed
                                || event.getState() == KeeperState.SyncConnected) {
                            hasFailedToAuthenticate = event.getState() == KeeperState.AuthFailed;
                        }
                        watcher.process(event);
                    },
                    mayBeReadOnly,
                    config);
        } finally {
            thread.setContextClassLoader(outer);
        }
    }

    @Override
    public synchronized void stand() throws IOException {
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
    }

    @Override
    public synchronized void withdraw() throws IOException {
        LeaderLatch last = latch;
        latch = null;
        if (last != null) {
            last.close();
        }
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
        requireConnection();
        return store.view();
    }

    private synchronized void requireConnection() throws IOException {
        if (isConnected()) {
            return;
        }
        // A client whose login has failed never connects again, although the cause may pass.
        if (hasFailedToAuthenticate && System.nanoTime() - nextLogin >= 0) {
            nextLogin = System.nanoTime() + LOGIN_PAUSE.toNanos();
            znodes.call(() -> {
                curator.getZookeeperClient().reset();
                return true;
            });
        }
        throw new IOException("There is no connection to ZooKeeper at " + settings.servers()
                + (hasFailedToAuthenticate
                        ? ", because authentication failed. Check hadoop.zk.auth, and the Client section of the JAAS file."
                        : "."));
    }

    @Override
    public void awaitConnection() throws IOException {
        znodes.call(() -> curator.blockUntilConnected((int) settings.timeout().toMillis(), TimeUnit.MILLISECONDS));
        requireConnection();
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
        return curator.getZookeeperClient().isConnected();
    }

    /** Ending the session ends its candidacy too. */
    @Override
    public void close() {
        curator.close();
    }
}
