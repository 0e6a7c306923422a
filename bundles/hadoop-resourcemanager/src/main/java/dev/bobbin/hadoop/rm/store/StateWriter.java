package dev.bobbin.hadoop.rm.store;

import dev.bobbin.api.cluster.ApplicationId;
import dev.bobbin.api.cluster.AttemptId;
import dev.bobbin.cluster.protocol.Submission;
import dev.bobbin.cluster.recovery.LiveApplication;
import dev.bobbin.hadoop.rm.tokens.KeyEntries;
import dev.bobbin.hadoop.wire.ResourceCodec;
import dev.bobbin.resourcemanager.recovery.StoredApplications;
import java.io.ByteArrayOutputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.apache.hadoop.security.token.delegation.DelegationKey;
import org.apache.hadoop.thirdparty.protobuf.ByteString;
import org.apache.hadoop.yarn.proto.YarnServerCommonProtos.MasterKeyProto;

/** Turns the cluster's records into the entries of Hadoop's state store. */
record StateWriter(StoredApplications state, KeyEntries keys, CapacityQueues queues, ResourceCodec resources) {
    /** By their {@linkplain StateLayout common names}. */
    SortedMap<String, byte[]> entries() throws IOException {
        SortedMap<String, byte[]> entries = new TreeMap<>();
        entries.put(
                StateLayout.EPOCH,
                new ProtoFields.Writer().number(1, state.nextEpoch()).toBytes());
        addKeys(entries);
        for (HadoopApplication application : applications()) {
            String name = StateLayout.APPLICATIONS + application.entry().id();
            entries.put(name, application.entry().toBytes());
            for (AttemptEntry attempt : application.attempts()) {
                entries.put(name + "/" + attempt.report().id(), attempt.toBytes(resources));
            }
        }
        return entries;
    }

    private void addKeys(Map<String, byte[]> entries) throws IOException {
        List<MasterKeyProto> masterKeys = keys.masterKeys();
        if (!masterKeys.isEmpty()) {
            ProtoFields.Writer fields = new ProtoFields.Writer().message(1, masterKeys.get(0));
            masterKeys.stream().skip(1).forEach(next -> fields.message(2, next));
            entries.put(StateLayout.MASTER_KEYS, fields.toBytes());
        }
        for (DelegationKey key : keys.delegationKeys()) {
            ByteArrayOutputStream bytes = new ByteArrayOutputStream();
            key.write(new DataOutputStream(bytes));
            entries.put(StateLayout.DELEGATION_KEY + key.getKeyId(), bytes.toByteArray());
        }
        for (KeyEntries.IssuedToken token : keys.tokens()) {
            entries.put(
                    StateLayout.DELEGATION_TOKEN + token.number(),
                    new ProtoFields.Writer()
                            .bytes(1, token.identifier())
                            .number(2, token.renewBy())
                            .toBytes());
        }
        entries.put(
                StateLayout.SEQUENCE,
                ByteBuffer.allocate(Integer.BYTES).putInt(keys.sequence()).array());
    }

    private List<HadoopApplication> applications() throws IOException {
        Map<ApplicationId, LiveApplication> live =
                state.live().stream().collect(Collectors.toMap(LiveApplication::id, Function.identity()));
        Function<AttemptId, Optional<ByteString>> clientKeys = keys.clientKeys();
        List<HadoopApplication> applications = new ArrayList<>();
        for (Submission submission : state.submissions()) {
            LiveApplication record = live.get(submission.id());
            applications.add(
                    record == null
                            ? HadoopApplication.of(submission, System.currentTimeMillis())
                            : HadoopApplication.of(submission, record, queues.nameFor(record), clientKeys));
        }
        state.ended().forEach(ended -> applications.add(HadoopApplication.of(ended, resources)));
        return applications;
    }
}
