package dev.bobbin.store.zookeeper;

import dev.bobbin.api.settings.Settings;
import dev.bobbin.config.Passwords;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.PKIXParameters;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.apache.zookeeper.ClientCnxnSocketNetty;
import org.apache.zookeeper.client.ZKClientConfig;

/** Turns Hadoop's settings for TLS to ZooKeeper into the properties of ZooKeeper's client. */
final class ZooKeeperTls {
    private static final String PREFIX = "hadoop.zk.ssl.";
    private static final String TRUST_STORE = "zookeeper.ssl.trustStore.";

    private ZooKeeperTls() {}

    /** None if it is off. Without a trust store the JVM's holds, and without a key store the client shows no certificate. */
    static Map<String, String> clientProperties(Settings settings, Path directory) {
        if (!settings.flag(PREFIX + "enabled", settings.flag("yarn.resourcemanager.zk-client-ssl.enabled", false))) {
            return Map.of();
        }
        Map<String, String> properties = new HashMap<>(Map.of(
                ZKClientConfig.SECURE_CLIENT,
                "true",
                ZKClientConfig.ZOOKEEPER_CLIENT_CNXN_SOCKET,
                ClientCnxnSocketNetty.class.getName()));
        properties.putAll(store(settings, directory, PREFIX + "keystore.", "zookeeper.ssl.keyStore."));
        properties.putAll(store(settings, directory, PREFIX + "truststore.", TRUST_STORE));
        return Map.copyOf(properties);
    }

    /** It is opened here, since ZooKeeper's client would only fail to connect. The type then need not follow from the name. */
    private static Map<String, String> store(Settings settings, Path directory, String prefix, String target) {
        Optional<String> password = new Passwords(directory, settings).find(prefix + "password");
        return settings.parse(prefix + "location", name -> {
                    Path file = directory.resolve(name);
                    Map<String, String> properties = new HashMap<>(Map.of(target + "location", file.toString()));
                    password.ifPresent(text -> properties.put(target + "password", text));
                    properties.put(target + "type", typeOf(file, password, target.equals(TRUST_STORE)));
                    return properties;
                })
                .orElse(Map.of());
    }

    private static String typeOf(Path file, Optional<String> password, boolean isTrusted) {
        if (file.toString().endsWith(".pem") && Files.isReadable(file)) {
            return "PEM";
        }
        try {
            KeyStore store = KeyStore.getInstance(
                    file.toFile(), password.map(String::toCharArray).orElse(null));
            if (isTrusted) {
                // As in ZooKeeper's client, this throws if no certificate is trusted.
                new PKIXParameters(store);
            }
            return store.getType();
        } catch (IOException | GeneralSecurityException e) {
            throw new IllegalArgumentException("cannot open the store: " + e.getMessage(), e);
        }
    }
}
