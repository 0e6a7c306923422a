package dev.bobbin.web.node;

import dev.bobbin.config.Configuration;
import dev.bobbin.daemon.security.Identities;
import dev.bobbin.node.NodeManager;
import dev.bobbin.node.NodePlugins;
import dev.bobbin.web.http.Authenticator;

/** What a node's routes work on. */
public record NodeContext(
        Configuration configuration,
        Identities identities,
        Authenticator authenticator,
        NodeManager node,
        NodePlugins plugins,
        int port) {}
