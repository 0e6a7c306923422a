package dev.bobbin.config;

import dev.bobbin.api.settings.ConfigurationException;
import dev.bobbin.api.settings.Settings;
import java.io.File;
import java.io.IOException;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.util.Optional;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;

/** Reads the stores that Hadoop's {@code ssl-server.xml} and {@code ssl-client.xml} name. A fault is a {@link ConfigurationException}. */
public final class KeyStores {
    private static final String KEYS = "ssl.server.keystore.";

    private KeyStores() {}

    /** The site files under {@code ssl-server.xml}. */
    public static Settings serverSettings(Configuration configuration) {
        return configuration.settingsWith(
                configuration.settings().text("hadoop.ssl.server.conf").orElse("ssl-server.xml"));
    }

    public static SSLContext server(Configuration configuration) {
        Settings settings = serverSettings(configuration);
        Passwords passwords = new Passwords(configuration.directory(), settings);
        Optional<String> password = passwords.find(KEYS + "keypassword").or(() -> passwords.find(KEYS + "password"));
        Optional<SSLContext> server = context(configuration, settings, KEYS, (context, store) -> {
            KeyManagerFactory keys = KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
            keys.init(store, password.orElse("").toCharArray());
            context.init(keys.getKeyManagers(), null, null);
        });
        return server.orElseThrow(
                () -> new ConfigurationException("HTTPS needs " + KEYS + "location in ssl-server.xml"));
    }

    /** The site files under {@code ssl-client.xml}. */
    public static Settings clientSettings(Configuration configuration) {
        return configuration.settingsWith(
                configuration.settings().text("hadoop.ssl.client.conf").orElse("ssl-client.xml"));
    }

    /** Empty to trust what the JVM does. */
    public static Optional<SSLContext> client(Configuration configuration) {
        Settings settings = clientSettings(configuration);
        return context(configuration, settings, "ssl.client.truststore.", (context, store) -> {
            TrustManagerFactory trust = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
            trust.init(store);
            context.init(null, trust.getTrustManagers(), null);
        });
    }

    private interface Initialiser {
        void init(SSLContext context, KeyStore store) throws GeneralSecurityException;
    }

    /** Empty if the settings with a prefix name no store. */
    private static Optional<SSLContext> context(
            Configuration configuration, Settings settings, String prefix, Initialiser initialiser) {
        Passwords passwords = new Passwords(configuration.directory(), settings);
        char[] password =
                passwords.find(prefix + "password").map(String::toCharArray).orElse(null);
        return settings.parse(prefix + "location", name -> {
            try {
                SSLContext context = SSLContext.getInstance("TLS");
                File file = configuration.directory().resolve(name).toFile();
                initialiser.init(context, KeyStore.getInstance(file, password));
                return context;
            } catch (IOException | GeneralSecurityException e) {
                throw new IllegalArgumentException("cannot open the store: " + e.getMessage() + passwords.faults(), e);
            }
        });
    }
}
