package dev.bobbin.itests.product;

import static dev.bobbin.itests.rig.Patience.await;
import static org.assertj.core.api.Assertions.assertThat;

import dev.bobbin.itests.rig.Admin;
import dev.bobbin.itests.rig.Cluster;
import dev.bobbin.itests.rig.Disk;
import dev.bobbin.itests.rig.Json;
import dev.bobbin.itests.rig.Rig;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.util.Map;
import java.util.Set;
import org.apache.hadoop.yarn.api.records.ApplicationId;
import org.apache.hadoop.yarn.api.records.ApplicationReport;
import org.apache.hadoop.yarn.api.records.ApplicationTimeoutType;
import org.apache.hadoop.yarn.api.records.NodeId;
import org.apache.hadoop.yarn.api.records.NodeLabel;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** A script runs and steers an application through Hadoop's REST routes alone, and a stock client sees what it has done. */
@ExtendWith(Rig.class)
class RestControlIT {
    private static final String ROOT = "yarn.scheduler.capacity.root.";

    private final Cluster cluster = Cluster.localWith(Map.of(
            "yarn.cluster.max-application-priority", "10",
            "yarn.node-labels.enabled", "true",
            // A local cluster takes nothing over from Hadoop. This store would stop a start that did.
            "yarn.node-labels.fs-store.impl.class", "com.example.UnknownStore"));

    private String change(String method, String path, String body, int status) throws Exception {
        HttpResponse<String> reply = cluster.send(cluster.request("/ws/v1/cluster/" + path)
                .header("Authorization", "Bearer " + new Admin(cluster).token())
                .header("Content-Type", body.startsWith("<") ? "application/xml" : "application/json")
                .method(method, BodyPublishers.ofString(body)));
        assertThat(reply.statusCode()).as(reply.body()).isEqualTo(status);
        return reply.body();
    }

    @Test
    void anApplicationAndTheLabelsAreChanged() throws Exception {
        Disk.writeSettings(
                cluster.conf().resolve("capacity-scheduler.xml"),
                Map.of(
                        ROOT + "queues",
                        "default,batch",
                        ROOT + "default.capacity",
                        "50",
                        ROOT + "batch.capacity",
                        "50"));
        new Admin(cluster).refresh();

        steer(submit());
        label(cluster.nodeIds().get(0), cluster.nodeIds().get(1));
    }

    private ApplicationId submit() throws Exception {
        String id = Json.parse(change("POST", "apps/new-application", "", 200))
                .get("application-id")
                .asText();
        change("POST", "apps", """
                {"application-id": "%s", "application-name": "scripted", "application-tags": {"tag": ["nightly"]},
                 "resource": {"vCores": 1, "resourceInformations": {"resourceInformation": [{"name": "memory-mb", "value": 1, "units": "Gi"}]}},
                 "am-container-spec": {"commands": {"command": "echo $WORD ><LOG_DIR>/stdout; sleep 600"},
                                       "environment": {"entry": [{"key": "WORD", "value": "greetings"}]}}}
                """.formatted(id), 202);
        return ApplicationId.fromString(id);
    }

    private void steer(ApplicationId id) throws Exception {
        String app = "apps/" + id;
        await("the master's first line")
                .until(
                        () -> cluster.bobbin("logs").args(id).start(),
                        logs -> logs.status() == 0 && logs.stdout().contains("greetings"));
        change("PUT", app + "/queue", "{\"queue\": \"batch\"}", 200);
        change("PUT", app + "/priority", "<applicationpriority><priority>7</priority></applicationpriority>", 200);
        change(
                "PUT",
                app + "/timeout",
                "{\"timeout\": {\"type\": \"LIFETIME\", \"expiryTime\": \"2099-01-31T23:59:59.000+0000\"}}",
                200);

        ApplicationReport report = cluster.client().getApplicationReport(id);
        assertThat(report.getName()).isEqualTo("scripted");
        assertThat(report.getApplicationTags()).containsExactly("nightly");
        assertThat(report.getApplicationResourceUsageReport().getUsedResources().getMemorySize())
                .isEqualTo(1024);
        assertThat(report.getQueue()).isEqualTo("root.batch");
        assertThat(report.getPriority().getPriority()).isEqualTo(7);
        assertThat(report.getApplicationTimeouts()
                        .get(ApplicationTimeoutType.LIFETIME)
                        .getExpiryTime())
                .startsWith("2099-");

        change("PUT", app + "/state", "{\"state\": \"KILLED\", \"diagnostics\": \"enough\"}", 200);
        assertThat(cluster.awaitEnd(id).getDiagnostics()).contains("Killed by user", "enough");
    }

    private void label(String first, String second) throws Exception {
        change(
                "POST",
                "add-node-labels",
                "{\"nodeLabelInfo\": [{\"name\": \"fast\", \"exclusivity\": false}, {\"name\": \"slow\"}]}",
                200);
        change(
                "POST",
                "replace-node-to-labels",
                "{\"nodeToLabels\": [{\"nodeId\": \"%s\", \"labels\": [\"fast\"]}]}".formatted(first),
                200);
        change("POST", "nodes/" + second + "/replace-labels?labels=slow", "", 200);
        assertThat(cluster.client().getNodeToLabels())
                .containsOnly(
                        Map.entry(NodeId.fromString(first), Set.of("fast")),
                        Map.entry(NodeId.fromString(second), Set.of("slow")));

        change("POST", "nodes/" + second + "/replace-labels", "", 200);
        change("POST", "remove-node-labels?labels=slow", "", 200);
        assertThat(cluster.client().getClusterNodeLabels()).containsExactly(NodeLabel.newInstance("fast", false));
    }
}
