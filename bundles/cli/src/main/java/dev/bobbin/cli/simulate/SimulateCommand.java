package dev.bobbin.cli.simulate;

import dev.bobbin.api.plugin.PluginKind;
import dev.bobbin.api.settings.Durations;
import dev.bobbin.cli.kit.CommandException;
import dev.bobbin.cli.kit.Output;
import dev.bobbin.cli.kit.Progress;
import dev.bobbin.cli.kit.Table;
import dev.bobbin.host.PluginHosts;
import dev.bobbin.host.ScratchPluginHost;
import dev.bobbin.kernel.protocol.KernelException;
import dev.bobbin.simulator.Fill;
import dev.bobbin.simulator.ResultFiles;
import dev.bobbin.simulator.RunComparison;
import dev.bobbin.simulator.Simulation;
import dev.bobbin.simulator.Variant;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.function.BiConsumer;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code bobbin simulate}. */
@Command(
        name = "simulate",
        description = "Compare policies on a workload, in virtual time. Needs no cluster.",
        footer = "%nLists are between commas, and every combination is run. docs/simulator.md explains the columns.")
public final class SimulateCommand implements Callable<Integer> {
    @Mixin
    private final WorkloadOptions source = new WorkloadOptions();

    @Option(names = "--scheduler", paramLabel = "NAME", split = ",", description = "The schedulers to compare.")
    private List<String> schedulers = List.of();

    @Option(names = "--calculator", paramLabel = "NAME", split = ",", description = "The calculators.")
    private List<String> calculators = List.of();

    @Option(names = "--placement", paramLabel = "NAME", split = ",", description = "The placement handlers.")
    private List<String> handlers = List.of();

    @Option(names = "--ranker", paramLabel = "NAME", split = ",", description = "The rankers.")
    private List<String> rankers = List.of();

    @Option(
            names = "--admission",
            paramLabel = "NAME",
            split = ",",
            description = "The admission policies: none, a name, or several in order, joined by +.")
    private List<String> admissions = List.of();

    @Option(names = "--plugin", paramLabel = "JAR", description = "A bundle whose policies join the comparison.")
    private List<Path> jars = List.of();

    @Option(
            names = "--set",
            paramLabel = "KEY=VALUE[,VALUE]",
            description = "A setting, over all files. Each value is run; write \\, for a comma within one.")
    private List<String> settings = List.of();

    @Option(
            names = "--resume-cost",
            paramLabel = "TIME",
            description =
                    "A preempted task goes on where it was after this long, such as 30s. Default: it starts again.")
    private @Nullable String resumeCost;

    @Option(
            names = "--seed",
            paramLabel = "N",
            split = ",",
            description = "For --generate and --inflate. The table has the mean of several. Default: 1")
    private List<Long> seeds = List.of(1L);

    @Option(
            names = "--conf",
            paramLabel = "DIR",
            description = "Take queues and settings from here. Default: the workload's queues, as equals.")
    private @Nullable Path conf;

    @Option(names = "--report", paramLabel = "OUT.html", description = "Write the comparison, with plots.")
    private @Nullable Path report;

    @Option(
            names = "--placements",
            paramLabel = "OUT.csv",
            description = "With --fill and one run, write where each task went.")
    private @Nullable Path placements;

    @Option(
            names = "--jobs",
            paramLabel = "OUT.csv",
            description = "With one run, write when each job was submitted, started and ended.")
    private @Nullable Path jobTimes;

    @Mixin
    private final Output output = new Output();

    private final Supplier<PluginHosts> pluginHosts;
    private final Set<String> warnings = new LinkedHashSet<>();
    private final List<Fill.Placement> placed = new ArrayList<>();

    public SimulateCommand(Supplier<PluginHosts> pluginHosts) {
        this.pluginHosts = pluginHosts;
    }

    @Override
    public Integer call() throws IOException, InterruptedException {
        try (ScratchPluginHost host = new ScratchPluginHost(pluginHosts.get())) {
            checkOutputs();
            if (seeds.isEmpty()) {
                throw new CommandException("--seed needs a number.");
            }
            Simulation simulation = new Simulation(
                    host.catalog(), Optional.ofNullable(conf), source.isFill, resumeCost(), warnings::add);
            List<Variant> combinations = Variant.combinations(policyNames(host), sweeps());
            if (placements != null && (!source.isFill || combinations.size() * seeds.size() > 1)) {
                throw new CommandException(
                        "--placements needs --fill, and a single run: one seed, and no list to compare.");
            }
            if (jobTimes != null && (source.isFill || combinations.size() * seeds.size() > 1)) {
                throw new CommandException(
                        "--jobs needs a single run without --fill: one seed, and no list to compare.");
            }
            RunComparison comparison;
            try (Progress progress = new Progress(output::note)) {
                comparison = simulation.compare(
                        source.read(warnings::add),
                        seeds,
                        combinations,
                        placements == null ? unused -> {} : placed::add,
                        progress);
            }
            publish(comparison);
            requireThatAllRan(comparison);
        } catch (IllegalArgumentException | KernelException e) {
            throw new CommandException(String.valueOf(e.getMessage()));
        } finally {
            warnings.stream().map(Output::oneLine).forEach(output::warn);
        }
        return ExitCode.OK;
    }

    private static void requireThatAllRan(RunComparison comparison) {
        String idle = comparison.runs().stream()
                .filter(run -> run.result().containers() == 0)
                .map(RunComparison.Run::name)
                .distinct()
                .collect(Collectors.joining(", "));
        if (!idle.isEmpty()) {
            throw new CommandException("Nothing ran under these policies: " + idle + ".");
        }
    }

    private Optional<Duration> resumeCost() {
        if (resumeCost != null && source.isFill) {
            throw new CommandException("--resume-cost has no use with --fill, in which no time passes.");
        }
        try {
            return Optional.ofNullable(resumeCost)
                    .map(text -> text.matches("0+s?") ? Duration.ZERO : Durations.parse(text));
        } catch (IllegalArgumentException e) {
            throw new CommandException("--resume-cost: " + e.getMessage());
        }
    }

    /** The values of each key. */
    private Map<String, List<String>> sweeps() {
        Map<String, List<String>> sweeps = new LinkedHashMap<>();
        for (String setting : settings) {
            String[] sides = setting.split("=", 2);
            if (sides.length < 2 || sides[0].isBlank()) {
                throw new CommandException("--set takes KEY=VALUE[,VALUE], not '" + setting + "'.");
            }
            Stream.of(sides[1].split("(?<!\\\\),", -1))
                    .map(value -> value.replace("\\,", ",").strip())
                    .forEach(sweeps.computeIfAbsent(sides[0].strip(), key -> new ArrayList<>())::add);
        }
        return sweeps;
    }

    /** A mistake here must not show only after a long run. */
    private void checkOutputs() throws IOException {
        List<Path> taken =
                new ArrayList<>(Stream.concat(source.files(), jars.stream()).toList());
        for (Path file :
                Stream.of(report, placements, jobTimes).filter(Objects::nonNull).toList()) {
            Path folder = file.toAbsolutePath().resolveSibling("");
            if (Files.isDirectory(file)
                    || !Files.isDirectory(folder)
                    || !Files.isWritable(Files.exists(file) ? file : folder)) {
                throw new CommandException(
                        "Cannot write " + file + ": name a file in a folder that exists, and that you may write in.");
            }
            for (Path other : taken) {
                if (isSame(file, other)) {
                    throw new CommandException("Writing " + file + " would replace " + other + ". Name another file.");
                }
            }
            taken.add(file);
        }
    }

    private static boolean isSame(Path one, Path other) throws IOException {
        return (Files.exists(one) && Files.exists(other))
                ? Files.isSameFile(one, other)
                : one.toAbsolutePath().normalize().equals(other.toAbsolutePath().normalize());
    }

    /** Those of the options, and then those of the jars. */
    private Map<PluginKind, List<String>> policyNames(ScratchPluginHost host) throws IOException {
        Map<PluginKind, List<String>> names = new EnumMap<>(PluginKind.class);
        BiConsumer<PluginKind, String> add = (kind, name) ->
                names.computeIfAbsent(kind, unused -> new ArrayList<>()).add(name.strip());
        schedulers.forEach(name -> add.accept(PluginKind.SCHEDULER, name));
        calculators.forEach(name -> add.accept(PluginKind.CALCULATOR, name));
        handlers.forEach(name -> add.accept(PluginKind.PLACEMENT, name));
        rankers.forEach(name -> add.accept(PluginKind.RANKER, name));
        admissions.forEach(chain -> add.accept(PluginKind.ADMISSION, chain));
        for (Path jar : jars) {
            host.load(jar).forEach(plugin -> add.accept(plugin.kind(), plugin.name()));
        }
        return names;
    }

    private void publish(RunComparison comparison) throws IOException {
        List<List<String>> rows = comparison.table();
        Table<List<String>> table = new Table<List<String>>().text(rows.get(0).get(0), row -> row.get(0));
        IntStream.range(1, rows.get(0).size())
                .forEach(column -> table.number(rows.get(0).get(column), row -> row.get(column)));
        output.print(
                comparison.records(), () -> comparison.subject() + "\n\n" + table.format(rows.subList(1, rows.size())));
        if (report != null) {
            Files.writeString(report, comparison.html());
        }
        if (placements != null) {
            ResultFiles.writePlacements(placed, placements);
        }
        if (jobTimes != null) {
            ResultFiles.writeJobs(comparison.runs().get(0).result().jobs(), jobTimes);
        }
    }
}
