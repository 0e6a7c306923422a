package dev.bobbin.resourcemanager.usage;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bobbin.api.cluster.ApplicationId;
import dev.bobbin.api.queue.User;
import dev.bobbin.api.resource.ResourceType;
import dev.bobbin.api.settings.Settings;
import dev.bobbin.daemon.Components;
import dev.bobbin.daemon.security.Identities;
import dev.bobbin.daemon.store.Journal;
import dev.bobbin.resourcemanager.ClusterFixture;
import dev.bobbin.resourcemanager.MemoryStore;
import dev.bobbin.resourcemanager.client.AccessChecks;
import dev.bobbin.resourcemanager.client.ClientServices;
import dev.bobbin.resourcemanager.client.Requester;
import dev.bobbin.resourcemanager.recovery.ApplicationStore;
import dev.bobbin.resourcemanager.usage.UsageQuery.Grouping;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.time.Duration;
import java.time.LocalDate;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** How much a million applications take of the store, and how long a report on them takes. */
class UsageBenchmark {
    private static final int APPLICATIONS = 1_000_000;
    private static final long SPAN = Duration.ofDays(6).toMillis();

    @Test
    void aMillionApplications(@TempDir Path conf) throws IOException {
        MemoryStore store = new MemoryStore();
        try (ClusterFixture cluster = new ClusterFixture(conf, Map.of("bobbin.state-dir", conf.toString()));
                Components parts = new Components()) {
            ApplicationStore stored = parts.add(new ApplicationStore(store, cluster.loop));
            fill(stored.journal());
            System.out.println("bytes: "
                    + store.read("usage/").values().stream()
                            .mapToLong(value -> value.length)
                            .sum());
            AccessChecks access = ClientServices.create(
                            cluster.configuration,
                            cluster.loop,
                            stored,
                            new NoGroups(),
                            UnaryOperator.identity(),
                            submission -> {},
                            parts)
                    .access();
            UsageAccounts accounts =
                    parts.add(new UsageAccounts(cluster.loop, stored.journal(), access, Settings.EMPTY));
            for (Grouping by : List.of(Grouping.USER, Grouping.QUEUE, Grouping.DAY)) {
                UsageQuery query =
                        new UsageQuery(LocalDate.EPOCH, LocalDate.MAX, Set.of(by), Optional.empty(), Optional.empty());
                long before = ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime();
                UsageReport report = accounts.report(new Requester("ann", Requester.Channel.HTTP, "", "ann"), query);
                long nanos = ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime() - before;
                System.out.println("by " + by + ": " + nanos / 1_000_000 + " ms of CPU");
                assertThat(report.lines().stream()
                                .mapToLong(UsageReport.Line::applications)
                                .sum())
                        .isEqualTo(APPLICATIONS);
            }
        }
    }

    private record NoGroups() implements Identities {
        @Override
        public User user(String name) {
            return User.named(name);
        }

        @Override
        public String daemonUser() {
            return "yarn";
        }
    }

    /** With 2,000 users and 200 queues. One in ten has GPUs, and one in twenty was preempted. */
    static void fill(Journal journal) throws IOException {
        Random random = new Random(1);
        long first = System.currentTimeMillis() - SPAN;
        UsageLedger ledger = new UsageLedger(journal, 2 * APPLICATIONS, first);
        for (int sequence = 1; sequence <= APPLICATIONS; sequence++) {
            long now = first + SPAN * sequence / APPLICATIONS;
            long seconds = 1 + random.nextInt(100_000);
            Map<String, Long> held =
                    new HashMap<>(Map.of(ResourceType.MEMORY, seconds * 4096, ResourceType.VCORES, seconds));
            if (sequence % 10 == 0) {
                held.put(ResourceType.GPU_MILLI, seconds * 1000);
            }
            ledger.merge(new UsageRow(
                    now / UsageRow.DAY_MILLIS,
                    new ApplicationId(first, sequence),
                    "user" + random.nextInt(2000),
                    "root.team" + random.nextInt(200),
                    held,
                    sequence % 20 == 0 ? held : Map.of()));
            if (sequence % UsageLedger.BLOCK_ROWS == 0) {
                ledger.save(now, Set.of()).run();
            }
        }
    }
}
