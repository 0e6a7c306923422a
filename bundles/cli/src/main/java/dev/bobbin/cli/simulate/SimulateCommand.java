package dev.bobbin.cli.simulate;

import dev.bobbin.api.plugin.PluginKind;
import dev.bobbin.cli.author.TrialHost;
import dev.bobbin.cli.kit.CommandException;
import dev.bobbin.cli.kit.Folders;
import dev.bobbin.cli.kit.Output;
import dev.bobbin.cli.kit.Progress;
import dev.bobbin.cli.kit.Table;
import dev.bobbin.cluster.Cluster;
import dev.bobbin.config.Configuration;
import dev.bobbin.host.AvailablePlugin;
import dev.bobbin.host.PluginCatalog;
import dev.bobbin.host.PluginHosts;
import dev.bobbin.kernel.policy.PreparedPolicy;
import dev.bobbin.kernel.protocol.KernelException;
import dev.bobbin.resourcemanager.policy.PolicyCheck;
import dev.bobbin.simulator.report.Placements;
import dev.bobbin.simulator.report.RunComparison;
import dev.bobbin.simulator.run.Fill;
import dev.bobbin.simulator.run.Replay;
import dev.bobbin.simulator.run.Result;
import dev.bobbin.simulator.run.SimulationSettings;
import dev.bobbin.simulator.run.VirtualCluster;
import dev.bobbin.simulator.workload.Workload;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import java.util.function.Consumer;
import java.util.function.LongFunction;
import java.util.function.Supplier;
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

    @Option(names = "--plugin", paramLabel = "JAR", description = "A bundle whose policies join the comparison.")
    private List<Path> jars = List.of();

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
        Path scratch = Files.createTempDirectory("bobbin-simulate-");
        try (TrialHost host = new TrialHost(pluginHosts.get())) {
            checkOutputs();
            if (seeds.isEmpty()) {
                throw new CommandException("--seed needs a number.");
            }
            List<Map<PluginKind, String>> combinations = combinations(host);
            if (placements != null && (!source.isFill || combinations.size() * seeds.size() > 1)) {
                throw new CommandException("--placements needs --fill, one policy of each kind, and one seed.");
            }
            RunComparison comparison;
            try (Progress progress = new Progress(output::note)) {
                comparison = compare(source.read(), combinations, host.catalogue(), scratch, progress);
            }
            publish(comparison);
        } catch (IllegalArgumentException | KernelException e) {
            throw new CommandException(String.valueOf(e.getMessage()));
        } finally {
            warnings.forEach(output::warn);
            Folders.delete(scratch);
        }
        return ExitCode.OK;
    }

    /** A mistake here must not show only after a long run. */
    private void checkOutputs() throws IOException {
        List<Path> taken =
                new ArrayList<>(Stream.concat(source.files(), jars.stream()).toList());
        for (Path file : Stream.of(report, placements).filter(Objects::nonNull).toList()) {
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

    private List<Map<PluginKind, String>> combinations(TrialHost host) throws IOException {
        List<AvailablePlugin> added = new ArrayList<>();
        for (Path jar : jars) {
            added.addAll(host.load(jar));
        }
        List<Map<PluginKind, String>> combinations = List.of(Map.of());
        for (Map.Entry<PluginKind, List<String>> named : new EnumMap<>(Map.of(
                        PluginKind.SCHEDULER,
                        schedulers,
                        PluginKind.CALCULATOR,
                        calculators,
                        PluginKind.PLACEMENT,
                        handlers,
                        PluginKind.RANKER,
                        rankers))
                .entrySet()) {
            PluginKind kind = named.getKey();
            List<String> names = Stream.concat(
                            named.getValue().stream().map(String::strip),
                            added.stream().filter(offer -> offer.kind() == kind).map(AvailablePlugin::name))
                    .distinct()
                    .toList();
            for (String name : names) {
                if (host.catalogue().find(kind, name).isEmpty()) {
                    throw new CommandException(host.catalogue().unknown(kind, name));
                }
            }
            combinations = names.isEmpty()
                    ? combinations
                    : combinations.stream()
                            .flatMap(others -> names.stream().map(name -> with(others, kind, name)))
                            .toList();
        }
        return combinations;
    }

    private static Map<PluginKind, String> with(Map<PluginKind, String> others, PluginKind kind, String name) {
        Map<PluginKind, String> policies = new TreeMap<>(others);
        policies.put(kind, name);
        return policies;
    }

    private RunComparison compare(
            LongFunction<Workload> workloads,
            List<Map<PluginKind, String>> combinations,
            PluginCatalog plugins,
            Path scratch,
            Progress progress)
            throws IOException, InterruptedException {
        List<RunComparison.Run> runs = new ArrayList<>();
        String subject = "";
        for (long seed : seeds) {
            Workload workload = workloads.apply(seed);
            if (runs.isEmpty()) {
                subject = describe(workload);
            }
            for (Map<PluginKind, String> policies : combinations) {
                String name = policies.isEmpty() ? "default" : String.join("/", policies.values());
                VirtualCluster cluster = cluster(workload, policies, plugins, scratch);
                progress.begin(
                        workload.containers(),
                        "containers, in run " + (runs.size() + 1) + " of " + combinations.size() * seeds.size() + " ("
                                + name + ")");
                Result result = source.isFill
                        ? Fill.run(cluster, workload, placements == null ? unused -> {} : placed::add, progress::count)
                        : Replay.run(cluster, workload, progress::count);
                if (!result.firstRefusal().isEmpty()) {
                    warnings.add(Output.oneLine("Some work was refused, first: " + result.firstRefusal()));
                }
                runs.add(new RunComparison.Run(name, seed, result));
            }
        }
        return new RunComparison(subject, source.isFill, runs);
    }

    private String describe(Workload first) {
        return first.jobs().size() + " jobs with " + first.containers() + " containers on "
                + first.machines().size() + " nodes"
                + (seeds.size() > 1 ? ", under the first of " + seeds.size() + " seeds" : "") + ".";
    }

    private VirtualCluster cluster(
            Workload workload, Map<PluginKind, String> policies, PluginCatalog plugins, Path scratch)
            throws IOException {
        Configuration configuration = SimulationSettings.of(workload, Optional.ofNullable(conf), policies, scratch);
        Consumer<String> listener = conf == null ? unused -> {} : warnings::add;
        Optional<PreparedPolicy> withoutQueues = Optional.ofNullable(policies.get(PluginKind.SCHEDULER))
                .flatMap(name -> plugins.find(PluginKind.SCHEDULER, name))
                .map(offer -> PreparedPolicy.of(offer.plugin(), configuration.pluginContext(listener)))
                .filter(policy -> policy instanceof PreparedPolicy.OfScheduler scheduler
                        && scheduler.plan().isEmpty());

        // As in a swap, a scheduler that brings no queues takes over those of the configured one.
        Map<PluginKind, String> first = new HashMap<>(policies);
        withoutQueues.ifPresent(scheduler -> first.remove(PluginKind.SCHEDULER));
        Configuration start = withoutQueues.isEmpty()
                ? configuration
                : SimulationSettings.of(workload, Optional.ofNullable(conf), first, scratch);
        return new VirtualCluster(
                clock -> {
                    Cluster kernel = PolicyCheck.emptyCluster(plugins, start, clock, listener);
                    withoutQueues.ifPresent(kernel.policies()::adopt);
                    return kernel;
                },
                workload.machines());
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
            Placements.write(placed, placements);
        }
    }
}
