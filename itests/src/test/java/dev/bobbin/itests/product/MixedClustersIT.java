package dev.bobbin.itests.product;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bobbin.itests.jobs.Clients;
import dev.bobbin.itests.jobs.Words;
import dev.bobbin.itests.rig.Cluster;
import dev.bobbin.itests.rig.Make;
import dev.bobbin.itests.rig.Rig;
import dev.bobbin.itests.rig.Soak;
import java.util.Map;
import org.apache.hadoop.yarn.api.records.ApplicationId;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** Either daemon can be replaced on its own. */
@ExtendWith(Rig.class)
@Soak
class MixedClustersIT {

    @Test
    void stockNodeManagersRunAJobForOurResourceManager() {
        assertRunsMapReduce(Cluster.ofDaemons(Make.UNDER_TEST, Make.HADOOP, Map.of()));
    }

    @Test
    void ourNodeManagersRunAJobForAStockResourceManager() {
        assertRunsMapReduce(Cluster.ofDaemons(Make.HADOOP, Make.UNDER_TEST, Map.of()));
    }

    private static void assertRunsMapReduce(Cluster cluster) {
        Words words = new Words(2);

        ApplicationId application = Clients.wordCount(cluster, words).succeeds().application();

        words.assertCounted();
        // Nodes aggregate only when told that the application has ended. The reduces log where they fetched from.
        assertThat(cluster.aggregatedLogs(application, 3 + Clients.REDUCES))
                .containsPattern("localhost:\\d+ freed by fetcher");
    }
}
