package dev.bobbin.hadoop.wire;

import java.security.MessageDigest;
import java.util.Base64;
import javax.crypto.Mac;
import javax.crypto.SecretKey;
import org.apache.commons.codec.digest.HmacUtils;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.security.proto.SecurityProtos.TokenProto;
import org.apache.hadoop.thirdparty.protobuf.ByteString;
import org.apache.hadoop.thirdparty.protobuf.Message;
import org.apache.hadoop.thirdparty.protobuf.UnsafeByteOperations;
import org.apache.hadoop.yarn.proto.YarnServerCommonProtos.MasterKeyProto;

/** A master key. A token's password is the HMAC of its identifier's bytes. Thread-safe. */
public final class SigningKey {
    private final int id;
    private final SecretKey secret;

    @SuppressWarnings("ThreadLocalUsage") // One per key, so that signing neither locks nor sets the key up again.
    private final ThreadLocal<Mac> macs;

    SigningKey(int id, SecretKey secret) {
        this.id = id;
        this.secret = secret;
        macs = ThreadLocal.withInitial(() -> HmacUtils.getInitializedMac(secret.getAlgorithm(), secret.getEncoded()));
    }

    public int id() {
        return id;
    }

    public byte[] password(byte[] identifier) {
        return macs.get().doFinal(identifier);
    }

    /** Whether this key signed the token. The time taken does not tell how much of the password was right. */
    public boolean signed(TokenProto token) {
        return MessageDigest.isEqual(
                password(token.getIdentifier().toByteArray()),
                token.getPassword().toByteArray());
    }

    /** Makes a token of an identifier, which must carry this key's id. Nothing else has the arrays that it wraps. */
    public TokenProto sign(Message identifier, Text kind, String service) {
        byte[] bytes = identifier.toByteArray();
        return TokenProto.newBuilder()
                .setIdentifier(UnsafeByteOperations.unsafeWrap(bytes))
                .setPassword(UnsafeByteOperations.unsafeWrap(password(bytes)))
                .setKindBytes(ByteString.copyFrom(kind.getBytes(), 0, kind.getLength()))
                .setService(service)
                .build();
    }

    /** The key as NodeManagers receive it. */
    public MasterKeyProto proto() {
        return MasterKeyProto.newBuilder()
                .setKeyId(id)
                .setBytes(ByteString.copyFrom(secret.getEncoded()))
                .build();
    }

    public StoredKey stored() {
        return new StoredKey(id, Base64.getEncoder().encodeToString(secret.getEncoded()));
    }
}
