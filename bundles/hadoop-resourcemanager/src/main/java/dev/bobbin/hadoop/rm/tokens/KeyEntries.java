package dev.bobbin.hadoop.rm.tokens;

import dev.bobbin.api.cluster.AttemptId;
import dev.bobbin.api.resource.ResourceTypes;
import dev.bobbin.api.settings.Settings;
import dev.bobbin.daemon.store.Codec;
import dev.bobbin.hadoop.wire.KeyScheme;
import dev.bobbin.hadoop.wire.SigningKey;
import dev.bobbin.hadoop.wire.StoredKey;
import java.io.IOException;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.hadoop.security.token.delegation.DelegationKey;
import org.apache.hadoop.thirdparty.protobuf.ByteString;
import org.apache.hadoop.yarn.proto.YarnServerCommonProtos.MasterKeyProto;

/**
 * The keys and tokens that Hadoop's ResourceManager stores too, as this package's issuers store them. Those for nodes and containers are
 * not among them: nodes get new ones when they register.
 */
public final class KeyEntries {
    private static final String MASTERS = MasterKeys.entry(MasterKeys.OF_MASTERS);

    private final Codec codec = new Codec(() -> ResourceTypes.DEFAULT);
    private final Settings settings;
    private final SortedMap<String, byte[]> entries;

    /** A delegation token's identifier, and when it lapses unless it is renewed. */
    public record IssuedToken(int number, ByteString identifier, long renewBy) {}

    public KeyEntries(Settings settings, Map<String, byte[]> entries) {
        this.settings = settings;
        this.entries = new TreeMap<>(entries);
    }

    public Map<String, byte[]> entries() {
        return Map.copyOf(entries);
    }

    /** The key that signs masters' tokens, and then its successor if one has been announced. None before the first term. */
    public List<MasterKeyProto> masterKeys() throws IOException {
        return find(MASTERS, RollingKey.Stored.class).stream()
                .flatMap(phase -> Stream.of(phase.active(), phase.newest()))
                .distinct()
                .map(key -> KeyScheme.from(settings).key(key).proto())
                .toList();
    }

    /** How old they are is not known, so the next change comes a whole interval from now. */
    public void putMasterKeys(MasterKeyProto active, MasterKeyProto newest, long now) throws IOException {
        KeyScheme scheme = KeyScheme.from(settings);
        long until = now + MasterKeys.interval(settings, MasterKeys.OF_MASTERS).toMillis();
        put(
                MASTERS,
                new RollingKey.Stored(
                        scheme.key(active).stored(), scheme.key(newest).stored(), until));
    }

    /** Gives the key of an attempt's clients. There is none without Kerberos. */
    public Function<AttemptId, Optional<ByteString>> clientKeys() throws IOException {
        Optional<SigningKey> root = find(ClientTokens.ENTRY, StoredKey.class).map(KeyScheme.from(settings)::key);
        Map<String, StoredKey> inherited = read(ClientTokens.INHERITED, StoredKey.class);
        return attempt -> ClientTokens.keyOf(attempt, inherited, root);
    }

    public void putClientKey(AttemptId attempt, ByteString key) throws IOException {
        put(
                ClientTokens.INHERITED + attempt,
                new StoredKey(0, Base64.getEncoder().encodeToString(key.toByteArray())));
    }

    public List<DelegationKey> delegationKeys() throws IOException {
        return read(DelegationSecrets.KEY, DelegationSecrets.Key.class).values().stream()
                .map(DelegationSecrets.Key::toHadoop)
                .toList();
    }

    public void put(DelegationKey key) throws IOException {
        put(DelegationSecrets.KEY + key.getKeyId(), DelegationSecrets.Key.of(key));
    }

    public List<IssuedToken> tokens() throws IOException {
        return read(DelegationSecrets.TOKEN, DelegationSecrets.Issued.class).entrySet().stream()
                .map(token -> new IssuedToken(
                        Integer.parseInt(token.getKey()),
                        ByteString.copyFrom(
                                Base64.getDecoder().decode(token.getValue().identifier())),
                        token.getValue().renewBy()))
                .toList();
    }

    public void put(IssuedToken token) throws IOException {
        put(
                DelegationSecrets.TOKEN + token.number(),
                new DelegationSecrets.Issued(
                        Base64.getEncoder().encodeToString(token.identifier().toByteArray()), token.renewBy()));
    }

    /** The number of the last token that was issued. */
    public int sequence() throws IOException {
        return find(DelegationSecrets.SEQUENCE, Integer.class).orElse(0);
    }

    public void putSequence(int last) throws IOException {
        put(DelegationSecrets.SEQUENCE, last);
    }

    private void put(String key, Object record) throws IOException {
        entries.put(key, codec.encode(record));
    }

    private <T> Optional<T> find(String key, Class<T> type) throws IOException {
        return Optional.ofNullable(read(key, type).get(""));
    }

    private <T> Map<String, T> read(String prefix, Class<T> type) throws IOException {
        Map<String, T> records = new TreeMap<>();
        for (Map.Entry<String, byte[]> entry :
                entries.subMap(prefix, prefix + Character.MAX_VALUE).entrySet()) {
            records.put(entry.getKey().substring(prefix.length()), codec.decode(entry.getValue(), type));
        }
        return records;
    }
}
