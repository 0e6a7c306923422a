package dev.bobbin.hadoop.rm.client;

import dev.bobbin.api.plugin.PluginKind;
import dev.bobbin.api.resource.Resources;
import dev.bobbin.api.view.Entitlement;
import dev.bobbin.api.view.PartitionView;
import dev.bobbin.cluster.report.ApplicationReport;
import dev.bobbin.cluster.report.QueueActivity;
import dev.bobbin.cluster.report.QueueDetail;
import dev.bobbin.kernel.protocol.QueueReport;
import dev.bobbin.kernel.protocol.Usage;
import dev.bobbin.resourcemanager.client.ClusterReports;
import dev.bobbin.resourcemanager.client.QueueFigures;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.hadoop.yarn.proto.YarnProtos.QueueInfoProto;
import org.apache.hadoop.yarn.proto.YarnProtos.QueueStateProto;
import org.apache.hadoop.yarn.proto.YarnProtos.QueueStatisticsProto;

/**
 * Writes the reports on queues.
 *
 * @param isFair whether they take the form of Hadoop's Fair Scheduler, as the route {@code scheduler} then does
 */
record QueueMessages(ClusterReports reports, boolean isFair) {
    static QueueMessages of(ClusterReports reports) {
        return new QueueMessages(
                reports, "fair".equals(reports.policies().policies().get(PluginKind.SCHEDULER)));
    }

    /** Capacities are fractions of the parent's, and the current capacity is a fraction of the queue's own. */
    QueueInfoProto.Builder describe(QueueFigures figures, QueueReport parent, int depth) {
        return describe(figures, parent, depth, reports.details(paths(figures.report(), depth), PartitionView.DEFAULT));
    }

    private static Stream<String> paths(QueueReport queue, int depth) {
        Stream<QueueReport> children = depth > 0 ? queue.children().stream() : Stream.empty();
        return Stream.concat(Stream.of(queue.path()), children.flatMap(child -> paths(child, depth - 1)));
    }

    private QueueInfoProto.Builder describe(
            QueueFigures figures, QueueReport parent, int depth, Map<String, QueueDetail> details) {
        QueueReport queue = figures.report();
        Entitlement entitlement = queue.entitlement();
        QueueInfoProto.Builder info = QueueInfoProto.newBuilder()
                .setSchedulerType(isFair ? "FairScheduler" : "CapacityScheduler")
                .setQueueName(QueueQueries.lastPart(queue.path()))
                .setQueuePath(queue.path())
                .setState(
                        switch (queue.state()) {
                            case RUNNING -> QueueStateProto.Q_RUNNING;
                            case STOPPED -> QueueStateProto.Q_STOPPED;
                            case DRAINING -> QueueStateProto.Q_DRAINING;
                        })
                .setCapacity(memoryShare(
                        entitlement.guarantee(), parent.entitlement().guarantee()))
                .setMaximumCapacity(
                        memoryShare(entitlement.maximum(), parent.entitlement().maximum()))
                .setCurrentCapacity((float) queue.usage().used().dominantShareOf(entitlement.guarantee()))
                .setWeight((float) entitlement.weight())
                .addAllAccessibleNodeLabels(queue.partitions())
                .setQueueStatistics(statistics(figures));
        if (!queue.defaultPartition().isEmpty()) {
            info.setDefaultNodeLabelExpression(queue.defaultPartition());
        }
        Optional.ofNullable(details.get(queue.path())).ifPresent(detail -> addTraits(info, queue, detail.traits()));
        if (depth > 0) {
            figures.children().forEach(child -> info.addChildQueues(describe(child, queue, depth - 1, details)));
        }
        return info;
    }

    private void addTraits(QueueInfoProto.Builder info, QueueReport queue, Map<String, Object> traits) {
        info.setMaxParallelApps(traits.get("maxParallelApps") instanceof Integer most ? most : Integer.MAX_VALUE);
        if (!isFair) {
            info.setPreemptionDisabled(!Boolean.FALSE.equals(traits.get("preemptionDisabled")))
                    .setIntraQueuePreemptionDisabled(true);
            if (traits.get("weight") instanceof Double weight) {
                info.setWeight(weight.floatValue());
            }
            return;
        }
        Resources least = traits.get("configuredMinResource") instanceof Resources amount ? amount : Resources.NONE;
        Entitlement entitlement = queue.entitlement();
        // Under Fair this field has the opposite meaning: Hadoop's command prints "enabled" for true.
        info.setPreemptionDisabled(!Boolean.FALSE.equals(traits.get("preemptable")))
                .setMaxRunningApp(info.getMaxParallelApps())
                .setMinResourceMemory(least.memory())
                .setMinResourceVCore(vcores(least))
                .setMaxResourceMemory(entitlement.maximum().memory())
                .setMaxResourceVCore(vcores(entitlement.maximum()))
                .setReservedResourceMemory(queue.usage().reserved().memory())
                .setReservedResourceVCore(vcores(queue.usage().reserved()))
                .setSteadyFairShareMemory(entitlement.guarantee().memory())
                .setSteadyFairShareVCore(vcores(entitlement.guarantee()));
    }

    private static int vcores(Resources amount) {
        return (int) Math.min(amount.vcores(), Integer.MAX_VALUE);
    }

    private static float memoryShare(Resources part, Resources whole) {
        return whole.memory() == 0 ? 0 : (float) part.memory() / (float) whole.memory();
    }

    /** {@code yarn top} adds up those of root's children. */
    private static QueueStatisticsProto statistics(QueueFigures queue) {
        QueueActivity activity = queue.activity();
        Usage usage = queue.report().usage();
        return QueueStatisticsProto.newBuilder()
                .setNumAppsSubmitted(activity.submitted())
                .setNumAppsPending(activity.count(ApplicationReport.State.ACCEPTED))
                .setNumAppsRunning(activity.count(ApplicationReport.State.RUNNING))
                .setNumAppsCompleted(activity.count(ApplicationReport.State.FINISHED))
                .setNumAppsFailed(activity.count(ApplicationReport.State.FAILED))
                .setNumAppsKilled(activity.count(ApplicationReport.State.KILLED))
                .setNumActiveUsers(activity.users())
                .setAvailableMemoryMB(queue.available().memory())
                .setAvailableVCores(queue.available().vcores())
                .setAllocatedMemoryMB(usage.used().memory())
                .setAllocatedVCores(usage.used().vcores())
                .setAllocatedContainers(usage.containers())
                .setPendingMemoryMB(usage.pending().memory())
                .setPendingVCores(usage.pending().vcores())
                .setPendingContainers(usage.pendingContainers())
                .setReservedMemoryMB(usage.reserved().memory())
                .setReservedVCores(usage.reserved().vcores())
                .setReservedContainers(usage.reservedContainers())
                .build();
    }
}
