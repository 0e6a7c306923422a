package dev.bobbin.itests.product;

import static dev.bobbin.itests.rig.Patience.await;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.bobbin.itests.rig.Applications;
import dev.bobbin.itests.rig.Cluster;
import dev.bobbin.itests.rig.Json;
import dev.bobbin.itests.rig.Make;
import dev.bobbin.itests.rig.Rig;
import dev.bobbin.itests.rig.Soak;
import dev.bobbin.itests.rig.UnmanagedMaster;
import java.io.StringReader;
import java.net.URI;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.xml.parsers.DocumentBuilderFactory;
import org.apache.hadoop.yarn.api.records.ApplicationAttemptId;
import org.apache.hadoop.yarn.api.records.ApplicationId;
import org.apache.hadoop.yarn.api.records.ContainerReport;
import org.apache.hadoop.yarn.api.records.LogAggregationStatus;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.w3c.dom.Element;
import org.w3c.dom.Node;
import org.xml.sax.InputSource;

/** Asks a stock cluster and ours, which run the same applications, and compares the replies field by field. */
@ExtendWith(Rig.class)
@Soak
class SameRestAsHadoopIT {
    /** Values that must be equal, besides being there. The others are ids, times, prose, and what depends on the choice of a node. */
    private static final Pattern COMPARED = Pattern.compile(
            "state|finalStatus|user|queue|queueName|queuePath|type|rack|name|count|capacity|maxCapacity|absoluteCapacity|numApplications"
                    + "|(allocated|total|available)MB|(allocated|total)(VCores|VirtualCores)|apps(Submitted|Killed)|activeNodes|containersAllocated|unmanagedApplication|applicationType|exclusivity|containerState|appAttemptState");

    private static final String PATHS = """
            info metrics scheduler appstatistics nodes nodes/NODE
            apps?states=ACCEPTED apps?states=RUNNING apps?states=KILLED apps?states=NEW apps/application_1_1 apps/nonsense
            apps/APP apps/APP/state apps/APP/queue apps/APP/priority apps/APP/timeouts apps/APP/appattempts
            apps/APP/appattempts/ATTEMPT/containers apps/APP/appattempts/ATTEMPT/containers/CONTAINER
            get-node-labels get-node-to-labels label-mappings nodes/NODE/get-labels""";

    /** The omissions that docs/rest.md lists. */
    private static final Pattern LEFT_OUT =
            Pattern.compile("resourceUsagesByPartition\\W+(userA|a)mLimit|container\\W+exposedPorts");

    @Test
    void underCapacity() throws Exception {
        assertEveryFieldOfAStockReplyIsInOurs("capacity.CapacityScheduler");
    }

    @Test
    void underFair() throws Exception {
        assertEveryFieldOfAStockReplyIsInOurs("fair.FairScheduler");
    }

    private static void assertEveryFieldOfAStockReplyIsInOurs(String scheduler) throws Exception {
        Map<String, String> settings = Map.of(
                "yarn.resourcemanager.scheduler.class",
                        "org.apache.hadoop.yarn.server.resourcemanager.scheduler." + scheduler,
                "yarn.scheduler.fair.user-as-default-queue", "false",
                "yarn.scheduler.increment-allocation-mb", "128",
                "yarn.node-labels.enabled", "true");
        Set<String> missing = fieldsOf(Make.HADOOP, settings);
        assertThat(missing)
                .contains(
                        "apps?states=RUNNING .apps.app[].resourceRequests[].priority: NUMBER",
                        "xml nodes /nodes/node/rack");

        missing.removeAll(fieldsOf(Make.UNDER_TEST, settings));
        missing.removeIf(LEFT_OUT.asPredicate());

        assertThat(missing).as("what only the stock replies have").isEmpty();
    }

    /** While one application runs, one starts and one has been killed. */
    private static Set<String> fieldsOf(Make make, Map<String, String> settings) throws Exception {
        Set<String> fields = new TreeSet<>();
        try (Cluster cluster = Cluster.ofDaemons(make, make, settings);
                UnmanagedMaster running = new UnmanagedMaster(cluster)) {
            ApplicationId killed = startSleeper(cluster);
            cluster.client().killApplication(killed);
            await("its end")
                    .until(() -> cluster.rest("metrics")
                                    .at("/clusterMetrics/containersAllocated")
                                    .asInt()
                            == 0);
            ApplicationId starting = startSleeper(cluster);
            running.obtain(128);
            running.askInVain();
            cluster.yarn("RMAdminCLI", "-addToClusterNodeLabels", "spare").succeeds();
            ContainerReport master = cluster.client()
                    .getContainers(ApplicationAttemptId.newInstance(starting, 1))
                    .get(0);
            UnaryOperator<String> filled = path -> path.replace("APP", starting.toString())
                    .replace(
                            "ATTEMPT",
                            master.getContainerId().getApplicationAttemptId().toString())
                    .replace("CONTAINER", master.getContainerId().toString())
                    .replace("NODE", master.getAssignedNode().toString());

            for (String path : PATHS.split("\\s+")) {
                collect(cluster, path, cluster.request("/ws/v1/cluster/" + filled.apply(path)), fields);
            }
            for (String path : List.of("info", "apps", "apps/APP", "containers", "containers/CONTAINER")) {
                collect(
                        cluster,
                        "node/" + path,
                        HttpRequest.newBuilder(
                                URI.create(master.getNodeHttpAddress() + "/ws/v1/node/" + filled.apply(path))),
                        fields);
            }
            await("the news of its logs")
                    .until(() -> cluster.client().getApplicationReport(killed).getLogAggregationStatus()
                            == LogAggregationStatus.SUCCEEDED);
            await("utilisation")
                    .until(() -> cluster.rest("metrics")
                                    .at("/clusterMetrics/utilizedMBPercent")
                                    .asInt()
                            > 0);
        }
        return fields;
    }

    private static void collect(Cluster cluster, String path, HttpRequest.Builder request, Set<String> fields)
            throws Exception {
        HttpResponse<String> json = cluster.send(request.setHeader("Accept", "application/json"));
        fields.add(path + " status " + json.statusCode());
        if (json.body().startsWith("{")) {
            fields(path + " ", "", Json.parse(json.body())).forEach(fields::add);
            String xml =
                    cluster.send(request.setHeader("Accept", "application/xml")).body();
            elements(
                            "xml " + path + " ",
                            DocumentBuilderFactory.newDefaultInstance()
                                    .newDocumentBuilder()
                                    .parse(new InputSource(new StringReader(xml)))
                                    .getDocumentElement())
                    .forEach(fields::add);
        }
    }

    private static ApplicationId startSleeper(Cluster cluster) throws Exception {
        ApplicationId id =
                cluster.client().submitApplication(Applications.submission(cluster, "echo started; sleep 600"));
        await("its master's launch")
                .until(() -> cluster.client().getApplicationReport(id).getLaunchTime() > 0);
        return id;
    }

    /** Each value's path and kind, such as {@code .apps.app[].id: STRING}. */
    private static Stream<String> fields(String path, String name, JsonNode value) {
        Stream<String> below = value.isArray()
                ? value.valueStream().flatMap(element -> fields(path + "[]", name, element))
                : value.propertyStream()
                        .flatMap(field -> fields(path + "." + field.getKey(), field.getKey(), field.getValue()));
        boolean isCompared = value.isValueNode() && COMPARED.matcher(name).matches();
        return Stream.concat(
                Stream.of(path + ": " + value.getNodeType()
                        + (isCompared ? " " + (value.isNumber() ? value.asDouble() : value) : "")),
                below);
    }

    private static Stream<String> elements(String above, Node element) {
        String path = above + "/" + element.getNodeName();
        return Stream.concat(
                Stream.of(path),
                Stream.iterate(element.getFirstChild(), Objects::nonNull, Node::getNextSibling)
                        .filter(Element.class::isInstance)
                        .flatMap(child -> elements(path, child)));
    }
}
