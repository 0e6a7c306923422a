package dev.bobbin.store.zookeeper;

import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.apache.curator.framework.CuratorFramework;
import org.apache.curator.framework.CuratorFrameworkFactory;
import org.apache.curator.framework.api.ACLProvider;
import org.apache.curator.framework.state.SessionConnectionStateErrorPolicy;
import org.apache.zookeeper.Watcher;
import org.apache.zookeeper.Watcher.Event.KeeperState;
import org.apache.zookeeper.ZooKeeper;
import org.apache.zookeeper.client.ZKClientConfig;
import org.apache.zookeeper.data.ACL;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A session with ZooKeeper, which is opened in the background and renewed when it ends. Thread-safe. */
final class ZooKeeperConnection implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(ZooKeeperConnection.class);
    private static final Duration LOGIN_PAUSE = Duration.ofSeconds(10);

    /** Has the JDK's parser and login modules, which the bundle does not see, and ZooKeeper's, which only the bundle does. */
    private static final ClassLoader LOGIN_CLASSES = new ClassLoader(ClassLoader.getPlatformClassLoader()) {
        @Override
        protected Class<?> findClass(String name) throws ClassNotFoundException {
            return ZooKeeper.class.getClassLoader().loadClass(name);
        }
    };

    private final ZooKeeperSettings settings;
    private final CuratorFramework curator;
    private final Znodes znodes;
    private volatile boolean hasFailedToAuthenticate;
    private long nextLogin = System.nanoTime();

    ZooKeeperConnection(ZooKeeperSettings settings) {
        this.settings = settings;
        int timeout = (int) settings.timeout().toMillis();
        CuratorFrameworkFactory.Builder builder = CuratorFrameworkFactory.builder()
                .connectString(settings.servers())
                .sessionTimeoutMs(timeout)
                .connectionTimeoutMs(timeout)
                .retryPolicy(settings.retries())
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
    }

    /** JAAS finds its classes through the context class loader of the client's threads, which inherit it from this one. */
    private ZooKeeper connect(String servers, int timeout, Watcher watcher, boolean mayBeReadOnly) throws IOException {
        ZKClientConfig config = new ZKClientConfig();
        settings.tls().forEach(config::setProperty);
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

    Znodes znodes() {
        return znodes;
    }

    synchronized void requireConnection() throws IOException {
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
        throw new IOException(
                "There is no connection to ZooKeeper at " + settings.servers()
                        + (hasFailedToAuthenticate
                                ? ", because authentication failed. Check hadoop.zk.auth, and the Client section of the JAAS file."
                                : settings.tls().isEmpty()
                                        ? "."
                                        : ". Check that this is its port for TLS, and that each side trusts the other's certificate."));
    }

    /** Waits for at most a session's time-out. */
    void await() throws IOException {
        znodes.call(() -> curator.blockUntilConnected((int) settings.timeout().toMillis(), TimeUnit.MILLISECONDS));
        requireConnection();
    }

    boolean isConnected() {
        return curator.getZookeeperClient().isConnected();
    }

    @Override
    public void close() {
        curator.close();
    }
}
