package dev.bobbin.config;

import dev.bobbin.api.settings.ConfigurationException;
import dev.bobbin.api.settings.Settings;
import java.io.IOException;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.util.Optional;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;

/** Reads the stores that Hadoop's {@code ssl-server.xml} and {@code ssl-client.xml} name. A fault is a {@link ConfigurationException}. */
public final class KeyStores {
    private KeyStores() {}

    /** The site files under {@code ssl-server.xml}. */
    public static Settings serverSettings(Configuration configuration) {
        return configuration.settingsWith(
                configuration.settings().text("hadoop.ssl.server.conf").orElse("ssl-server.xml"));
    }

    public static SSLContext server(Configuration configuration) {
        Settings settings = serverSettings(configuration);
        String store = "ssl.server.keystore.";
        return settings.parse(
                        store + "location",
                        name -> context(() -> {
                            KeyManagerFactory keys =
                                    KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
                            String password = settings.text(store + "keypassword")
                                    .or(() -> settings.text(store + "password"))
                                    .orElse("");
                            keys.init(
                                    load(configuration.directory().resolve(name), settings.text(store + "password")),
                                    password.toCharArray());
                            SSLContext context = SSLContext.getInstance("TLS");
                            context.init(keys.getKeyManagers(), null, null);
                            return context;
                        }))
                .orElseThrow(() -> new ConfigurationException("HTTPS needs " + store + "location in ssl-server.xml"));
    }

    /** Empty to trust what the JVM does. */
    public static Optional<SSLContext> client(Configuration configuration) {
        Settings settings = configuration.settingsWith(
                configuration.settings().text("hadoop.ssl.client.conf").orElse("ssl-client.xml"));
        String store = "ssl.client.truststore.";
        return settings.parse(
                store + "location",
                name -> context(() -> {
                    TrustManagerFactory trust =
                            TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
                    trust.init(load(configuration.directory().resolve(name), settings.text(store + "password")));
                    SSLContext context = SSLContext.getInstance("TLS");
                    context.init(null, trust.getTrustManagers(), null);
                    return context;
                }));
    }

    private interface Maker {
        SSLContext make() throws IOException, GeneralSecurityException;
    }

    private static SSLContext context(Maker maker) {
        try {
            return maker.make();
        } catch (IOException | GeneralSecurityException e) {
            throw new IllegalArgumentException("cannot open the store: " + e.getMessage(), e);
        }
    }

    private static KeyStore load(Path file, Optional<String> password) throws IOException, GeneralSecurityException {
        return KeyStore.getInstance(
                file.toFile(), password.map(String::toCharArray).orElse(null));
    }
}
