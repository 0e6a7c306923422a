package dev.bobbin.hadoop.rm.store;

import dev.bobbin.api.cluster.ExitStatus;
import dev.bobbin.api.resource.ResourceTypes;
import dev.bobbin.api.resource.Resources;
import dev.bobbin.api.view.PartitionView;
import dev.bobbin.cluster.report.AttemptReport;
import dev.bobbin.cluster.report.FinalStatus;
import dev.bobbin.cluster.report.MasterAddress;
import dev.bobbin.hadoop.rm.calls.Messages;
import dev.bobbin.hadoop.wire.Ids;
import dev.bobbin.hadoop.wire.ResourceCodec;
import dev.bobbin.hadoop.wire.Tokens;
import dev.bobbin.kernel.protocol.Grant;
import java.io.DataOutputStream;
import java.io.IOException;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.Set;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.security.Credentials;
import org.apache.hadoop.thirdparty.protobuf.ByteString;
import org.apache.hadoop.yarn.proto.YarnProtos.ApplicationAttemptIdProto;
import org.apache.hadoop.yarn.proto.YarnProtos.ContainerProto;
import org.apache.hadoop.yarn.proto.YarnProtos.FinalApplicationStatusProto;
import org.apache.hadoop.yarn.proto.YarnProtos.StringLongMapProto;

/**
 * Hadoop's {@code ApplicationAttemptStateDataProto}. Hadoop stores an attempt once its master has a container, and again at its end.
 *
 * @param report of an attempt that has not ended, it knows only that it was launched
 * @param finalStatus what its master said when it unregistered
 * @param exitStatus of its master, which tells whether a failure counts against the application
 * @param clientKey with which its master checks its clients' tokens
 */
record AttemptEntry(
        AttemptReport report,
        Optional<FinalStatus> finalStatus,
        int exitStatus,
        Resources resourceSeconds,
        Resources preemptedSeconds,
        Optional<ByteString> clientKey) {
    private static final int ID = 1;
    private static final int MASTER = 2;
    private static final int CREDENTIALS = 3;
    private static final int STATE = 4;
    private static final int TRACKING_URL = 5;
    private static final int DIAGNOSTICS = 6;
    private static final int START_TIME = 7;
    private static final int FINAL_STATUS = 8;
    private static final int EXIT_STATUS = 9;
    private static final int MEMORY_SECONDS = 10;
    private static final int FINISH_TIME = 12;
    private static final int PREEMPTED_MEMORY_SECONDS = 13;
    private static final int USAGE = 15;
    private static final int PREEMPTED_USAGE = 16;

    private static final Map<AttemptReport.State, Long> ENDS =
            Map.of(AttemptReport.State.FAILED, 6L, AttemptReport.State.FINISHED, 9L, AttemptReport.State.KILLED, 10L);
    private static final Text CLIENT_KEY = new Text("YARN_CLIENT_TOKEN_MASTER_KEY");
    private static final String STATUS_PREFIX = "APP_";

    static AttemptEntry parse(byte[] bytes, ResourceCodec resources) throws IOException {
        ProtoFields fields = ProtoFields.parse(bytes);
        long startedAt = fields.requiredNumber(START_TIME);
        Optional<Grant> master = fields.bytes(MASTER).isEmpty()
                ? Optional.empty()
                : Optional.of(grant(ContainerProto.parseFrom(fields.requiredBytes(MASTER)), startedAt, resources));
        AttemptReport report = new AttemptReport(
                Ids.of(ApplicationAttemptIdProto.parseFrom(fields.requiredBytes(ID))),
                fields.number(STATE)
                        .map(code -> ApplicationEntry.stateOf(code, ENDS))
                        .orElse(AttemptReport.State.LAUNCHED),
                master,
                new MasterAddress(MasterAddress.NONE.host(), MasterAddress.NONE.rpcPort(), fields.text(TRACKING_URL)),
                fields.text(DIAGNOSTICS),
                startedAt,
                fields.number(FINISH_TIME).orElse(0L));
        byte[] clientKey = Tokens.credentials(fields.bytes(CREDENTIALS).orElse(ByteString.EMPTY))
                .getSecretKey(CLIENT_KEY);
        return new AttemptEntry(
                report,
                fields.number(FINAL_STATUS).map(AttemptEntry::finalStatus),
                fields.number(EXIT_STATUS).map(Long::intValue).orElse(ExitStatus.NONE),
                seconds(fields, MEMORY_SECONDS, USAGE, resources.types()),
                seconds(fields, PREEMPTED_MEMORY_SECONDS, PREEMPTED_USAGE, resources.types()),
                Optional.ofNullable(clientKey).map(ByteString::copyFrom));
    }

    private static FinalStatus finalStatus(long code) {
        FinalApplicationStatusProto status = FinalApplicationStatusProto.forNumber((int) code);
        return FinalStatus.valueOf(
                Objects.requireNonNull(status, "no such final status").name().substring(STATUS_PREFIX.length()));
    }

    /** The container's node says the rest when it registers. */
    private static Grant grant(ContainerProto container, long grantedAt, ResourceCodec resources) {
        return new Grant(
                Ids.of(container.getId()),
                Ids.of(container.getNodeId()),
                container.getNodeHttpAddress(),
                resources.of(container.getResource()),
                container.getPriority().getPriority(),
                container.getAllocationRequestId(),
                PartitionView.DEFAULT,
                true,
                Set.of(),
                true,
                grantedAt,
                OptionalLong.empty(),
                Optional.empty());
    }

    /** Memory and vcores have two fields of their own, beside the map that later versions have added. */
    private static Resources seconds(ProtoFields fields, int memoryField, int mapField, ResourceTypes types)
            throws IOException {
        Resources seconds = Resources.of(
                fields.number(memoryField).orElse(0L),
                fields.number(memoryField + 1).orElse(0L));
        for (ByteString bytes : fields.repeated(mapField)) {
            StringLongMapProto amount = StringLongMapProto.parseFrom(bytes);
            OptionalInt type = types.indexOf(amount.getKey());
            seconds = type.isPresent() ? seconds.with(type.getAsInt(), amount.getValue()) : seconds;
        }
        return seconds;
    }

    byte[] toBytes(ResourceCodec resources) throws IOException {
        Credentials credentials = new Credentials();
        clientKey.ifPresent(key -> credentials.addSecretKey(CLIENT_KEY, key.toByteArray()));
        ByteString.Output secrets = ByteString.newOutput();
        credentials.writeTokenStorageToStream(new DataOutputStream(secrets));
        ProtoFields.Writer fields = new ProtoFields.Writer()
                .message(ID, Ids.proto(report.id()))
                .bytes(CREDENTIALS, secrets.toByteString())
                .text(DIAGNOSTICS, report.diagnostics())
                .number(START_TIME, report.startedAt())
                .number(EXIT_STATUS, exitStatus)
                .number(FINISH_TIME, report.finishedAt());
        report.master()
                .ifPresent(master -> fields.message(
                        MASTER,
                        ContainerProto.newBuilder()
                                .setId(Ids.proto(master.id()))
                                .setNodeId(Ids.proto(master.node()))
                                .setNodeHttpAddress(master.nodeHttpAddress())
                                .setResource(resources.proto(master.size()))
                                .setPriority(Messages.priority(master.priority()))
                                .build()));
        Optional.ofNullable(ENDS.get(report.state())).ifPresent(code -> fields.number(STATE, code));
        if (!report.address().trackingUrl().isEmpty()) {
            fields.text(TRACKING_URL, report.address().trackingUrl());
        }
        finalStatus.ifPresent(status -> fields.number(
                FINAL_STATUS,
                FinalApplicationStatusProto.valueOf(STATUS_PREFIX + status).getNumber()));
        addSeconds(fields, MEMORY_SECONDS, USAGE, resourceSeconds, resources.types());
        addSeconds(fields, PREEMPTED_MEMORY_SECONDS, PREEMPTED_USAGE, preemptedSeconds, resources.types());
        return fields.toBytes();
    }

    private static void addSeconds(
            ProtoFields.Writer fields, int memoryField, int mapField, Resources seconds, ResourceTypes types) {
        fields.number(memoryField, seconds.memory()).number(memoryField + 1, seconds.vcores());
        types.named(seconds)
                .forEach((name, amount) -> fields.message(
                        mapField,
                        StringLongMapProto.newBuilder()
                                .setKey(name)
                                .setValue(amount)
                                .build()));
    }
}
