package dev.bobbin.hadoop.client.rpc;

import dev.bobbin.api.cluster.ApplicationId;
import dev.bobbin.client.yarn.LogReader;
import dev.bobbin.client.yarn.UnmanagedApplication;
import dev.bobbin.client.yarn.YarnClients;
import dev.bobbin.config.Configuration;
import dev.bobbin.hadoop.client.files.LogArchive;
import dev.bobbin.hadoop.wire.HadoopContext;
import dev.bobbin.hadoop.wire.HadoopSettings;
import java.io.IOException;
import java.time.Duration;
import org.apache.hadoop.fs.CommonConfigurationKeysPublic;
import org.apache.hadoop.yarn.conf.YarnConfiguration;
import org.osgi.service.component.annotations.Component;

/** Offers {@link YarnClients} over Hadoop IPC. */
@Component
public final class RpcYarnClients implements YarnClients {
    /** For connecting, and for each call. */
    static final Duration TIMEOUT = Duration.ofSeconds(8);

    @Override
    public UnmanagedApplication newApplication(Configuration configuration) throws IOException {
        return RpcApplication.create(configuration, withoutRetries(configuration));
    }

    @Override
    public void readAggregatedLogs(
            Configuration configuration, ApplicationId application, String owner, LogReader reader) throws IOException {
        YarnConfiguration hadoop = withoutRetries(configuration);
        HadoopContext.run(() -> new LogArchive(hadoop).read(application, owner, reader));
    }

    /** A person is waiting, and Hadoop would spend up to a quarter of an hour on a NameNode that is not there. */
    private static YarnConfiguration withoutRetries(Configuration configuration) {
        YarnConfiguration hadoop = HadoopSettings.of(configuration);
        hadoop.setInt(CommonConfigurationKeysPublic.IPC_CLIENT_CONNECT_MAX_RETRIES_KEY, 0);
        hadoop.setInt(CommonConfigurationKeysPublic.IPC_CLIENT_CONNECT_MAX_RETRIES_ON_SOCKET_TIMEOUTS_KEY, 0);
        hadoop.setLong(CommonConfigurationKeysPublic.IPC_CLIENT_CONNECT_TIMEOUT_KEY, TIMEOUT.toMillis());
        return hadoop;
    }
}
