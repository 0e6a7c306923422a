package dev.bobbin.hadoop.rm.client;

import dev.bobbin.api.queue.QueueSpec;
import dev.bobbin.api.resource.Resources;
import dev.bobbin.api.view.Entitlement;
import dev.bobbin.api.view.PartitionView;
import dev.bobbin.cluster.report.ApplicationReport;
import dev.bobbin.hadoop.rm.calls.CallTable;
import dev.bobbin.hadoop.rm.calls.RpcCaller;
import dev.bobbin.kernel.protocol.QueueReport;
import dev.bobbin.kernel.protocol.Usage;
import dev.bobbin.resourcemanager.client.AccessChecks;
import dev.bobbin.resourcemanager.client.ApplicationFilter;
import dev.bobbin.resourcemanager.client.ClientServices;
import dev.bobbin.resourcemanager.client.Requester;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.apache.hadoop.yarn.proto.YarnProtos.QueueACLProto;
import org.apache.hadoop.yarn.proto.YarnProtos.QueueInfoProto;
import org.apache.hadoop.yarn.proto.YarnProtos.QueueStateProto;
import org.apache.hadoop.yarn.proto.YarnProtos.QueueStatisticsProto;
import org.apache.hadoop.yarn.proto.YarnProtos.QueueUserACLInfoProto;
import org.apache.hadoop.yarn.proto.YarnServiceProtos.GetQueueInfoRequestProto;
import org.apache.hadoop.yarn.proto.YarnServiceProtos.GetQueueInfoResponseProto;
import org.apache.hadoop.yarn.proto.YarnServiceProtos.GetQueueUserAclsInfoRequestProto;
import org.apache.hadoop.yarn.proto.YarnServiceProtos.GetQueueUserAclsInfoResponseProto;

/** The calls that report on queues. */
record QueueQueries(ClientServices services, ApplicationMessages messages) {
    private static final String ROOT_PREFIX = QueueSpec.ROOT + ".";

    void addTo(CallTable table) {
        table.onList(GetQueueInfoRequestProto.class, this::info)
                .on(GetQueueUserAclsInfoRequestProto.class, request -> acls());
    }

    /** Users name a queue by its path, with or without the root, or by its last part. */
    static boolean isNamed(String path, String name) {
        return path.equals(name)
                || path.equals(ROOT_PREFIX + name)
                || lastPart(path).equals(name);
    }

    private static String lastPart(String path) {
        return path.substring(path.lastIndexOf('.') + 1);
    }

    /** An unknown or ambiguous name gets an empty answer. */
    private GetQueueInfoResponseProto info(GetQueueInfoRequestProto request) {
        QueueReport root = services.cluster().queues(PartitionView.DEFAULT).orElseThrow();
        Optional<QueueReport> found = find(root, request.getQueueName());
        if (found.isEmpty()) {
            return GetQueueInfoResponseProto.getDefaultInstance();
        }
        QueueReport queue = found.get();
        QueueReport parent = root.flatten()
                .filter(other -> other.children().contains(queue))
                .findFirst()
                .orElse(queue);
        int depth = !request.getIncludeChildQueues() ? 0 : request.getRecursive() ? Integer.MAX_VALUE : 1;
        Predicate<ApplicationReport> isWithin =
                application -> (application.queue() + ".").startsWith(queue.path() + ".");
        QueueInfoProto.Builder info = describe(
                queue, parent, services.applications().all().filter(isWithin).toList(), depth);
        if (request.getIncludeApplications()) {
            Requester requester = RpcCaller.requester();
            ApplicationFilter live = ApplicationFilter.ALL
                    .onlyViewable()
                    .where(isWithin)
                    .where(application -> !application.state().isFinal());
            services.applications()
                    .outlines(requester, live)
                    .forEach(application -> info.addApplications(messages.application(application, requester)));
        }
        return GetQueueInfoResponseProto.newBuilder().setQueueInfo(info).build();
    }

    private GetQueueUserAclsInfoResponseProto acls() {
        GetQueueUserAclsInfoResponseProto.Builder response = GetQueueUserAclsInfoResponseProto.newBuilder();
        for (AccessChecks.QueueRights rights : services.access().queueRights(RpcCaller.requester())) {
            QueueUserACLInfoProto.Builder queue =
                    response.addQueueUserAclsBuilder().setQueueName(rights.path());
            if (rights.maySubmit()) {
                queue.addUserAcls(QueueACLProto.QACL_SUBMIT_APPLICATIONS);
            }
            if (rights.mayAdminister()) {
                queue.addUserAcls(QueueACLProto.QACL_ADMINISTER_QUEUE);
            }
        }
        return response.build();
    }

    private static Optional<QueueReport> find(QueueReport root, String name) {
        List<QueueReport> named =
                root.flatten().filter(queue -> isNamed(queue.path(), name)).toList();
        return named.size() == 1
                ? Optional.of(named.get(0))
                : named.stream().filter(queue -> queue.path().equals(name)).findFirst();
    }

    /** Capacities are fractions of the parent's, and the current capacity is a fraction of the queue's own. */
    private static QueueInfoProto.Builder describe(
            QueueReport queue, QueueReport parent, List<ApplicationReport> applications, int depth) {
        Entitlement entitlement = queue.entitlement();
        QueueInfoProto.Builder info = QueueInfoProto.newBuilder()
                .setQueueName(lastPart(queue.path()))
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
                .setQueueStatistics(statistics(queue, applications));
        if (!queue.defaultPartition().isEmpty()) {
            info.setDefaultNodeLabelExpression(queue.defaultPartition());
        }
        if (depth > 0) {
            Map<String, List<ApplicationReport>> byChild = applications.stream()
                    .collect(Collectors.groupingBy(application -> childOnTheWay(queue.path(), application.queue())));
            for (QueueReport child : queue.children()) {
                info.addChildQueues(describe(child, queue, byChild.getOrDefault(child.path(), List.of()), depth - 1));
            }
        }
        return info;
    }

    private static String childOnTheWay(String parent, String descendant) {
        int end = descendant.indexOf('.', parent.length() + 1);
        return end < 0 ? descendant : descendant.substring(0, end);
    }

    private static float memoryShare(Resources part, Resources whole) {
        return whole.memory() == 0 ? 0 : (float) part.memory() / (float) whole.memory();
    }

    /** Of the applications that have ended, only those that the cluster remembers are counted. */
    private static QueueStatisticsProto statistics(QueueReport queue, List<ApplicationReport> applications) {
        Map<ApplicationReport.State, Long> counts =
                applications.stream().collect(Collectors.groupingBy(ApplicationReport::state, Collectors.counting()));
        Usage usage = queue.usage();
        Resources available = queue.entitlement().maximum().minusOrZero(usage.used());
        return QueueStatisticsProto.newBuilder()
                .setNumAppsSubmitted(applications.size())
                .setNumAppsPending(counts.getOrDefault(ApplicationReport.State.ACCEPTED, 0L))
                .setNumAppsRunning(counts.getOrDefault(ApplicationReport.State.RUNNING, 0L))
                .setNumAppsCompleted(counts.getOrDefault(ApplicationReport.State.FINISHED, 0L))
                .setNumAppsFailed(counts.getOrDefault(ApplicationReport.State.FAILED, 0L))
                .setNumAppsKilled(counts.getOrDefault(ApplicationReport.State.KILLED, 0L))
                .setNumActiveUsers(applications.stream()
                        .filter(application -> !application.state().isFinal())
                        .map(ApplicationReport::user)
                        .distinct()
                        .count())
                .setAvailableMemoryMB(available.memory())
                .setAvailableVCores(available.vcores())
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
