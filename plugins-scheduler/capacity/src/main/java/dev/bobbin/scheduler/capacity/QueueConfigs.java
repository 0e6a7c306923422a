package dev.bobbin.scheduler.capacity;

import dev.bobbin.api.queue.AccessList;
import dev.bobbin.api.queue.QueueSpec;
import dev.bobbin.api.queue.QueueTerms;
import dev.bobbin.api.view.QueueView;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/** Finds the settings of any queue, declared or created. */
final class QueueConfigs {
    private final Map<String, QueueConfig> declared;

    QueueConfigs(Map<String, QueueConfig> declared) {
        this.declared = declared;
    }

    QueueSpec root() {
        return Objects.requireNonNull(declared.get(QueueSpec.ROOT)).spec();
    }

    Stream<QueueSpec> declaredQueues() {
        return declared.values().stream().map(QueueConfig::spec);
    }

    boolean isDeclared(String path) {
        return declared.containsKey(path);
    }

    /** Of a queue that is not draining. */
    QueueConfig of(QueueView queue) {
        QueueConfig config = declared.get(queue.path());
        return config != null
                ? config
                : of(queue.parent().orElseThrow())
                        .created(lastPart(queue.path()), queue.children().isEmpty())
                        .orElseThrow();
    }

    LeafSettings leaf(QueueView queue) {
        return of(queue).leaf().orElseThrow();
    }

    static List<? extends QueueView> plannedChildren(QueueView parent) {
        return parent.children().stream().filter(child -> !child.isDraining()).toList();
    }

    /** The leaf to create at a path, if a parent on the way allows it. */
    Optional<QueueSpec> creatable(String path) {
        return declared.containsKey(path)
                ? Optional.empty()
                : lineage(path, true).map(line -> merge(path, line));
    }

    /** The configs from the nearest declared queue down to a path. */
    private Optional<List<QueueConfig>> lineage(String path, boolean isLeaf) {
        QueueConfig known = declared.get(path);
        if (known != null) {
            return Optional.of(List.of(known));
        }
        int dot = path.lastIndexOf('.');
        if (dot < 0 || lastPart(path).isBlank()) {
            return Optional.empty();
        }
        return lineage(path.substring(0, dot), false).flatMap(above -> {
            Optional<QueueConfig> child = above.get(above.size() - 1).created(lastPart(path), isLeaf);
            return child.map(
                    last -> Stream.concat(above.stream(), Stream.of(last)).toList());
        });
    }

    /** The kernel creates parents without settings, so the leaf carries what its created ancestors pass down. */
    private static QueueSpec merge(String path, List<QueueConfig> lineage) {
        List<QueueSpec> created =
                lineage.stream().skip(1).map(QueueConfig::spec).toList();
        QueueSpec leaf = created.get(created.size() - 1);
        QueueTerms terms = leaf.terms();
        return new QueueSpec(
                path,
                true,
                List.of(),
                created.stream().allMatch(QueueSpec::isOpen),
                created.stream()
                        .flatMap(spec -> spec.maximumAllocation().stream())
                        .reduce((outer, inner) -> inner),
                leaf.partitions(),
                leaf.defaultPartition(),
                new QueueTerms(
                        union(created, QueueTerms::submit),
                        union(created, QueueTerms::administer),
                        terms.defaultPriority(),
                        terms.defaultLifetime(),
                        terms.maximumLifetime(),
                        terms.maximumSetting()));
    }

    private static AccessList union(List<QueueSpec> queues, Function<QueueTerms, AccessList> right) {
        Set<String> users = new HashSet<>();
        Set<String> groups = new HashSet<>();
        for (QueueSpec queue : queues) {
            AccessList holders = right.apply(queue.terms());
            users.addAll(holders.users());
            groups.addAll(holders.groups());
        }
        return new AccessList(users, groups);
    }

    /** Whether a queue is declared and may have children. */
    boolean isParent(String path) {
        QueueConfig config = declared.get(path);
        return config != null && !config.spec().isLeaf();
    }

    private static String lastPart(String path) {
        return path.substring(path.lastIndexOf('.') + 1);
    }
}
