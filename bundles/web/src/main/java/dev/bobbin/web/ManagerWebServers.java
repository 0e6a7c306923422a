package dev.bobbin.web;

import dev.bobbin.config.Configuration;
import dev.bobbin.config.Endpoint;
import dev.bobbin.daemon.security.Identities;
import dev.bobbin.resourcemanager.port.ManagerWeb;
import java.io.IOException;
import org.osgi.service.component.annotations.Component;

/** Binds the web server of a ResourceManager. */
@Component
public final class ManagerWebServers implements ManagerWeb {
    @Override
    public Server bind(Configuration configuration, Identities identities) throws IOException {
        return WebServer.bind(configuration, Endpoint.WEB, identities);
    }
}
