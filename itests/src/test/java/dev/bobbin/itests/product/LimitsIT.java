package dev.bobbin.itests.product;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.bobbin.itests.rig.Admin;
import dev.bobbin.itests.rig.Cluster;
import dev.bobbin.itests.rig.Disk;
import dev.bobbin.itests.rig.Rig;
import dev.bobbin.itests.rig.Strain;
import dev.bobbin.itests.rig.UnmanagedMaster;
import java.net.Socket;
import java.net.URI;
import java.net.http.HttpRequest.BodyPublishers;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import org.apache.hadoop.yarn.api.ApplicationMasterProtocol;
import org.apache.hadoop.yarn.api.protocolrecords.AllocateRequest;
import org.apache.hadoop.yarn.api.records.ApplicationSubmissionContext;
import org.apache.hadoop.yarn.api.records.ExecutionTypeRequest;
import org.apache.hadoop.yarn.api.records.Priority;
import org.apache.hadoop.yarn.api.records.Resource;
import org.apache.hadoop.yarn.api.records.ResourceRequest;
import org.apache.hadoop.yarn.api.records.ResourceSizing;
import org.apache.hadoop.yarn.api.records.SchedulingRequest;
import org.apache.hadoop.yarn.api.resource.PlacementConstraint;
import org.apache.hadoop.yarn.api.resource.PlacementConstraints;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** A ResourceManager with a heap of 256 MB, and input just past each of its limits. */
@ExtendWith(Rig.class)
class LimitsIT {
    private static final int MIB = 1 << 20;
    private static Cluster cluster;
    private static Admin admin;

    @BeforeAll
    static void start() {
        cluster = Strain.smallHeapCluster(Map.of("yarn.resourcemanager.placement-constraints.handler", "scheduler"));
        admin = new Admin(cluster);
    }

    @AfterAll
    static void stop() {
        cluster.close();
    }

    @AfterEach
    void itGoesOnServing() throws Exception {
        try (UnmanagedMaster master = new UnmanagedMaster(cluster)) {
            assertThat(master.obtain(128).getResource().getMemorySize()).isEqualTo(128);
        }
    }

    @Test
    void aRestBody() throws Exception {
        assertRefused(
                "larger than 1 MiB",
                () -> admin.send("PUT", "policies/ranker", BodyPublishers.ofByteArray(new byte[MIB + 1]))
                        .body());
    }

    @Test
    void theValuesOfARestBody() throws Exception {
        assertRefused(
                "up to 20000",
                () -> admin.send(
                                "PUT",
                                "policies/ranker",
                                BodyPublishers.ofString("{\"x\": [" + "0,".repeat(20_000) + "0]}"))
                        .body());
    }

    @Test
    void aBundle() throws Exception {
        URI server = cluster.request("/").build().uri();
        assertRefused("64 MiB", () -> {
            try (Socket socket = new Socket(server.getHost(), server.getPort())) {
                socket.getOutputStream()
                        .write(("POST /api/v1/plugins HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer "
                                        + admin.token() + "\r\nContent-Length: " + (64 * MIB + 1) + "\r\n\r\n")
                                .getBytes(UTF_8));
                return new String(socket.getInputStream().readAllBytes(), UTF_8);
            }
        });
    }

    @Test
    void aSubmissionAndItsName() throws Exception {
        ApplicationSubmissionContext large = Strain.padded(cluster, MIB);
        assertRefused("up to 1048576 bytes", () -> cluster.client().submitApplication(large));
        ApplicationSubmissionContext named = Strain.padded(cluster, 1);
        named.setApplicationName("n".repeat(10_001));
        assertRefused("10000", () -> cluster.client().submitApplication(named));
    }

    @Test
    void anRpcRequest() throws Exception {
        ApplicationSubmissionContext huge = Strain.padded(cluster, 4 * MIB);
        String cause = "up to " + 4 * MIB + " bytes (ipc.maximum.data.length)";
        assertRefused(cause, () -> cluster.client().submitApplication(huge));
        assertThat(cluster.daemons().get(0).stderr()).contains(cause);
    }

    @Test
    void theAsksOfOneCall() throws Exception {
        ApplicationMasterProtocol master = Strain.bareMaster(cluster);
        List<ResourceRequest> asks = IntStream.rangeClosed(0, 50_000)
                .mapToObj(host -> ResourceRequest.newInstance(
                        Priority.newInstance(1), "h" + host, Resource.newInstance(128, 1), 1))
                .toList();
        AllocateRequest request = AllocateRequest.newBuilder().askList(asks).build();
        assertRefused("up to 50000 rows", () -> master.allocate(request));
    }

    @Test
    void theNestingOfAConstraint() throws Exception {
        ApplicationMasterProtocol master = Strain.bareMaster(cluster);
        PlacementConstraint.AbstractConstraint leaf = PlacementConstraints.targetNotIn(
                PlacementConstraints.NODE, PlacementConstraints.PlacementTargets.allocationTag("a"));
        PlacementConstraint.AbstractConstraint nested = leaf;
        for (int depth = 1; depth <= 16; depth++) {
            nested = depth % 2 == 0 ? PlacementConstraints.and(nested, leaf) : PlacementConstraints.or(nested, leaf);
        }
        AllocateRequest request = AllocateRequest.newBuilder()
                .schedulingRequests(List.of(SchedulingRequest.newBuilder()
                        .priority(Priority.newInstance(1))
                        .executionType(ExecutionTypeRequest.newInstance())
                        .resourceSizing(ResourceSizing.newInstance(1, Resource.newInstance(128, 1)))
                        .placementConstraintExpression(nested.build())
                        .build()))
                .build();
        assertRefused("16", () -> master.allocate(request));
    }

    @Test
    void theDepthOfQueues() throws Exception {
        Path file = cluster.conf().resolve("capacity-scheduler.xml");
        String before = Disk.read(file);
        Map<String, String> queues = new HashMap<>(Map.of(
                "yarn.scheduler.capacity.root.queues",
                "default,q",
                "yarn.scheduler.capacity.root.default.capacity",
                "1w"));
        for (int depth = 1; depth <= 33; depth++) {
            String queue = "yarn.scheduler.capacity.root" + ".q".repeat(depth);
            queues.put(queue + ".capacity", "1w");
            queues.put(queue + ".queues", depth < 33 ? "q" : "");
        }
        Disk.writeSettings(file, queues);
        try {
            assertRefused(
                    "32",
                    () -> admin.send("POST", "refresh", BodyPublishers.noBody()).body());
        } finally {
            Disk.write(file, before);
        }
    }

    @Test
    void aFloodOfLargeSubmissionsIsHeldBack() throws Exception {
        Callable<Object> submit = () -> {
            ApplicationSubmissionContext submission = Strain.unmanaged(cluster, MIB - 10_000);
            return outcome(() -> cluster.client().submitApplication(submission));
        };
        List<String> outcomes = new ArrayList<>();
        for (Future<Object> call : Strain.atOnce(48, Collections.nCopies(400, submit))) {
            outcomes.add(call.get().toString());
        }
        assertThat(outcomes)
                .anyMatch(text -> text.startsWith("application_"))
                .anyMatch(text -> text.contains("heap"))
                .allMatch(text -> text.startsWith("application_") || text.contains("heap"));
    }

    /** The limit is checked at the door, each time: the kernel hears of no application and no ask. */
    private static void assertRefused(String cause, Callable<?> call) throws Exception {
        List<Integer> before = applicationsAndAsks();
        for (int attempt = 0; attempt < 5; attempt++) {
            assertThat(outcome(call)).contains(cause);
        }
        assertThat(applicationsAndAsks()).isEqualTo(before);
    }

    private static List<Integer> applicationsAndAsks() throws Exception {
        JsonNode metrics = cluster.rest("metrics").required("clusterMetrics");
        return List.of(
                metrics.required("appsSubmitted").asInt(),
                metrics.required("containersPending").asInt());
    }

    private static String outcome(Callable<?> call) {
        try {
            return call.call().toString();
        } catch (Exception refusal) {
            return refusal.toString().lines().findFirst().orElseThrow().replaceAll("application_\\S+", "");
        }
    }
}
