package dev.bobbin.device.fpga;

import dev.bobbin.api.device.Tool;
import dev.bobbin.api.plugin.PluginContext;
import dev.bobbin.api.settings.Faults;
import dev.bobbin.api.settings.Settings;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Hadoop's settings for FPGAs.
 *
 * @param programs where {@code aocl} may be, in the order to look
 * @param listed the boards, if the operator has named them
 * @param allowedMinors empty allows all
 */
record FpgaSettings(
        List<Path> programs,
        Optional<List<ListedBoard>> listed,
        Optional<Path> script,
        Set<Integer> allowedMinors,
        Duration programTimeout,
        Path deviceFolder) {
    private static final String PREFIX = "yarn.nodemanager.resource-plugins.fpga.";
    static final String ALLOWED = PREFIX + "allowed-fpga-devices";
    private static final String PROGRAM = PREFIX + "path-to-discovery-executables";
    private static final String INTEL =
            "org.apache.hadoop.yarn.server.nodemanager.containermanager.resourceplugin.fpga.IntelFpgaOpenclPlugin";
    private static final Duration PROGRAM_TIMEOUT = Duration.ofMinutes(5);

    static FpgaSettings read(PluginContext context, Map<String, String> environment) {
        Settings settings = context.settings();
        Faults faults = new Faults();
        faults.check(() -> requireIntel(settings));
        FpgaSettings read = new FpgaSettings(
                programs(context, environment),
                faults.read(() -> settings.parse(PREFIX + "available-devices", ListedBoard::parse), Optional.empty()),
                settings.parse(PREFIX + "device-discovery-script", Path::of).map(Path::toAbsolutePath),
                faults.read(
                        () -> settings.parse(ALLOWED, text -> minors(settings.list(ALLOWED)))
                                .orElse(Set.of()),
                        Set.of()),
                faults.read(
                        () -> settings.millis("bobbin.nodemanager.intel-fpga.program-timeout-ms", PROGRAM_TIMEOUT),
                        PROGRAM_TIMEOUT),
                Path.of(settings.text("bobbin.nodemanager.device-folder").orElse("/dev")));
        faults.throwIfAny();
        return read;
    }

    Tool aocl(Duration timeout) {
        Path program = programs.stream()
                .map(path -> Files.isDirectory(path) ? path.resolve("aocl") : path)
                .filter(Files::exists)
                .findFirst()
                .orElse(Path.of("aocl"));
        return new Tool(program, timeout);
    }

    private static List<Path> programs(PluginContext context, Map<String, String> environment) {
        Optional<Path> named = context.settings().parse(PROGRAM, Path::of).map(Path::toAbsolutePath);
        if (named.isPresent() && !Files.exists(named.get())) {
            context.warn(context.settings()
                    .find(PROGRAM)
                    .orElseThrow()
                    .fault(named.get() + " does not exist; until it does, the usual places are tried"));
        }
        Stream<Path> usual = Stream.of("ALTERAOCLSDKROOT", "INTELFPGAOCLSDKROOT")
                .filter(environment::containsKey)
                .map(root -> Path.of(environment.get(root), "bin", "aocl"));
        return Stream.concat(named.stream(), usual).toList();
    }

    private static void requireIntel(Settings settings) {
        settings.parse(PREFIX + "vendor-plugin.class", name -> {
            if (!name.equals(INTEL)) {
                throw new IllegalArgumentException(
                        "only Intel's boards are supported here; offer others with the plugin generic, or one of their own");
            }
            return name;
        });
    }

    private static Set<Integer> minors(List<String> entries) {
        if (entries.size() == 1 && entries.get(0).equalsIgnoreCase("auto")) {
            return Set.of();
        }
        if (entries.isEmpty() || !entries.stream().allMatch(entry -> entry.matches("\\d{1,7}"))) {
            throw new IllegalArgumentException(
                    "'" + String.join(",", entries) + "' is neither auto nor a list of minor numbers such as 0,1");
        }
        return entries.stream().map(Integer::valueOf).collect(Collectors.toSet());
    }
}
