package dev.bobbin.hadoop.rm.store;

import dev.bobbin.api.cluster.ApplicationId;
import dev.bobbin.cluster.report.ApplicationReport;
import dev.bobbin.hadoop.wire.Ids;
import java.io.IOException;
import java.util.Map;
import java.util.Optional;
import org.apache.hadoop.thirdparty.protobuf.ByteString;
import org.apache.hadoop.yarn.proto.YarnProtos.ApplicationSubmissionContextProto;
import org.apache.hadoop.yarn.proto.YarnProtos.ApplicationTimeoutMapProto;
import org.apache.hadoop.yarn.proto.YarnProtos.ApplicationTimeoutTypeProto;

/**
 * Hadoop's {@code ApplicationStateDataProto}.
 *
 * @param context with its present queue and priority. Of one that has ended, little else is left
 * @param end empty while it is live
 * @param launchedAt zero until its first master is launched; empty from versions that did not note it
 * @param expiresAt zero if it has no lifetime
 */
record ApplicationEntry(
        ApplicationSubmissionContextProto context,
        String user,
        Optional<ApplicationReport.State> end,
        String diagnostics,
        long submittedAt,
        Optional<Long> launchedAt,
        long finishedAt,
        long expiresAt) {
    private static final int SUBMIT_TIME = 1;
    private static final int CONTEXT = 2;
    private static final int USER = 3;
    private static final int START_TIME = 4;
    private static final int STATE = 5;
    private static final int DIAGNOSTICS = 6;
    private static final int FINISH_TIME = 7;
    private static final int TIMEOUTS = 9;
    private static final int LAUNCH_TIME = 10;

    private static final Map<ApplicationReport.State, Long> ENDS = Map.of(
            ApplicationReport.State.FINISHED,
            8L,
            ApplicationReport.State.FAILED,
            9L,
            ApplicationReport.State.KILLED,
            10L);

    static ApplicationEntry parse(byte[] bytes) throws IOException {
        ProtoFields fields = ProtoFields.parse(bytes);
        return new ApplicationEntry(
                ApplicationSubmissionContextProto.parseFrom(fields.requiredBytes(CONTEXT)),
                fields.requiredBytes(USER).toStringUtf8(),
                fields.number(STATE).map(code -> stateOf(code, ENDS)),
                fields.text(DIAGNOSTICS),
                fields.requiredNumber(SUBMIT_TIME),
                fields.number(LAUNCH_TIME),
                fields.requiredNumber(FINISH_TIME),
                ApplicationTimeoutMapProto.parseFrom(fields.bytes(TIMEOUTS).orElse(ByteString.EMPTY))
                        .getTimeout());
    }

    /** Hadoop stores no state but a final one. */
    static <S> S stateOf(long code, Map<S, Long> ends) {
        return ends.entrySet().stream()
                .filter(end -> end.getValue() == code)
                .map(Map.Entry::getKey)
                .findAny()
                .orElseThrow(() -> new IllegalArgumentException(code + " is no final state"));
    }

    ApplicationId id() {
        return Ids.of(context.getApplicationId());
    }

    byte[] toBytes() {
        ProtoFields.Writer fields = new ProtoFields.Writer()
                .number(SUBMIT_TIME, submittedAt)
                .message(CONTEXT, context)
                .text(USER, user)
                .number(START_TIME, submittedAt)
                .text(DIAGNOSTICS, diagnostics)
                .number(FINISH_TIME, finishedAt);
        end.map(ENDS::get).ifPresent(code -> fields.number(STATE, code));
        launchedAt.ifPresent(time -> fields.number(LAUNCH_TIME, time));
        if (expiresAt != 0) {
            fields.message(
                    TIMEOUTS,
                    ApplicationTimeoutMapProto.newBuilder()
                            .setApplicationTimeoutType(ApplicationTimeoutTypeProto.APP_TIMEOUT_LIFETIME)
                            .setTimeout(expiresAt)
                            .build());
        }
        return fields.toBytes();
    }
}
