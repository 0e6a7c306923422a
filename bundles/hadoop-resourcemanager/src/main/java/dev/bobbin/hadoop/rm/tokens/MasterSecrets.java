package dev.bobbin.hadoop.rm.tokens;

import dev.bobbin.api.cluster.AttemptId;
import dev.bobbin.hadoop.wire.Ids;
import dev.bobbin.hadoop.wire.SigningKey;
import org.apache.hadoop.security.proto.SecurityProtos.TokenProto;
import org.apache.hadoop.security.token.SecretManager;
import org.apache.hadoop.yarn.proto.YarnSecurityTokenProtos.AMRMTokenIdentifierProto;
import org.apache.hadoop.yarn.security.AMRMTokenIdentifier;

/** Issues AMRM tokens, and admits their holders to the masters' port. */
public final class MasterSecrets extends SecretManager<AMRMTokenIdentifier> {
    private final RollingKey key;

    public MasterSecrets(RollingKey key) {
        this.key = key;
    }

    /** The id of the key with which {@link #issue} signs now. */
    public int newestKeyId() {
        return key.newest().id();
    }

    /** A token's service is empty: masters fill it in, and file a replacement under the same name. */
    public TokenProto issue(AttemptId attempt) {
        SigningKey signer = key.newest();
        AMRMTokenIdentifierProto identifier = AMRMTokenIdentifierProto.newBuilder()
                .setAppAttemptId(Ids.proto(attempt))
                .setKeyId(signer.id())
                .build();
        return signer.sign(identifier, AMRMTokenIdentifier.KIND_NAME, "");
    }

    @Override
    public byte[] retrievePassword(AMRMTokenIdentifier identifier) throws InvalidToken {
        return key.find(identifier.getKeyId())
                .orElseThrow(() -> new InvalidToken("The AMRM token of " + identifier.getApplicationAttemptId()
                        + " was not signed with a key that this ResourceManager has now"))
                .password(identifier.getBytes());
    }

    @Override
    protected byte[] createPassword(AMRMTokenIdentifier identifier) {
        return key.newest().password(identifier.getBytes());
    }

    @Override
    public AMRMTokenIdentifier createIdentifier() {
        return new AMRMTokenIdentifier();
    }
}
