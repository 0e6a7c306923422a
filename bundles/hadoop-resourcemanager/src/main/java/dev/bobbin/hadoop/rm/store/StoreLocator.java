package dev.bobbin.hadoop.rm.store;

import dev.bobbin.api.settings.Settings;
import dev.bobbin.config.Configuration;
import dev.bobbin.config.Managers;
import dev.bobbin.daemon.Components;
import dev.bobbin.daemon.store.Store;
import dev.bobbin.daemon.store.ZnodeTrees;
import dev.bobbin.hadoop.wire.HadoopContext;
import dev.bobbin.hadoop.wire.HadoopSettings;
import dev.bobbin.resourcemanager.port.HadoopStores;
import java.io.IOException;
import java.nio.file.Files;
import java.util.Optional;
import java.util.Set;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.security.UserGroupInformation;
import org.apache.hadoop.yarn.conf.YarnConfiguration;

/** Opens the stores that Hadoop would use under a configuration. They are closed with it. Use it in the {@link HadoopContext}. */
final class StoreLocator implements AutoCloseable {
    private static final String RM = "yarn.resourcemanager.";
    private static final String RECOVERY = "org.apache.hadoop.yarn.server.resourcemanager.recovery.";
    private static final String STATE_CLASS = RM + "store.class";
    private static final String IN_FILES = RECOVERY + "FileSystemRMStateStore";
    private static final String IN_ZOOKEEPER = RECOVERY + "ZKRMStateStore";
    private static final String IN_LEVELDB = RECOVERY + "LeveldbRMStateStore";
    private static final String QUEUES = "yarn.scheduler.configuration.";
    private static final String LABEL_FOLDER = "yarn.node-labels.fs-store.root-dir";
    private static final String ATTRIBUTE_FOLDER = "yarn.node-attribute.fs-store.root-dir";
    private static final int MOST_SPLIT_DIGITS = 4;

    private final Configuration configuration;
    private final Settings settings;
    private final ZnodeTrees zooKeeper;
    private final YarnConfiguration hadoop;
    private final Components opened = new Components();

    StoreLocator(Configuration configuration, ZnodeTrees zooKeeper) {
        this.configuration = configuration;
        this.zooKeeper = zooKeeper;
        settings = configuration.settings();
        hadoop = HadoopSettings.of(configuration);
    }

    /** Hadoop's default, unlike Bobbin's, is no recovery. */
    static boolean keepsApplications(Settings settings) {
        return settings.flag(RM + "recovery.enabled", false)
                && !Set.of(RECOVERY + "NullRMStateStore", RECOVERY + "MemoryRMStateStore")
                        .contains(stateClass(settings));
    }

    private static String stateClass(Settings settings) {
        return settings.text(STATE_CLASS).orElse(IN_FILES);
    }

    static boolean keepsLabels(Settings settings) {
        return settings.flag("yarn.node-labels.enabled", false);
    }

    private static String queueStore(Settings settings) {
        return settings.text(QUEUES + "store.class").orElse("file");
    }

    /** Hadoop always keeps attributes, by default in {@code /tmp}. That alone is no sign that the cluster was Hadoop's. */
    static boolean namesAny(Settings settings) {
        return keepsApplications(settings)
                || keepsLabels(settings)
                || settings.text(ATTRIBUTE_FOLDER).isPresent()
                || Set.of("leveldb", "zk", "fs").contains(queueStore(settings));
    }

    Optional<HadoopStateStore> state() throws IOException {
        if (!keepsApplications(settings)) {
            return Optional.empty();
        }
        return Optional.of(
                switch (stateClass(settings)) {
                    case IN_FILES ->
                        new HadoopStateStore(
                                FileTree.open(
                                        new Path(withDefault(RM + "fs.state-store.uri"), "FSRMStateRoot"),
                                        hadoop,
                                        true),
                                new StateLayout.InFiles());
                    case IN_LEVELDB ->
                        new HadoopStateStore(
                                new LevelDbStore(
                                        local(RM + "leveldb-state-store.path").resolve("yarn-rm-state")),
                                new StateLayout.InLevelDb());
                    case IN_ZOOKEEPER ->
                        new HadoopStateStore(
                                znodes(withDefault(RM + "zk-state-store.parent-path") + "/ZKRMStateRoot"),
                                new StateLayout.InZnodes(
                                        splitDigits(RM + "zk-appid-node.split-index"),
                                        splitDigits(RM + "zk-delegation-token-node.split-index"),
                                        settings.integer(RM + "zk-max-znode-size.bytes", 1 << 20)));
                    default -> throw unknown(STATE_CLASS);
                });
    }

    /** Hadoop's default elector has one lock, and the one on Curator a znode for each candidate. */
    boolean hasLeader() throws IOException {
        if (Managers.ids(settings).isEmpty() || !Managers.failOverAutomatically(settings)) {
            return false;
        }
        Store election =
                znodes(withDefault(RM + "ha.automatic-failover.zk-base-path") + "/" + withDefault(RM + "cluster-id"));
        return election.get("ActiveStandbyElectorLock").isPresent()
                || !election.read("_c_").isEmpty();
    }

    /** Hadoop takes a number out of range for none. */
    private int splitDigits(String key) {
        long digits = settings.integer(key, 0);
        return digits < 0 || digits > MOST_SPLIT_DIGITS ? 0 : (int) digits;
    }

    Optional<HadoopLabelStore> labels() throws IOException {
        if (!keepsLabels(settings)) {
            return Optional.empty();
        }
        requireClass("yarn.node-labels.fs-store.impl.class", ".FileSystemNodeLabelsStore");
        boolean isCentral = settings.text("yarn.node-labels.configuration-type")
                .orElse("centralized")
                .equals("centralized");
        return Optional.of(new HadoopLabelStore(nodeStore(LABEL_FOLDER, "node-labels"), isCentral));
    }

    HadoopAttributeStore attributes() throws IOException {
        requireClass("yarn.node-attribute.fs-store.impl.class", ".FileSystemNodeAttributeStore");
        return new HadoopAttributeStore(nodeStore(ATTRIBUTE_FOLDER, "node-attribute"));
    }

    private Store nodeStore(String key, String name) throws IOException {
        Optional<String> named = settings.text(key);
        if (named.isPresent()) {
            return FileTree.open(new Path(named.get()), hadoop, false);
        }
        java.nio.file.Path home = java.nio.file.Path.of(
                "/tmp/hadoop-yarn-" + UserGroupInformation.getCurrentUser().getShortUserName());
        if (Files.exists(home) && !Files.getOwner(home).equals(Files.getOwner(java.nio.file.Path.of("/proc/self")))) {
            throw new IOException(
                    home + " belongs to another user, who could have put anything there. Remove it, or set " + key);
        }
        return FileTree.open(new Path(home.resolve(name).toUri()), hadoop, false);
    }

    Optional<HadoopQueueStore> queues() throws IOException {
        return switch (queueStore(settings)) {
            case "leveldb" -> Optional.of(HadoopQueueStore.InLevelDb.at(local(QUEUES + "leveldb-store.path")));
            case "zk" ->
                Optional.of(new HadoopQueueStore.InZnodes(znodes(withDefault(QUEUES + "zk-store.parent-path"))));
            case "fs" ->
                Optional.of(new HadoopQueueStore.InFiles(
                        FileTree.open(new Path(withDefault(QUEUES + "fs.path")), hadoop, true)));
            default -> Optional.empty();
        };
    }

    private void requireClass(String key, String name) throws IOException {
        if (settings.text(key).filter(type -> !type.endsWith(name)).isPresent()) {
            throw unknown(key);
        }
    }

    private HadoopStores.BadStoreException unknown(String key) {
        return new HadoopStores.BadStoreException(
                settings.find(key).orElseThrow().fault("names a store whose format is not known."));
    }

    /** The site's value, or that of Hadoop's {@code yarn-default.xml}. */
    private String withDefault(String key) throws HadoopStores.BadStoreException {
        String value = hadoop.getTrimmed(key, "");
        if (value.isEmpty()) {
            throw new HadoopStores.BadStoreException(key + " is blank, so it is not known where Hadoop's store is.");
        }
        return value;
    }

    private java.nio.file.Path local(String key) throws IOException {
        return java.nio.file.Path.of(new Path(withDefault(key)).toUri().getPath())
                .toAbsolutePath();
    }

    private Store znodes(String root) throws IOException {
        return opened.add(zooKeeper.open(
                settings, configuration.directory(), root.replaceAll("/+", "/").replaceFirst("/$", "")));
    }

    @Override
    public void close() {
        opened.close();
    }
}
