package dev.bobbin.web.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.bobbin.api.settings.Settings;
import dev.bobbin.config.ByteOrderMarks;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.util.Optional;
import java.util.regex.Pattern;

/** A secret with which a collector reads a daemon's figures and nothing else. Each daemon checks it alone. */
final class MetricsToken {
    private static final String KEY = "bobbin.metrics.token-file";
    private static final Pattern FORMAT = Pattern.compile("\\p{Graph}{16,}");
    private static final int LONGEST = 1024;

    private final byte[] secret;

    private MetricsToken(String secret) {
        this.secret = secret.getBytes(UTF_8);
    }

    /** Empty if the settings name no file. Throws {@link ConfigurationException} for one that will not do. */
    static Optional<MetricsToken> of(Settings settings) {
        return settings.parse(KEY, name -> read(Path.of(name)));
    }

    private static MetricsToken read(Path file) {
        if (!file.isAbsolute() || !Files.isRegularFile(file)) {
            throw new IllegalArgumentException(file + " is not the absolute path of a file");
        }
        try (InputStream in = Files.newInputStream(file)) {
            String text = ByteOrderMarks.strip(new String(in.readNBytes(LONGEST + 1), UTF_8));
            if (Files.size(file) > LONGEST || !FORMAT.matcher(text.strip()).matches()) {
                throw new IllegalArgumentException(file + " must hold one word of 16 to " + LONGEST
                        + " ASCII characters, as from: openssl rand -hex 32");
            }
            return new MetricsToken(text.strip());
        } catch (IOException e) {
            throw new IllegalArgumentException(file + " cannot be read by this user", e);
        }
    }

    boolean matches(String token) {
        return MessageDigest.isEqual(token.getBytes(UTF_8), secret);
    }
}
