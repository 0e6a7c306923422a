package dev.bobbin.cluster.protocol;

import dev.bobbin.api.queue.AccessList;
import dev.bobbin.api.resource.ResourceTypes;
import dev.bobbin.api.settings.ConfigurationException;
import dev.bobbin.api.settings.Durations;
import dev.bobbin.api.settings.Settings;
import dev.bobbin.config.Protection;
import dev.bobbin.kernel.HeartbeatInterval;
import dev.bobbin.kernel.KernelSettings;
import java.time.Duration;
import java.util.Optional;

/**
 * The settings of a cluster, and those of its kernel.
 *
 * @param missedHeartbeats how many a node may miss before it gets no new containers
 * @param containerExpiry how long a fetched container may go unstarted
 * @param fixedNodeWait the site's own {@link #nodeWait}
 * @param maxAttempts for applications that do not say
 * @param attemptCeiling the most that an application may ask for
 * @param masterBlacklistShare the fraction of nodes that an application's masters may come to avoid
 * @param finishedApplications how many to remember
 * @param logAggregationWait how long after an application's end its nodes have to report on its logs
 * @param administrators besides the daemon's user, whom only the daemon's servers know
 * @param maxAskRows how many rows all applications' tables of asks and blacklists may have together
 */
public record ClusterSettings(
        int missedHeartbeats,
        Duration nodeExpiry,
        Duration masterExpiry,
        Duration containerExpiry,
        Optional<Duration> fixedNodeWait,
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
    private static final String HEARTBEAT = RM + "nodemanagers.heartbeat-interval-";
    private static final String NODE_WAIT = RM + "work-preserving-recovery.scheduling-wait-ms";
    private static final long LOG_WAIT_MILLIS = 600_000;

    /** Hadoop's client hangs up after 10 s without a call, so a node would connect and authenticate for each heartbeat. */
    private static final long LONGEST_HEARTBEAT_MILLIS = 9000;

    /**
     * Reads Hadoop's properties, with Hadoop's defaults.
     *
     * @throws ConfigurationException for a value out of range
     */
    public static ClusterSettings from(Settings settings, ResourceTypes resourceTypes) {
        int maxAttempts = count(settings, RM + "am.max-attempts", 2, 1);
        Duration nodeExpiry = settings.millis("yarn.nm.liveness-monitor.expiry-interval-ms", Duration.ofMinutes(10));
        long logWait = settings.integer("yarn.log-aggregation-status.time-out.ms", LOG_WAIT_MILLIS);
        int rowsOfHeap = (int) Math.min(Integer.MAX_VALUE, Runtime.getRuntime().maxMemory() / HEAP_PER_ASK_ROW);
        return new ClusterSettings(
                count(settings, MISSED_HEARTBEATS, 5, 1),
                nodeExpiry,
                settings.millis("yarn.am.liveness-monitor.expiry-interval-ms", Duration.ofMinutes(15)),
                settings.millis(RM + "rm.container-allocation.expiry-interval-ms", Duration.ofMinutes(10)),
                settings.text(NODE_WAIT).map(unused -> Duration.ofMillis(count(settings, NODE_WAIT, 0, 0))),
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
                        heartbeatInterval(settings, nodeExpiry),
                        Duration.ofMillis(count(settings, KernelSettings.HANG_LIMIT, 2000, 100)),
                        Duration.ofMillis(count(settings, KernelSettings.STALL_LIMIT, 2000, 1000)),
                        settings.parse("bobbin.scheduler.half-life", Durations::parse)
                                .orElse(Duration.ofDays(7))));
    }

    /** An interval that the site has set is fixed, unless Hadoop's scaling gives it a range. */
    private static HeartbeatInterval heartbeatInterval(Settings settings, Duration nodeExpiry) {
        long least = count(settings, HEARTBEAT + "ms", 1000, 1);
        long most;
        if (settings.flag(HEARTBEAT + "scaling-enable", false)) {
            most = settings.integer(HEARTBEAT + "max-ms", 1000);
        } else {
            most = settings.text(HEARTBEAT + "ms").isPresent() ? least : LONGEST_HEARTBEAT_MILLIS;
        }
        // A few lost heartbeats must not make a node expire.
        most = Math.min(most, nodeExpiry.toMillis() / 10);
        return new HeartbeatInterval(Duration.ofMillis(least), Duration.ofMillis(Math.max(least, most)));
    }

    /** How long after a start so many nodes are waited for. Each learns of the start only at its next heartbeat. */
    public Duration nodeWait(int nodes) {
        long heartbeats = 5 * kernel.heartbeatInterval().at(nodes).toMillis();
        return fixedNodeWait.orElse(Duration.ofMillis(Math.max(10_000, heartbeats)));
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
                missedHeartbeats,
                nodeExpiry,
                masterExpiry,
                containerExpiry,
                fixedNodeWait,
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
