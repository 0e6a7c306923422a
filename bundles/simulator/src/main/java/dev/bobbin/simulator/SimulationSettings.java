package dev.bobbin.simulator;

import dev.bobbin.api.plugin.PluginKind;
import dev.bobbin.api.resource.ResourceType;
import dev.bobbin.api.settings.Setting;
import dev.bobbin.cluster.protocol.ClusterSettings;
import dev.bobbin.config.Configuration;
import dev.bobbin.config.Overrides;
import dev.bobbin.simulator.workload.Task;
import dev.bobbin.simulator.workload.Workload;
import dev.bobbin.simulator.workload.WorkloadJob;
import dev.bobbin.simulator.workload.WorkloadNode;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Makes the settings under which a workload runs. */
final class SimulationSettings {
    private static final String FOREVER = Long.toString(Long.MAX_VALUE / 1_000_000_000 * 1000);
    private static final String MANY = Integer.toString(Integer.MAX_VALUE);
    private static final String CAPACITY = "yarn.scheduler.capacity.";
    private static final String POLICY = "bobbin.policy.";
    private static final String TYPES = "yarn.resource-types";

    /** The source of what a variant sets. */
    static final String GIVEN = "--set";

    private static final Pattern QUEUE_PART = Pattern.compile("[^\\s,$]+");

    private SimulationSettings() {}

    /**
     * Loads an operator's configuration or, without one, makes one in which the workload's queues are equals.
     *
     * @param scratch an empty folder, which must last as long as the result is used
     * @param reads hears each key that is looked up
     */
    static Configuration of(
            Workload workload, Optional<Path> conf, Variant variant, Path scratch, Consumer<String> reads) {
        Map<String, String> settings = new TreeMap<>(conf.isPresent() ? Map.of() : ownQueues(workload));
        variant.policies().forEach((kind, name) -> settings.put(POLICY + kind.label(), name.replace('+', ',')));

        Set<String> types = new TreeSet<>(
                conf.map(folder -> Configuration.load(folder).settings().list(TYPES))
                        .orElse(List.of()));
        Stream.of(
                        workload.nodes().stream().map(WorkloadNode::capacity),
                        workload.tasks().map(Task::size),
                        workload.jobs().stream().map(WorkloadJob::master))
                .flatMap(amounts -> amounts)
                .forEach(amounts -> types.addAll(amounts.keySet()));
        types.removeAll(Set.of(ResourceType.MEMORY, ResourceType.VCORES));
        types.add(ResourceType.GPU);
        settings.put(TYPES, String.join(",", types));
        if (workload.isInMillicores()) {
            settings.putAll(unbounded(ResourceType.VCORES));
        }

        // Simulated nodes and masters call only when they have something to say.
        Stream.of(
                        "yarn.nm.liveness-monitor.expiry-interval-ms",
                        "yarn.am.liveness-monitor.expiry-interval-ms",
                        "yarn.resourcemanager.rm.container-allocation.expiry-interval-ms")
                .forEach(key -> settings.put(key, FOREVER));
        settings.putAll(Map.of(
                ClusterSettings.MISSED_HEARTBEATS,
                MANY,
                ClusterSettings.MAX_ASK_ROWS,
                MANY,
                "yarn.acl.enable",
                "false"));

        List<Setting> all = new ArrayList<>();
        settings.forEach((key, value) -> all.add(new Setting(key, value, "made for the workload")));
        variant.settings().forEach((key, value) -> all.add(new Setting(key, value, GIVEN)));
        for (PluginKind kind : variant.policies().keySet()) {
            if (variant.settings().containsKey(POLICY + kind.label())) {
                throw new IllegalArgumentException(
                        "Give either --" + kind.label() + " or " + GIVEN + " " + POLICY + kind.label() + ".");
            }
        }
        return Configuration.load(conf.orElse(scratch), new Overrides(all, reads));
    }

    private static Map<String, String> unbounded(String type) {
        return Map.of(
                TYPES + "." + type + ".minimum-allocation",
                "1",
                TYPES + "." + type + ".increment-allocation",
                "1",
                TYPES + "." + type + ".maximum-allocation",
                MANY);
    }

    /** Fair makes the same queues by itself. */
    private static Map<String, String> ownQueues(Workload workload) {
        Map<String, String> settings = new HashMap<>(Map.of(
                "bobbin.policy.calculator",
                "dominant",
                "bobbin.policy.placement",
                "scheduler",
                CAPACITY + "maximum-applications",
                MANY,
                CAPACITY + "maximum-am-resource-percent",
                "0.5",
                CAPACITY + "user-limit-factor",
                "-1"));
        settings.putAll(unbounded(ResourceType.MEMORY));
        settings.putAll(unbounded(ResourceType.VCORES));
        List<String> labels = workload.nodes().stream()
                .map(WorkloadNode::partition)
                .filter(label -> !label.isEmpty())
                .distinct()
                .toList();
        Map<String, Set<String>> children = new HashMap<>();
        workload.jobs().stream().map(job -> job.header().queue()).distinct().forEach(queue -> {
            String path = "root";
            for (String part : queue.replaceFirst("^root\\.", "").split("\\.", -1)) {
                if (!QUEUE_PART.matcher(part).matches()) {
                    throw new IllegalArgumentException("The workload names the queue '" + queue
                            + "'. A queue's path is names between dots, without spaces, commas or '$'.");
                }
                children.computeIfAbsent(path, parent -> new TreeSet<>()).add(part);
                path += "." + part;
                settings.put(CAPACITY + path + ".capacity", "1w");
                for (String label : labels) {
                    settings.put(CAPACITY + path + ".accessible-node-labels." + label + ".capacity", "1w");
                }
            }
        });
        children.forEach((parent, names) -> settings.put(CAPACITY + parent + ".queues", String.join(",", names)));
        return settings;
    }
}
