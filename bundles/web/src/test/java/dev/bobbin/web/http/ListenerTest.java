package dev.bobbin.web.http;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.bobbin.config.Configuration;
import dev.bobbin.config.Endpoint;
import dev.bobbin.config.KeyStores;
import dev.bobbin.config.SiteFiles;
import java.io.IOException;
import java.net.Socket;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import javax.net.ssl.SSLSocket;
import javax.net.ssl.SSLSocketFactory;
import org.eclipse.jetty.server.handler.DefaultHandler;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ListenerTest {
    private static final String PASSWORD = "for-tests";

    @TempDir
    Path directory;

    @Test
    void onLoopbackItAnswersToTheNamesThatTheSiteGivesIt() throws IOException {
        Configuration configuration = load(Map.of(
                "yarn.resourcemanager.hostname", "rm.example",
                "yarn.resourcemanager.bind-host", "127.0.0.1",
                "bobbin.loopback.allowed-hosts", "Front.example"));
        try (Listener listener = Listener.bind(configuration, Endpoint.WEB, 0, "port", Optional.empty())) {
            listener.serve(new DefaultHandler());

            assertThat(reply(listener, "rm.example:1")).startsWith("HTTP/1.1 404");
            assertThat(reply(listener, "front.example")).startsWith("HTTP/1.1 404");
            assertThat(reply(listener, "other.example")).startsWith("HTTP/1.1 403");
        }
    }

    @Test
    void anUnknownHostIsNotTakenForABusyPort() throws IOException {
        // Not an IPv6 address, and no name to look up.
        Configuration configuration = load(Map.of("yarn.resourcemanager.bind-host", "1:2:3"));

        assertThatThrownBy(() -> Listener.bind(configuration, Endpoint.WEB, 0, "port", Optional.empty()))
                .hasMessageContainingAll("the host is unknown", "yarn.resourcemanager.bind-host");
    }

    @Test
    void tlsKeepsToTheSitesProtocolsAndCiphers() throws Exception {
        String keytool =
                Path.of(System.getProperty("java.home"), "bin", "keytool").toString();
        assertThat(new ProcessBuilder(
                                keytool,
                                "-genkeypair",
                                "-keyalg",
                                "EC",
                                "-dname",
                                "CN=localhost",
                                "-keystore",
                                "keys",
                                "-storepass",
                                PASSWORD)
                        .directory(directory.toFile())
                        .start()
                        .waitFor())
                .isZero();
        Configuration configuration = load(Map.of(
                "hadoop.ssl.enabled.protocols", "TLSv1.3",
                "ssl.server.exclude.cipher.list", "TLS_AES_128_GCM_SHA256",
                "ssl.server.keystore.location", "keys",
                "ssl.server.keystore.password", PASSWORD,
                "ssl.client.truststore.location", "keys",
                "ssl.client.truststore.password", PASSWORD));
        SSLSocketFactory client = KeyStores.client(configuration).orElseThrow().getSocketFactory();
        try (Listener listener =
                Listener.bind(configuration, Endpoint.WEB, 0, "port", Optional.of(KeyStores.server(configuration)))) {
            listener.serve(new DefaultHandler());

            shakeHands(client, listener, "TLS_AES_256_GCM_SHA384");
            assertThatThrownBy(() -> shakeHands(client, listener, "TLS_AES_128_GCM_SHA256"))
                    .isInstanceOf(IOException.class);
            assertThatThrownBy(() -> shakeHands(client, listener, "TLS_ECDHE_ECDSA_WITH_AES_256_GCM_SHA384"))
                    .as("a cipher of TLS 1.2")
                    .isInstanceOf(IOException.class);
        }
    }

    private Configuration load(Map<String, String> settings) throws IOException {
        SiteFiles.write(directory.resolve("yarn-site.xml"), settings);
        return Configuration.load(directory);
    }

    private static String reply(Listener listener, String host) throws IOException {
        try (Socket socket = new Socket("127.0.0.1", listener.port())) {
            socket.getOutputStream()
                    .write(("GET /x HTTP/1.1\r\nConnection: close\r\nHost: " + host + "\r\n\r\n")
                            .getBytes(StandardCharsets.UTF_8));
            return new String(socket.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
        }
    }

    private static void shakeHands(SSLSocketFactory client, Listener listener, String cipher) throws IOException {
        try (SSLSocket socket = (SSLSocket) client.createSocket("127.0.0.1", listener.port())) {
            socket.setEnabledCipherSuites(new String[] {cipher});
            socket.startHandshake();
        }
    }
}
