package dev.bobbin.cluster.protocol;

import dev.bobbin.api.queue.AccessList;
import dev.bobbin.api.resource.ResourceTypes;
import dev.bobbin.api.settings.ConfigurationException;
import dev.bobbin.api.settings.Durations;
import dev.bobbin.api.settings.Settings;
import dev.bobbin.config.Protection;
import dev.bobbin.kernel.KernelSettings;
import java.time.Duration;

/**
 * The settings of a cluster, and those of its kernel.
 *
 * @param nodeLateness how long a node may go unheard before it gets no new containers
 * @param containerExpiry how long a fetched container may go unstarted
 * @param nodeWait how long after the start the largest node does not yet cap the size of containers
 * @param maxAttempts for applications that do not say
 * @param attemptCeiling the most that an application may ask for
 * @param masterBlacklistShare the fraction of nodes that an application's masters may come to avoid
 * @param finishedApplications how many to remember
 * @param logAggregationWait how long after an application's end its nodes have to report on its logs
 * @param administrators besides the daemon's user, whom only the daemon's servers know
 * @param maxAskRows how many rows all applications' tables of asks and blacklists may have together
 */
public record ClusterSettings(
        Duration nodeLateness,
        Duration nodeExpiry,
        Duration masterExpiry,
        Duration containerExpiry,
        Duration nodeWait,
        int maxAttempts,
        int attemptCeiling,
        double masterBlacklistShare,
        int maxPriority,
        int finishedApplications,
        boolean aggregatesLogs,
        Duration logAggregationWait,
        boolean aclsEnabled,
        AccessList administrators,
        int maxAskRows,
        KernelSettings kernel) {
    /** How many heartbeats a node may miss before it gets no new containers. */
    public static final String MISSED_HEARTBEATS = "yarn.scheduler.skip.node.multiplier";

    public static final String MAX_ASK_ROWS = "bobbin.scheduler.max-ask-rows";

    /** Several times what a row takes, since the heap holds much else. */
    private static final long HEAP_PER_ASK_ROW = 4096;

    private static final String RM = "yarn.resourcemanager.";
    private static final long LOG_WAIT_MILLIS = 600_000;

    /**
     * Reads Hadoop's properties, with Hadoop's defaults.
     *
     * @throws ConfigurationException for a value out of range
     */
    public static ClusterSettings from(Settings settings, ResourceTypes resourceTypes) {
        int maxAttempts = count(settings, RM + "am.max-attempts", 2, 1);
        Duration heartbeat = Duration.ofMillis(count(settings, RM + "nodemanagers.heartbeat-interval-ms", 1000, 1));
        long logWait = settings.integer("yarn.log-aggregation-status.time-out.ms", LOG_WAIT_MILLIS);
        int rowsOfHeap = (int) Math.min(Integer.MAX_VALUE, Runtime.getRuntime().maxMemory() / HEAP_PER_ASK_ROW);
        return new ClusterSettings(
                heartbeat.multipliedBy(count(settings, MISSED_HEARTBEATS, 5, 1)),
                settings.millis("yarn.nm.liveness-monitor.expiry-interval-ms", Duration.ofMinutes(10)),
                settings.millis("yarn.am.liveness-monitor.expiry-interval-ms", Duration.ofMinutes(15)),
                settings.millis(RM + "rm.container-allocation.expiry-interval-ms", Duration.ofMinutes(10)),
                Duration.ofMillis(count(settings, RM + "work-preserving-recovery.scheduling-wait-ms", 10_000, 0)),
                maxAttempts,
                count(settings, RM + "am.global.max-attempts", maxAttempts, 1),
                settings.flag(RM + "am-scheduling.node-blacklisting-enabled", true)
                        ? settings.decimal(RM + "am-scheduling.node-blacklisting-disable-threshold", 0.2)
                        : 0,
                count(settings, "yarn.cluster.max-application-priority", 0, 0),
                count(settings, RM + "max-completed-applications", 1000, 0),
                settings.flag("yarn.log-aggregation-enable", false),
                Duration.ofMillis(logWait > 0 ? logWait : LOG_WAIT_MILLIS),
                Protection.of(settings).appliesAcls(),
                Protection.administrators(settings),
                count(settings, MAX_ASK_ROWS, rowsOfHeap, 2),
                new KernelSettings(
                        resourceTypes,
                        heartbeat,
                        Duration.ofMillis(count(settings, KernelSettings.HANG_LIMIT, 2000, 100)),
                        Duration.ofMillis(count(settings, KernelSettings.STALL_LIMIT, 2000, 1000)),
                        settings.parse("bobbin.scheduler.half-life", Durations::parse)
                                .orElse(Duration.ofDays(7))));
    }

    public ResourceTypes resourceTypes() {
        return kernel.resourceTypes();
    }

    /** Whether failed launches have any bearing on where work goes. */
    public boolean avoidsFailingNodes() {
        return masterBlacklistShare > 0;
    }

    public ClusterSettings withAdministratorsOf(ClusterSettings other) {
        return with(maxPriority, other.administrators);
    }

    public ClusterSettings withMaxPriorityOf(ClusterSettings other) {
        return with(other.maxPriority, administrators);
    }

    private ClusterSettings with(int otherMaxPriority, AccessList otherAdministrators) {
        return new ClusterSettings(
                nodeLateness,
                nodeExpiry,
                masterExpiry,
                containerExpiry,
                nodeWait,
                maxAttempts,
                attemptCeiling,
                masterBlacklistShare,
                otherMaxPriority,
                finishedApplications,
                aggregatesLogs,
                logAggregationWait,
                aclsEnabled,
                otherAdministrators,
                maxAskRows,
                kernel);
    }

    private static int count(Settings settings, String key, int fallback, int least) {
        return (int) settings.integer(key, fallback, least, Integer.MAX_VALUE);
    }
}
