package dev.bobbin.resourcemanager.usage;

import dev.bobbin.api.cluster.ApplicationId;
import dev.bobbin.cluster.protocol.Payload;
import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.function.Consumer;

/**
 * Rows as they are stored and kept in memory, in about 20 bytes each. A row is a series of numbers in base 128, lowest digit first:
 * its day after the first, its cluster's time and its sequence, its user and queue, and twice a count of amounts with each one's type and
 * value. Texts and times are indexes into the lists.
 */
record UsageBlock(long firstDay, long lastDay, int size, List<String> names, List<Long> clusters, Payload rows) {
    static UsageBlock of(Collection<UsageRow> rows) {
        LongSummaryStatistics days = rows.stream().mapToLong(UsageRow::day).summaryStatistics();
        Writer out = new Writer();
        for (UsageRow row : rows) {
            out.number(row.day() - days.getMin());
            out.index(out.clusters, row.application().cluster());
            out.number(row.application().sequence());
            out.index(out.names, row.user());
            out.index(out.names, row.queue());
            out.amounts(row.seconds());
            out.amounts(row.preemptedSeconds());
        }
        return new UsageBlock(
                days.getMin(),
                days.getMax(),
                rows.size(),
                List.copyOf(out.names.keySet()),
                List.copyOf(out.clusters.keySet()),
                new Payload(out.bytes.toByteArray()));
    }

    void forEach(Consumer<UsageRow> reader) {
        ByteBuffer in = ByteBuffer.wrap(rows.bytes());
        for (int row = 0; row < size; row++) {
            reader.accept(new UsageRow(
                    firstDay + number(in),
                    new ApplicationId(clusters.get((int) number(in)), (int) number(in)),
                    name(in),
                    name(in),
                    amounts(in),
                    amounts(in)));
        }
    }

    private String name(ByteBuffer in) {
        return names.get((int) number(in));
    }

    private Map<String, Long> amounts(ByteBuffer in) {
        long count = number(in);
        Map<String, Long> amounts = count == 0 ? Map.of() : new HashMap<>(4);
        for (; count > 0; count--) {
            amounts.put(name(in), number(in));
        }
        return amounts;
    }

    private static long number(ByteBuffer in) {
        long number = 0;
        for (int shift = 0; ; shift += 7) {
            byte digit = in.get();
            number |= (digit & 0x7FL) << shift;
            if (digit >= 0) {
                return number;
            }
        }
    }

    private static final class Writer {
        final ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        final Map<String, Integer> names = new LinkedHashMap<>();
        final Map<Long, Integer> clusters = new LinkedHashMap<>();

        <T> void index(Map<T, Integer> indexes, T value) {
            number(indexes.computeIfAbsent(value, unused -> indexes.size()));
        }

        void amounts(Map<String, Long> amounts) {
            number(amounts.size());
            amounts.forEach((type, amount) -> {
                index(names, type);
                number(amount);
            });
        }

        void number(long number) {
            long rest = number;
            for (; rest >>> 7 != 0; rest >>>= 7) {
                bytes.write((int) (rest | 0x80));
            }
            bytes.write((int) rest);
        }
    }
}
