package dev.bobbin.itests.rig;

import java.nio.file.Path;
import java.util.UUID;
import org.apache.kerby.kerberos.kerb.KrbException;
import org.apache.kerby.kerberos.kerb.server.SimpleKdcServer;

/** A Kerberos KDC on loopback. */
public final class Kdc implements AutoCloseable {
    public static final String REALM = "EXAMPLE.COM";

    private final Path folder = Workspace.folder("kdc");
    private final SimpleKdcServer server = new SimpleKdcServer();

    public Kdc() throws KrbException {
        server.setWorkDir(folder.toFile());
        server.setKdcHost("127.0.0.1");
        server.setKdcRealm(REALM);
        server.setAllowUdp(false);
        server.setKdcTcpPort(Ports.block());
        server.init();
        server.start();
    }

    /** For a JVM that is to find this KDC. */
    public String jvmOption() {
        return "-Djava.security.krb5.conf=" + settings();
    }

    /** Its {@code krb5.conf}. */
    public Path settings() {
        return folder.resolve("krb5.conf");
    }

    /** Makes some principals, and a keytab of them. */
    public Path keytab(String... principals) throws KrbException {
        Path file = folder.resolve("daemons.keytab");
        server.createAndExportPrincipals(file.toFile(), principals);
        return file;
    }

    /** Makes a user, and does as {@code kinit} would. The result is for {@code KRB5CCNAME}. */
    public Path ticketOf(String user) throws KrbException {
        Path cache = folder.resolve(user + ".tickets");
        String password = UUID.randomUUID().toString();
        server.createPrincipal(user, password);
        server.getKrbClient()
                .storeTicket(server.getKrbClient().requestTgt(user + "@" + REALM, password), cache.toFile());
        return cache;
    }

    @Override
    public void close() throws KrbException {
        server.stop();
    }
}
