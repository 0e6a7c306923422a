package dev.bobbin.hadoop.rm.tokens;

import dev.bobbin.api.cluster.AttemptId;
import dev.bobbin.api.settings.Settings;
import dev.bobbin.daemon.store.Journal;
import dev.bobbin.hadoop.wire.Ids;
import dev.bobbin.hadoop.wire.KeyScheme;
import dev.bobbin.hadoop.wire.SigningKey;
import dev.bobbin.hadoop.wire.StoredKey;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.Base64;
import java.util.Map;
import java.util.Optional;
import org.apache.hadoop.security.proto.SecurityProtos.TokenProto;
import org.apache.hadoop.thirdparty.protobuf.ByteString;
import org.apache.hadoop.yarn.proto.YarnServerCommonProtos.MasterKeyProto;
import org.apache.hadoop.yarn.security.client.ClientToAMTokenIdentifier;

/** Under Kerberos, lets masters tell who their clients are. Each attempt's key is derived from one that is stored. Thread-safe. */
public final class ClientTokens {
    static final String ENTRY = "key/client-to-am";

    /** Before the id of an attempt that began under Hadoop. It keeps the key that it was given there, since not every master takes a new one. */
    static final String INHERITED = "key/inherited/";

    private final KeyScheme scheme;
    private final SigningKey root;
    private final Map<String, StoredKey> inherited;

    public ClientTokens(Settings settings, Journal journal) throws IOException {
        scheme = KeyScheme.from(settings);
        root = journal.find(ENTRY, StoredKey.class)
                .map(scheme::key)
                .orElseGet(() -> new KeyScheme(scheme.algorithm(), Math.max(256, scheme.bits())).generate(0));
        journal.put(ENTRY, root.stored()).await();
        inherited = journal.read(INHERITED, StoredKey.class);
    }

    /** What the master is told when it registers. */
    public ByteString keyOf(AttemptId attempt) {
        return keyOf(attempt, inherited, Optional.of(root)).orElseThrow();
    }

    static Optional<ByteString> keyOf(AttemptId attempt, Map<String, StoredKey> inherited, Optional<SigningKey> root) {
        return Optional.ofNullable(inherited.get(attempt.toString()))
                .map(key -> Base64.getDecoder().decode(key.secret()))
                .or(() -> root.map(key -> key.password(attempt.toString().getBytes(StandardCharsets.UTF_8))))
                .map(ByteString::copyFrom);
    }

    /** The client fills in the service. */
    public TokenProto issue(AttemptId attempt, String client) {
        return scheme.key(MasterKeyProto.newBuilder().setBytes(keyOf(attempt)).build())
                .sign(
                        new ClientToAMTokenIdentifier(Ids.record(attempt), client).getProto(),
                        ClientToAMTokenIdentifier.KIND_NAME,
                        "");
    }
}
