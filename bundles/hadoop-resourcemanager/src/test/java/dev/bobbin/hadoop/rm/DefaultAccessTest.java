package dev.bobbin.hadoop.rm;

import static dev.bobbin.hadoop.rm.AccessTest.assertDenied;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.Map;
import org.apache.hadoop.yarn.api.records.ApplicationId;
import org.apache.hadoop.yarn.api.records.YarnApplicationState;
import org.apache.hadoop.yarn.client.api.YarnClient;
import org.apache.hadoop.yarn.server.api.ResourceManagerAdministrationProtocol;
import org.apache.hadoop.yarn.server.api.protocolrecords.RefreshQueuesRequest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Access lists that are turned on, and name nobody. */
class DefaultAccessTest {
    @Test
    void onlyTheOwnerAndTheDaemonsUserHaveRights(@TempDir Path directory) throws Exception {
        try (ServedCluster cluster = new ServedCluster(directory, Map.of("yarn.acl.enable", "true"))) {
            YarnClient ada = cluster.clientOf("ada");
            YarnClient eve = cluster.clientOf("eve");
            var context = cluster.application();
            context.setUnmanagedAM(true);
            ApplicationId id = ada.submitApplication(context);

            assertDenied(() -> eve.getApplicationAttempts(id));
            assertDenied(() -> eve.killApplication(id));
            assertDenied(() -> cluster.proxy(ResourceManagerAdministrationProtocol.class, "eve")
                    .refreshQueues(RefreshQueuesRequest.newInstance()));
            assertThat(eve.getApplicationReport(id).getTrackingUrl()).isEqualTo("N/A");

            assertThat(cluster.client.getApplicationReport(id).getCurrentApplicationAttemptId())
                    .isEqualTo(ada.getApplicationAttempts(id).get(0).getApplicationAttemptId());
            assertThat(cluster.client.getQueueInfo("default").getApplications()).hasSize(1);
            cluster.client.killApplication(id);
            assertThat(ada.getApplicationReport(id).getYarnApplicationState()).isEqualTo(YarnApplicationState.KILLED);
        }
    }
}
