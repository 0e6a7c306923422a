package dev.bobbin.config;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermission;
import java.nio.file.attribute.PosixFilePermissions;
import java.security.MessageDigest;
import java.security.SecureRandom;
import java.util.HexFormat;
import java.util.Set;
import java.util.regex.Pattern;

/** The secret that makes its bearer an administrator over HTTP. Whoever can read its file in the state directory is an administrator. */
public final class AdminToken {
    /** The prefix is the version of the format. */
    private static final String PREFIX = "bobbin1-";

    private static final Pattern FORMAT = Pattern.compile(PREFIX + "[0-9a-f]{64}");
    private static final Set<PosixFilePermission> OWNER_ONLY = PosixFilePermissions.fromString("rw-------");

    private final byte[] secret;

    private AdminToken(String secret) {
        this.secret = secret.getBytes(StandardCharsets.UTF_8);
    }

    /** The token of earlier runs, or a new one if there is none. */
    public static AdminToken readOrCreate(Path stateDirectory) throws IOException {
        Path file = file(stateDirectory);
        if (!Files.exists(file)) {
            byte[] random = new byte[32];
            new SecureRandom().nextBytes(random);
            AtomicFiles.write(file, PREFIX + HexFormat.of().formatHex(random) + "\n");
        }
        if (!OWNER_ONLY.containsAll(Files.getPosixFilePermissions(file))) {
            throw new IOException(
                    file + " is open to other users. Delete it to get a new token, or set its mode to 600.");
        }
        return new AdminToken(read(stateDirectory));
    }

    public static Path file(Path stateDirectory) {
        return stateDirectory.resolve("admin-token");
    }

    /** The token as a caller sends it. */
    public static String read(Path stateDirectory) throws IOException {
        Path file = file(stateDirectory);
        try {
            String token = Files.readString(file, StandardCharsets.ISO_8859_1).strip();
            if (!FORMAT.matcher(token).matches()) {
                throw new IOException(file
                        + " holds no token. Without the file, the ResourceManager makes a new one when it starts.");
            }
            return token;
        } catch (NoSuchFileException | AccessDeniedException e) {
            throw new IOException(
                    "This needs the administrator's token, but " + file
                            + (e instanceof NoSuchFileException ? " does not exist" : " is not yours to read")
                            + ". Run it as the ResourceManager's user on its host, or copy the file from its bobbin.state-dir; or set BOBBIN_TOKEN to a token of your own.",
                    e);
        }
    }

    /** For signing what must end when this token is changed. */
    public byte[] key() {
        return secret.clone();
    }

    /** Takes as long for a near miss as for any other. */
    public boolean matches(String candidate) {
        return MessageDigest.isEqual(candidate.getBytes(StandardCharsets.UTF_8), secret);
    }
}
