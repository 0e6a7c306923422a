package dev.bobbin.hadoop.rm.tokens;

import dev.bobbin.api.settings.Settings;
import dev.bobbin.config.Configuration;
import dev.bobbin.config.Endpoint;
import dev.bobbin.daemon.store.Journal;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.Optional;
import org.apache.hadoop.yarn.security.client.RMDelegationTokenIdentifier;

/** The tokens that exist only under Kerberos. */
public record SecureMode(DelegationSecrets delegation, ClientTokens clients) implements AutoCloseable {
    /** Empty under simple authentication. */
    public static Optional<SecureMode> start(Configuration configuration, Journal journal) throws IOException {
        if (!configuration.protection().usesKerberos()) {
            return Optional.empty();
        }
        Settings settings = configuration.settings();
        ClientTokens clients = new ClientTokens(settings, journal);
        DelegationSecrets delegation = DelegationSecrets.start(settings, journal);
        InetSocketAddress own = configuration.address(Endpoint.CLIENT);
        // Our own tokens are then renewed without a call to ourselves.
        RMDelegationTokenIdentifier.Renewer.setSecretManager(
                delegation, new InetSocketAddress(own.getHostString(), own.getPort()));
        return Optional.of(new SecureMode(delegation, clients));
    }

    @Override
    public void close() {
        delegation.close();
    }
}
