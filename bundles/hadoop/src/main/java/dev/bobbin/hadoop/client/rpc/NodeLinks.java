package dev.bobbin.hadoop.client.rpc;

import dev.bobbin.api.cluster.AttemptId;
import dev.bobbin.api.cluster.ContainerId;
import dev.bobbin.api.cluster.NodeId;
import dev.bobbin.client.yarn.ApplicationMaster.Launch;
import dev.bobbin.hadoop.wire.Ids;
import dev.bobbin.hadoop.wire.RpcProxy;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import org.apache.hadoop.fs.CommonConfigurationKeysPublic;
import org.apache.hadoop.security.proto.SecurityProtos.TokenProto;
import org.apache.hadoop.yarn.api.ContainerManagementProtocolPB;
import org.apache.hadoop.yarn.conf.YarnConfiguration;
import org.apache.hadoop.yarn.proto.YarnProtos.ContainerLaunchContextProto;
import org.apache.hadoop.yarn.proto.YarnProtos.StringStringMapProto;
import org.apache.hadoop.yarn.proto.YarnServiceProtos.AllocateResponseProto;
import org.apache.hadoop.yarn.proto.YarnServiceProtos.StartContainerRequestProto;
import org.apache.hadoop.yarn.proto.YarnServiceProtos.StartContainersRequestProto;

/** Starts containers on their nodes, with the tokens that the ResourceManager gave for both. */
final class NodeLinks {
    private final AttemptId attempt;
    private final ContainerLaunchContextProto common;
    private final YarnConfiguration hadoop;
    private final Map<NodeId, TokenProto> nodeTokens = new HashMap<>();
    private final Map<ContainerId, TokenProto> containerTokens = new HashMap<>();

    /** @param common the files and the tokens that every container has */
    NodeLinks(AttemptId attempt, ContainerLaunchContextProto common, YarnConfiguration hadoop) {
        this.attempt = attempt;
        this.common = common;
        this.hadoop = new YarnConfiguration(hadoop);
        // A connection serves one call. Left open, each would hold two threads, for every node of the cluster.
        this.hadoop.setInt(CommonConfigurationKeysPublic.IPC_CLIENT_CONNECTION_MAXIDLETIME_KEY, 0);
    }

    void noteTokens(AllocateResponseProto response) {
        response.getNmTokensList().forEach(token -> nodeTokens.put(Ids.of(token.getNodeId()), token.getToken()));
        response.getAllocatedContainersList()
                .forEach(container -> containerTokens.put(Ids.of(container.getId()), container.getContainerToken()));
    }

    void forget(ContainerId released) {
        containerTokens.remove(released);
    }

    /** Makes one call to each node, and returns the cause for each container that did not start. */
    Map<ContainerId, String> start(List<Launch> launches) throws InterruptedException {
        Map<ContainerId, String> failures = new HashMap<>();
        for (List<Launch> ofNode : launches.stream()
                .collect(Collectors.groupingBy(launch -> launch.grant().node()))
                .values()) {
            NodeId node = ofNode.get(0).grant().node();
            InetSocketAddress address = InetSocketAddress.createUnresolved(node.host(), node.port());
            StartContainersRequestProto request = StartContainersRequestProto.newBuilder()
                    .addAllStartContainerRequest(
                            ofNode.stream().map(this::request).toList())
                    .build();
            TokenProto token =
                    Objects.requireNonNull(nodeTokens.get(node), "A node's token comes with its first container");
            try (RpcProxy<ContainerManagementProtocolPB> proxy = RpcProxy.withToken(
                    ContainerManagementProtocolPB.class, address, attempt, token, hadoop, RpcYarnClients.TIMEOUT)) {
                proxy.call(nm -> nm.startContainers(null, request))
                        .getFailedRequestsList()
                        .forEach(failed -> failures.put(
                                Ids.of(failed.getContainerId()),
                                Refusals.withoutStackTrace(failed.getException().getMessage())));
            } catch (IOException e) {
                if (Thread.interrupted()) {
                    throw new InterruptedException();
                }
                ofNode.forEach(
                        launch -> failures.put(launch.grant().id(), Refusals.describe(e, "NodeManager", address)));
            }
        }
        return failures;
    }

    private StartContainerRequestProto request(Launch launch) {
        ContainerLaunchContextProto.Builder context = common.toBuilder().addCommand(launch.command());
        launch.environment()
                .forEach((name, value) -> context.addEnvironment(
                        StringStringMapProto.newBuilder().setKey(name).setValue(value)));
        return StartContainerRequestProto.newBuilder()
                .setContainerLaunchContext(context)
                .setContainerToken(Objects.requireNonNull(
                        containerTokens.remove(launch.grant().id()), "A container starts once"))
                .build();
    }
}
