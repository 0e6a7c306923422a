package dev.bobbin.web.rm.hadoop;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.bobbin.api.resource.Resources;
import dev.bobbin.api.view.Headcount;
import dev.bobbin.kernel.protocol.QueueReport;
import dev.bobbin.kernel.protocol.Usage;
import dev.bobbin.web.http.Json;
import java.util.Map;

/** The route {@code scheduler} as Hadoop's Fair Scheduler answers it. */
record FairSchedulerInfo(QueueTrees queues) {
    ObjectNode info() {
        return Json.object().put("type", "fairScheduler").set("rootQueue", describe(queues.root()));
    }

    private ObjectNode describe(QueueTrees.Queue queue) {
        QueueReport report = queue.report();
        Usage usage = report.usage();
        ObjectNode info = Json.object();
        if (report.isLeaf()) {
            Headcount count = queue.detail().headcount();
            info.put("type", "fairSchedulerLeafQueueInfo")
                    .put("numPendingApps", count.submitted() - count.started())
                    .put("numActiveApps", count.started());
        }
        info.put("queueName", report.path())
                .put("maxApps", queue.trait("maxParallelApps", Integer.class, Integer.MAX_VALUE))
                .put("pendingContainers", usage.pendingContainers())
                .put("allocatedContainers", usage.containers())
                .put("reservedContainers", usage.reservedContainers())
                .put("schedulingPolicy", queue.trait("schedulingPolicy", String.class, "fair"))
                .put("preemptable", queue.trait("preemptable", Boolean.class, true));
        queues.with(
                info,
                Map.of(
                        "minResources", queue.amount("configuredMinResource", Resources.NONE),
                        "maxResources", report.entitlement().maximum(),
                        "usedResources", usage.used(),
                        "amUsedResources", queue.detail().usedByMasters(),
                        "amMaxResources", queue.amount("AMResourceLimit", Resources.NONE),
                        "demandResources", usage.used().plus(usage.pending()),
                        "steadyFairResources", report.entitlement().guarantee(),
                        "fairResources", queue.amount("fairResources", Resources.NONE),
                        "clusterResources", report.partitionTotal(),
                        "reservedResources", usage.reserved()));
        queues.with(info, Map.of("maxContainerAllocation", queue.detail().maximumAllocation()));
        return report.children().isEmpty()
                ? info
                : info.set(
                        "childQueues",
                        Json.listed("queue", queues.childrenOf(queue).map(this::describe)));
    }
}
