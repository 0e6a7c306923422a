package dev.bobbin.resourcemanager.usage;

import dev.bobbin.api.cluster.ApplicationId;
import dev.bobbin.cluster.protocol.Payload;
import java.io.ByteArrayOutputStream;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.ObjLongConsumer;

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
        for (Cursor row = cursor(); row.next(); ) {
            Map<String, Long> seconds = new HashMap<>(4);
            Map<String, Long> preemptedSeconds = new HashMap<>(0);
            row.readAmounts(seconds::put, preemptedSeconds::put);
            reader.accept(new UsageRow(row.day, row.application(), row.user, row.queue, seconds, preemptedSeconds));
        }
    }

    Cursor cursor() {
        return new Cursor();
    }

    /** Goes through the rows without making objects of them, since a report reads millions. */
    final class Cursor {
        long day;
        long cluster;
        int sequence;
        String user = "";
        String queue = "";

        private final byte[] bytes = rows.bytes();
        private int position;
        private int rowsLeft = size;
        private boolean isBeforeAmounts;

        /** False after the last row. */
        boolean next() {
            if (isBeforeAmounts) {
                readAmounts((type, amount) -> {}, (type, amount) -> {});
            }
            if (rowsLeft == 0) {
                return false;
            }
            rowsLeft--;
            day = firstDay + number();
            cluster = clusters.get((int) number());
            sequence = (int) number();
            user = name();
            queue = name();
            isBeforeAmounts = true;
            return true;
        }

        ApplicationId application() {
            return new ApplicationId(cluster, sequence);
        }

        /** At most once for a row. */
        void readAmounts(ObjLongConsumer<String> seconds, ObjLongConsumer<String> preemptedSeconds) {
            amounts(seconds);
            amounts(preemptedSeconds);
            isBeforeAmounts = false;
        }

        private void amounts(ObjLongConsumer<String> reader) {
            for (long count = number(); count > 0; count--) {
                reader.accept(name(), number());
            }
        }

        private String name() {
            return names.get((int) number());
        }

        private long number() {
            long number = 0;
            for (int shift = 0; ; shift += 7) {
                byte digit = bytes[position++];
                number |= (digit & 0x7FL) << shift;
                if (digit >= 0) {
                    return number;
                }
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
