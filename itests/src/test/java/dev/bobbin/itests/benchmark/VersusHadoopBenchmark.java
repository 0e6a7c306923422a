package dev.bobbin.itests.benchmark;

import com.fasterxml.jackson.databind.JsonNode;
import dev.bobbin.itests.rig.Browser;
import dev.bobbin.itests.rig.Footprint;
import dev.bobbin.itests.rig.Json;
import dev.bobbin.itests.rig.LoneManager;
import dev.bobbin.itests.rig.Make;
import dev.bobbin.itests.rig.Program;
import dev.bobbin.itests.rig.Rig;
import dev.bobbin.itests.rig.Stock;
import dev.bobbin.itests.rig.Workspace;
import dev.bobbin.itests.traffic.Plan;
import dev.bobbin.itests.traffic.Traffic;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Hadoop's ResourceManager and ours, one after the other, under the same {@link Traffic}. docs/performance.md has the method. */
@ExtendWith(Rig.class)
class VersusHadoopBenchmark {
    /** With two cores for everything, Hadoop's compiler threads are not done after one minute. */
    private static final int WARM_SECONDS = Integer.getInteger("warm", 120);

    private static final int MEASURED_SECONDS = Integer.getInteger("measure", 20);
    private static final int SCALE = Integer.getInteger("scale", 1);
    private static final String CAPACITY = "yarn.scheduler.capacity.";

    private static List<Make> makes() {
        return Stream.of(System.getProperty("makes", "HADOOP,BOBBIN").split(","))
                .map(Make::valueOf)
                .toList();
    }

    @ParameterizedTest
    @MethodSource("makes")
    void capacity(Make make) throws Exception {
        measure("Capacity", make, Plan.Kind.CHURN, 2000 * SCALE, 200 * SCALE, Map.of());
    }

    @ParameterizedTest
    @MethodSource("makes")
    void fair(Make make) throws Exception {
        measure(
                "Fair",
                make,
                Plan.Kind.CHURN,
                2000 * SCALE,
                200 * SCALE,
                Map.of(
                        "yarn.resourcemanager.scheduler.class",
                        "org.apache.hadoop.yarn.server.resourcemanager.scheduler.fair.FairScheduler",
                        "yarn.scheduler.fair.assignmultiple",
                        "true",
                        "yarn.scheduler.fair.dynamic.max.assign",
                        "false",
                        "yarn.scheduler.fair.max.assign",
                        "128"));
    }

    @ParameterizedTest
    @MethodSource("makes")
    void manyNodes(Make make) throws Exception {
        measure("Capacity", make, Plan.Kind.CHURN, 10_000, 200, Map.of());
    }

    @ParameterizedTest
    @MethodSource("makes")
    void antiAffinity(Make make) throws Exception {
        measure("Anti-affinity", make, Plan.Kind.APART, 500, 200, asynchronous());
    }

    @ParameterizedTest
    @MethodSource("makes")
    void latency(Make make) throws Exception {
        measure("One at a time", make, Plan.Kind.SINGLE, 100, 1, asynchronous());
    }

    @ParameterizedTest
    @MethodSource("makes")
    void start(Make make) {
        for (int run = 0; run < 3; run++) {
            Instant began = Instant.now();
            try (LoneManager manager = new LoneManager(make, Map.of(), Map.of())) {
                Program node = manager.startNode();
                manager.awaitNodes(1);
                System.out.printf(
                        "%s: ready with a node after %d ms, in %d MB%n",
                        make, Duration.between(began, Instant.now()).toMillis(), manager.residentMegabytes());
                node.terminate();
                node.status();
            }
        }
    }

    /** Ours alone, which is swapped under about the most load that Hadoop's can carry. */
    @Test
    void steady() throws Exception {
        measure("Steady", Make.BOBBIN, Plan.Kind.STEADY, 2000, 200, Map.of());
    }

    /** Ours alone: each page of the console, with 10,000 nodes and 10,000 applications. */
    @Test
    void console() throws Exception {
        Plan plan = new Plan(Plan.Kind.SINGLE, 0, 10_000, 1, 20);
        try (LoneManager manager = start(Make.BOBBIN, plan, Map.of(CAPACITY + "maximum-applications", "1000000"));
                Browser browser = new Browser(manager.web("/"))) {
            manager.awaitNodes(0);
            Program traffic = startTraffic(manager, plan);
            manager.submitIdle(9999, "q1");
            int first = awaitSeconds(traffic, 5).size();
            for (String page : List.of(
                    "/#/apps of 10,000",
                    "/#/nodes 10,000 nodes",
                    "/#/queues q19",
                    "/#/policies least-stranded",
                    "/#/ 9,999 waiting")) {
                Instant began = Instant.now();
                browser.open(page.split(" ", 2)[0]);
                browser.awaitText(page.split(" ", 2)[1]);
                System.out.printf(
                        "%s is shown after %d ms%n",
                        page, Duration.between(began, Instant.now()).toMillis());
                browser.photograph(page.replaceAll("\\W", ""));
            }
            System.out.printf(
                    "Meanwhile, the longest gap in grants is %d ms%n",
                    longestGap(awaitSeconds(traffic, awaitSeconds(traffic, 0).size() + 1), first));
        }
    }

    private static Map<String, String> asynchronous() {
        return Map.of(
                CAPACITY + "schedule-asynchronously.enable",
                "true",
                CAPACITY + "schedule-asynchronously.scheduling-interval-ms",
                "1",
                "yarn.resourcemanager.placement-constraints.handler",
                "scheduler");
    }

    private static void measure(
            String title, Make make, Plan.Kind kind, int nodes, int applications, Map<String, String> more)
            throws Exception {
        Plan sized = new Plan(kind, 0, nodes, applications, 20 * SCALE);
        try (LoneManager manager = start(make, sized, more)) {
            manager.awaitNodes(0);
            Program traffic = startTraffic(manager, sized);

            int first = awaitSeconds(traffic, WARM_SECONDS).size();
            Duration cpu = manager.cpu();
            List<JsonNode> seconds = awaitSeconds(traffic, first + MEASURED_SECONDS);
            cpu = manager.cpu().minus(cpu);
            System.out.printf(
                    "%s: %s, %d nodes: %s%n",
                    make, title, nodes, describe(seconds.subList(first - 1, seconds.size()), cpu));
            if (make == Make.BOBBIN && kind != Plan.Kind.APART) {
                System.out.printf(
                        "%s: across four swaps, the longest gap is %d ms. The heap holds %d MB%n",
                        make,
                        gapAcrossSwaps(manager, traffic),
                        Footprint.of(manager.daemon()).heapBytes() >> 20);
            }
            traffic.terminate();
        }
    }

    private static Program startTraffic(LoneManager manager, Plan plan) {
        List<String> classPath = Stock.SERVER.classPath(manager.conf());
        classPath.add(Workspace.TEST_CLASSES.toString());
        return Stock.java("traffic", classPath)
                .withUsualJvm()
                .args("-Xmx2g", "-Xmn512m", "-XX:+UseSerialGC", Traffic.class.getName())
                .args(new Plan(plan.kind(), manager.port(), plan.nodes(), plan.applications(), plan.queues())
                        .arguments())
                .start();
    }

    private static String describe(List<JsonNode> seconds, Duration cpu) {
        ToDoubleFunction<String> growth =
                field -> seconds.get(seconds.size() - 1).get(field).asLong()
                        - seconds.get(0).get(field).asLong();
        double grants = growth.applyAsDouble("grants");
        return !seconds.get(1).get("latencies").isEmpty()
                ? String.format(
                        "a median of %.2f ms from ask to grant, and %.2f ms for a call that asks nothing",
                        medianMillis(seconds, "latencies"), medianMillis(seconds, "idleCalls"))
                : String.format(
                        "%.0f containers a second, %.1f us of CPU each, the longest gap %d ms",
                        1e9 * grants / growth.applyAsDouble("nanos"),
                        cpu.toNanos() / 1e3 / grants,
                        longestGap(seconds, 1));
    }

    private static double medianMillis(List<JsonNode> seconds, String field) {
        long[] nanos = seconds.stream()
                .skip(1)
                .flatMap(second -> second.get(field).valueStream())
                .mapToLong(JsonNode::asLong)
                .sorted()
                .toArray();
        return nanos[nanos.length / 2] / 1e6;
    }

    private static long gapAcrossSwaps(LoneManager manager, Program traffic) throws Exception {
        int before = awaitSeconds(traffic, 0).size();
        for (String scheduler : List.of("fair", "capacity", "fair", "capacity")) {
            manager.use(scheduler);
            awaitSeconds(traffic, awaitSeconds(traffic, 0).size() + 1);
        }
        return longestGap(awaitSeconds(traffic, awaitSeconds(traffic, 0).size() + 2), before);
    }

    private static long longestGap(List<JsonNode> seconds, int skipped) {
        return seconds.stream()
                        .skip(skipped)
                        .mapToLong(second -> second.get("gap").asLong())
                        .max()
                        .orElseThrow()
                / 1_000_000;
    }

    private static List<JsonNode> awaitSeconds(Program traffic, int count) {
        Supplier<List<String>> lines = () -> traffic.stdout()
                .lines()
                .filter(line -> line.startsWith("{") && line.endsWith("}"))
                .toList();
        traffic.awaitWhileAlive(count + " seconds of traffic", () -> lines.get().size() >= count);
        return lines.get().stream().map(Json::parse).toList();
    }

    private static LoneManager start(Make make, Plan plan, Map<String, String> more) {
        List<String> queues =
                IntStream.range(0, plan.queues()).mapToObj(queue -> "q" + queue).toList();
        Map<String, String> settings = new HashMap<>(Map.of(
                "yarn.scheduler.maximum-allocation-mb",
                "65536",
                "yarn.scheduler.maximum-allocation-vcores",
                "32",
                "yarn.resourcemanager.nodemanagers.heartbeat-interval-ms",
                "" + plan.heartbeatMillis(),
                "yarn.log-aggregation-enable",
                "false",
                "yarn.scheduler.skip.node.multiplier",
                "100",
                CAPACITY + "resource-calculator",
                "org.apache.hadoop.yarn.util.resource.DominantResourceCalculator",
                CAPACITY + "schedule-asynchronously.enable",
                "false",
                CAPACITY + "per-node-heartbeat.maximum-container-assignments",
                "128",
                CAPACITY + "per-node-heartbeat.maximum-offswitch-assignments",
                "128",
                CAPACITY + "root.queues",
                String.join(",", queues)));
        for (String queue : queues) {
            settings.put(CAPACITY + "root." + queue + ".capacity", "1w");
            settings.put(CAPACITY + "root." + queue + ".user-limit-factor", "-1");
        }
        settings.putAll(more);
        return new LoneManager(
                make,
                settings,
                Map.of(
                        "capacity-scheduler.xml", "<configuration/>",
                        "resource-types.xml",
                                "<configuration><property><name>yarn.resource-types</name><value>yarn.io/gpu</value></property></configuration>",
                        "fair-scheduler.xml",
                                queues.stream()
                                        .map("<queue name='%s'/>"::formatted)
                                        .collect(Collectors.joining(
                                                "",
                                                "<allocations><defaultQueueSchedulingPolicy>drf</defaultQueueSchedulingPolicy>",
                                                "</allocations>"))));
    }
}
