package dev.bobbin.resourcemanager.port;

import dev.bobbin.cluster.ClusterLoop;
import dev.bobbin.host.PluginHost;
import dev.bobbin.resourcemanager.policy.PolicyManager;
import dev.bobbin.resourcemanager.recovery.ApplicationStore;
import dev.bobbin.resourcemanager.service.ClientServices;
import dev.bobbin.resourcemanager.service.ManagerServices;

/**
 * The parts of an active ResourceManager that its routes use.
 *
 * @param archive which makes each change durable before it is answered
 */
public record ActiveManager(
        ClusterLoop kernel,
        ApplicationStore archive,
        ManagerServices services,
        PluginHost plugins,
        PolicyManager policies,
        
        HadoopFormats hadoop) {}
