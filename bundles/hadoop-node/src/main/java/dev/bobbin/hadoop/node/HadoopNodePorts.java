package dev.bobbin.hadoop.node;

import dev.bobbin.api.cluster.NodeId;
import dev.bobbin.config.Configuration;
import dev.bobbin.daemon.StartCheck;
import dev.bobbin.daemon.store.Journal;
import dev.bobbin.hadoop.node.auxiliary.HostedServices;
import dev.bobbin.hadoop.node.files.AggregatedLogs;
import dev.bobbin.hadoop.node.files.HadoopFiles;
import dev.bobbin.hadoop.node.link.RpcLink;
import dev.bobbin.hadoop.site.SiteSchemes;
import dev.bobbin.hadoop.wire.HadoopContext;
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
import org.apache.hadoop.yarn.conf.YarnConfiguration;
import org.osgi.service.component.annotations.Component;

/** Gives each NodeManager in this process its own connections, file systems and auxiliary services. */
@Component
public final class HadoopNodePorts implements NodePorts {
    @Override
    public void check(StartCheck check) {
        Configuration configuration = check.configuration();
        RpcLink.check(check);
        check.read(() -> warnOfMissingFileSystem(configuration, "fs.defaultFS"));
        if (check.settings().flag(YarnConfiguration.LOG_AGGREGATION_ENABLED, false)) {
            check.read(
                    () -> check.settings().integer(YarnConfiguration.NM_LOG_AGGREGATION_NUM_LOG_FILES_SIZE_PER_APP, 0));
            check.read(() -> warnOfMissingFileSystem(configuration, YarnConfiguration.NM_REMOTE_APP_LOG_DIR));
            check.read(() -> logStore(configuration, new NodeId("localhost", 0), false));
        }
        check.read(() -> HostedServices.check(check));
    }

    /** A node starts without it, and then fails what needs it. */
    private static void warnOfMissingFileSystem(Configuration configuration, String key) {
        YarnConfiguration hadoop = HadoopSettings.of(configuration);
        configuration
                .settings()
                .parse(key, text -> new org.apache.hadoop.fs.Path(text).toUri())
                .flatMap(uri -> HadoopContext.call(() -> SiteSchemes.fault(hadoop, uri)))
                .ifPresent(cause -> configuration.warn(
                        configuration.settings().find(key).orElseThrow().fault(cause)));
    }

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
