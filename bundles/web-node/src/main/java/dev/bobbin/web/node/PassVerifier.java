package dev.bobbin.web.node;

import dev.bobbin.client.ClusterClient;
import dev.bobbin.config.Configuration;
import dev.bobbin.config.Endpoint;
import dev.bobbin.config.Managers;
import dev.bobbin.daemon.security.Identities;
import dev.bobbin.web.http.Authenticator;
import dev.bobbin.web.http.Caller;
import dev.bobbin.web.http.HttpError;
import dev.bobbin.web.http.SiteAdministrators;
import dev.bobbin.web.token.NodePasses;
import java.io.IOException;
import java.util.Optional;
import org.eclipse.jetty.http.HttpStatus;

/**
 * Lets in whoever has a pass for this node, which the ResourceManager gives to its administrator. A node never sees the
 * administrator's token: anyone can start a node, and would then be sent it. No name is enough for plugins, since a plugin runs with the node's
 * rights, which may be root's.
 *
 * @param address of the node's web routes, as the ResourceManager has it
 * @param boundAt the {@link System#nanoTime} since which the node has had that port
 */
record PassVerifier(Configuration configuration, Identities identities, String address, long boundAt)
        implements Authenticator.Authority {
    @Override
    public Optional<Caller> bearerOf(String pass, String claimed) {
        return isGood(pass) ? Optional.of(new Caller(claimed, Caller.Proof.ADMINISTRATOR)) : Optional.empty();
    }

    @Override
    public boolean isAdministratorByName(String user) {
        return new SiteAdministrators(identities, configuration.settings(), tokenHelp()).isAdministratorByName(user);
    }

    @Override
    public String tokenHelp() {
        return "A node takes a pass, in the header 'Authorization: Bearer PASS'. The administrator gets one from the ResourceManager, as 'bobbin plugin install --nodes' does.";
    }

    private boolean isGood(String pass) {
        if (!NodePasses.isWellFormed(pass)) {
            return false;
        }

        String key = Endpoint.WEB.key(configuration.protection());
        String host = configuration.address(Endpoint.WEB).getHostString();
        // Otherwise the address is the default one on loopback, where any program of this host may listen.
        if (Managers.ids(configuration.settings()).isEmpty()
                && configuration.settings().text(key).isEmpty()
                && !host.equals(configuration.address(Endpoint.TRACKER).getHostString())) {
            throw unchecked("Set " + key + " on the node.");
        }
        try {
            return new ClusterClient(configuration).isPass(address, pass, boundAt);
        } catch (IOException e) {
            throw unchecked(String.valueOf(e.getMessage()));
        }
    }

    private static HttpError unchecked(String cause) {
        return new HttpError(
                HttpStatus.SERVICE_UNAVAILABLE_503,
                "The node cannot have its ResourceManager check the pass. " + cause);
    }
}
