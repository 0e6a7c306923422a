package dev.bobbin.hadoop.node;

import dev.bobbin.api.cluster.NodeId;
import dev.bobbin.config.Configuration;
import dev.bobbin.daemon.store.Journal;
import dev.bobbin.hadoop.node.auxiliary.HostedServices;
import dev.bobbin.hadoop.node.files.AggregatedLogs;
import dev.bobbin.hadoop.node.files.HadoopFiles;
import dev.bobbin.hadoop.node.link.RpcLink;
import dev.bobbin.hadoop.wire.HadoopSettings;
import dev.bobbin.node.port.AuxiliaryServices;
import dev.bobbin.node.port.ClusterLink;
import dev.bobbin.node.port.Directories;
import dev.bobbin.node.port.LogStore;
import dev.bobbin.node.port.NodePorts;
import dev.bobbin.node.port.RemoteFiles;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Optional;
import org.osgi.service.component.annotations.Component;

/** Gives each NodeManager in this process its own connections, file systems and auxiliary services. */
@Component
public final class HadoopNodePorts implements NodePorts {
    @Override
    public ClusterLink link(Configuration configuration, int httpPort, Journal journal) throws IOException {
        return new RpcLink(configuration, httpPort, journal);
    }

    @Override
    public RemoteFiles files(Configuration configuration) {
        return new HadoopFiles(HadoopSettings.of(configuration));
    }

    @Override
    public LogStore logStore(Configuration configuration, NodeId node, boolean switchesUsers) throws IOException {
        return new AggregatedLogs(HadoopSettings.of(configuration), configuration.settings(), node, switchesUsers);
    }

    @Override
    public AuxiliaryServices auxiliaryServices(Configuration configuration, Directories local, Optional<Path> recovery)
            throws IOException {
        return HostedServices.start(configuration, local, recovery);
    }
}
