package dev.bobbin.hadoop.rm.store;

import dev.bobbin.api.queue.User;
import dev.bobbin.cluster.protocol.Labelling;
import dev.bobbin.cluster.recovery.LiveApplication;
import dev.bobbin.config.Configuration;
import dev.bobbin.daemon.store.ZnodeTrees;
import dev.bobbin.hadoop.rm.tokens.KeyEntries;
import dev.bobbin.hadoop.wire.Causes;
import dev.bobbin.hadoop.wire.HadoopContext;
import dev.bobbin.hadoop.wire.ResourceCodec;
import dev.bobbin.resourcemanager.policy.StoredQueues;
import dev.bobbin.resourcemanager.port.HadoopStores;
import dev.bobbin.resourcemanager.recovery.StoredApplications;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Function;
import org.osgi.service.component.annotations.Activate;
import org.osgi.service.component.annotations.Component;
import org.osgi.service.component.annotations.Reference;

/** Reads and writes all the stores of an unmodified Hadoop. */
@Component
public final class StockStores implements HadoopStores {
    private final ZnodeTrees zooKeeper;

    @Activate
    public StockStores(@Reference ZnodeTrees zooKeeper) {
        this.zooKeeper = zooKeeper;
    }

    @Override
    public boolean areNamed(Configuration configuration) {
        return StoreLocator.namesAny(configuration.settings());
    }

    @Override
    public boolean keepApplications(Configuration configuration) {
        return StoreLocator.keepsApplications(configuration.settings());
    }

    @Override
    public Optional<String> stamp(Configuration configuration) throws IOException {
        return !keepApplications(configuration)
                ? Optional.empty()
                : using(
                        configuration,
                        "read",
                        stores -> stores.state().orElseThrow().stamp());
    }

    @Override
    public boolean hasLeader(Configuration configuration) throws IOException {
        return using(configuration, "read", StoreLocator::hasLeader);
    }

    @Override
    public Content read(Configuration configuration, Function<String, User> users, Consumer<String> notes)
            throws IOException {
        if (!areNamed(configuration)) {
            return new Content(Optional.empty(), Optional.empty(), Optional.empty());
        }
        return using(configuration, "read", stores -> {
            Optional<HadoopStateStore> state = stores.state();
            SortedMap<String, byte[]> entries = state.isPresent() ? state.get().read() : new TreeMap<>();
            if (state.isPresent() && entries.isEmpty()) {
                notes.accept(state.get().store().place()
                        + ": no store. If Hadoop keeps its applications elsewhere, their containers are ended");
            }
            Optional<StoredApplications> applications = entries.isEmpty()
                    ? Optional.empty()
                    : Optional.of(
                            new StateReader(entries, state.orElseThrow().store().place(), configuration)
                                    .read(users, notes));
            return new Content(applications, readLabelling(stores, notes), readQueues(stores, notes));
        });
    }

    private static Optional<Labelling> readLabelling(StoreLocator stores, Consumer<String> notes) throws IOException {
        Optional<HadoopLabelStore> labelStore = stores.labels();
        Optional<Labelling> labels = labelStore.isPresent() ? labelStore.get().read() : Optional.empty();
        labels.ifPresent(found -> notes.accept(summary(labelStore.orElseThrow(), found)));
        HadoopAttributeStore attributeStore = stores.attributes();
        Optional<Labelling> all = attributeStore.read(labels.orElse(Labelling.NONE));
        all.ifPresent(found -> notes.accept(summary(attributeStore, found)));
        return all.or(() -> labels);
    }

    private static Optional<StoredQueues> readQueues(StoreLocator stores, Consumer<String> notes) throws IOException {
        Optional<HadoopQueueStore> store = stores.queues();
        Optional<StoredQueues> queues = store.isPresent() ? store.get().read() : Optional.empty();
        queues.ifPresent(found -> notes.accept(summary(store.orElseThrow(), found)));
        return queues;
    }

    @Override
    public Optional<String> write(Configuration configuration, Content content, Consumer<String> notes)
            throws IOException {
        return using(configuration, "write", stores -> {
            Optional<HadoopStateStore> state = stores.state();
            Optional<HadoopQueueStore> queueStore = stores.queues();
            Optional<String> stamp = Optional.empty();
            // First, since it is this store that keeps Hadoop from starting meanwhile.
            if (state.isPresent() && content.applications().isPresent()) {
                StoredApplications applications = content.applications().get();
                KeyEntries keys = new KeyEntries(configuration.settings(), applications.keys());
                CapacityQueues queues = new CapacityQueues(
                        queueStore
                                .flatMap(store -> content.queues())
                                .map(stored -> stored.in(configuration))
                                .orElse(configuration)
                                .settingsWith("capacity-scheduler.xml"),
                        applications.live().stream().map(LiveApplication::queue).toList());
                SortedMap<String, byte[]> entries = new StateWriter(
                                applications, keys, queues, new ResourceCodec(configuration.resourceTypes()))
                        .entries();
                state.get().write(entries);
                stamp = Optional.of(HadoopStateStore.stampOf(entries));
                notes.accept(StateReader.summary(state.get().store().place(), applications, keys));
            }
            if (content.labelling().isPresent()) {
                writeLabelling(stores, content.labelling().get(), notes);
            }
            if (queueStore.isPresent() && content.queues().isPresent()) {
                queueStore.get().write(content.queues().get());
                notes.accept(summary(queueStore.get(), content.queues().get()));
            }
            return stamp;
        });
    }

    private static void writeLabelling(StoreLocator stores, Labelling labelling, Consumer<String> notes)
            throws IOException {
        Optional<HadoopLabelStore> labels = stores.labels();
        if (labels.isPresent()) {
            labels.get().write(labelling);
            notes.accept(summary(labels.get(), labelling));
        }
        HadoopAttributeStore attributes = stores.attributes();
        attributes.write(labelling);
        notes.accept(summary(attributes, labelling));
    }

    @Override
    public boolean keepLabels(Configuration configuration) {
        return StoreLocator.keepsLabels(configuration.settings());
    }

    @Override
    public void release(Configuration configuration) throws IOException {
        if (keepApplications(configuration)) {
            using(configuration, "write", stores -> {
                stores.state().orElseThrow().finish();
                return true;
            });
        }
    }

    private static String summary(HadoopLabelStore store, Labelling labelling) {
        return store.files().place() + ": " + labelling.exclusivity().size() + " labels, on "
                + labelling.partitions().values().stream()
                        .filter(label -> !label.isEmpty())
                        .count() + " hosts or nodes";
    }

    private static String summary(HadoopAttributeStore store, Labelling labelling) {
        return store.files().place() + ": the attributes of "
                + labelling.attributes().size() + " hosts";
    }

    private static String summary(HadoopQueueStore store, StoredQueues queues) {
        return store.store().place() + ": " + queues.properties().size() + " properties of queues, version "
                + queues.version();
    }

    @FunctionalInterface
    private interface Work<T> {
        T on(StoreLocator stores) throws IOException;
    }

    private <T> T using(Configuration configuration, String verb, Work<T> work) throws IOException {
        return HadoopContext.call(() -> {
            try (StoreLocator stores = new StoreLocator(configuration, zooKeeper)) {
                return work.on(stores);
            } catch (BadStoreException e) {
                throw verb.equals("read")
                        ? e
                        : new BadStoreException(e.getMessage() + " Move it away, and a new one is written.");
            } catch (IOException | RuntimeException e) {
                String cause =
                        e instanceof AccessDeniedException ? e.getMessage() + ": permission denied" : Causes.summary(e);
                throw new IOException("Cannot " + verb + " Hadoop's stores: " + cause.replaceFirst("\\.?$", "."), e);
            }
        });
    }
}
