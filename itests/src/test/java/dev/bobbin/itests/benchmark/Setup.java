package dev.bobbin.itests.benchmark;

import dev.bobbin.itests.rig.Make;
import dev.bobbin.itests.rig.ManagersUnderLoad;
import dev.bobbin.itests.rig.Workspace;
import dev.bobbin.itests.traffic.Plan;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.hadoop.yarn.conf.YarnConfiguration;

/** How the ResourceManager is set up. Loads of one setup that follow each other share a process, and so its warming. */
enum Setup {
    CAPACITY,
    FAIR,
    /** Hadoop schedules every millisecond, and not on heartbeats. Both take constraints. */
    ASYNCHRONOUS,
    /** With a store. From here on, nodes call as they are told. */
    RECOVERING,
    /** Two under high availability, with ZooKeeper's default session of 10 s. */
    PAIR,
    /** With a heap of 8 GB. */
    LARGE;

    /** Whatever the load, so that it meets the same queues in a new process as in one that has served others. */
    static final int FIRST_QUEUES = 20;

    private static final String SCHEDULER = "yarn.scheduler.capacity.";
    private static final String RESOURCE_MANAGER = "org.apache.hadoop.yarn.server.resourcemanager.";
    private static final int USERS = 500;

    /** Whether its loads are about speed, for which the compiler must have done its work. */
    boolean needsWarming() {
        return compareTo(RECOVERING) < 0;
    }

    /** Configured, and not started. */
    ManagersUnderLoad prepare(Make make, Plan plan) {
        ManagersUnderLoad managers = new ManagersUnderLoad(
                make, this == PAIR, settings(make, plan), this == LARGE ? List.of("-Xmx8g") : List.of());
        managers.write("resource-types.xml", Map.of("yarn.resource-types", "yarn.io/gpu"));
        writeQueues(managers, FIRST_QUEUES);
        return managers;
    }

    private Map<String, String> settings(Make make, Plan plan) {
        Map<String, String> settings = new HashMap<>();
        settings.put("yarn.scheduler.minimum-allocation-mb", "8");
        settings.put("yarn.scheduler.maximum-allocation-mb", "65536");
        settings.put("yarn.scheduler.maximum-allocation-vcores", "32");
        settings.put("yarn.log-aggregation-enable", "false");
        // The users have no accounts to look up.
        settings.put(
                "hadoop.user.group.static.mapping.overrides",
                IntStream.range(0, USERS)
                        .mapToObj(user -> Plan.user(user) + "=;")
                        .collect(Collectors.joining()));
        if (needsWarming()) {
            // The nodes keep the interval of their plan, which differs from load to load.
            settings.put("yarn.scheduler.skip.node.multiplier", "100");
        } else if (make == Make.HADOOP) {
            // It does not adapt its interval, so it gets about the one that Bobbin chooses.
            settings.put(YarnConfiguration.RM_NM_HEARTBEAT_INTERVAL_MS, "" + Math.max(1000, plan.nodes() / 10));
        }
        if (make == Make.HADOOP && (this == RECOVERING || this == PAIR)) {
            settings.put(YarnConfiguration.RECOVERY_ENABLED, "true");
            settings.put(
                    YarnConfiguration.RM_STORE,
                    RESOURCE_MANAGER + (this == PAIR ? "recovery.ZKRMStateStore" : "recovery.FileSystemRMStateStore"));
            settings.put(
                    YarnConfiguration.FS_RM_STATE_STORE_URI,
                    Workspace.folder("stock-store").toUri().toString());
        }
        if (this == FAIR) {
            settings.put(YarnConfiguration.RM_SCHEDULER, RESOURCE_MANAGER + "scheduler.fair.FairScheduler");
            settings.put("yarn.scheduler.fair.assignmultiple", "true");
            settings.put("yarn.scheduler.fair.dynamic.max.assign", "false");
            settings.put("yarn.scheduler.fair.max.assign", "128");
        }
        if (this == ASYNCHRONOUS) {
            settings.put("yarn.resourcemanager.placement-constraints.handler", "scheduler");
        }
        return settings;
    }

    /** Equal siblings under the root, each of which may take the whole cluster. */
    void writeQueues(ManagersUnderLoad managers, int count) {
        List<String> queues = IntStream.range(0, count).mapToObj(Plan::queue).toList();
        Map<String, String> capacity = new HashMap<>();
        BiConsumer<String, Object> set = (key, value) -> capacity.put(SCHEDULER + key, value.toString());
        set.accept("resource-calculator", "org.apache.hadoop.yarn.util.resource.DominantResourceCalculator");
        set.accept("schedule-asynchronously.enable", this == ASYNCHRONOUS);
        set.accept("schedule-asynchronously.scheduling-interval-ms", 1);
        set.accept("per-node-heartbeat.maximum-container-assignments", 128);
        set.accept("per-node-heartbeat.maximum-offswitch-assignments", 128);
        set.accept("maximum-applications", 10_000_000);
        set.accept("root.queues", String.join(",", queues));
        for (String queue : queues) {
            set.accept("root." + queue + ".capacity", "1w");
            set.accept("root." + queue + ".user-limit-factor", -1);
        }
        set.accept("root." + Plan.queue(0) + ".minimum-user-limit-percent", 10);
        managers.write("capacity-scheduler.xml", capacity);
        managers.write(
                "fair-scheduler.xml",
                queues.stream()
                        .map("<queue name='%s'/>"::formatted)
                        .collect(Collectors.joining(
                                "",
                                "<allocations><defaultQueueSchedulingPolicy>drf</defaultQueueSchedulingPolicy>",
                                "</allocations>")));
    }
}
