package dev.bobbin.store.zookeeper;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.bobbin.config.AtomicFiles;
import dev.bobbin.config.ByteOrderMarks;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.security.GeneralSecurityException;
import java.security.SecureRandom;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.Optional;
import javax.crypto.AEADBadTagException;
import javax.crypto.Cipher;
import javax.crypto.Mac;
import javax.crypto.spec.GCMParameterSpec;
import javax.crypto.spec.SecretKeySpec;

/** The secret that the ResourceManagers share and ZooKeeper never sees. It lies in a file of each one's state directory. Thread-safe. */
final class StoreKey {
    private static final SecureRandom RANDOM = new SecureRandom();
    private static final String MAC = "HmacSHA256";
    private static final int SECRET_BYTES = 32;
    private static final int SALT_BYTES = 24;
    private static final int NONCE_BYTES = 12;
    private static final int TAG_BYTES = 16;

    private final SecretKeySpec secret;

    private StoreKey(byte[] secret) {
        this.secret = new SecretKeySpec(secret, MAC);
    }

    static Path file(Path stateDirectory) {
        return stateDirectory.resolve("store-key");
    }

    static Optional<StoreKey> read(Path file) throws IOException {
        if (Files.notExists(file)) {
            return Optional.empty();
        }
        if (!Files.isReadable(file)) {
            throw new IOException(file + " cannot be read. Give it to the ResourceManager's user.");
        }
        if (!PosixFilePermissions.fromString("rwx------").containsAll(Files.getPosixFilePermissions(file))) {
            throw new IOException(file + " is open to other users. Set its mode to 600.");
        }
        String text = ByteOrderMarks.strip(new String(Files.readAllBytes(file), UTF_8))
                .strip();
        if (!text.matches("\\p{XDigit}{" + 2 * SECRET_BYTES + "}")) {
            throw new IOException(file + " holds no key, which is 64 hexadecimal digits. Copy it again.");
        }
        return Optional.of(new StoreKey(HexFormat.of().parseHex(text)));
    }

    static StoreKey readOrCreate(Path file) throws IOException {
        if (Files.notExists(file)) {
            AtomicFiles.write(file, HexFormat.of().formatHex(random(SECRET_BYTES)) + "\n");
        }
        return read(file).orElseThrow();
    }

    static byte[] random(int length) {
        byte[] bytes = new byte[length];
        RANDOM.nextBytes(bytes);
        return bytes;
    }

    /** A keyed hash. Those for one purpose tell nothing of those for another. */
    byte[] hash(String purpose, byte[] data) {
        try {
            Mac mac = Mac.getInstance(MAC);
            mac.init(secret);
            mac.update((purpose + "\0").getBytes(UTF_8));
            return mac.doFinal(data);
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException("Every JDK has " + MAC, e);
        }
    }

    /** Encrypts and authenticates, for one znode alone. */
    byte[] seal(String path, byte[] plain) {
        byte[] salt = random(SALT_BYTES);
        try {
            byte[] sealed = cipher(Cipher.ENCRYPT_MODE, path, salt).doFinal(plain);
            return ByteBuffer.allocate(SALT_BYTES + sealed.length)
                    .put(salt)
                    .put(sealed)
                    .array();
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException("Every JDK has AES-GCM", e);
        }
    }

    /** Empty unless this key sealed it for this znode. */
    Optional<byte[]> open(String path, byte[] sealed) {
        if (sealed.length < SALT_BYTES + TAG_BYTES) {
            return Optional.empty();
        }
        try {
            return Optional.of(cipher(Cipher.DECRYPT_MODE, path, Arrays.copyOf(sealed, SALT_BYTES))
                    .doFinal(sealed, SALT_BYTES, sealed.length - SALT_BYTES));
        } catch (AEADBadTagException e) {
            return Optional.empty();
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException("Every JDK has AES-GCM", e);
        }
    }

    /** Each message has a key of its own, since a busy store would outlive the number of random nonces that one key allows. */
    private Cipher cipher(int mode, String path, byte[] salt) throws GeneralSecurityException {
        Cipher cipher = Cipher.getInstance("AES/GCM/NoPadding");
        cipher.init(
                mode,
                new SecretKeySpec(hash("cipher", salt), "AES"),
                new GCMParameterSpec(Byte.SIZE * TAG_BYTES, salt, 0, NONCE_BYTES));
        cipher.updateAAD(path.getBytes(UTF_8));
        return cipher;
    }
}
