package dev.bobbin.resourcemanager;

import dev.bobbin.daemon.security.LoginService;
import dev.bobbin.daemon.store.LeaderElections;
import dev.bobbin.daemon.store.LocalStores;
import dev.bobbin.host.PluginHosts;
import dev.bobbin.resourcemanager.port.ApplicationPublishers;
import dev.bobbin.resourcemanager.port.HadoopStores;
import dev.bobbin.resourcemanager.port.ManagerWeb;
import dev.bobbin.resourcemanager.port.ResourceManagerProtocols;

/** The services of other bundles that a ResourceManager is built from. */
record Ports(
        LoginService login,
        PluginHosts plugins,
        LocalStores stores,
        LeaderElections elections,
        ResourceManagerProtocols rpc,
        ManagerWeb web,
        ApplicationPublishers publishers,
        HadoopStores hadoop) {}
