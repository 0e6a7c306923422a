package dev.bobbin.client;

import dev.bobbin.config.Configuration;
import dev.bobbin.config.KeyStores;
import dev.bobbin.config.Protection;
import java.io.IOException;
import java.net.HttpURLConnection;
import java.net.Proxy;
import java.net.URL;
import java.util.Optional;
import javax.net.ssl.HttpsURLConnection;
import javax.net.ssl.SSLContext;

/** Opens connections to a cluster's web servers, as its configuration says. Under Kerberos, the JDK answers their challenges with the user's ticket. Thread-safe. */
public record Transport(Protection protection, Optional<SSLContext> tls) {
    /** Without TLS, and as this process's user. */
    public static final Transport PLAIN = new Transport(new Protection(false, false, false), Optional.empty());

    /** Trusts the certificates in the store that {@code ssl-client.xml} names, or else the JVM's. */
    public static Transport of(Configuration configuration) {
        Protection protection = configuration.protection();
        return new Transport(protection, protection.usesTls() ? KeyStores.client(configuration) : Optional.empty());
    }

    /** As Hadoop's commands have it. */
    public static String user() {
        return Optional.ofNullable(System.getenv("HADOOP_USER_NAME"))
                .filter(name -> !name.isBlank())
                .orElse(System.getProperty("user.name"));
    }

    /** It goes through no proxy and follows no redirect, so that a token reaches nobody else. */
    public HttpURLConnection connection(String authority, String pathAndQuery) throws IOException {
        String claim = (pathAndQuery.contains("?") ? "&" : "?") + "user.name=" + RestClient.escape(user());
        HttpURLConnection connection = (HttpURLConnection)
                new URL(protection.url(authority) + pathAndQuery + claim).openConnection(Proxy.NO_PROXY);
        connection.setInstanceFollowRedirects(false);
        if (connection instanceof HttpsURLConnection secure) {
            tls.ifPresent(context -> secure.setSSLSocketFactory(context.getSocketFactory()));
        }
        return connection;
    }
}
