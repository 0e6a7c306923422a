package dev.bobbin.scheduler.capacity;

import dev.bobbin.api.queue.QueueCatalogue;
import dev.bobbin.api.queue.QueueChoice;
import dev.bobbin.api.queue.QueueSpec;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/**
 * Turns the name of a queue into a leaf that exists or may be created.
 *
 * @param queues as {@link QueueCatalogue#named}
 */
record LeafResolver(QueueConfigs configs, Function<String, List<QueueSpec>> queues) {
    /** Longer than any real path, and short enough to bound the work that a submitter can cause. */
    private static final int LONGEST_NAME = 1024;

    /** As they are before any queue has been created. */
    static LeafResolver declaredIn(QueueConfigs configs) {
        Map<String, List<QueueSpec>> byName =
                new HashMap<>(configs.declaredQueues().collect(Collectors.groupingBy(QueueSpec::name)));
        configs.declaredQueues().forEach(queue -> byName.put(queue.path(), List.of(queue)));
        return new LeafResolver(configs, name -> byName.getOrDefault(name, List.of()));
    }

    Optional<QueueChoice> leaf(String name, boolean mayCreate) {
        return path(name).flatMap(path -> {
            List<QueueSpec> existing = queues.apply(path);
            if (existing.isEmpty() ? !mayCreate : !existing.get(0).isLeaf()) {
                return Optional.empty();
            }
            // A created leaf is described even if it exists, so that it outlasts a refresh.
            return configs.creatable(path)
                    .<QueueChoice>map(QueueChoice.Created::new)
                    .or(() -> existing.stream()
                            .<QueueChoice>map(leaf -> new QueueChoice.Existing(path))
                            .findAny());
        });
    }

    boolean exists(String name) {
        return path(name).filter(path -> !queues.apply(path).isEmpty()).isPresent();
    }

    /** Whether there is, or could be, a leaf below a queue. */
    boolean mayBeParent(String name) {
        return path(name)
                .filter(path -> configs.isParent(path)
                        || configs.creatable(path + "." + CapacityKeys.WILDCARD).isPresent())
                .isPresent();
    }

    /** The first part of a name may be the last part of any one queue's path. */
    private Optional<String> path(String name) {
        int dot = name.indexOf('.');
        List<QueueSpec> namesakes = queues.apply(dot < 0 ? name : name.substring(0, dot));
        // Declared queues win, or anyone could spoil a mapping by creating a namesake of its target.
        List<QueueSpec> starts = prefer(
                prefer(namesakes, queue -> configs.isDeclared(queue.path())), queue -> queue.isLeaf() == (dot < 0));
        return starts.size() == 1 && name.length() <= LONGEST_NAME
                ? Optional.of(starts.get(0).path() + (dot < 0 ? "" : name.substring(dot)))
                : Optional.empty();
    }

    private static List<QueueSpec> prefer(List<QueueSpec> candidates, Predicate<QueueSpec> isPreferred) {
        List<QueueSpec> preferred = candidates.stream().filter(isPreferred).toList();
        return preferred.isEmpty() ? candidates : preferred;
    }
}
