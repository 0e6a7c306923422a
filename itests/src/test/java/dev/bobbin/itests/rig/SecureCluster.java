package dev.bobbin.itests.rig;

import static dev.bobbin.itests.rig.Patience.await;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.ConnectException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.MessageDigest;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;

/** A ResourceManager and a node under Kerberos, with TLS and access lists. The user "admin" is its administrator. */
public final class SecureCluster implements AutoCloseable {
    private static final String PASSWORD = "for tests only";

    private final Path folder = Workspace.folder("secure-cluster");
    private final Path keyStore = folder.resolve("localhost.p12");
    private final String passwords = Disk.credentialProvider(
            Map.of("ssl.server.keystore.password", PASSWORD, "ssl.client.truststore.password", PASSWORD));
    private final int basePort = Ports.block();
    private final Kdc kdc;
    private final Path conf;
    private final HttpClient https;
    private final List<Program> daemons = new ArrayList<>();

    public SecureCluster(Kdc kdc, Map<String, String> more) throws Exception {
        this.kdc = kdc;
        new Command("keytool", Stock.JAVA.resolveSibling("keytool"))
                .args(
                        "-genkeypair",
                        "-keyalg",
                        "EC",
                        "-dname",
                        "CN=localhost",
                        "-ext",
                        "SAN=dns:localhost",
                        "-keystore",
                        keyStore,
                        "-storepass",
                        PASSWORD)
                .succeeds();
        https = HttpClient.newBuilder()
                .version(HttpClient.Version.HTTP_1_1)
                .sslContext(trust())
                .build();

        Map<String, String> settings = new HashMap<>(more);
        Path keytab = kdc.keytab("yarn/localhost", "HTTP/localhost");
        for (String daemon : List.of("yarn.resourcemanager", "yarn.nodemanager")) {
            settings.put(daemon + ".principal", "yarn/_HOST@" + Kdc.REALM);
            settings.put(daemon + ".keytab", keytab.toString());
        }
        settings.putAll(Map.of(
                "hadoop.security.authentication", "kerberos",
                "yarn.http.policy", "HTTPS_ONLY",
                "yarn.resourcemanager.webapp.https.address", "localhost:" + (basePort + 4),
                "yarn.nodemanager.webapp.https.address", "localhost:" + (basePort + 12),
                "yarn.nodemanager.admin-env", "JAVA_TOOL_OPTIONS=" + kdc.jvmOption(),
                "yarn.acl.enable", "true",
                "yarn.admin.acl", "admin",
                "yarn.scheduler.capacity.root.acl_administer_queue", "admin"));
        Site site = new Site(folder, basePort, settings);
        conf = withStores(site.client());
        daemons.add(knowingKdc(Make.BOBBIN.nodeManager(withStores(site.node(1, Map.of()))))
                .start());
        daemons.add(knowingKdc(Make.BOBBIN.resourceManager(withStores(site.shared())))
                .start());
        await("the node to register").ignoreException(ConnectException.class).until(() -> {
            daemons.forEach(daemon ->
                    assertThat(daemon.handle().isAlive()).as(daemon::tail).isTrue());
            return getFromNode("/ready").statusCode() == 200;
        });
    }

    private SSLContext trust() throws IOException, GeneralSecurityException {
        TrustManagerFactory trust = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
        trust.init(KeyStore.getInstance(keyStore.toFile(), PASSWORD.toCharArray()));
        SSLContext context = SSLContext.getInstance("TLS");
        context.init(null, trust.getTrustManagers(), null);
        return context;
    }

    private Path withStores(Path directory) {
        Map.of("server", "keystore", "client", "truststore")
                .forEach((side, store) -> Disk.writeSettings(
                        directory.resolve("ssl-" + side + ".xml"),
                        Map.of(
                                "ssl." + side + "." + store + ".location",
                                keyStore.toString(),
                                "hadoop.security.credential.provider.path",
                                passwords)));
        return directory;
    }

    private Command knowingKdc(Command command) {
        return command.env("JAVA_TOOL_OPTIONS", kdc.jvmOption());
    }

    /** Gives a client a cache of tickets, which need not exist. */
    public Command with(Path tickets, Command client) {
        return knowingKdc(client).env("KRB5CCNAME", tickets);
    }

    public String managersLog() {
        return daemons.get(1).stderr();
    }

    public Path conf() {
        return conf;
    }

    /** The {@code host:port} of the ResourceManager's web routes, and then the node's. */
    public List<String> webAddresses() {
        return List.of("localhost:" + (basePort + 4), "localhost:" + (basePort + 12));
    }

    /** Make a JVM trust the daemons' certificate. */
    public List<String> trustOptions() {
        return List.of("-Djavax.net.ssl.trustStore=" + keyStore, "-Djavax.net.ssl.trustStorePassword=" + PASSWORD);
    }

    /** The SHA-256 of the daemons' public key in Base64, by which a browser is told to trust it. */
    public String keyDigest() throws IOException, GeneralSecurityException {
        KeyStore keys = KeyStore.getInstance(keyStore.toFile(), PASSWORD.toCharArray());
        byte[] key =
                keys.getCertificate(keys.aliases().nextElement()).getPublicKey().getEncoded();
        return Base64.getEncoder()
                .encodeToString(MessageDigest.getInstance("SHA-256").digest(key));
    }

    /** Calls the ResourceManager without a ticket. */
    public HttpResponse<String> get(String path) throws IOException, InterruptedException {
        return get(basePort + 4, path);
    }

    public HttpResponse<String> getFromNode(String path) throws IOException, InterruptedException {
        return get(basePort + 12, path);
    }

    public HttpResponse<String> getFromNode(String path, String token) throws IOException, InterruptedException {
        return https.send(
                HttpRequest.newBuilder(URI.create("https://" + webAddresses().get(1) + path))
                        .header("Authorization", "Bearer " + token)
                        .build(),
                HttpResponse.BodyHandlers.ofString());
    }

    private HttpResponse<String> get(int port, String path) throws IOException, InterruptedException {
        return https.send(
                HttpRequest.newBuilder(URI.create("https://localhost:" + port + path))
                        .build(),
                HttpResponse.BodyHandlers.ofString());
    }

    @Override
    public void close() {
        for (Program daemon : daemons) {
            daemon.terminate();
            daemon.status();
        }
    }
}
