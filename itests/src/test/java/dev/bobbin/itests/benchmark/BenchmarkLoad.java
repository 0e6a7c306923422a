package dev.bobbin.itests.benchmark;

import dev.bobbin.itests.traffic.Plan;
import java.time.Duration;
import java.util.List;

/**
 * Some rows of the table.
 *
 * @param name for {@code -Dloads}
 * @param isOursAlone whether Hadoop has nothing like it
 */
record BenchmarkLoad(String name, String title, Setup setup, Plan plan, Measure measure, boolean isOursAlone) {
    private static final Duration FOR_EVER = Duration.ofDays(20_000);
    private static final Plan USUAL = Plan.ofNodes(2000);
    private static final Plan WIDE = Plan.ofNodes(10_000);

    /** The masters want more than the 128 vcores of each node. */
    private static final Plan FULL = Plan.ofNodes(200)
            .withMasters(100, 1, 100)
            .withSizes(1)
            .withContainers(30_000, FOR_EVER)
            .with(Plan.Trait.REPEATING);

    /** In the order in which they run. Within a setup, the queues only grow in number, since Hadoop's refresh removes none that is open. */
    static final List<BenchmarkLoad> ALL = List.of(
            of("capacity", "Capacity, 2,000 nodes", Setup.CAPACITY, USUAL, new Throughput()),
            of("sizes", "3,000 sizes, 2,000 nodes", Setup.CAPACITY, USUAL.withSizes(3000), new Throughput()),
            of("nodes", "10,000 nodes", Setup.CAPACITY, WIDE, new Throughput()),
            of("sizes-nodes", "300 sizes, 10,000 nodes", Setup.CAPACITY, WIDE.withSizes(300), new Throughput()),
            of(
                            "swaps",
                            "Three swaps at full load, 10,000 nodes",
                            Setup.CAPACITY,
                            WIDE,
                            new Swaps(List.of("fair", "capacity", "fair")))
                    .oursAlone(),
            of(
                            "fifo",
                            "A swap to `fifo` with 400,000 containers",
                            Setup.CAPACITY,
                            WIDE.withSizes(6).withContainers(400_000, FOR_EVER),
                            new Swaps(List.of("fifo")))
                    .oursAlone(),
            of(
                    "backlog",
                    "A full cluster, 500 users, 5,000 applications waiting",
                    Setup.CAPACITY,
                    FULL,
                    new WaitingApplications(5000)),
            of(
                    "masters",
                    "1,000 masters in 20 queues, 2,000 nodes",
                    Setup.CAPACITY,
                    USUAL.withMasters(1000, 20, 1),
                    new Throughput()),
            of(
                    "siblings",
                    "The same in 1,000 sibling queues",
                    Setup.CAPACITY,
                    USUAL.withMasters(1000, 1000, 1),
                    new Throughput()),
            of("fair", "Fair, 2,000 nodes", Setup.FAIR, USUAL, new Throughput()),
            of(
                    "apart",
                    "Anti-affinity, 500 nodes",
                    Setup.ASYNCHRONOUS,
                    Plan.ofNodes(500)
                            .withSizes(1)
                            .withContainers(50_000, Duration.ZERO)
                            .with(Plan.Trait.APART),
                    new Throughput()),
            of(
                    "latency",
                    "One request at a time, 100 idle nodes",
                    Setup.ASYNCHRONOUS,
                    Plan.ofNodes(100).withMasters(1, 1, 1).withContainers(0, Duration.ZERO),
                    new Latency()),
            of(
                    "restart",
                    "`kill -9` and a restart, 20,000 nodes",
                    Setup.RECOVERING,
                    recovering(20_000, 100_000),
                    new Outage()),
            of(
                    "failover",
                    "`kill -9` of the active one of a pair, 2,000 nodes",
                    Setup.PAIR,
                    recovering(2000, 20_000),
                    new Outage()),
            of(
                    "large",
                    "100,000 nodes, 1,000,000 containers",
                    Setup.LARGE,
                    Plan.ofNodes(100_000)
                            .withHeartbeat(Duration.ZERO)
                            .withContainers(1_020_000, Duration.ofSeconds(40)),
                    new Throughput()),
            of(
                    "long-backlog",
                    "A full cluster, 500 users, 50,000 applications waiting",
                    Setup.CAPACITY,
                    FULL,
                    new WaitingApplications(50_000)));

    private static BenchmarkLoad of(String name, String title, Setup setup, Plan plan, Measure measure) {
        return new BenchmarkLoad(name, title, setup, plan, measure, false);
    }

    private BenchmarkLoad oursAlone() {
        return new BenchmarkLoad(name, title, setup, plan, measure, true);
    }

    /** Without GPUs, since Hadoop refuses a master's call for one until a node that has any is back. */
    private static Plan recovering(int nodes, int containers) {
        return Plan.ofNodes(nodes)
                .withSizes(6)
                .withHeartbeat(Duration.ZERO)
                .withContainers(containers, Duration.ofSeconds(20))
                .with(Plan.Trait.RECOVERING);
    }
}
