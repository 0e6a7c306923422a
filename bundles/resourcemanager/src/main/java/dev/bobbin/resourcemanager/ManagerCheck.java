package dev.bobbin.resourcemanager;

import dev.bobbin.api.settings.ConfigurationException;
import dev.bobbin.cluster.protocol.ClusterSettings;
import dev.bobbin.config.Configuration;
import dev.bobbin.config.Endpoint;
import dev.bobbin.config.Managers;
import dev.bobbin.daemon.StartCheck;
import dev.bobbin.host.TrustedSigners;
import dev.bobbin.resourcemanager.client.ClientServices;
import dev.bobbin.resourcemanager.master.MasterLauncher;
import dev.bobbin.resourcemanager.rollout.DeviceRollouts;
import dev.bobbin.resourcemanager.token.DelegationTokenRenewer;
import dev.bobbin.resourcemanager.usage.UsageAccounts;
import java.util.List;

/** Calls the readers of settings that a ResourceManager and its {@link Term} are made with. */
final class ManagerCheck {
    private ManagerCheck() {}

    static void run(StartCheck ofFiles, Ports ports) {
        StartCheck check = new StartCheck(ofThisMachine(ofFiles.configuration()), ofFiles.faults());
        Configuration configuration = check.configuration();
        check.listensOn(List.of(Endpoint.CLIENT, Endpoint.MASTER, Endpoint.TRACKER, Endpoint.ADMIN, Endpoint.WEB));
        check.writable(configuration.stateDirectory(), "bobbin.state-dir");
        ports.login().check(check, Endpoint.WEB);
        check.read(() -> {
            if (!Managers.ids(check.settings()).isEmpty()) {
                ports.elections().check(check);
                HaManager.watchPort(check.settings());
            }
        });
        check.read(
                () -> ports.rpc().check(check, ClusterSettings.from(check.settings(), configuration.resourceTypes())));
        check.read(() -> ClientServices.check(configuration));
        check.read(() -> MasterLauncher.check(check.settings()));
        if (configuration.protection().usesKerberos()) {
            check.read(() -> DelegationTokenRenewer.check(check.settings()));
        }
        check.read(() -> ports.publishers().check(configuration));
        check.read(() -> UsageAccounts.mostRows(check.settings()));
        check.read(() -> DeviceRollouts.watchTime(check.settings()));
        check.read(() -> TrustedSigners.of(check.settings()));
        ports.web().check(check);
    }

    /** Where none of several ResourceManagers is this machine's, the first stands for all. */
    private static Configuration ofThisMachine(Configuration files) {
        try {
            return Managers.ownId(files).map(files::ofManager).orElse(files);
        } catch (ConfigurationException e) {
            files.warn("No ResourceManager would start on this machine: " + e.getMessage());
            return files;
        }
    }
}
