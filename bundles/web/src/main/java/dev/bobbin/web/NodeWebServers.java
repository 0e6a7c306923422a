package dev.bobbin.web;

import dev.bobbin.config.Configuration;
import dev.bobbin.config.Endpoint;
import dev.bobbin.daemon.security.Identities;
import dev.bobbin.node.NodeWeb;
import java.io.IOException;
import org.osgi.service.component.annotations.Component;

/** Binds the web server of a NodeManager. */
@Component
public final class NodeWebServers implements NodeWeb {
    @Override
    public Server bind(Configuration configuration, Identities identities) throws IOException {
        return WebServer.bind(configuration, Endpoint.NODE_WEB, identities);
    }
}
