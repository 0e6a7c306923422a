package dev.bobbin.config;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.bobbin.api.settings.Setting;
import dev.bobbin.api.settings.Settings;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.Key;
import java.security.KeyStore;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Finds passwords as Hadoop does: in the credential providers, and then among the settings. It reads the providers that are
 * key stores on this machine. As in Hadoop, one that cannot be read is passed over, since it may hold only others' secrets.
 */
public final class Passwords {
    private static final String PROVIDERS = "hadoop.security.credential.provider.path";
    private static final String PASSWORD_FILE = "hadoop.security.credstore.java-keystore-provider.password-file";
    private static final Pattern LOCAL_STORE = Pattern.compile("(?:local)?jceks://file@?(/.*)");

    private final Path directory;
    private final Settings settings;
    private final Map<String, String> environment;
    private final Set<String> faults = new LinkedHashSet<>();

    /** @param settings those of a configuration directory, perhaps under another file such as {@code ssl-server.xml} */
    public Passwords(Path directory, Settings settings) {
        this(directory, settings, System.getenv());
    }

    Passwords(Path directory, Settings settings, Map<String, String> environment) {
        this.directory = directory;
        this.settings = settings;
        this.environment = environment;
    }

    /** Empty if nothing has it. */
    public Optional<String> find(String key) {
        return parse(key, password -> password);
    }

    /** As {@link Settings#parse}. */
    public <T> Optional<T> parse(String key, Function<String, T> parser) {
        for (String provider : settings.list(PROVIDERS)) {
            Optional<String> provided = read(provider, key);
            if (provided.isPresent()) {
                return new Settings(List.of(new Setting(key, provided.get(), provider))).parse(key, parser);
            }
        }
        return settings.flag("hadoop.security.credential.clear-text-fallback", true)
                ? settings.parse(key, parser)
                : Optional.empty();
    }

    /** Which providers were passed over and why, each after a semicolon, for a message about a password that fails. */
    public String faults() {
        return String.join("", faults);
    }

    private Optional<String> read(String provider, String alias) {
        Matcher local = LOCAL_STORE.matcher(provider);
        if (!local.matches()) {
            return passOver(provider, "only jceks://file and localjceks://file are read for this");
        }
        try (InputStream file = Files.newInputStream(Path.of(local.group(1)))) {
            char[] password = storePassword().toCharArray();
            KeyStore store = KeyStore.getInstance("JCEKS");
            store.load(file, password);
            return Optional.ofNullable(store.getKey(alias, password))
                    .map(Key::getEncoded)
                    .map(bytes -> new String(bytes, UTF_8));
        } catch (IOException | GeneralSecurityException e) {
            return passOver(provider, e.toString());
        }
    }

    private Optional<String> passOver(String provider, String cause) {
        faults.add("; the credential provider " + provider + " was passed over: " + cause);
        return Optional.empty();
    }

    private String storePassword() throws IOException {
        String given = environment.get("HADOOP_CREDSTORE_PASSWORD");
        if (given != null) {
            return given;
        }
        Optional<String> file = settings.text(PASSWORD_FILE);
        return file.isPresent()
                ? Files.readString(directory.resolve(file.get())).strip()
                : "none";
    }
}
