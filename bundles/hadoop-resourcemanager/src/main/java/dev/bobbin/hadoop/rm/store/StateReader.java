package dev.bobbin.hadoop.rm.store;

import dev.bobbin.api.cluster.AttemptId;
import dev.bobbin.api.cluster.ContainerId;
import dev.bobbin.api.queue.User;
import dev.bobbin.cluster.protocol.ClusterSettings;
import dev.bobbin.cluster.protocol.Submission;
import dev.bobbin.cluster.recovery.EndedApplication;
import dev.bobbin.cluster.recovery.LiveApplication;
import dev.bobbin.cluster.report.ApplicationReport;
import dev.bobbin.config.Configuration;
import dev.bobbin.hadoop.rm.calls.Messages;
import dev.bobbin.hadoop.rm.client.SubmissionReader;
import dev.bobbin.hadoop.rm.tokens.KeyEntries;
import dev.bobbin.hadoop.wire.ResourceCodec;
import dev.bobbin.kernel.protocol.Grant;
import dev.bobbin.resourcemanager.recovery.StoredApplications;
import java.io.ByteArrayInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.function.Consumer;
import java.util.function.Function;
import org.apache.hadoop.io.WritableUtils;
import org.apache.hadoop.security.token.delegation.DelegationKey;
import org.apache.hadoop.thirdparty.protobuf.ByteString;
import org.apache.hadoop.yarn.exceptions.YarnException;
import org.apache.hadoop.yarn.proto.YarnSecurityTokenProtos.YARNDelegationTokenIdentifierProto;
import org.apache.hadoop.yarn.proto.YarnServerCommonProtos.MasterKeyProto;

/** Turns the entries of Hadoop's state store into the cluster's records. Use it once. */
final class StateReader {
    private final SortedMap<String, byte[]> entries;
    private final Decoding decoding;
    private final ClusterSettings settings;
    private final ResourceCodec resources;
    private final KeyEntries keys;
    private final List<Submission> submissions = new ArrayList<>();
    private final List<LiveApplication> live = new ArrayList<>();
    private final List<EndedApplication> ended = new ArrayList<>();
    private long nextEpoch = 1;

    /** @param entries by their {@linkplain StateLayout common names} */
    StateReader(SortedMap<String, byte[]> entries, String place, Configuration configuration) {
        this.entries = entries;
        decoding = new Decoding(place);
        settings = ClusterSettings.from(configuration.settings(), configuration.resourceTypes());
        resources = new ResourceCodec(configuration.resourceTypes());
        keys = new KeyEntries(configuration.settings(), Map.of());
    }

    StoredApplications read(Function<String, User> users, Consumer<String> notes) throws IOException {
        readEach(
                StateLayout.EPOCH,
                (name, value) -> raiseEpoch(ProtoFields.parse(value).requiredNumber(1)));
        readEach(StateLayout.MASTER_KEYS, (name, value) -> readMasterKeys(ProtoFields.parse(value)));
        readEach(StateLayout.DELEGATION_KEY, (name, value) -> readDelegationKey(name, value));
        readEach(StateLayout.DELEGATION_TOKEN, (name, value) -> readToken(name, ProtoFields.parse(value)));
        readEach(
                StateLayout.SEQUENCE,
                (name, value) -> keys.putSequence(ByteBuffer.wrap(value).getInt()));
        readEach(StateLayout.APPLICATIONS + "application_", (name, value) -> {
            int slash = name.indexOf('/', StateLayout.APPLICATIONS.length());
            if (slash < 0) {
                readApplication(name, ApplicationEntry.parse(value), users);
            } else {
                require(entries.containsKey(name.substring(0, slash)), "its application is missing");
            }
        });
        boolean hasMasters = live.stream()
                .flatMap(each -> each.attempts().stream())
                .anyMatch(attempt -> attempt.master().isPresent());
        if (hasMasters && keys.masterKeys().isEmpty()) {
            throw decoding.fault("it has masters, and lacks the key of their tokens");
        }
        StoredApplications read = new StoredApplications(nextEpoch, submissions, live, ended, keys.entries());
        notes.accept(summary(decoding.place(), read, keys));
        return read;
    }

    static String summary(String place, StoredApplications state, KeyEntries keys) throws IOException {
        return place + ": " + state.submissions().size() + " live and "
                + state.ended().size() + " ended applications, " + keys.tokens().size() + " delegation tokens, epoch "
                + (state.nextEpoch() - 1);
    }

    @FunctionalInterface
    private interface EntryReader {
        void read(String name, byte[] value) throws IOException, YarnException;
    }

    private void readEach(String prefix, EntryReader reader) throws IOException {
        for (Map.Entry<String, byte[]> entry :
                entries.subMap(prefix, prefix + Character.MAX_VALUE).entrySet()) {
            decoding.entry(entry.getKey(), () -> {
                reader.read(entry.getKey(), entry.getValue());
                return true;
            });
        }
    }

    private static void require(boolean holds, String otherwise) throws IOException {
        if (!holds) {
            throw new IOException(otherwise);
        }
    }

    private void raiseEpoch(long epoch) throws IOException {
        require(epoch >= 0 && epoch <= Long.MAX_VALUE >>> ContainerId.EPOCH_SHIFT, epoch + " is no epoch");
        nextEpoch = Math.max(nextEpoch, epoch);
    }

    private void readMasterKeys(ProtoFields state) throws IOException {
        ByteString active = state.requiredBytes(1);
        keys.putMasterKeys(
                MasterKeyProto.parseFrom(active),
                MasterKeyProto.parseFrom(state.bytes(2).orElse(active)),
                System.currentTimeMillis());
    }

    /** Hadoop's own reader would set aside whatever length the entry claims. */
    private void readDelegationKey(String name, byte[] value) throws IOException {
        DataInputStream in = new DataInputStream(new ByteArrayInputStream(value));
        int id = WritableUtils.readVInt(in);
        long expiresAt = WritableUtils.readVLong(in);
        require(WritableUtils.readVInt(in) == in.available(), "its secret has the wrong length");
        require(name.equals(StateLayout.DELEGATION_KEY + id), "it holds key " + id);
        keys.put(new DelegationKey(id, expiresAt, in.readAllBytes()));
    }

    private void readToken(String name, ProtoFields token) throws IOException {
        ByteString identifier = token.requiredBytes(1);
        int number = YARNDelegationTokenIdentifierProto.parseFrom(identifier).getSequenceNumber();
        require(
                number == Integer.parseInt(name.substring(StateLayout.DELEGATION_TOKEN.length())),
                "it holds token " + number);
        keys.put(new KeyEntries.IssuedToken(number, identifier, token.requiredNumber(2)));
    }

    private void readApplication(String name, ApplicationEntry entry, Function<String, User> users)
            throws IOException, YarnException {
        require(name.equals(StateLayout.APPLICATIONS + entry.id()), "it holds " + entry.id());
        List<AttemptEntry> attempts = new ArrayList<>();
        readEach(name + "/appattempt_", (attemptName, value) -> {
            AttemptEntry attempt = AttemptEntry.parse(value, resources);
            AttemptId id = attempt.report().id();
            require(attemptName.equals(name + "/" + id), "it holds " + id);
            Optional<Grant> master = attempt.report().master();
            if (master.isPresent()) {
                require(
                        master.get().id().attempt().equals(id),
                        "its master is " + master.get().id());
                raiseEpoch((master.get().id().number() >>> ContainerId.EPOCH_SHIFT) + 1);
            }
            attempts.add(attempt);
        });
        HadoopApplication application = new HadoopApplication(entry, attempts);
        Optional<ApplicationReport.State> end = application.end(settings);
        if (end.isPresent()) {
            ended.add(application.toEnded(end.get()));
            return;
        }
        // One in a reservation goes on without it.
        submissions.add(new SubmissionReader(new Messages(resources))
                .read(entry.context().toBuilder().clearReservationId().build(), users.apply(entry.user())));
        live.add(application.toLive());
        for (AttemptEntry attempt : attempts) {
            if (!attempt.report().state().isFinal() && attempt.clientKey().isPresent()) {
                keys.putClientKey(attempt.report().id(), attempt.clientKey().get());
            }
        }
    }
}
