package dev.bobbin.web.token;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.security.SecureRandom;
import java.util.HexFormat;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;

/** Signs text with a secret key. Thread-safe. */
public final class Signer {
    private static final String ALGORITHM = "HmacSHA256";

    private final SecretKeySpec key;

    public Signer(byte[] key) {
        this.key = new SecretKeySpec(key, ALGORITHM);
    }

    /** Its signatures are good with this instance alone. */
    public static Signer withNewKey() {
        byte[] key = new byte[32];
        new SecureRandom().nextBytes(key);
        return new Signer(key);
    }

    /** 64 hexadecimal digits. */
    public String sign(String text) {
        try {
            Mac mac = Mac.getInstance(ALGORITHM);
            mac.init(key);
            return HexFormat.of().formatHex(mac.doFinal(text.getBytes(UTF_8)));
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException("Every JDK has " + ALGORITHM, e);
        }
    }

    /** Takes as long for a near miss as for any other. */
    public boolean hasSigned(String text, String signature) {
        return MessageDigest.isEqual(signature.getBytes(UTF_8), sign(text).getBytes(UTF_8));
    }
}
