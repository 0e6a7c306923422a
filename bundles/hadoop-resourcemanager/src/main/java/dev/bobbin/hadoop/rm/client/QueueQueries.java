package dev.bobbin.hadoop.rm.client;

import dev.bobbin.api.queue.QueueSpec;
import dev.bobbin.hadoop.rm.calls.CallTable;
import dev.bobbin.hadoop.rm.calls.RpcCaller;
import dev.bobbin.kernel.protocol.QueueReport;
import dev.bobbin.resourcemanager.client.AccessChecks;
import dev.bobbin.resourcemanager.client.ApplicationFilter;
import dev.bobbin.resourcemanager.client.ClientServices;
import dev.bobbin.resourcemanager.client.QueueFigures;
import dev.bobbin.resourcemanager.client.Requester;
import java.util.List;
import java.util.Optional;
import org.apache.hadoop.yarn.proto.YarnProtos.QueueACLProto;
import org.apache.hadoop.yarn.proto.YarnProtos.QueueInfoProto;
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

    static String lastPart(String path) {
        return path.substring(path.lastIndexOf('.') + 1);
    }

    /** An unknown or ambiguous name gets an empty answer. */
    private GetQueueInfoResponseProto info(GetQueueInfoRequestProto request) {
        QueueFigures root = services.cluster().queueFigures();
        Optional<QueueFigures> found = find(root, request.getQueueName());
        if (found.isEmpty()) {
            return GetQueueInfoResponseProto.getDefaultInstance();
        }
        QueueReport queue = found.get().report();
        QueueReport parent = root.report()
                .flatten()
                .filter(other -> other.children().contains(queue))
                .findFirst()
                .orElse(queue);
        int depth = !request.getIncludeChildQueues() ? 0 : request.getRecursive() ? Integer.MAX_VALUE : 1;
        QueueInfoProto.Builder info = QueueMessages.of(services.cluster()).describe(found.get(), parent, depth);
        if (request.getIncludeApplications()) {
            Requester requester = RpcCaller.requester();
            ApplicationFilter live = ApplicationFilter.ALL
                    .onlyViewable()
                    .where(application -> (application.queue() + ".").startsWith(queue.path() + "."))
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

    private static Optional<QueueFigures> find(QueueFigures root, String name) {
        List<QueueFigures> named = root.flatten()
                .filter(queue -> isNamed(queue.report().path(), name))
                .toList();
        return named.size() == 1
                ? Optional.of(named.get(0))
                : named.stream()
                        .filter(queue -> queue.report().path().equals(name))
                        .findFirst();
    }
}
