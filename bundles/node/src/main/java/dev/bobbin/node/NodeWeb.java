package dev.bobbin.node;

import dev.bobbin.config.Configuration;
import dev.bobbin.daemon.StartCheck;
import dev.bobbin.daemon.security.Identities;
import java.io.IOException;

/** The service that serves a NodeManager over HTTP. Every {@link IOException} is worded for the operator. */
public interface NodeWeb {
    /** Reads the settings that the other methods do, and opens nothing. */
    void check(StartCheck check);

    /** Takes the web port, which a node must know before it starts. */
    Server bind(Configuration configuration, Identities identities) throws IOException;

    /** One node's web server. */
    interface Server extends AutoCloseable {
        int port();

        void serve(NodeManager node, NodePlugins plugins) throws IOException;

        @Override
        void close();
    }
}
