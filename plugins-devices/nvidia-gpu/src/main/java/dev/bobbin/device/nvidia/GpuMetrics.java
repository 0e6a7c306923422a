package dev.bobbin.device.nvidia;

import dev.bobbin.api.device.DeviceMetric;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.DoubleStream;
import java.util.stream.Stream;

/** The figures in a report of {@code nvidia-smi}, under the names that its versions have for them. What it cannot tell is left out. */
final class GpuMetrics {
    /** The counts since the driver was loaded or the GPU was reset. Those of a GPU's whole life say nothing of its present state. */
    static final List<String> UNCORRECTED = errorCounts(
            "double_bit/total",
            "dram_uncorrectable",
            "sram_uncorrectable",
            "sram_uncorrectable_parity",
            "sram_uncorrectable_secded");

    private static final List<String> CORRECTED =
            errorCounts("single_bit/total", "dram_correctable", "sram_correctable");
    private static final List<String> POWER = List.of(
            "gpu_power_readings/average_power_draw",
            "gpu_power_readings/power_draw",
            "gpu_power_readings/instant_power_draw",
            "power_readings/power_draw");
    private static final Pattern FIGURE = Pattern.compile("(\\d{1,18}(?:\\.\\d{1,9})?)(?: C| W| MiB)?");
    private static final String MEMORY_USED = "memory_used_bytes";

    private final UnaryOperator<String> text;
    private final List<DeviceMetric> metrics = new ArrayList<>();

    private GpuMetrics(UnaryOperator<String> text) {
        this.text = text;
    }

    private static List<String> errorCounts(String... names) {
        return Stream.of(names).map("ecc_errors/volatile/"::concat).toList();
    }

    /** {@code text} gives what stands at a path beneath the element of a GPU, or of a MIG instance. */
    static List<DeviceMetric> read(UnaryOperator<String> text) {
        return new GpuMetrics(text).read();
    }

    /** An instance has its own memory, and shares the rest. */
    static List<DeviceMetric> of(Gpu gpu, Gpu.Instance instance) {
        return Stream.concat(
                        gpu.metrics().stream().filter(metric -> !metric.name().equals(MEMORY_USED)),
                        instance.metrics().stream()
                                .filter(metric -> metric.name().equals(MEMORY_USED)))
                .toList();
    }

    private List<DeviceMetric> read() {
        add("temperature_celsius", "A device's temperature.", figures(List.of("temperature/gpu_temp")));
        add("power_watts", "The power that a device draws.", figures(POWER).limit(1));
        add(
                MEMORY_USED,
                "A device's memory that is in use.",
                figures(List.of("fb_memory_usage/used")).map(mebibytes -> mebibytes * (1 << 20)));
        add(
                "corrected_errors_total",
                "Errors in a device's memory that were corrected, since its last reset.",
                figures(CORRECTED));
        add(
                "uncorrected_errors_total",
                "Errors in a device's memory that could not be corrected, since its last reset.",
                figures(UNCORRECTED));
        add(
                "pcie_replays_total",
                "Packets that were sent again on a device's PCI Express link.",
                figures(List.of("pci/replay_counter")));
        return List.copyOf(metrics);
    }

    private void add(String name, String help, DoubleStream parts) {
        parts.reduce(Double::sum).ifPresent(sum -> metrics.add(new DeviceMetric(name, help, sum)));
    }

    private DoubleStream figures(List<String> paths) {
        return paths.stream()
                .map(text)
                .map(FIGURE::matcher)
                .filter(Matcher::matches)
                .mapToDouble(figure -> Double.parseDouble(figure.group(1)));
    }
}
