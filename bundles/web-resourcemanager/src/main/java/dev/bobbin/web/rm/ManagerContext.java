package dev.bobbin.web.rm;

import dev.bobbin.config.Configuration;
import dev.bobbin.daemon.security.Identities;
import dev.bobbin.resourcemanager.client.ClientServices;
import dev.bobbin.resourcemanager.port.ActiveManager;
import dev.bobbin.resourcemanager.port.HaStatus;
import dev.bobbin.web.WebServer;
import dev.bobbin.web.http.Authenticator;
import dev.bobbin.web.rm.access.UserTokens;
import dev.bobbin.web.token.NodePasses;

/** What the routes of one term as the active ResourceManager work on. */
public record ManagerContext(
        Configuration configuration,
        ActiveManager manager,
        HaStatus status,
        WebServer server,
        Authenticator authenticator,
        Identities identities,
        UserTokens tokens,
        NodePasses passes,
        NodeQueries nodes) {
    public ClientServices clients() {
        return manager.services().clients();
    }
}
