package dev.bobbin.resourcemanager;

import dev.bobbin.config.Configuration;
import dev.bobbin.config.Endpoint;
import dev.bobbin.config.Links;
import dev.bobbin.daemon.Components;
import dev.bobbin.daemon.Daemon;
import dev.bobbin.daemon.DaemonException;
import dev.bobbin.daemon.security.Identities;
import dev.bobbin.daemon.store.Store;
import dev.bobbin.host.PluginHost;
import dev.bobbin.resourcemanager.port.HaStatus;
import dev.bobbin.resourcemanager.port.ResourceManagerProtocols.Endpoints;
import dev.bobbin.resourcemanager.takeover.TakeOver;
import java.io.IOException;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A running ResourceManager that is the only one of its cluster. It has one term. */
public final class StandaloneManager implements Daemon.Running {
    private static final Logger LOG = LoggerFactory.getLogger(StandaloneManager.class);

    private final Components parts;
    private final Configuration configuration;
    private final Term term;

    /** @param takesOver whether it imports Hadoop's stores, where they have the cluster's state */
    StandaloneManager(
            Ports ports, Configuration configuration, boolean takesOver, Consumer<String> warnings, Components parts)
            throws IOException {
        this.parts = parts;
        this.configuration = configuration;
        configuration.requireSupported();
        ManagerStores stores = new ManagerStores(ports, configuration, parts);
        boolean recovers = ManagerStores.recovers(configuration);
        Identities identities = ports.login().logIn(configuration, Endpoint.WEB);
        Store store = recovers ? stores.alone() : Store.NONE;
        if (takesOver) {
            new TakeOver(ports.hadoop(), configuration, store).importIfDue(identities);
        }
        Endpoints endpoints = parts.add(ports.rpc().open(configuration, identities, Optional.empty()));
        term = parts.add(Term.begin(ports, configuration, identities, endpoints, store, () -> {}, warnings));
        parts.add(ports.web().bind(configuration, identities))
                .serve(term.manager(), new HaStatus.Alone(recovers ? "SQLite" : "none"));
    }

    /** The process's plugin host, for nodes that run in it too. */
    public PluginHost plugins() {
        return term.plugins();
    }

    @Override
    public int await() throws InterruptedException {
        LOG.info("{}", announcement(configuration));
        try {
            throw new DaemonException(
                    "The ResourceManager cannot go on: " + term.failure().get());
        } catch (ExecutionException e) {
            throw new IllegalStateException(e);
        }
    }

    static String announcement(Configuration configuration) {
        return "The ResourceManager is up, from " + configuration.directory() + ": clients at "
                + Links.authority(configuration.address(Endpoint.CLIENT)) + ", console at "
                + configuration.protection().url(Links.authority(configuration.address(Endpoint.WEB)));
    }

    @Override
    public void close() {
        parts.close();
    }
}
