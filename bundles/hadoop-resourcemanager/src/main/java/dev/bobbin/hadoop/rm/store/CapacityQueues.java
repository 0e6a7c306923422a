package dev.bobbin.hadoop.rm.store;

import dev.bobbin.api.queue.QueueSpec;
import dev.bobbin.api.settings.Settings;
import dev.bobbin.cluster.recovery.LiveApplication;
import java.io.IOException;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The queues that Hadoop's Capacity Scheduler will start with. It ends an application whose queue it does not find among them. */
final class CapacityQueues {
    private static final String PREFIX = "yarn.scheduler.capacity.";

    private final Settings settings;
    private final Set<String> declared = new HashSet<>();
    private final Map<String, Long> usesOfName;

    /**
     * @param settings with the queue file, or what stands in for it
     * @param inUse the paths of the live applications' queues, some of which Hadoop may create
     */
    CapacityQueues(Settings settings, Collection<String> inUse) {
        this.settings = settings;
        if (settings.text("yarn.resourcemanager.scheduler.class")
                .map(name -> name.endsWith("CapacityScheduler"))
                .orElse(true)) {
            declare(QueueSpec.ROOT);
        }
        usesOfName = Stream.concat(declared.stream(), inUse.stream())
                .distinct()
                .collect(Collectors.groupingBy(CapacityQueues::lastPart, Collectors.counting()));
    }

    private void declare(String path) {
        declared.add(path);
        children(path).forEach(name -> declare(path + "." + name));
    }

    private List<String> children(String path) {
        return settings.list(PREFIX + path + ".queues");
    }

    private static String lastPart(String path) {
        return path.substring(path.lastIndexOf('.') + 1);
    }

    /**
     * What to call an application's queue. Before 3.3, Hadoop knows a leaf only by the last part of its path, and later versions take that
     * wherever it is unique. Under another scheduler, or without any queues, the path stays.
     *
     * @throws IOException if Hadoop would not find the queue
     */
    String nameFor(LiveApplication application) throws IOException {
        String path = application.queue();
        if (declared.size() <= 1
                || !path.startsWith(QueueSpec.ROOT + ".")
                || application.state().isFinal()) {
            return path;
        }
        if (declared.contains(path) && children(path).isEmpty()) {
            return usesOfName.getOrDefault(lastPart(path), 0L) == 1 ? lastPart(path) : path;
        }
        if (declared.contains(path)
                || declared.stream().noneMatch(parent -> path.startsWith(parent + ".") && createsQueues(parent))) {
            throw new IOException("Hadoop would end " + application.id() + ", since its Capacity Scheduler has no leaf "
                    + path + ". Declare that queue, or first move the application or let it end.");
        }
        return path;
    }

    private boolean createsQueues(String parent) {
        return Stream.of(".auto-create-child-queue.enabled", ".auto-queue-creation-v2.enabled")
                .anyMatch(key -> settings.flag(PREFIX + parent + key, false));
    }
}
