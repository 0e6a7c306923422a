package dev.bobbin.device.nvidia;

import dev.bobbin.api.device.Tool;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The questions that are put to {@code nvidia-smi}, which one broken GPU must not keep from being answered. */
record NvidiaSmi(Tool tool) {
    private static final int CORRUPT_INFO_ROM = 14;
    private static final Pattern LOST = Pattern.compile("Unable to \\w+ the device handle.*");
    private static final Pattern LISTED = Pattern.compile(
            "GPU \\d+: .*\\(UUID: (?<gpu>\\S+)\\)|MIG (?<profile>\\S+) +Device +(?<index>\\d{1,3}): \\(UUID: (?<uuid>\\S+)\\)");

    /** The GPUs that answered, and what was said of any that did not. */
    record Listing(List<Gpu> gpus, List<String> errors) {}

    /** A MIG device, by its GPU's UUID and its index there. */
    record Place(String gpu, int index) {}

    record InstanceName(String profile, String uuid) {}

    /**
     * Describes the GPUs. If one has fallen off the bus, some drivers refuse to describe any, and then each of the
     * {@code expected} is asked for by itself.
     */
    Listing listing(int expected) throws IOException {
        try {
            String output = tool.run("-x", "-q");
            return new Listing(GpuReport.parse(output), errorsIn(output));
        } catch (Tool.Failure failure) {
            List<String> errors = errorsIn(failure.output() + "\n" + failure.getMessage());
            boolean isOnlyAWarning = failure.exitCode().equals(OptionalInt.of(CORRUPT_INFO_ROM));
            if (failure.exitCode().isEmpty() || (errors.isEmpty() && !isOnlyAWarning)) {
                throw failure;
            }
            List<Gpu> gpus = GpuReport.isIn(failure.output()) ? GpuReport.parse(failure.output()) : oneByOne(expected);
            if (gpus.isEmpty()) {
                throw failure;
            }
            return new Listing(gpus, errors);
        }
    }

    private List<Gpu> oneByOne(int expected) throws IOException {
        List<Gpu> gpus = new ArrayList<>();
        for (int index = 0; index < expected; index++) {
            String output = outputOf("-x", "-q", "-i", Integer.toString(index));
            if (GpuReport.isIn(output)) {
                gpus.addAll(GpuReport.parse(output));
            }
        }
        return gpus;
    }

    /** The XML report has neither the UUIDs nor the profiles of MIG devices. */
    Map<Place, InstanceName> instanceNames() throws IOException {
        Map<Place, InstanceName> names = new HashMap<>();
        String gpu = "";
        for (Matcher line = LISTED.matcher(outputOf("-L")); line.find(); ) {
            if (line.group("gpu") != null) {
                gpu = line.group("gpu");
            } else {
                names.put(
                        new Place(gpu, Integer.parseInt(line.group("index"))),
                        new InstanceName(line.group("profile"), line.group("uuid")));
            }
        }
        return names;
    }

    String topology() throws IOException {
        return tool.run("topo", "-m");
    }

    /** Whatever the exit code, as long as there is one. */
    private String outputOf(String... arguments) throws IOException {
        try {
            return tool.run(arguments);
        } catch (Tool.Failure failure) {
            if (failure.exitCode().isEmpty()) {
                throw failure;
            }
            return failure.output();
        }
    }

    private static List<String> errorsIn(String output) {
        return LOST.matcher(output)
                .results()
                .map(line -> line.group().strip())
                .distinct()
                .toList();
    }
}
