package dev.bobbin.hadoop.wire;

import java.io.ByteArrayInputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import org.apache.commons.codec.binary.Base64;
import org.apache.hadoop.io.WritableUtils;
import org.apache.hadoop.security.Credentials;
import org.apache.hadoop.security.token.Token;
import org.apache.hadoop.security.token.TokenIdentifier;
import org.apache.hadoop.thirdparty.protobuf.ByteString;

/** Reads tokens that users have sent. Hadoop sets aside whatever length a field claims, so each is checked first. */
public final class Tokens {
    /** "HDTS", and the version of the format whose lengths are unchecked. */
    private static final ByteString WRITABLE_FORMAT = ByteString.copyFromUtf8("HDTS\0");

    private static final int FIELDS_OF_A_TOKEN = 4;

    private Tokens() {}

    /** Empty bytes hold nothing. Padding after the end, which Spark sends, is ignored. */
    public static Credentials credentials(ByteString bytes) throws IOException {
        if (bytes.startsWith(WRITABLE_FORMAT)) {
            DataInputStream in =
                    new DataInputStream(bytes.substring(WRITABLE_FORMAT.size()).newInput());
            skipFields(in, (1L + FIELDS_OF_A_TOKEN) * WritableUtils.readVInt(in));
            skipFields(in, 2L * WritableUtils.readVInt(in));
        }
        Credentials credentials = new Credentials();
        if (!bytes.isEmpty()) {
            try {
                credentials.readTokenStorageStream(new DataInputStream(bytes.newInput()));
            } catch (RuntimeException e) {
                throw new IOException(e);
            }
        }
        return credentials;
    }

    /** What {@link #credentials} reads. */
    public static ByteString file(Credentials credentials) {
        ByteString.Output file = ByteString.newOutput();
        try {
            credentials.writeTokenStorageToStream(new DataOutputStream(file));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return file.toByteString();
    }

    public static boolean isForHdfs(Token<?> token) {
        return token.getKind().toString().equals("HDFS_DELEGATION_TOKEN");
    }

    public static Token<TokenIdentifier> fromUrlForm(String text) throws IOException {
        byte[] bytes = Base64.decodeBase64(text);
        skipFields(new DataInputStream(new ByteArrayInputStream(bytes)), FIELDS_OF_A_TOKEN);
        Token<TokenIdentifier> token = new Token<>();
        token.readFields(new DataInputStream(new ByteArrayInputStream(bytes)));
        return token;
    }

    private static void skipFields(DataInputStream in, long count) throws IOException {
        for (long field = 0; field < count; field++) {
            int length = WritableUtils.readVInt(in);
            if (length < 0 || in.skipBytes(length) != length) {
                throw new IOException("A field claims " + length + " bytes, which are not there");
            }
        }
    }
}
