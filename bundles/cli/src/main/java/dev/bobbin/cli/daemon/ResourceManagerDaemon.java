package dev.bobbin.cli.daemon;

import dev.bobbin.cli.kit.CommandException;
import dev.bobbin.cli.kit.Services;
import dev.bobbin.config.Configuration;
import dev.bobbin.config.Endpoint;
import dev.bobbin.daemon.Components;
import dev.bobbin.daemon.security.Identities;
import dev.bobbin.daemon.security.LoginService;
import dev.bobbin.daemon.store.Store;
import dev.bobbin.host.PluginHost;
import dev.bobbin.resourcemanager.service.ResourceManagerProtocols;
import dev.bobbin.web.ActiveManager;
import dev.bobbin.web.Standing;
import dev.bobbin.web.WebServer;
import java.io.IOException;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.function.Consumer;

/** A running ResourceManager that is the only one of its cluster. */
public final class ResourceManagerDaemon implements AutoCloseable {
    private final Components parts;
    private final ActiveManager manager;

    private ResourceManagerDaemon(Components parts, ActiveManager manager) {
        this.parts = parts;
        this.manager = manager;
    }

    /** Returns once every server answers. */
    public static ResourceManagerDaemon start(Services services, Configuration configuration, Consumer<String> warnings)
            throws IOException {
        configuration.requireSupported();
        boolean recovers = configuration.settings().flag("yarn.resourcemanager.recovery.enabled", true);
        return Components.assemble(parts -> {
            parts.add(lock(configuration));
            Identities identities = services.get(LoginService.class).logIn(configuration, Endpoint.WEB);
            Store store = recovers ? ManagerStores.of(services, configuration).alone(parts) : Store.NONE;
            var station = parts.add(services.get(ResourceManagerProtocols.class).open(configuration, Optional.empty()));
            ActiveManager manager = parts.add(Term.begin(services, configuration, station, store, warnings))
                    .manager();
            parts.add(WebServer.bind(configuration, Endpoint.WEB, identities))
                    .serve(manager, new Standing.Alone(recovers ? "SQLite" : "none"));
            return new ResourceManagerDaemon(parts, manager);
        });
    }

    static DirectoryLock lock(Configuration configuration) throws IOException {
        return DirectoryLock.take(
                configuration.stateDirectory(),
                "ResourceManager",
                "Stop it, or give this one its own bobbin.state-dir.");
    }

    /** The process's plugin host, for nodes that run in it too. */
    public PluginHost plugins() {
        return manager.plugins();
    }

    /** Waits for as long as the kernel works, and so returns only by throwing. */
    void watch() throws InterruptedException {
        try {
            throw new CommandException("The ResourceManager cannot go on: "
                    + manager.kernel().failed().get());
        } catch (ExecutionException e) {
            throw new IllegalStateException(e);
        }
    }

    @Override
    public void close() {
        parts.close();
    }
}
