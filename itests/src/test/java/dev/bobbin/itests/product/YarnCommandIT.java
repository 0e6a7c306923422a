package dev.bobbin.itests.product;

import static dev.bobbin.itests.rig.Patience.await;
import static org.assertj.core.api.Assertions.assertThat;

import dev.bobbin.itests.rig.Applications;
import dev.bobbin.itests.rig.Cluster;
import dev.bobbin.itests.rig.Disk;
import dev.bobbin.itests.rig.Program;
import dev.bobbin.itests.rig.Rig;
import dev.bobbin.itests.rig.Soak;
import dev.bobbin.itests.rig.Stock;
import java.net.URI;
import java.net.http.HttpRequest;
import java.util.Optional;
import org.apache.hadoop.yarn.api.records.ApplicationAttemptId;
import org.apache.hadoop.yarn.api.records.ApplicationId;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** Each part of Hadoop's own {@code yarn} command, against a running application. */
@ExtendWith(Rig.class)
class YarnCommandIT {
    private final Cluster cluster;

    YarnCommandIT(Cluster cluster) {
        this.cluster = cluster;
    }

    private String yarn(String tool, Object... arguments) {
        return cluster.yarn(tool, arguments).succeeds().stdout();
    }

    @Soak
    @Test
    void followsAnApplicationToItsLogs() throws Exception {
        ApplicationId id =
                cluster.client().submitApplication(Applications.submission(cluster, "echo greetings; sleep 600"));
        ApplicationAttemptId attempt = ApplicationAttemptId.newInstance(id, 1);
        String container = await("its container")
                .until(() -> cluster.client().getContainers(attempt), all -> !all.isEmpty())
                .get(0)
                .getContainerId()
                .toString();

        assertThat(yarn("ApplicationCLI", "application", "-list")).contains(id.toString());
        assertThat(yarn("ApplicationCLI", "application", "-status", id)).contains("Queue : root.default");
        assertThat(yarn("ApplicationCLI", "application", "-appId", id, "-updateLifetime", 9000))
                .contains("New expiry time");
        assertThat(yarn("ApplicationCLI", "applicationattempt", "-list", id)).contains(attempt.toString(), container);
        assertThat(yarn("ApplicationCLI", "applicationattempt", "-status", attempt))
                .contains("AMContainer : " + container);
        assertThat(yarn("ApplicationCLI", "container", "-list", attempt))
                .contains("Total number of containers :1", container);
        assertThat(yarn("ApplicationCLI", "container", "-status", container))
                .contains("State : RUNNING", container + "/logs");
        await("its running log").until(() -> {
            Program logs = cluster.yarnLogs(id).start();
            return logs.status() == 0
                    && logs.stdout().contains("LogAggregationType: LOCAL")
                    && logs.stdout().contains("greetings");
        });
        yarn("ApplicationCLI", "application", "-kill", id);
        assertThat(cluster.aggregatedLogs(id, 1)).contains("greetings");
        assertThat(cluster.client().getApplicationReport(id).getOriginalTrackingUrl())
                .endsWith("/cluster/app/" + id);
        HttpRequest.Builder link = HttpRequest.newBuilder(
                URI.create(cluster.rest("apps/" + id).at("/app/amContainerLogs").asText() + "/stdout?start=-6"));
        String archived = await("the node to let go of the log")
                .until(() -> cluster.send(link).headers().firstValue("Location"), Optional::isPresent)
                .orElseThrow();
        assertThat(cluster.send(HttpRequest.newBuilder(URI.create(archived))).body())
                .isEqualTo("tings\n");
    }

    @Test
    void showsAndChangesNodesAndQueues() {
        String node = cluster.nodeIds().get(0);
        assertThat(yarn("NodeCLI", "-list", "-showDetails")).contains("Total Nodes:2", node);
        assertThat(yarn("QueueCLI", "-status", "root.default"))
                .contains("State : RUNNING", "Scheduler Name : CapacityScheduler", "Intra-queue Preemption : disabled");
        yarn("RMAdminCLI", "-refreshQueues");
        yarn("RMAdminCLI", "-addToClusterNodeLabels", "spare");
        assertThat(yarn("ClusterCLI", "--list-node-labels")).contains("spare");
        yarn("RMAdminCLI", "-removeFromClusterNodeLabels", "spare");
        yarn("NodeAttributesCLI", "-add", "localhost:colour=red");
        assertThat(yarn("NodeAttributesCLI", "-list")).contains("rm.yarn.io/colour");
        assertThat(yarn("NodeCLI", "-status", node)).contains("Node-State : RUNNING", "colour(STRING)=red");
        yarn("NodeAttributesCLI", "-remove", "localhost:colour");
    }

    @Test
    void setsALogLevel() throws Exception {
        String address = cluster.request("/").build().uri().getAuthority();

        assertThat(Stock.java("daemonlog", Stock.CLIENT.classPath(cluster.conf()))
                        .args("org.apache.hadoop.log.LogLevel", "-setlevel", address, "dev.bobbin.example", "trace")
                        .succeeds()
                        .stdout())
                .contains("Effective Level: TRACE");
        HttpRequest.Builder change =
                cluster.request("/logLevel?log=com.example&level=OFF&user.name=" + System.getProperty("user.name"));
        assertThat(cluster.send(change.header("User-Agent", "Mozilla/5.0")).statusCode())
                .isEqualTo(403);
        assertThat(Disk.read(cluster.state().resolve("audit.log")))
                .containsPattern("log level to TRACE.*dev.bobbin.example.*done");
    }
}
