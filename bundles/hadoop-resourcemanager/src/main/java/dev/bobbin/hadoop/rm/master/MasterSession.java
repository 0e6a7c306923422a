package dev.bobbin.hadoop.rm.master;

import dev.bobbin.api.cluster.AttemptId;
import dev.bobbin.api.cluster.NodeId;
import dev.bobbin.cluster.protocol.Allocation;
import dev.bobbin.cluster.protocol.Registration;
import dev.bobbin.cluster.protocol.Submission;
import dev.bobbin.hadoop.rm.calls.SubmissionContext;
import dev.bobbin.hadoop.rm.tokens.MasterSecrets;
import dev.bobbin.hadoop.rm.tokens.NodeTokenIssuer;
import dev.bobbin.hadoop.wire.Ids;
import dev.bobbin.kernel.protocol.Grant;
import dev.bobbin.resourcemanager.membership.HeartbeatOrder;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.Function;
import java.util.function.Supplier;
import org.apache.hadoop.security.proto.SecurityProtos.TokenProto;
import org.apache.hadoop.yarn.client.AMRMClientUtils;
import org.apache.hadoop.yarn.exceptions.ApplicationMasterNotRegisteredException;
import org.apache.hadoop.yarn.exceptions.InvalidApplicationMasterRequestException;
import org.apache.hadoop.yarn.exceptions.YarnException;
import org.apache.hadoop.yarn.proto.YarnProtos.LogAggregationContextProto;
import org.apache.hadoop.yarn.proto.YarnServiceProtos.AllocateResponseProto;
import org.apache.hadoop.yarn.proto.YarnServiceProtos.NMTokenProto;
import org.apache.hadoop.yarn.proto.YarnServiceProtos.RegisterApplicationMasterResponseProto;
import org.apache.hadoop.yarn.proto.YarnServiceProtos.SchedulerResourceTypes;
import org.jspecify.annotations.Nullable;

/** What one master has been told: the last response, and the tokens that it holds. It serves one call at a time. */
final class MasterSession {
    private final AttemptId attempt;
    private final Submission submission;
    private final NodeTokenIssuer nodeTokens;
    private final MasterSecrets secrets;

    private final Supplier<NodeNumbers> currentNumbers;
    private final BitSet nodesWithToken = new BitSet();
    private @Nullable NodeNumbers numbers;
    private OptionalInt replacementKeyId = OptionalInt.empty();
    private Optional<LogAggregationContextProto> logs = Optional.empty();
    private int lastId;

    /** Builds the last response again, which is many times the size of what it is made from. Null until the master registers. */
    private @Nullable Supplier<AllocateResponseProto> last;

    /** The part of a heartbeat that must not happen twice. */
    @FunctionalInterface
    interface Heartbeat {
        Allocation run() throws YarnException;
    }

    MasterSession(
            AttemptId attempt,
            Submission submission,
            NodeTokenIssuer nodeTokens,
            Supplier<NodeNumbers> currentNumbers,
            MasterSecrets secrets) {
        this.currentNumbers = currentNumbers;
        this.attempt = attempt;
        this.submission = submission;
        this.nodeTokens = nodeTokens;
        this.secrets = secrets;
    }

    /** Starts the session afresh, unless the registration throws. */
    synchronized RegisterApplicationMasterResponseProto register(Supplier<Registration> call) {
        Registration registration = call.get();
        SubmissionContext submitted = SubmissionContext.of(submission);
        logs = submitted.logs();
        lastId = 0;
        last = AllocateResponseProto::getDefaultInstance;
        nodesWithToken.clear();
        replacementKeyId = OptionalInt.empty();

        RegisterApplicationMasterResponseProto.Builder response = RegisterApplicationMasterResponseProto.newBuilder()
                .setQueue(registration.queue())
                .setMaximumCapability(nodeTokens.resources().proto(registration.maximumAllocation()))
                .addAllResourceTypes(nodeTokens.resources().typeInfo())
                .addAllApplicationACLs(submitted.master().getApplicationACLsList())
                .addSchedulerResourceTypes(SchedulerResourceTypes.MEMORY);
        if (registration.vcoresEnforced()) {
            response.addSchedulerResourceTypes(SchedulerResourceTypes.CPU);
        }
        registration
                .inherited()
                .forEach(grant -> response.addContainersFromPreviousAttempts(
                        nodeTokens.container(grant, submission.user(), logs)));
        introduce(registration.inherited()).forEach(node -> response.addNmTokensFromPreviousAttempts(token(node)));
        return response.build();
    }

    /**
     * Runs a heartbeat if it is the next one, and replays the last response if it is a repeat.
     *
     * @param callerKeyId that of the AMRM token with which the master connected
     * @param describer starts a response with all but its id, containers and tokens
     */
    synchronized AllocateResponseProto allocate(
            int requestId,
            int callerKeyId,
            Heartbeat heartbeat,
            Function<Allocation, AllocateResponseProto.Builder> describer)
            throws YarnException {
        if (last == null) {
            throw new ApplicationMasterNotRegisteredException("The master of " + attempt + " must register first");
        }

        return switch (HeartbeatOrder.of(requestId, lastId)) {
            case REPEAT -> last.get();
            // Some clients read the expected id out of this message.
            case OUT_OF_STEP ->
                throw new InvalidApplicationMasterRequestException(
                        AMRMClientUtils.assembleInvalidResponseIdExceptionMessage(
                                Ids.record(attempt), lastId, requestId));
            case NEXT -> {
                Allocation allocation = heartbeat.run();
                lastId = HeartbeatOrder.after(lastId);
                last = response(allocation, describer, replacementToken(callerKeyId));
                yield last.get();
            }
        };
    }

    private Supplier<AllocateResponseProto> response(
            Allocation allocation,
            Function<Allocation, AllocateResponseProto.Builder> describer,
            Optional<TokenProto> replacement) {
        NodeTokenIssuer issuer = nodeTokens.asOfNow();
        List<NodeId> newNodes = introduce(allocation.granted());
        newNodes.addAll(introduce(allocation.inherited()));
        return () -> {
            AllocateResponseProto.Builder response = describer.apply(allocation).setResponseId(lastId);
            for (Grant grant : allocation.granted()) {
                response.addAllocatedContainers(issuer.container(grant, submission.user(), logs));
            }
            for (Grant grant : allocation.inherited()) {
                response.addContainersFromPreviousAttempts(issuer.container(grant, submission.user(), logs));
            }
            newNodes.forEach(node -> response.addNmTokens(token(node)));
            replacement.ifPresent(response::setAmRmToken);
            return response.build();
        };
    }

    /** The nodes of some grants for which the master has no token under the active key, and counts as having one from now on. */
    private List<NodeId> introduce(List<Grant> grants) {
        NodeNumbers current = currentNumbers.get();
        if (current != numbers) {
            numbers = current;
            nodesWithToken.clear();
        }
        List<NodeId> newNodes = new ArrayList<>();
        for (Grant grant : grants) {
            int number = current.of(grant.node());
            if (!nodesWithToken.get(number)) {
                nodesWithToken.set(number);
                newNodes.add(grant.node());
            }
        }
        return newNodes;
    }

    private NMTokenProto token(NodeId node) {
        return NMTokenProto.newBuilder()
                .setNodeId(Ids.proto(node))
                .setToken(nodeTokens.forNode(attempt, node, submission.user()))
                .build();
    }

    /** Sent once for each key: a connection keeps its old token, and a lost response is replayed. */
    private Optional<TokenProto> replacementToken(int callerKeyId) {
        int newest = secrets.newestKeyId();
        if (replacementKeyId.orElse(callerKeyId) == newest) {
            return Optional.empty();
        }
        replacementKeyId = OptionalInt.of(newest);
        return Optional.of(secrets.issue(attempt));
    }
}
