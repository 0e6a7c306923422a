package dev.bobbin.store.zookeeper;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.bobbin.daemon.store.LeaderElection;
import dev.bobbin.daemon.store.LeaderElections;
import dev.bobbin.daemon.store.SharedStoreFile;
import dev.bobbin.daemon.store.Store;
import dev.bobbin.daemon.store.StoreCopy;
import dev.bobbin.daemon.store.StoreView;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.zookeeper.Op;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Makes, migrates and opens the store. Its root has the format, and {@code fence} the last claimant. */
final class SharedStore {
    private static final Logger LOG = LoggerFactory.getLogger(SharedStore.class);
    private static final String HEADING = "bobbin store, format ";
    private static final int ABSENT = 0;
    private static final int UNSEALED = 1;

    /** Of the deepest znodes beneath the root. */
    private static final int DEPTH = 3;

    private final Znodes znodes;
    private final ZooKeeperSettings settings;
    private final SharedStoreFile file;
    private final StoreTrust trust;
    private final ZnodeAcls acls;

    SharedStore(Znodes znodes, SharedStoreFile file) {
        this.znodes = znodes;
        this.file = file;
        settings = znodes.settings();
        trust = new StoreTrust(file, settings);
        acls = new ZnodeAcls(znodes);
    }

    /** One that this version cannot read is refused. */
    private int format() throws IOException {
        Optional<String> heading = znodes.data(settings.storePath()).map(bytes -> new String(bytes, UTF_8));
        if (heading.isEmpty()) {
            return ABSENT;
        }
        int format = heading.get().matches(HEADING + "\\d{1,9}")
                ? Integer.parseInt(heading.get().substring(HEADING.length()))
                : 0;
        Store.requireFormat(settings.toString(), format);
        return format;
    }

    private static byte[] heading() {
        return (HEADING + Store.FORMAT).getBytes(UTF_8);
    }

    private SealedLayout layout(StoreKey key) throws IOException {
        return new SealedLayout(znodes, key, acls.ofStore(key));
    }

    /** As {@link LeaderElection#view}. */
    StoreView view() throws IOException {
        int format = format();
        acls.requireAccess(settings.electionPath(), settings.aclsOrOpen());
        if (format > UNSEALED) {
            SealedLayout layout = layout(trust.keyOfSealed());
            file.noteWrite(trust.headOf(layout).writtenAt());
            acls.requireAccess(settings.storePath(), layout.acls());
            return layout::peek;
        }
        // A key that is there must be fit for use.
        trust.key();
        acls.requireAccess(settings.storePath(), settings.aclsOrOpen());
        if (format == ABSENT) {
            return Store.NONE;
        }
        FormatOne unsealed = new FormatOne(znodes);
        trust.requireOwn(unsealed);
        return unsealed;
    }

    /** As {@link LeaderElections#copy}. */
    StoreCopy copy() throws IOException {
        int format = format();
        StoreCopy copy = new StoreCopy(settings.toString(), Map.of());
        if (format == UNSEALED) {
            copy.commit(new FormatOne(znodes).entries());
            trust.requireOwn(copy);
        } else if (format != ABSENT) {
            SealedLayout layout = layout(trust.requiredKey());
            trust.headOf(layout);
            for (Map.Entry<String, byte[]> znode : layout.sealedEntries().entrySet()) {
                SealedLayout.Entry entry = layout.entry(znode.getKey(), znode.getValue());
                copy.commit(Map.of(entry.key, Optional.of(layout.value(entry))));
            }
        }
        return copy;
    }

    /** As {@link LeaderElection#claim}. */
    LeaderElection.Claim claim(String id, Optional<String> latchPath, Runnable onLoss) throws IOException {
        // One who would be refused must not depose another.
        view();
        SealedLayout layout = layout(format() > UNSEALED ? trust.keyOfSealed() : trust.keyOrNew());
        if (format() == ABSENT) {
            create(layout);
        }
        Fence fence = new Fence(znodes, id, latchPath, onLoss);
        try {
            if (format() == UNSEALED) {
                migrate(layout.key(), fence);
            } else if (format() < Store.FORMAT) {
                // Later formats have only added keys and components, which an earlier version must not meet.
                fence.transact(List.of(Op.setData(settings.storePath(), heading(), -1)));
            }
            FencedStore store = new FencedStore(layout, fence, trust, file::noteWrite);
            store.commit(Map.of());
            file.save();
            fence.delete(new FormatOne(znodes).remains());
            acls.apply(settings.storePath(), DEPTH, Optional.of(layout.headPath()), layout.acls());
            if (settings.acls().isPresent()) {
                acls.apply(settings.electionPath(), 1, Optional.empty(), settings.aclsOrOpen());
                acls.apply(settings.watchPath(), 0, Optional.empty(), settings.aclsOrOpen());
            }
            return store;
        } catch (IOException | RuntimeException e) {
            fence.close();
            throw e;
        }
    }

    /** Makes an empty store, in one step. */
    private void create(SealedLayout layout) throws IOException {
        List<Op> all = new ArrayList<>(List.of(
                layout.create(settings.storePath(), heading()), layout.create(settings.fencePath(), new byte[0])));
        all.addAll(layout.skeleton(file.lastWrite()));
        znodes.call(() -> {
            znodes.curator().checkExists().creatingParentsIfNeeded().forPath(settings.storePath());
            return znodes.client().multi(all);
        });
        logKey();
    }

    /** Seals a copy beside the old entries. It counts from when the heading changes, so a migration that is interrupted starts again. */
    private void migrate(StoreKey key, Fence fence) throws IOException {
        // Until then its znodes are not closed by the key, since whoever starts again may have another.
        SealedLayout layout = new SealedLayout(znodes, key, settings.aclsOrOpen());
        Map<String, Optional<byte[]>> entries = new FormatOne(znodes).entries();
        trust.requireOwn(name -> entries.getOrDefault(name, Optional.empty()));
        if (znodes.data(layout.root()).isPresent()) {
            fence.delete(znodes.descendants(layout.root(), DEPTH - 1));
            fence.delete(List.of(layout.root()));
        }
        fence.transact(layout.skeleton(0));
        new FencedStore(layout, fence, trust, time -> {}).commit(entries);
        fence.transact(List.of(Op.setData(settings.storePath(), heading(), -1)));
        logKey();
    }

    private void logKey() {
        LOG.warn(
                "The store {} is encrypted with {}. No other ResourceManager can take over until its bobbin.state-dir has the same file",
                settings,
                StoreKey.file(file.stateDirectory()));
    }
}
