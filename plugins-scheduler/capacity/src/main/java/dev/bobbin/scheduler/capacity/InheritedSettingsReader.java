package dev.bobbin.scheduler.capacity;

import dev.bobbin.api.queue.AccessList;
import dev.bobbin.api.queue.QueueSpec;
import dev.bobbin.api.queue.QueueTerms;
import dev.bobbin.api.resource.ResourceTypes;
import dev.bobbin.api.view.PartitionView;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;

/** Reads the settings that pass from a queue to its children. */
record InheritedSettingsReader(CapacitySettings settings, ResourceTypes types) {
    private static final String USER_SETTINGS = "user-settings.";
    private static final String WEIGHT = ".weight";

    /** What root inherits. */
    InheritedSettings ofCluster() {
        return new InheritedSettings(
                types.maximum(),
                Set.of(QueueSpec.ANY_PARTITION),
                PartitionView.DEFAULT,
                QueueTerms.defaultsFor(QueueSpec.ROOT),
                Map.of(),
                ParallelLimit.ofUsers(settings),
                true);
    }

    InheritedSettings read(QueueKeys queue, InheritedSettings parent) {
        Set<String> labels = labels(queue, parent.labels());
        return new InheritedSettings(
                new AllocationReader(settings, types).largestContainer(queue, parent.largest()),
                labels,
                defaultLabel(queue, labels, parent),
                terms(queue, parent.terms()),
                weights(queue, parent.weights()),
                parent.parallel().below(queue, settings),
                !settings.flag(queue.key("disable_preemption"), !parent.isPreemptable()));
    }

    private Set<String> labels(QueueKeys queue, Set<String> inherited) {
        String key = queue.key(CapacityKeys.LABELS);
        if (settings.verbatim(key).isEmpty() || queue.path().equals(QueueSpec.ROOT)) {
            return inherited;
        }
        Set<String> labels = new TreeSet<>(settings.list(key));
        if (!covers(inherited, labels)) {
            settings.refuse(key, "the parent may use only the labels " + new TreeSet<>(inherited));
        }
        return labels;
    }

    private String defaultLabel(QueueKeys queue, Set<String> labels, InheritedSettings parent) {
        String key = queue.key("default-node-label-expression");
        String label = settings.verbatim(key)
                .map(String::strip)
                .orElse(covers(labels, parent.labels()) ? parent.defaultLabel() : PartitionView.DEFAULT);
        if (!label.isEmpty() && !covers(labels, Set.of(label))) {
            settings.refuse(key, "'" + label + "' is not among the queue's " + CapacityKeys.LABELS);
        }
        return label;
    }

    private static boolean covers(Set<String> labels, Set<String> others) {
        return labels.contains(QueueSpec.ANY_PARTITION) || labels.containsAll(others);
    }

    private QueueTerms terms(QueueKeys queue, QueueTerms parent) {
        QueueTerms defaults = QueueTerms.defaultsFor(queue.path());
        Optional<Duration> maximum = lifetime(queue.key("maximum-application-lifetime"), parent.maximumLifetime());
        Predicate<Duration> isAllowed = time -> maximum.isEmpty() || time.compareTo(maximum.get()) <= 0;
        String defaultKey = queue.key("default-application-lifetime");
        Optional<Duration> usual = lifetime(defaultKey, parent.defaultLifetime().filter(isAllowed));
        if (usual.isPresent() && !isAllowed.test(usual.get())) {
            settings.refuse(
                    defaultKey,
                    "exceeds the queue's maximum-application-lifetime, "
                            + maximum.orElseThrow().toSeconds());
        }
        return new QueueTerms(
                access(queue.key("acl_submit_applications"), defaults.submit()),
                access(queue.key("acl_administer_queue"), defaults.administer()),
                (int) settings.integer(queue.key("default-application-priority"), 0),
                usual,
                maximum,
                queue.key(CapacityKeys.MAXIMUM_CAPACITY));
    }

    private AccessList access(String key, AccessList fallback) {
        return settings.verbatim(key).map(AccessList::parse).orElse(fallback);
    }

    /** Seconds, where 0 stands for no limit and -1 for the inherited one. */
    private Optional<Duration> lifetime(String key, Optional<Duration> inherited) {
        long seconds = settings.integer(key, -1);
        return seconds < 0
                ? inherited
                : Optional.of(Duration.ofSeconds(seconds)).filter(time -> !time.isZero());
    }

    private Map<String, UserShares.Weight> weights(QueueKeys queue, Map<String, UserShares.Weight> inherited) {
        Map<String, UserShares.Weight> weights = new HashMap<>(inherited);
        for (String user : queue.between(USER_SETTINGS, WEIGHT)) {
            String key = queue.key(USER_SETTINGS + user + WEIGHT);
            weights.put(user, new UserShares.Weight(settings.nonNegative(key, 1), key));
        }
        return weights;
    }
}
