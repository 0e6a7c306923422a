package dev.bobbin.resourcemanager.recovery;

import dev.bobbin.api.cluster.NodeId;
import dev.bobbin.api.resource.ResourceTypes;
import dev.bobbin.cluster.protocol.Submission;
import dev.bobbin.cluster.recovery.EndedApplication;
import dev.bobbin.cluster.recovery.KnownNode;
import dev.bobbin.cluster.recovery.LiveApplication;
import dev.bobbin.daemon.store.Codec;
import dev.bobbin.daemon.store.Journal;
import dev.bobbin.daemon.store.Store;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The applications in a store that no ResourceManager is using, with the keys and tokens that they depend on.
 *
 * @param nextEpoch the lowest epoch that is part of no container id yet
 * @param submissions of the live applications, and of those that were submitted and have no record yet
 * @param keys the entries that the issuers of tokens keep, as they are stored
 */
public record StoredApplications(
        long nextEpoch,
        List<Submission> submissions,
        List<LiveApplication> live,
        List<EndedApplication> ended,
        Map<String, byte[]> keys) {
    private static final List<String> KEYS = List.of("key/", "delegation/");

    public static StoredApplications readFrom(Store store, ResourceTypes types) throws IOException {
        ApplicationStore.requireWhole(store);
        Map<String, byte[]> keys = new TreeMap<>();
        for (String prefix : KEYS) {
            keys.putAll(store.read(prefix));
        }
        try (Journal journal = new Journal(store, ApplicationStore.codec(() -> types))) {
            Map<String, Submission> submissions = journal.read(ApplicationStore.SUBMISSION, Submission.class);
            Map<String, LiveApplication> live = journal.read(ApplicationStore.LIVE, LiveApplication.class);
            Map<String, EndedApplication> ended = journal.read(ApplicationStore.ENDED, EndedApplication.class);
            submissions.keySet().removeAll(ended.keySet());
            live.keySet().retainAll(submissions.keySet());
            return new StoredApplications(
                    Epochs.last(store) + 1,
                    List.copyOf(submissions.values()),
                    List.copyOf(live.values()),
                    List.copyOf(ended.values()),
                    keys);
        }
    }

    /** The nodes that have registered with the ResourceManagers of a store, be they there still or not. */
    public static Set<NodeId> nodesIn(Store store, ResourceTypes types) throws IOException {
        try (Journal journal = new Journal(store, ApplicationStore.codec(() -> types))) {
            return journal.read(ApplicationStore.NODE, KnownNode.class).values().stream()
                    .map(node -> node.reported().id())
                    .collect(Collectors.toSet());
        }
    }

    /** Puts them in the place of a store's own, and drops what that knew of nodes and queues. Its epoch stays. */
    public void writeTo(Store store, ResourceTypes types) throws IOException {
        Map<String, Optional<byte[]>> changes = new LinkedHashMap<>();
        for (String prefix :
                Stream.concat(ApplicationStore.RECORDS.stream(), KEYS.stream()).toList()) {
            store.read(prefix).keySet().forEach(key -> changes.put(key, Optional.empty()));
        }
        Codec codec = ApplicationStore.codec(() -> types);
        for (Submission submission : submissions) {
            changes.put(ApplicationStore.SUBMISSION + submission.id(), Optional.of(codec.encode(submission)));
        }
        for (LiveApplication application : live) {
            changes.put(ApplicationStore.LIVE + application.id(), Optional.of(codec.encode(application)));
        }
        for (EndedApplication application : ended) {
            changes.put(ApplicationStore.ENDED + application.report().id(), Optional.of(codec.encode(application)));
        }
        keys.forEach((key, value) -> changes.put(key, Optional.of(value)));
        store.commit(changes);
    }
}
