package dev.bobbin.resourcemanager;

import dev.bobbin.api.settings.Faults;
import dev.bobbin.config.Configuration;
import dev.bobbin.config.Managers;
import dev.bobbin.daemon.Components;
import dev.bobbin.daemon.Daemon;
import dev.bobbin.daemon.StartCheck;
import dev.bobbin.daemon.security.LoginService;
import dev.bobbin.daemon.store.LeaderElections;
import dev.bobbin.daemon.store.LocalStores;
import dev.bobbin.daemon.store.StoreKind;
import dev.bobbin.host.PluginHosts;
import dev.bobbin.resourcemanager.port.ApplicationPublishers;
import dev.bobbin.resourcemanager.port.HadoopStores;
import dev.bobbin.resourcemanager.port.ManagerWeb;
import dev.bobbin.resourcemanager.port.ResourceManagerProtocols;
import java.io.IOException;
import java.util.Optional;
import java.util.function.Consumer;
import org.osgi.service.component.annotations.Activate;
import org.osgi.service.component.annotations.Component;
import org.osgi.service.component.annotations.Reference;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Starts a ResourceManager: alone, or as one of several if the configuration turns high availability on. */
@Component(service = {Daemon.class, ResourceManagerDaemon.class})
public final class ResourceManagerDaemon implements Daemon {
    private static final Logger LOG = LoggerFactory.getLogger(ResourceManagerDaemon.class);

    private final Ports ports;

    @Activate
    public ResourceManagerDaemon(
            @Reference LoginService login,
            @Reference PluginHosts plugins,
            @Reference LocalStores stores,
            @Reference LeaderElections elections,
            @Reference ResourceManagerProtocols rpc,
            @Reference ManagerWeb web,
            @Reference ApplicationPublishers publishers,
            @Reference HadoopStores hadoop) {
        ports = new Ports(login, plugins, stores, elections, rpc, web, publishers, hadoop);
    }

    @Override
    public Running start(Configuration configuration) throws IOException {
        Optional<String> id = Managers.ownId(configuration);
        if (id.isEmpty()) {
            return Components.assemble(parts -> new StandaloneManager(ports, configuration, true, LOG::warn, parts));
        }
        // A standby would otherwise meet most of its faults only when it has to take over.
        Faults faults = new Faults();
        check(new StartCheck(configuration, faults));
        faults.throwIfAny();
        return Components.assemble(parts -> new HaManager(ports, configuration.ofManager(id.get()), id.get(), parts));
    }

    /** All but the policies, which are {@code ConfigurationCheck}'s. */
    @Override
    public void check(StartCheck check) {
        ManagerCheck.run(check, ports);
    }

    /** Starts one for a cluster in this process. That is for trials, so it leaves alone any store of Hadoop's that the files name. */
    public StandaloneManager startLocal(Configuration configuration, Consumer<String> warnings) throws IOException {
        return Components.assemble(parts -> new StandaloneManager(ports, configuration, false, warnings, parts));
    }

    /** Opens the state of a cluster whose ResourceManagers are all stopped, and throws if one is not. */
    public StoppedManager openStopped(Configuration files) throws IOException {
        Optional<String> id = Managers.ownId(files);
        return Components.assemble(
                parts -> new StoppedManager(ports, id.map(files::ofManager).orElse(files), id, parts));
    }

    /** Notes, for a ResourceManager that is stopped, that its next start is to go on with one store. */
    public void keepStore(Configuration files, StoreKind kind) throws IOException {
        files.warnings().forEach(LOG::warn);
        Configuration configuration =
                Managers.ownId(files).map(files::ofManager).orElse(files);
        try (Components parts = new Components()) {
            new ManagerStores(ports, configuration, parts).keep(kind);
        }
        LOG.info("The choice is noted in {}. Start the ResourceManager as usual", configuration.stateDirectory());
    }
}
