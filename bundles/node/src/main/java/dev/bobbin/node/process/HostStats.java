package dev.bobbin.node.process;

import dev.bobbin.api.settings.Settings;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The whole machine, as {@code /proc} showed it. Memory is in mebibytes.
 *
 * @param usedMemory what could not be given to a new program without swapping
 * @param ticks the clock ticks of all processors together, since boot
 * @param busyTicks those of them in which a processor was not idle
 */
public record HostStats(long memory, long usedMemory, long usedSwap, int processors, long ticks, long busyTicks) {
    private static final Pattern PROCESSOR = Pattern.compile("^cpu\\d", Pattern.MULTILINE);
    private static final Pattern CORE =
            Pattern.compile("physical id\\s*: (\\d+).*?core id\\s*: (\\d+)", Pattern.DOTALL);

    public static HostStats read() {
        try {
            return parse(Files.readString(Path.of("/proc/meminfo")), Files.readString(Path.of("/proc/stat")));
        } catch (IOException e) {
            throw new UncheckedIOException("Cannot read /proc", e);
        }
    }

    /** The cores that this process may use: physical ones, unless the settings count logical processors. */
    public static long cores(Settings settings) throws IOException {
        long logical = Runtime.getRuntime().availableProcessors();
        if (settings.flag("yarn.nodemanager.resource.count-logical-processors-as-cores", false)) {
            return logical;
        }
        long physical = CORE.matcher(Files.readString(Path.of("/proc/cpuinfo")))
                .results()
                .map(core -> core.group(1) + "/" + core.group(2))
                .distinct()
                .count();
        // Not every architecture lists its cores.
        return physical == 0 ? logical : Math.min(logical, physical);
    }

    static HostStats parse(String meminfo, String stat) {
        // User, nice, system, idle, iowait, irq, softirq and steal. The guests' time, which follows, is part of the
        // first two.
        long[] times = Arrays.stream(stat.substring(0, stat.indexOf('\n')).split(" +"))
                .skip(1)
                .limit(8)
                .mapToLong(Long::parseLong)
                .toArray();
        long ticks = Arrays.stream(times).sum();
        long memory = mebibytes(meminfo, "MemTotal");
        return new HostStats(
                memory,
                memory - mebibytes(meminfo, "MemAvailable"),
                mebibytes(meminfo, "SwapTotal") - mebibytes(meminfo, "SwapFree"),
                (int) PROCESSOR.matcher(stat).results().count(),
                ticks,
                ticks - times[3] - times[4]);
    }

    private static long mebibytes(String meminfo, String name) {
        Matcher line = Pattern.compile(name + ":\\s+(\\d+) kB").matcher(meminfo);
        return line.find() ? Long.parseLong(line.group(1)) >> 10 : 0;
    }
}
