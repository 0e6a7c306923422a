package dev.bobbin.hadoop.security;

import dev.bobbin.api.settings.ConfigurationException;
import dev.bobbin.config.Configuration;
import dev.bobbin.config.Endpoint;
import dev.bobbin.daemon.security.Identities;
import dev.bobbin.hadoop.wire.Causes;
import java.io.IOException;
import java.lang.reflect.UndeclaredThrowableException;
import java.nio.file.Path;
import java.security.PrivilegedActionException;
import java.security.PrivilegedExceptionAction;
import java.util.Base64;
import java.util.Set;
import java.util.stream.Stream;
import javax.security.auth.Subject;
import javax.security.auth.kerberos.KeyTab;
import org.apache.hadoop.security.HadoopKerberosName;
import org.apache.hadoop.security.UserGroupInformation;
import org.apache.hadoop.security.authentication.util.KerberosUtil;
import org.ietf.jgss.GSSContext;
import org.ietf.jgss.GSSCredential;
import org.ietf.jgss.GSSException;
import org.ietf.jgss.GSSManager;
import org.ietf.jgss.GSSName;

/** HTTP's Negotiate scheme. Thread-safe. */
record Spnego(Subject server) {
    private static final String HTTP = "hadoop.http.authentication.";

    /** Without a keytab of its own, the web server has the daemon's. It answers to any principal in it. */
    static Spnego of(Configuration configuration, Endpoint web) {
        Path keytab = Stream.of(
                        web.daemon() + ".webapp.spnego-keytab-file", HTTP + "kerberos.keytab", web.daemon() + ".keytab")
                .flatMap(key -> HadoopLoginService.keytab(configuration, key).stream())
                .findFirst()
                .orElseThrow(() -> new ConfigurationException("SPNEGO needs " + HTTP + "kerberos.keytab"));
        return new Spnego(new Subject(true, Set.of(), Set.of(), Set.of(KeyTab.getUnboundInstance(keytab.toFile()))));
    }

    /** The client's side, as the user that this process has logged in as. */
    static String offerTo(String host) throws IOException {
        UserGroupInformation self = UserGroupInformation.getLoginUser();
        self.checkTGTAndReloginFromKeytab();
        try {
            return Base64.getEncoder().encodeToString(self.doAs((PrivilegedExceptionAction<byte[]>) () -> offer(host)));
        } catch (UndeclaredThrowableException | InterruptedException e) {
            throw new IOException("Kerberos gives no ticket for HTTP/" + host + ": " + Causes.rootCause(e), e);
        }
    }

    private static byte[] offer(String host) throws GSSException {
        GSSManager manager = GSSManager.getInstance();
        GSSContext context = manager.createContext(
                manager.createName("HTTP@" + host, GSSName.NT_HOSTBASED_SERVICE),
                KerberosUtil.GSS_SPNEGO_MECH_OID,
                null,
                GSSContext.DEFAULT_LIFETIME);
        try {
            return context.initSecContext(new byte[0], 0, 0);
        } finally {
            context.dispose();
        }
    }

    Identities.Negotiated accept(String token) throws IOException {
        try {
            byte[] offer = Base64.getDecoder().decode(token);
            return Subject.doAs(server, (PrivilegedExceptionAction<Identities.Negotiated>) () -> accept(offer));
        } catch (PrivilegedActionException | IllegalArgumentException e) {
            throw new IOException("Kerberos has refused the ticket: " + Causes.rootCause(e), e);
        }
    }

    private static Identities.Negotiated accept(byte[] offer) throws GSSException, IOException {
        GSSContext context = GSSManager.getInstance().createContext((GSSCredential) null);
        try {
            byte[] reply = context.acceptSecContext(offer, 0, offer.length);
            if (!context.isEstablished()) {
                throw new IOException("the caller offers another mechanism first");
            }
            return new Identities.Negotiated(
                    new HadoopKerberosName(context.getSrcName().toString()).getShortName(),
                    reply == null ? "" : Base64.getEncoder().encodeToString(reply));
        } finally {
            context.dispose();
        }
    }
}
