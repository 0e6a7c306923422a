package dev.bobbin.node.container;

import dev.bobbin.node.process.Proc;
import dev.bobbin.node.process.Proc.Memory;
import java.time.Duration;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Measures one container's memory from sample to sample, with what its processes share counted once. For one thread.
 *
 * <p>Their resident sizes are quick to read and add up to too much, if anything. Their true shares are slow to read. So those are
 * read only where the difference could matter, and the longer that takes, the less often.
 */
final class MemoryGauge {
    /** The pause after a reading of shares, in multiples of the time that it took. */
    private static final int PAUSE_NEAR_LIMIT = 20;

    private static final int PAUSE_OTHERWISE = 500;
    /** So that one reading that stalled does not leave a container unchecked for long. */
    private static final Duration LONGEST_PAUSE_NEAR_LIMIT = Duration.ofMinutes(1);
    /** A doubt of less than this part of the limit is not worth a reading. */
    private static final int NEGLIGIBLE_PART = 20;

    /**
     * What a container holds.
     *
     * @param isCertain false if the physical memory is an estimate, by which no container may be stopped
     */
    record Reading(Map<Proc, Memory> processes, boolean isCertain) {
        Memory total() {
            return processes.values().stream().reduce(Memory.NONE, Memory::plus);
        }
    }

    private final long limit;
    private Map<Proc.Identity, Long> sharedWithOthers = Map.of();
    private long lastRead = System.nanoTime();
    private long lastCost;

    /** {@code limit} is of physical memory, in bytes. */
    MemoryGauge(long limit) {
        this.limit = limit;
    }

    Reading read(Set<Proc> processes) {
        Map<Proc, Memory> resident = resident(processes);
        LongSummaryStatistics sizes =
                resident.values().stream().mapToLong(Memory::physical).summaryStatistics();
        boolean mayBeOver = sizes.getSum() > limit;
        if (processes.size() < 2 || (!mayBeOver && sizes.getSum() - sizes.getMax() < limit / NEGLIGIBLE_PART)) {
            sharedWithOthers = Map.of();
            return new Reading(countOnce(resident), true);
        }
        long pause = mayBeOver
                ? Math.min(lastCost * PAUSE_NEAR_LIMIT, LONGEST_PAUSE_NEAR_LIMIT.toNanos())
                : lastCost * PAUSE_OTHERWISE;
        if (System.nanoTime() - lastRead < pause && sizes.getMax() <= limit) {
            return new Reading(countOnce(resident), false);
        }
        return new Reading(countOnce(readShares(processes)), true);
    }

    private static Map<Proc, Memory> resident(Set<Proc> processes) {
        return processes.stream().collect(Collectors.toMap(each -> each, Proc::memory));
    }

    /** Notes what each process shares, and returns the resident sizes to take that from. */
    private Map<Proc, Memory> readShares(Set<Proc> processes) {
        long began = System.nanoTime();
        Map<Proc, OptionalLong> shares =
                processes.stream().collect(Collectors.toMap(each -> each, Proc::proportionalMemory));
        // Afterwards, since one that exits meanwhile leaves its share to those that are read after it.
        Map<Proc, Memory> resident = resident(processes);
        sharedWithOthers = new HashMap<>();
        shares.forEach((process, share) -> share.ifPresent(bytes -> sharedWithOthers.put(
                process.identity(),
                Math.max(0, resident.getOrDefault(process, Memory.NONE).physical() - bytes))));
        lastRead = System.nanoTime();
        lastCost = lastRead - began;
        return resident;
    }

    /** Forks of one program have the same addresses, so the largest stands for them all. */
    private Map<Proc, Memory> countOnce(Map<Proc, Memory> resident) {
        Set<Long> programs = new HashSet<>();
        Map<Proc, Memory> counted = new HashMap<>();
        resident.entrySet().stream()
                .sorted(Comparator.comparingLong(each -> -each.getValue().virtual()))
                .forEachOrdered(each -> {
                    Proc process = each.getKey();
                    long physical = each.getValue().physical() - sharedWithOthers.getOrDefault(process.identity(), 0L);
                    boolean isLargest = process.stack() == 0 || programs.add(process.stack());
                    counted.put(
                            process,
                            new Memory(
                                    Math.max(0, physical),
                                    isLargest ? each.getValue().virtual() : 0));
                });
        return counted;
    }
}
