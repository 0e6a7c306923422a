package dev.bobbin.node.daemon;

import dev.bobbin.api.resource.ResourceTypes;
import dev.bobbin.api.resource.Resources;
import dev.bobbin.api.settings.Settings;
import dev.bobbin.config.Configuration;
import dev.bobbin.config.Endpoint;
import dev.bobbin.daemon.StartCheck;
import dev.bobbin.host.PluginCatalog;
import dev.bobbin.host.TrustedSigners;
import dev.bobbin.node.container.ContainerRunner;
import dev.bobbin.node.container.LogMonitor;
import dev.bobbin.node.container.MemoryChecks;
import dev.bobbin.node.device.DeviceCheck;
import dev.bobbin.node.disk.DeletionService;
import dev.bobbin.node.disk.Disks;
import dev.bobbin.node.isolation.Isolation;
import dev.bobbin.node.label.NodeLabels;
import dev.bobbin.node.launch.NodeEnvironment;
import dev.bobbin.node.localise.CacheLimits;
import dev.bobbin.node.logs.LocalLogs;
import dev.bobbin.node.logs.LogSettings;
import dev.bobbin.node.process.Reaper;
import dev.bobbin.node.process.UnixAccount;
import dev.bobbin.node.recovery.RecoveryFolder;
import dev.bobbin.node.user.RunAsUsers;
import java.io.IOException;
import java.util.List;

/** Calls the readers of settings that a {@link RunningNodeManager} is made with. */
final class NodeCheck {
    private NodeCheck() {}

    static void run(StartCheck check, PluginCatalog plugins) {
        Configuration configuration = check.configuration();
        Settings settings = check.settings();
        check.listensOn(List.of(Endpoint.NODE, Endpoint.NODE_WEB));
        check.writable(configuration.stateDirectory(), "bobbin.state-dir");
        check.read(() -> RecoveryFolder.named(configuration)
                .ifPresent(folder -> check.writable(folder, RecoveryFolder.SETTINGS + "dir")));
        check.read(() -> size(configuration));
        check.read(() -> new NodeLabels(() -> configuration));
        check.read(() -> new HealthScripts(configuration));
        check.read(() -> disks(check));
        check.read(() -> new DeletionService(settings).close());
        check.read(() -> new Reaper(settings));
        check.read(() -> LogSettings.of(configuration));
        check.read(() -> LogMonitor.of(settings));
        check.read(() -> CacheLimits.of(settings));
        check.read(() -> MemoryChecks.of(settings));
        check.read(() -> NodeEnvironment.of(settings, configuration.directory(), System.getenv()));
        check.read(() -> TrustedSigners.of(settings));
        Isolation.check(check);
        check.read(() -> DeviceCheck.run(configuration, plugins));
    }

    private static void size(Configuration configuration) throws IOException {
        ResourceTypes types = configuration.resourceTypes();
        Resources offered = Capacity.of(configuration.settings(), types);
        Resources least = Resources.of(types.minimum().memory(), types.minimum().vcores());
        if (!least.fitsIn(offered)) {
            configuration.warn("A ResourceManager with these files refuses this node, which offers "
                    + types.format(offered) + ", less than the minimum allocation of " + types.format(least));
        }
    }

    private static void disks(StartCheck check) throws IOException {
        UnixAccount own = UnixAccount.current();
        Configuration configuration = check.configuration();
        boolean switchesUsers = check.faults().read(() -> new RunAsUsers(configuration, own).switchesUsers(), false);
        try (Disks disks = new Disks(configuration, switchesUsers)) {
            disks.inspect(check);
            ContainerRunner.check(check.settings(), new LocalLogs(disks.logs()));
        }
    }
}
