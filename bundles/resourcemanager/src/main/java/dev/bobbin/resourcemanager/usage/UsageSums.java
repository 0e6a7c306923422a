package dev.bobbin.resourcemanager.usage;

import dev.bobbin.api.resource.GpuUnits;
import dev.bobbin.api.resource.ResourceType;
import dev.bobbin.kernel.protocol.KernelException;
import dev.bobbin.resourcemanager.usage.UsageQuery.Grouping;
import dev.bobbin.resourcemanager.usage.UsageReport.Group;
import dev.bobbin.resourcemanager.usage.UsageReport.Line;
import java.time.LocalDate;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.ObjLongConsumer;
import java.util.function.Predicate;
import java.util.stream.LongStream;

/** Adds rows up into the lines of a report. */
final class UsageSums {
    private static final int MOST_LINES = 50_000;

    private final boolean byDay;
    private final boolean byUser;
    private final boolean byQueue;
    private final boolean byApplication;
    private final Map<Key, Sum> sums = new HashMap<>();
    private final Map<Long, Integer> clusters = new HashMap<>();
    private long lastCluster = -1;
    private int numberOfLastCluster;

    /** What the rows of one line have in common. The parts that do not tell lines apart are zero or empty. */
    private record Key(long day, String user, String queue, long application) {}

    private static final class Sum {
        final Group group;
        final Amounts seconds = new Amounts();
        final Amounts preemptedSeconds = new Amounts();

        /** One number for each row. A set of a million ids would take ten times the room. */
        final LongStream.Builder applications = LongStream.builder();

        Sum(Group group) {
            this.group = group;
        }
    }

    /** By type. There are so few that a search beats a map of boxed numbers. */
    private static final class Amounts implements ObjLongConsumer<String> {
        private String[] types = {};
        private long[] sums = {};

        @Override
        public void accept(String type, long amount) {
            int at = 0;
            while (at < types.length && !types[at].equals(type)) {
                at++;
            }
            if (at == types.length) {
                types = Arrays.copyOf(types, at + 1);
                sums = Arrays.copyOf(sums, at + 1);
                types[at] = type;
            }
            sums[at] += amount;
        }
    }

    UsageSums(Set<Grouping> by) {
        byDay = by.contains(Grouping.DAY);
        byUser = by.contains(Grouping.USER);
        byQueue = by.contains(Grouping.QUEUE);
        byApplication = by.contains(Grouping.APPLICATION);
    }

    /** Throws {@link KernelException} past the limit on lines. */
    void add(UsageBlock block, Predicate<UsageBlock.Cursor> isWanted) {
        for (UsageBlock.Cursor row = block.cursor(); row.next(); ) {
            if (isWanted.test(row)) {
                add(row);
            }
        }
    }

    private void add(UsageBlock.Cursor row) {
        long application = (long) numberOf(row.cluster) << Integer.SIZE | Integer.toUnsignedLong(row.sequence);
        Key key = new Key(
                byDay ? row.day : 0, byUser ? row.user : "", byQueue ? row.queue : "", byApplication ? application : 0);
        Sum sum = sums.get(key);
        if (sum == null) {
            sum = begin(row);
            sums.put(key, sum);
        }
        row.readAmounts(sum.seconds, sum.preemptedSeconds);
        sum.applications.add(application);
    }

    /** Nearly every row has the cluster of the one before. */
    private int numberOf(long cluster) {
        if (cluster != lastCluster) {
            lastCluster = cluster;
            numberOfLastCluster = clusters.computeIfAbsent(cluster, unused -> clusters.size());
        }
        return numberOfLastCluster;
    }

    private Sum begin(UsageBlock.Cursor row) {
        if (sums.size() == MOST_LINES) {
            throw new KernelException(
                    KernelException.Fault.INVALID_REQUEST,
                    "The answer would have more than " + MOST_LINES
                            + " lines. Ask for fewer days, or for one user or queue.");
        }
        return new Sum(new Group(
                byDay ? Optional.of(LocalDate.ofEpochDay(row.day)) : Optional.empty(),
                byUser ? Optional.of(row.user) : Optional.empty(),
                byQueue ? Optional.of(row.queue) : Optional.empty(),
                byApplication ? Optional.of(row.application()) : Optional.empty()));
    }

    /** Call it once. */
    List<Line> lines() {
        return sums.values().stream()
                .map(sum -> new Line(
                        sum.group,
                        distinct(sum.applications.build().toArray()),
                        withGpus(sum.seconds),
                        withGpus(sum.preemptedSeconds)))
                .sorted(Comparator.comparing((Line line) -> line.group().day().orElse(LocalDate.MIN))
                        .thenComparingLong(line -> -line.seconds().getOrDefault(ResourceType.MEMORY, 0L))
                        .thenComparing(line -> line.group().toString()))
                .toList();
    }

    private static long distinct(long[] numbers) {
        Arrays.sort(numbers);
        long count = 0;
        for (int at = 0; at < numbers.length; at++) {
            if (at == 0 || numbers[at] != numbers[at - 1]) {
                count++;
            }
        }
        return count;
    }

    private static Map<String, Long> withGpus(Amounts amounts) {
        Map<String, Long> shown = new TreeMap<>();
        for (int at = 0; at < amounts.types.length; at++) {
            shown.put(amounts.types[at], amounts.sums[at]);
        }
        Long thousandths = shown.remove(ResourceType.GPU_MILLI);
        if (thousandths != null) {
            shown.put(ResourceType.GPU, (thousandths + GpuUnits.WHOLE / 2) / GpuUnits.WHOLE);
        }
        return shown;
    }
}
