package dev.bobbin.resourcemanager.usage;

import dev.bobbin.api.cluster.ApplicationId;
import dev.bobbin.daemon.store.Journal;
import dev.bobbin.daemon.store.Store;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Predicate;

/**
 * Keeps the rows in the store: full blocks, a head with the latest rows, and the last charge of each application that has ended since the
 * head was written. The head says which of the others count, and each of those is written before it and removed after it. So
 * wherever a crash stops the writes, nothing counts twice. Thread-safe.
 */
final class UsageLedger {
    static final int BLOCK_ROWS = 10_000;

    private static final String HEAD = "usage/head";
    private static final String BLOCK = "usage/block/";
    private static final String END = "usage/end/";

    /**
     * What vouches for the rest. Times are epoch milliseconds.
     *
     * @param completeSince nothing has been dropped that was used after this
     * @param chargedUntil what running containers held before this is in the rows
     * @param firstBlock the blocks from this one up to {@code nextBlock} count
     * @param nextEnd the ends before this one are in the rows
     */
    record Head(
            long completeSince, long chargedUntil, long firstBlock, long nextBlock, long nextEnd, UsageBlock rows) {}

    /** All rows at one moment. */
    record Contents(long completeSince, List<UsageBlock> blocks) {}

    private final Journal journal;
    private final long mostRows;
    private final Deque<UsageBlock> blocks = new ArrayDeque<>();
    private final Map<UsageRow.Key, UsageRow> latest = new LinkedHashMap<>();
    private final List<String> needless = new ArrayList<>();
    private Head head;

    /** These two are the scheduling thread's to add to, without the lock. */
    private final NavigableMap<Long, UsageBlock> ends = new ConcurrentSkipListMap<>();

    private final AtomicLong nextEnd = new AtomicLong();

    /** Reads the store, and writes nothing. A new record begins {@code now}. */
    UsageLedger(Journal journal, long mostRows, long now) throws IOException {
        this.journal = journal;
        this.mostRows = mostRows;
        head = journal.find(HEAD, Head.class).orElse(new Head(now, now, 0, 0, 0, UsageBlock.of(List.of())));
        head.rows().forEach(this::merge);
        blocks.addAll(read(BLOCK, head.firstBlock()).headMap(head.nextBlock()).values());
        if (blocks.size() != head.nextBlock() - head.firstBlock()) {
            throw Store.damaged("of the ResourceManager", "it lacks an entry under " + BLOCK);
        }
        ends.putAll(read(END, head.nextEnd()));
        nextEnd.set(ends.isEmpty() ? head.nextEnd() : ends.lastKey() + 1);
    }

    /** By number. Those before the first that counts are left over from a crash. */
    private SortedMap<Long, UsageBlock> read(String prefix, long first) throws IOException {
        SortedMap<Long, UsageBlock> all = new TreeMap<>();
        journal.read(prefix, UsageBlock.class).forEach((number, block) -> all.put(Long.parseLong(number), block));
        all.headMap(first).keySet().forEach(number -> needless.add(prefix + number));
        return all.tailMap(first);
    }

    synchronized long chargedUntil() {
        return head.chargedUntil();
    }

    /** For the last charge of an application, which is stored at once. It does not block. */
    void addLast(List<UsageRow> rows) {
        if (!rows.isEmpty()) {
            long number = nextEnd.getAndIncrement();
            UsageBlock block = UsageBlock.of(rows);
            journal.put(END + number, block);
            ends.put(number, block);
        }
    }

    /** For a charge of a live application, which the next {@link #save} stores. */
    synchronized void merge(UsageRow row) {
        latest.merge(row.key(), row, UsageRow::plus);
    }

    /**
     * Hands a new head to the journal.
     *
     * @param until every live application has been charged, and no later than this
     * @param live their rows of today will grow, and so stay out of the blocks
     * @return what waits for the store, and then tidies it. That may be left undone
     */
    synchronized Runnable save(long until, Set<ApplicationId> live) {
        long foldedEnds = head.nextEnd();
        for (Map.Entry<Long, UsageBlock> end = ends.pollFirstEntry(); end != null; end = ends.pollFirstEntry()) {
            end.getValue().forEach(this::merge);
            needless.add(END + end.getKey());
            foldedEnds = end.getKey() + 1;
        }
        long nextBlock = seal(row -> row.day() < until / UsageRow.DAY_MILLIS || !live.contains(row.application()));
        long completeSince = dropOldest(nextBlock);
        head = new Head(
                completeSince,
                Math.max(until, head.chargedUntil()),
                nextBlock - blocks.size(),
                nextBlock,
                foldedEnds,
                UsageBlock.of(latest.values()));
        Journal.Receipt receipt = journal.put(HEAD, head);
        Set<String> keys = Set.copyOf(needless);
        return () -> tidy(receipt, keys);
    }

    /** Moves settled rows into blocks while they fill one, and returns the number of the next block. */
    private long seal(Predicate<UsageRow> isSettled) {
        List<UsageRow> settled = latest.values().stream().filter(isSettled).toList();
        long number = head.nextBlock();
        for (int to = BLOCK_ROWS; to <= settled.size(); to += BLOCK_ROWS) {
            List<UsageRow> rows = settled.subList(to - BLOCK_ROWS, to);
            blocks.add(UsageBlock.of(rows));
            journal.put(BLOCK + number++, blocks.getLast());
            rows.forEach(row -> latest.remove(row.key()));
        }
        return number;
    }

    /** Returns since when the rest is complete. */
    private long dropOldest(long nextBlock) {
        long completeSince = head.completeSince();
        while ((long) blocks.size() * BLOCK_ROWS > mostRows) {
            needless.add(BLOCK + (nextBlock - blocks.size()));
            completeSince = Math.max(completeSince, (blocks.remove().lastDay() + 1) * UsageRow.DAY_MILLIS);
        }
        return completeSince;
    }

    private void tidy(Journal.Receipt receipt, Set<String> keys) {
        try {
            receipt.await();
        } catch (IOException e) {
            // The journal has logged it, and goes on trying. The next head takes these keys over.
            return;
        }
        keys.forEach(journal::remove);
        synchronized (this) {
            needless.removeAll(keys);
        }
    }

    synchronized Contents contents() {
        List<UsageBlock> all = new ArrayList<>(blocks);
        all.add(UsageBlock.of(latest.values()));
        all.addAll(ends.values());
        return new Contents(head.completeSince(), all);
    }
}
