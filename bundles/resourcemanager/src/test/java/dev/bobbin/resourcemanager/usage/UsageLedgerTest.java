package dev.bobbin.resourcemanager.usage;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.bobbin.api.cluster.ApplicationId;
import dev.bobbin.api.resource.ResourceType;
import dev.bobbin.api.resource.ResourceTypes;
import dev.bobbin.api.resource.Resources;
import dev.bobbin.cluster.protocol.Payload;
import dev.bobbin.cluster.report.Charge;
import dev.bobbin.daemon.Components;
import dev.bobbin.daemon.store.Codec;
import dev.bobbin.daemon.store.Journal;
import dev.bobbin.daemon.store.Store;
import java.io.IOException;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.SortedMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class UsageLedgerTest {
    private static final long DAY = UsageRow.DAY_MILLIS;
    private static final ResourceTypes TYPES = ResourceTypes.DEFAULT;

    /** Every change, in the order in which it was made. */
    private final List<Map.Entry<String, Optional<byte[]>>> changes = new ArrayList<>();

    private final Components parts = new Components();
    private Journal journal;

    @AfterEach
    void stop() {
        parts.close();
    }

    /** On what a crash after so many changes would have left. */
    private UsageLedger open(int survivingChanges, long mostRows) throws IOException {
        SortedMap<String, byte[]> entries = new ConcurrentSkipListMap<>();
        changes.subList(0, survivingChanges)
                .forEach(change -> entries.compute(
                        change.getKey(), (key, old) -> change.getValue().orElse(null)));
        Store store = new Store() {
            @Override
            public SortedMap<String, byte[]> read(String prefix) {
                return entries.subMap(prefix, prefix + Character.MAX_VALUE);
            }

            @Override
            public void commit(Map<String, Optional<byte[]>> batch) {
                changes.addAll(batch.entrySet());
            }

            @Override
            public String place() {
                return "memory";
            }

            @Override
            public void close() {}
        };
        journal = parts.add(new Journal(
                store, new Codec(() -> TYPES).storing(Payload.class, byte[].class, Payload::bytes, Payload::new)));
        return new UsageLedger(journal, mostRows, 0);
    }

    private static List<UsageRow> rows(int application, long from, long to, long vcoreSeconds) {
        return UsageRow.of(
                new Charge(
                        new ApplicationId(1, application),
                        "ann",
                        "root.a",
                        from,
                        to,
                        Resources.of(0, vcoreSeconds),
                        Resources.NONE),
                TYPES);
    }

    private static Map<Integer, Long> byApplication(UsageLedger ledger) {
        Map<Integer, Long> sums = new HashMap<>();
        ledger.contents()
                .blocks()
                .forEach(block -> block.forEach(row ->
                        sums.merge(row.application().sequence(), row.seconds().get(ResourceType.VCORES), Long::sum)));
        return sums;
    }

    @Test
    void aCrashAfterAnyWriteCountsNothingTwiceAndLosesNothingThatWasStored() throws IOException {
        UsageLedger ledger = open(0, 1_000_000);
        // Application 0 holds one vcore all along, 1 to 15 end with 7 each, and the others fill a block.
        for (int minute = 1; minute <= 5; minute++) {
            for (int ended = 3 * minute - 2; ended <= 3 * minute; ended++) {
                ledger.addLast(rows(ended, 0, 1, 7));
                journal.flush();
            }
            if (minute == 3) {
                IntStream.range(100, 100 + UsageLedger.BLOCK_ROWS)
                        .forEach(filler -> rows(filler, 0, 1, 7).forEach(ledger::merge));
            }
            rows(0, (minute - 1) * 60_000L, minute * 60_000L, 60).forEach(ledger::merge);
            ledger.save(minute * 60_000L, Set.of(new ApplicationId(1, 0))).run();
        }
        journal.flush();
        assertThat(changes).anyMatch(change -> change.getKey().equals("usage/block/0"));

        int written = changes.size();
        for (int surviving = 0; surviving <= written; surviving++) {
            UsageLedger recovered = open(surviving, 1_000_000);
            long ends = changes.subList(0, surviving).stream()
                    .filter(change -> change.getKey().startsWith("usage/end/")
                            && change.getValue().isPresent())
                    .count();
            Map<Integer, Long> sums = byApplication(recovered);

            assertThat(sums.getOrDefault(0, 0L)).as("after %d", surviving).isEqualTo(recovered.chargedUntil() / 1000);
            sums.remove(0);
            assertThat(Set.of(7L)).as("after %d", surviving).containsAll(Set.copyOf(sums.values()));
            assertThat(sums.size())
                    .isEqualTo(ends + (recovered.chargedUntil() >= 180_000 ? UsageLedger.BLOCK_ROWS : 0));
        }
    }

    @Test
    void theOldestRowsGoPastTheLimitAndTheStoreShrinksWithThem() throws IOException {
        UsageLedger ledger = open(0, UsageLedger.BLOCK_ROWS);
        for (int day = 0; day < 3; day++) {
            for (int each = 0; each < UsageLedger.BLOCK_ROWS; each++) {
                rows(day * UsageLedger.BLOCK_ROWS + each, day * DAY, day * DAY + 1, 1)
                        .forEach(ledger::merge);
            }
            ledger.save(day * DAY + 1, Set.of()).run();
        }
        journal.flush();
        UsageLedger reopened = open(changes.size(), UsageLedger.BLOCK_ROWS);

        assertThat(reopened.contents().completeSince()).isEqualTo(2 * DAY);
        assertThat(byApplication(reopened)).hasSize(UsageLedger.BLOCK_ROWS).containsKey(2 * UsageLedger.BLOCK_ROWS);
        assertThat(journal.read("usage/block/", UsageBlock.class)).containsOnlyKeys("2");
    }

    @Test
    void aChargeIsSpreadOverItsDaysAndAddsUpExactly() {
        assertThat(rows(1, DAY / 2, 3 * DAY, 1001))
                .extracting(UsageRow::day, row -> row.seconds().get(ResourceType.VCORES))
                .containsExactly(tuple(0L, 200L), tuple(1L, 401L), tuple(2L, 400L));
        assertThat(rows(1, DAY, DAY, 5)).singleElement().matches(row -> row.day() == 1);
        assertThat(rows(1, 0, DAY, 0)).isEmpty();
    }

    @Test
    void blocksGiveBackWhatTheyWereGiven() {
        Random random = new Random(1);
        List<UsageRow> rows = Stream.generate(() -> new UsageRow(
                        random.nextInt(30_000),
                        new ApplicationId(random.nextLong(Long.MAX_VALUE), random.nextInt(Integer.MAX_VALUE)),
                        "üser" + random.nextInt(300),
                        "root." + random.nextInt(3),
                        Map.of(ResourceType.MEMORY, random.nextLong(Long.MAX_VALUE) >> random.nextInt(63), "x/y", 128L),
                        random.nextBoolean() ? Map.of() : Map.of(ResourceType.VCORES, 127L)))
                .limit(1000)
                .toList();
        List<UsageRow> read = new ArrayList<>();
        UsageBlock.of(rows).forEach(read::add);

        assertThat(read).isEqualTo(rows);
    }

    @Test
    void sumsPassOverTheRowsThatAQueryLeavesOut() {
        List<String> queues = List.of("root.a", "root.ab", "root.a.x", "root.b", "root.a");
        UsageBlock block = UsageBlock.of(IntStream.range(0, queues.size())
                .mapToObj(at -> new UsageRow(
                        at,
                        new ApplicationId(1, at),
                        "ann",
                        queues.get(at),
                        Map.of(ResourceType.VCORES, 1000L << at),
                        Map.of(ResourceType.VCORES, 1L << at)))
                .toList());
        UsageQuery query = new UsageQuery(
                LocalDate.EPOCH,
                LocalDate.ofEpochDay(3),
                Set.of(UsageQuery.Grouping.USER),
                Optional.empty(),
                Optional.of("root.a"));
        UsageSums sums = new UsageSums(query.by());
        sums.add(block, query.filter());

        assertThat(sums.lines())
                .extracting(
                        UsageReport.Line::applications, UsageReport.Line::seconds, UsageReport.Line::preemptedSeconds)
                .containsExactly(tuple(2L, Map.of(ResourceType.VCORES, 5000L), Map.of(ResourceType.VCORES, 5L)));
    }

    @Test
    void sumsCountAnApplicationOnceAndSharedGpusAsFractions() {
        UsageSums sums = new UsageSums(Set.of(UsageQuery.Grouping.USER));
        for (int day = 0; day < 2; day++) {
            for (long cluster = 1; cluster <= 2; cluster++) {
                sums.add(
                        UsageBlock.of(List.of(new UsageRow(
                                day,
                                new ApplicationId(cluster, 1),
                                "ann",
                                "root.a",
                                Map.of(ResourceType.GPU_MILLI, 750L),
                                Map.of(ResourceType.MEMORY, 2L)))),
                        row -> true);
            }
        }
        assertThat(sums.lines())
                .extracting(
                        UsageReport.Line::applications, UsageReport.Line::seconds, UsageReport.Line::preemptedSeconds)
                .containsExactly(tuple(2L, Map.of(ResourceType.GPU, 3L), Map.of(ResourceType.MEMORY, 8L)));
    }
}
