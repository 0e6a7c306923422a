package dev.bobbin.hadoop.rm.tokens;

import dev.bobbin.api.cluster.AttemptId;
import dev.bobbin.api.cluster.NodeId;
import dev.bobbin.hadoop.rm.calls.Messages;
import dev.bobbin.hadoop.wire.DeviceTags;
import dev.bobbin.hadoop.wire.GpuSharing;
import dev.bobbin.hadoop.wire.Ids;
import dev.bobbin.hadoop.wire.ResourceCodec;
import dev.bobbin.hadoop.wire.SigningKey;
import dev.bobbin.kernel.protocol.Grant;
import java.time.Duration;
import java.time.InstantSource;
import java.util.Optional;
import org.apache.hadoop.security.proto.SecurityProtos.TokenProto;
import org.apache.hadoop.yarn.proto.YarnProtos.ContainerIdProto;
import org.apache.hadoop.yarn.proto.YarnProtos.ContainerProto;
import org.apache.hadoop.yarn.proto.YarnProtos.ContainerTypeProto;
import org.apache.hadoop.yarn.proto.YarnProtos.ExecutionTypeProto;
import org.apache.hadoop.yarn.proto.YarnProtos.LogAggregationContextProto;
import org.apache.hadoop.yarn.proto.YarnProtos.PriorityProto;
import org.apache.hadoop.yarn.proto.YarnProtos.ResourceProto;
import org.apache.hadoop.yarn.proto.YarnSecurityTokenProtos.ContainerTokenIdentifierProto;
import org.apache.hadoop.yarn.proto.YarnSecurityTokenProtos.NMTokenIdentifierProto;
import org.apache.hadoop.yarn.security.ContainerTokenIdentifier;
import org.apache.hadoop.yarn.security.NMTokenIdentifier;

/**
 * Issues the two tokens that a NodeManager demands: one to connect, and one for each container. Their services are a
 * formality, which clients replace with the resolved address.
 *
 * @param cluster the ResourceManager's identifier, which nodes learn when they register
 * @param validity how long a container token can start its container
 */
public record NodeTokenIssuer(
        MasterKeys keys, ResourceCodec resources, long cluster, Duration validity, InstantSource clock) {
    /** The same, on a clock that has stopped, so that tokens which are issued again expire no later. */
    public NodeTokenIssuer asOfNow() {
        return new NodeTokenIssuer(keys, resources, cluster, validity, InstantSource.fixed(clock.instant()));
    }

    /** The id of the key with which {@link #forNode} signs now. */
    public int nodeKeyId() {
        return keys.nodes().active().id();
    }

    public TokenProto forNode(AttemptId attempt, NodeId node, String user) {
        SigningKey signer = keys.nodes().active();
        NMTokenIdentifierProto identifier = NMTokenIdentifierProto.newBuilder()
                .setAppAttemptId(Ids.proto(attempt))
                .setNodeId(Ids.proto(node))
                .setAppSubmitter(user)
                .setKeyId(signer.id())
                .build();
        return signer.sign(identifier, NMTokenIdentifier.KIND, node.toString());
    }

    /** A container with a fresh token. Its GPUs' slot and pools are in the token alone, for the node to read. */
    public ContainerProto container(Grant grant, String user, Optional<LogAggregationContextProto> logs) {
        SigningKey signer = keys.containers().active();
        ContainerIdProto id = Ids.proto(grant.id());
        ResourceProto size = resources.proto(grant.size());
        PriorityProto priority = Messages.priority(grant.priority());
        String node = grant.node().toString();
        ContainerTokenIdentifierProto.Builder identifier = ContainerTokenIdentifierProto.newBuilder()
                .setContainerId(id)
                .setNmHostAddr(node)
                .setAppSubmitter(user)
                .setResource(size)
                .setExpiryTimeStamp(clock.millis() + validity.toMillis())
                .setMasterKeyId(signer.id())
                .setRmIdentifier(cluster)
                .setPriority(priority)
                .setCreationTime(grant.grantedAt())
                .setNodeLabelExpression(grant.isUnlabelled() ? "" : grant.partition())
                .setContainerType(grant.isMaster() ? ContainerTypeProto.APPLICATION_MASTER : ContainerTypeProto.TASK)
                .setExecutionType(ExecutionTypeProto.GUARANTEED)
                .setAllocationRequestId(grant.requestId())
                .addAllAllocationTags(grant.tags());
        grant.gpuSlot().ifPresent(slot -> identifier.addAllocationTags(GpuSharing.tagOf(slot)));
        grant.gpuChoice().ifPresent(choice -> {
            identifier.addAllocationTags(DeviceTags.ofPools(choice.pools()));
            if (choice.isRequired()) {
                identifier.addAllocationTags(DeviceTags.REQUIRED);
            }
        });
        logs.ifPresent(identifier::setLogAggregationContext);
        return ContainerProto.newBuilder()
                .setId(id)
                .setNodeId(Ids.proto(grant.node()))
                .setNodeHttpAddress(grant.nodeHttpAddress())
                .setResource(size)
                .setPriority(priority)
                .setExecutionType(ExecutionTypeProto.GUARANTEED)
                .setAllocationRequestId(grant.requestId())
                .addAllAllocationTags(grant.tags())
                .setContainerToken(signer.sign(identifier.build(), ContainerTokenIdentifier.KIND, node))
                .build();
    }
}
