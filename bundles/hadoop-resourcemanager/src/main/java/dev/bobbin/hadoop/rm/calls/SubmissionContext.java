package dev.bobbin.hadoop.rm.calls;

import dev.bobbin.cluster.protocol.Payload;
import dev.bobbin.cluster.protocol.Submission;
import dev.bobbin.hadoop.wire.Tokens;
import java.io.IOException;
import java.util.Optional;
import org.apache.hadoop.security.Credentials;
import org.apache.hadoop.thirdparty.protobuf.InvalidProtocolBufferException;
import org.apache.hadoop.yarn.proto.YarnProtos.ApplicationSubmissionContextProto;
import org.apache.hadoop.yarn.proto.YarnProtos.ContainerLaunchContextProto;
import org.apache.hadoop.yarn.proto.YarnProtos.LogAggregationContextProto;

/** An application's submission context, which the cluster keeps for us as an opaque payload. */
public record SubmissionContext(ApplicationSubmissionContextProto context) {
    public static SubmissionContext of(Submission submission) {
        try {
            return new SubmissionContext(ApplicationSubmissionContextProto.parseFrom(
                    submission.payload().bytes()));
        } catch (InvalidProtocolBufferException e) {
            throw new IllegalStateException("The payload of " + submission.id() + " is no submission context", e);
        }
    }

    public Payload payload() {
        return new Payload(context.toByteArray());
    }

    public ContainerLaunchContextProto master() {
        return context.getAmContainerSpec();
    }

    public Optional<LogAggregationContextProto> logs() {
        return context.hasLogAggregationContext() ? Optional.of(context.getLogAggregationContext()) : Optional.empty();
    }

    /** What the submitter gave the master. */
    public Credentials credentials() throws IOException {
        return Tokens.credentials(master().getTokens());
    }
}
