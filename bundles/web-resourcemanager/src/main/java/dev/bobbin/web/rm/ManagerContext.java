package dev.bobbin.web.rm;

import dev.bobbin.config.Configuration;
import dev.bobbin.daemon.security.Identities;
import dev.bobbin.resourcemanager.port.ActiveManager;
import dev.bobbin.resourcemanager.port.HaStatus;
import dev.bobbin.resourcemanager.service.ClientServices;
import dev.bobbin.web.WebServer;
import dev.bobbin.web.http.Authenticator;
import dev.bobbin.web.http.Reply;
import dev.bobbin.web.http.Route;
import dev.bobbin.web.rm.access.UserTokens;
import dev.bobbin.web.token.NodePasses;
import java.util.List;
import java.util.stream.Stream;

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

    /** The same routes, of which those that change something answer only when the change is stored. */
    public List<Route> durable(Route... routes) {
        return Stream.of(routes)
                .map(route -> route.changes() ? awaitingStore(route) : route)
                .toList();
    }

    private Route awaitingStore(Route route) {
        return route.around(action -> call -> {
            Reply reply = action.answer(call);
            manager.store().settle();
            return reply;
        });
    }
}
