package dev.bobbin.itests.product;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bobbin.itests.rig.Command;
import dev.bobbin.itests.rig.ManagerPair;
import dev.bobbin.itests.rig.Ports;
import dev.bobbin.itests.rig.Rig;
import dev.bobbin.itests.rig.Soak;
import dev.bobbin.itests.rig.Stock;
import dev.bobbin.itests.rig.Workspace;
import dev.bobbin.itests.rig.ZooKeeperServer;
import java.io.OutputStream;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyStore;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** TLS to ZooKeeper, a web server on HTTP and HTTPS, and the address of Hadoop's web proxy. */
@ExtendWith(Rig.class)
@Soak
class SiteTlsIT {
    private static final String PASSWORD = "for-tests";
    private static final String PAGE = "/proxy/application_1_0001/jobs/?id=1";

    @Test
    void aResourceManagerTakesTheSitesPortsAndTrustsOnlyItsZooKeeper() throws Exception {
        Path keys = keyStore();
        Path trusted = trustStore(keys);
        int port = Ports.block();
        ZooKeeperServer zooKeeper = ZooKeeperServer.start(
                Workspace.folder("zookeeper-data"),
                "secureClientPortAddress=127.0.0.1\nsecureClientPort=" + port + "\n"
                        + "serverCnxnFactory=org.apache.zookeeper.server.NettyServerCnxnFactory\n"
                        + "ssl.keyStore.location=" + keys + "\nssl.keyStore.password=" + PASSWORD + "\n"
                        + "ssl.trustStore.location=" + trusted + "\nssl.trustStore.password=" + PASSWORD + "\n",
                List.of());
        Map<String, String> site = new HashMap<>(Map.of(
                "hadoop.zk.address", "localhost:" + port,
                "hadoop.zk.ssl.enabled", "true",
                "yarn.http.policy", "HTTP_AND_HTTPS",
                "yarn.resourcemanager.webapp.https.address.rm1", "127.0.0.1:" + (port + 1),
                "yarn.web-proxy.address", "localhost:" + (port + 2)));
        for (String store : List.of("hadoop.zk.ssl.keystore.", "hadoop.zk.ssl.truststore.", "ssl.server.keystore.")) {
            site.put(store + "location", (store.contains("trust") ? trusted : keys).toString());
            site.put(store + "password", PASSWORD);
        }
        ManagerPair pair = new ManagerPair(zooKeeper, site);
        pair.founder(1).start();
        pair.awaitReply(1, "/ready", 200, "READY");

        HttpClient client = HttpClient.newBuilder().sslContext(trusting(keys)).build();
        assertThat(get(client, "https://localhost:" + (port + 1) + "/ws/v1/cluster/info")
                        .body())
                .contains("ACTIVE");
        assertThat(get(client, "https://localhost:" + (port + 1) + "/forward/1/")
                        .headers()
                        .firstValue("Location")
                        .orElseThrow())
                .startsWith("http://localhost:");
        String onward = get(client, "http://localhost:" + (port + 2) + PAGE)
                .headers()
                .firstValue("Location")
                .orElseThrow();
        assertThat(onward).endsWith(PAGE);
        assertThat(get(client, onward.replace(PAGE, "/ready")).body()).contains("READY");
        assertThat(get(client, "http://localhost:" + (port + 2) + "/ready").statusCode())
                .isEqualTo(404);

        site.put("hadoop.zk.ssl.truststore.location", trustStore(keyStore()).toString());
        ManagerPair stranger = new ManagerPair(zooKeeper, site);
        stranger.manager(1).start();
        stranger.awaitReply(1, "/health", 503, "each side trusts the other's certificate");
    }

    private static HttpResponse<String> get(HttpClient client, String url) throws Exception {
        return client.send(HttpRequest.newBuilder(URI.create(url)).build(), HttpResponse.BodyHandlers.ofString());
    }

    private static Path keyStore() {
        Path file = Workspace.folder("keys").resolve("keys.p12");
        new Command("keytool", Stock.JAVA.resolveSibling("keytool"))
                .args(
                        "-genkeypair",
                        "-keyalg",
                        "EC",
                        "-dname",
                        "CN=localhost",
                        "-ext",
                        "SAN=dns:localhost,ip:127.0.0.1")
                .args("-keystore", file, "-storepass", PASSWORD)
                .succeeds();
        return file;
    }

    private static Path trustStore(Path keys) throws Exception {
        KeyStore store = KeyStore.getInstance("JKS");
        store.load(null, null);
        store.setCertificateEntry(
                "trusted",
                KeyStore.getInstance(keys.toFile(), PASSWORD.toCharArray()).getCertificate("mykey"));
        Path file = keys.resolveSibling("trusted.jks");
        try (OutputStream out = Files.newOutputStream(file)) {
            store.store(out, PASSWORD.toCharArray());
        }
        return file;
    }

    private static SSLContext trusting(Path keys) throws Exception {
        TrustManagerFactory trust = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
        trust.init(KeyStore.getInstance(keys.toFile(), PASSWORD.toCharArray()));
        SSLContext context = SSLContext.getInstance("TLS");
        context.init(null, trust.getTrustManagers(), null);
        return context;
    }
}
