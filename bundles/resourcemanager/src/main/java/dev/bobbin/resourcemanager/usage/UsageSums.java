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
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** Adds rows up into the lines of a report. */
final class UsageSums {
    private static final int MOST_LINES = 50_000;

    private final Set<Grouping> by;
    private final Map<Group, Sum> sums = new HashMap<>();
    private final Map<Long, Integer> clusters = new HashMap<>();

    private static final class Sum {
        final Map<String, Long> seconds = new HashMap<>(4);
        final Map<String, Long> preemptedSeconds = new HashMap<>(2);

        /** One number for each row. A set of a million ids would take ten times the room. */
        final LongStream.Builder applications = LongStream.builder();
    }

    UsageSums(Set<Grouping> by) {
        this.by = by;
    }

    /** Throws {@link KernelException} past the limit on lines. */
    void add(UsageRow row) {
        Group group = new Group(
                by.contains(Grouping.DAY) ? Optional.of(LocalDate.ofEpochDay(row.day())) : Optional.empty(),
                by.contains(Grouping.USER) ? Optional.of(row.user()) : Optional.empty(),
                by.contains(Grouping.QUEUE) ? Optional.of(row.queue()) : Optional.empty(),
                by.contains(Grouping.APPLICATION) ? Optional.of(row.application()) : Optional.empty());
        Sum sum = sums.computeIfAbsent(group, unused -> new Sum());
        if (sums.size() > MOST_LINES) {
            throw new KernelException(
                    KernelException.Fault.INVALID_REQUEST,
                    "The answer would have more than " + MOST_LINES
                            + " lines. Ask for fewer days, or for one user or queue.");
        }
        row.seconds().forEach((type, amount) -> sum.seconds.merge(type, amount, Long::sum));
        row.preemptedSeconds().forEach((type, amount) -> sum.preemptedSeconds.merge(type, amount, Long::sum));
        long cluster = clusters.computeIfAbsent(row.application().cluster(), unused -> clusters.size());
        sum.applications.add(cluster << Integer.SIZE
                | Integer.toUnsignedLong(row.application().sequence()));
    }

    /** Call it once. */
    List<Line> lines() {
        return sums.entrySet().stream()
                .map(each -> new Line(
                        each.getKey(),
                        distinct(each.getValue().applications.build().toArray()),
                        withGpus(each.getValue().seconds),
                        withGpus(each.getValue().preemptedSeconds)))
                .sorted(Comparator.comparing((Line line) -> line.group().day().orElse(LocalDate.MIN))
                        .thenComparingLong(line -> -line.seconds().getOrDefault(ResourceType.MEMORY, 0L))
                        .thenComparing(line -> line.group().toString()))
                .toList();
    }

    private static long distinct(long[] numbers) {
        Arrays.sort(numbers);
        return IntStream.range(0, numbers.length)
                .filter(at -> at == 0 || numbers[at] != numbers[at - 1])
                .count();
    }

    private static Map<String, Long> withGpus(Map<String, Long> amounts) {
        Map<String, Long> shown = new TreeMap<>(amounts);
        Long thousandths = shown.remove(ResourceType.GPU_MILLI);
        if (thousandths != null) {
            shown.put(ResourceType.GPU, (thousandths + GpuUnits.WHOLE / 2) / GpuUnits.WHOLE);
        }
        return shown;
    }
}
