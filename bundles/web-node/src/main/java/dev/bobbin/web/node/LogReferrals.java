package dev.bobbin.web.node;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.bobbin.api.cluster.ContainerId;
import dev.bobbin.api.cluster.NodeId;
import dev.bobbin.api.settings.Settings;
import dev.bobbin.client.ClusterClient;
import dev.bobbin.config.Configuration;
import dev.bobbin.web.http.HttpCall;
import dev.bobbin.web.http.HttpError;
import dev.bobbin.web.http.Reply;
import java.io.IOException;
import java.net.URLEncoder;
import java.util.Optional;
import org.eclipse.jetty.http.HttpStatus;

/** Says where a container's logs are, once they have left its node. Links to the node outlive them, as in Spark's pages. */
final class LogReferrals {
    private static final String FROM_NODE = "redirected_from_node";

    private final Configuration configuration;
    private final NodeId node;
    private final boolean aggregates;
    private final Optional<String> pages;
    private final Optional<String> service;

    LogReferrals(Configuration configuration, NodeId node) {
        this.configuration = configuration;
        this.node = node;
        Settings settings = configuration.settings();
        aggregates = settings.flag("yarn.log-aggregation-enable", false);
        pages = settings.text("yarn.log.server.url").map(this::url);
        service = settings.text("yarn.log.server.web-service.url").map(this::url);
    }

    /** Ambari's stacks write some of these without a scheme. */
    private String url(String text) {
        return (text.contains("://") ? text : configuration.protection().url(text)).replaceFirst("/+$", "");
    }

    /** For a link to one log or to all: the site's log server, or else the ResourceManager. Empty if nothing is aggregated. */
    Optional<Reply> ofPage(HttpCall call, ContainerId container, Optional<String> file) {
        String rest = "/" + segment(call.path("user"))
                + file.map(name -> "/" + segment(name)).orElse("") + query(call);
        return Optional.of(container)
                .filter(unused -> aggregates)
                .map(id -> pages.map(server -> server + "/" + node + "/" + id + "/" + id)
                        .orElseGet(() -> manager() + "/logs/" + id))
                .map(start -> new Reply.Redirect(start + rest));
    }

    /** For Hadoop's REST routes, if the site has a server for them. That server may be the one who asks. */
    Optional<Reply> ofService(HttpCall call, ContainerId container, Optional<String> file) {
        String query = query(call);
        return service.filter(unused -> aggregates && call.text(FROM_NODE).isEmpty())
                .map(server -> new Reply.Redirect(server + "/containers/" + container + "/logs"
                        + file.map(name -> "/" + segment(name)).orElse("")
                        + (query.isEmpty() ? "?" : query + "&") + FROM_NODE + "=true"));
    }

    /** The URL of the active ResourceManager. */
    String manager() {
        try {
            return configuration.protection().url(new ClusterClient(configuration).activeAddress());
        } catch (IOException e) {
            throw new HttpError(HttpStatus.SERVICE_UNAVAILABLE_503, "The logs have left this node. " + e.getMessage());
        }
    }

    private static String segment(String text) {
        return URLEncoder.encode(text, UTF_8).replace("+", "%20");
    }

    private static String query(HttpCall call) {
        return call.pathAndQuery().replaceFirst("^[^?]*", "");
    }
}
