package dev.bobbin.node.container;

import dev.bobbin.api.cluster.ExitStatus;
import dev.bobbin.api.settings.Settings;
import dev.bobbin.daemon.Threads;
import dev.bobbin.node.cgroup.MemoryLimit;
import dev.bobbin.node.container.MemoryGauge.Reading;
import dev.bobbin.node.port.Exit;
import dev.bobbin.node.port.Launch;
import dev.bobbin.node.process.Execution;
import dev.bobbin.node.process.Proc;
import dev.bobbin.node.process.Proc.Identity;
import dev.bobbin.node.process.Proc.Memory;
import dev.bobbin.node.process.ProcessTable;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ScheduledExecutorService;
import java.util.stream.Collectors;

/**
 * Stops containers that use more memory than they were granted, and shows each sample to the meter.
 *
 * <p>A process that is about to start a program may seem to hold all of its parent's memory. So a container is over its limit
 * when its processes hold twice the limit, when those that the previous sample saw too hold more than the limit, or when it
 * was over the limit in the previous measurement too. Where the kernel enforces the limit, its count is the one that holds.
 */
public final class MemoryMonitor {
    private static final int LISTED_PROCESSES = 10;
    private static final int LISTED_COMMAND_LENGTH = 500;

    private final Containers containers;
    private final UtilisationMeter meter;
    private final MemoryChecks checks;
    private final Map<NodeContainer, MemoryGauge> gauges = new HashMap<>();
    private final Set<NodeContainer> overBefore = new HashSet<>();
    private Set<Identity> seenBefore = Set.of();

    public MemoryMonitor(Settings settings, Containers containers, UtilisationMeter meter) {
        this.meter = meter;
        this.containers = containers;
        checks = MemoryChecks.of(settings);
    }

    public void schedule(ScheduledExecutorService timer) {
        if (checks.interval().toMillis() > 0) {
            Threads.repeat(timer, checks.interval(), this::sample);
        }
    }

    private void sample() {
        Map<NodeContainer, Execution> running = new HashMap<>();
        if (checks.measures()) {
            containers.all().forEach(each -> each.execution().ifPresent(execution -> running.put(each, execution)));
        }
        gauges.keySet().retainAll(running.keySet());
        overBefore.retainAll(running.keySet());
        Map<Proc, Memory> seen = new HashMap<>();
        if (!running.isEmpty()) {
            ProcessTable table = ProcessTable.read();
            Map<NodeContainer, Set<Proc>> members = new HashMap<>();
            running.forEach((container, execution) -> members.put(container, new HashSet<>(execution.members(table))));
            Set<Proc> claimed = members.values().stream().flatMap(Set::stream).collect(Collectors.toSet());
            running.forEach((container, execution) -> {
                Set<Proc> charged = Objects.requireNonNull(members.get(container));
                // A mark can be copied, so it counts only for a process that is not plainly another container's.
                execution.marked(table).stream()
                        .filter(each -> !claimed.contains(each))
                        .forEach(charged::add);
                Reading reading = gauges.computeIfAbsent(container, each -> new MemoryGauge(granted(each)))
                        .read(charged);
                seen.putAll(reading.processes());
                judge(container, execution.memoryLimit(), reading).ifPresent(container::stop);
            });
        }
        seenBefore = seen.keySet().stream().map(Proc::identity).collect(Collectors.toSet());
        meter.sample(seen);
    }

    private static long granted(NodeContainer container) {
        return container.launch().size().memory() << 20;
    }

    private Optional<Exit> judge(NodeContainer container, MemoryLimit kernels, Reading reading) {
        Launch launch = container.launch();
        Map<Proc, Memory> members = reading.processes();
        if (kernels == MemoryLimit.HIT) {
            return Optional.of(killedByKernel(launch));
        }
        long granted = granted(container);
        Memory limit = new Memory(granted, (long) (granted * checks.virtualRatio()));
        Memory used = reading.total();
        Memory settled = members.entrySet().stream()
                .filter(member -> seenBefore.contains(member.getKey().identity()))
                .map(Map.Entry::getValue)
                .reduce(Memory.NONE, Memory::plus);
        boolean virtual = checks.limitsVirtual() && over(used.virtual(), settled.virtual(), limit.virtual());
        boolean physical = checks.limitsPhysical()
                && kernels == MemoryLimit.NONE
                && reading.isCertain()
                && (staysOver(container, used.physical() > limit.physical())
                        || over(used.physical(), settled.physical(), limit.physical()));
        if (!virtual && !physical) {
            return Optional.empty();
        }
        // Spark picks "1.1 GB of 1 GB physical memory used" out of this, and operators search for the rest.
        String diagnostics = String.format(
                Locale.ROOT,
                "Container [pid=%d,containerID=%s] is running %dB beyond the '%s' memory limit. Current usage: %s of %s"
                        + " physical memory used; %s of %s virtual memory used. Killing container.\nIts largest processes:\n%s",
                members.keySet().stream()
                        .min(Comparator.comparingLong(Proc::started).thenComparingLong(Proc::pid))
                        .map(Proc::pid)
                        .orElse(0L),
                launch.id(),
                virtual ? used.virtual() - limit.virtual() : used.physical() - limit.physical(),
                virtual ? "VIRTUAL" : "PHYSICAL",
                size(used.physical()),
                size(limit.physical()),
                size(used.virtual()),
                size(limit.virtual()),
                largest(members));
        return Optional.of(new Exit(
                virtual ? ExitStatus.VIRTUAL_MEMORY_EXCEEDED : ExitStatus.PHYSICAL_MEMORY_EXCEEDED, diagnostics));
    }

    static Exit killedByKernel(Launch launch) {
        return new Exit(
                ExitStatus.PHYSICAL_MEMORY_EXCEEDED,
                "Container " + launch.id()
                        + " ran out of memory, and the kernel killed one of its processes. Its 'PHYSICAL'"
                        + " memory limit is " + size(launch.size().memory() << 20) + "; ask for more, or use less.");
    }

    /** Short-lived forks dilute the share of the settled processes, however long the whole stays too large. */
    private boolean staysOver(NodeContainer container, boolean isOver) {
        if (!isOver) {
            overBefore.remove(container);
        }
        return isOver && !overBefore.add(container);
    }

    private static boolean over(long used, long settled, long limit) {
        return used / 2 > limit || settled > limit;
    }

    private static String largest(Map<Proc, Memory> members) {
        return members.entrySet().stream()
                .sorted(Comparator.comparingLong(member -> -member.getValue().physical()))
                .limit(LISTED_PROCESSES)
                .map(member -> String.format(
                        Locale.ROOT,
                        "  pid %d, %s: %." + LISTED_COMMAND_LENGTH + "s",
                        member.getKey().pid(),
                        size(member.getValue().physical()),
                        member.getKey().commandLine()))
                .collect(Collectors.joining("\n"));
    }

    /** Always in KB, MB or GB, the units that Spark reads. */
    private static String size(long bytes) {
        int power = bytes >= 1L << 30 ? 3 : bytes >= 1L << 20 ? 2 : 1;
        BigDecimal amount =
                BigDecimal.valueOf(bytes).divide(BigDecimal.valueOf(1L << (10 * power)), 1, RoundingMode.HALF_UP);
        return amount.stripTrailingZeros().toPlainString() + " " + "KMG".charAt(power - 1) + "B";
    }
}
