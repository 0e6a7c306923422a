package dev.bobbin.device.nvidia;

import dev.bobbin.api.device.Tool;
import dev.bobbin.api.plugin.PluginContext;
import dev.bobbin.api.settings.Faults;
import dev.bobbin.api.settings.Settings;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Hadoop's settings for GPUs.
 *
 * @param programs where {@code nvidia-smi} may be, in the order to look
 * @param allowed the index of each GPU that the operator has listed, by its minor number. Empty allows all
 */
record GpuSettings(List<Path> programs, Duration timeout, Map<Integer, Integer> allowed, Path deviceFolder) {
    private static final String PREFIX = "yarn.nodemanager.resource-plugins.gpu.";
    static final String ALLOWED = PREFIX + "allowed-gpu-devices";
    private static final String PROGRAM = PREFIX + "path-to-discovery-executables";
    private static final String NAME = "nvidia-smi";
    private static final Duration TIMEOUT = Duration.ofSeconds(10);
    private static final Pattern INDEX_AND_MINOR = Pattern.compile("(\\d{1,3})\\s*:\\s*(\\d{1,3})");
    private static final Pattern TIME = Pattern.compile("([1-9]\\d{0,8})\\s*(ms|s|m|h|)");

    static GpuSettings read(PluginContext context) {
        Settings settings = context.settings();
        Faults faults = new Faults();
        List<Path> programs = programs(context);
        Optional<Duration> timeout = faults.read(
                () -> settings.parse(PREFIX + "discovery-timeout", GpuSettings::duration), Optional.empty());
        Optional<Map<Integer, Integer>> allowed =
                faults.read(() -> settings.parse(ALLOWED, text -> allowed(settings.list(ALLOWED))), Optional.empty());
        Path deviceFolder =
                Path.of(settings.text("bobbin.nodemanager.device-folder").orElse("/dev"));
        faults.throwIfAny();
        return new GpuSettings(programs, timeout.orElse(TIMEOUT), allowed.orElse(Map.of()), deviceFolder);
    }

    /** Looks anew each time, since the NVIDIA driver may be installed while the node runs. */
    NvidiaSmi nvidiaSmi() {
        return new NvidiaSmi(new Tool(installed().orElse(Path.of(NAME)), timeout));
    }

    Optional<Path> installed() {
        return programs.stream()
                .map(path -> Files.isDirectory(path) ? path.resolve(NAME) : path)
                .filter(Files::exists)
                .findFirst();
    }

    private static List<Path> programs(PluginContext context) {
        Optional<Path> named = context.settings().parse(PROGRAM, Path::of).map(Path::toAbsolutePath);
        if (named.isPresent() && !Files.exists(named.get())) {
            warn(context, PROGRAM, named.get() + " does not exist; until it does, the usual places are tried");
        }
        Stream<Path> usual =
                Stream.of("/usr/bin", "/bin", "/usr/local/nvidia/bin").map(bin -> Path.of(bin, NAME));
        return Stream.concat(named.stream(), usual).toList();
    }

    private static Map<Integer, Integer> allowed(List<String> entries) {
        if (entries.size() == 1 && entries.get(0).equalsIgnoreCase("auto")) {
            return Map.of();
        }
        Map<Integer, Integer> indexes = new TreeMap<>();
        for (String entry : entries.isEmpty() ? List.of(",") : entries) {
            Matcher pair = INDEX_AND_MINOR.matcher(entry);
            if (!pair.matches()) {
                throw new IllegalArgumentException("'" + entry + "' is not INDEX:MINOR; write auto, or a list such as"
                        + " 0:0,1:1 with the numbers that nvidia-smi -q shows");
            }
            int index = Integer.parseInt(pair.group(1));
            if (indexes.containsValue(index) || indexes.put(Integer.parseInt(pair.group(2)), index) != null) {
                throw new IllegalArgumentException("'" + entry + "' repeats an index or a minor number");
            }
        }
        return indexes;
    }

    private static Duration duration(String text) {
        Matcher time = TIME.matcher(text.toLowerCase(Locale.ROOT));
        if (!time.matches()) {
            throw new IllegalArgumentException("'" + text + "' is not a time such as 10s, 500ms or 1m");
        }
        long number = Long.parseLong(time.group(1));
        return switch (time.group(2)) {
            case "h" -> Duration.ofHours(number);
            case "m" -> Duration.ofMinutes(number);
            case "s" -> Duration.ofSeconds(number);
            default -> Duration.ofMillis(number);
        };
    }

    private static void warn(PluginContext context, String key, String cause) {
        context.settings()
                .find(key)
                .filter(setting -> !setting.value().isBlank())
                .ifPresent(setting -> context.warn(setting.fault(cause)));
    }
}
