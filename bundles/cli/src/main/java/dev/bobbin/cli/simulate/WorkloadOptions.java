package dev.bobbin.cli.simulate;

import dev.bobbin.cli.kit.CommandException;
import dev.bobbin.simulator.workload.Generator;
import dev.bobbin.simulator.workload.Traces;
import dev.bobbin.simulator.workload.Workload;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.LongFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that say what is simulated. Mix it into a command. */
final class WorkloadOptions {
    @Option(
            names = "--workload",
            paramLabel = "FILE",
            description = "An SWF log, an SLS trace, Alibaba's list of tasks, or the result of 'bobbin snapshot'.")
    private @Nullable Path jobs;

    @Option(names = "--generate", paramLabel = "JOBS", description = "Make up this many jobs instead.")
    private @Nullable Integer generated;

    @Option(
            names = "--load",
            paramLabel = "RATIO",
            description =
                    "How much of the scarcest resource those jobs want: 1.2 or 120%% is more than there is. Default: 0.9")
    private @Nullable String load;

    @Option(names = "--nodes", paramLabel = "FILE", description = "Alibaba's list of nodes, or an SLS topology.")
    private @Nullable Path nodes;

    @Option(
            names = "--fill",
            description = "Offer each task once, in order. None leaves, and one that fits nowhere is dropped.")
    boolean isFill;

    @Option(
            names = "--inflate",
            paramLabel = "PERCENT",
            description = "Shuffle the jobs, and repeat or drop some until they want this much of the GPUs.")
    private @Nullable Integer inflation;

    Stream<Path> files() {
        return Stream.of(jobs, nodes).filter(Objects::nonNull);
    }

    /** Reads the files once, and gives the workload of each seed. */
    LongFunction<Workload> read(Consumer<String> warnings) throws IOException {
        if ((jobs == null) == (generated == null)) {
            throw new CommandException("Give either --workload FILE or --generate JOBS.");
        }
        if (load != null && (generated == null || isFill)) {
            throw new CommandException("--load is for a replay of --generate JOBS.");
        }
        double ratio = load == null ? Generator.USUAL_LOAD : Generator.parseLoad(load);
        Optional<Workload> machines = nodes == null ? Optional.empty() : Optional.of(Traces.nodes(nodes));
        LongFunction<Workload> plain;
        if (jobs == null) {
            plain = seed -> Generator.generate(
                    Objects.requireNonNull(generated), ratio, machines.orElseGet(Generator::usualNodes), seed);
        } else {
            Workload whole = Traces.jobs(jobs, !isFill, machines, warnings);
            if (whole.nodes().isEmpty()) {
                throw new CommandException(jobs + " describes no nodes. Give --nodes FILE.");
            }
            plain = seed -> whole;
        }
        return seed -> inflation == null ? plain.apply(seed) : plain.apply(seed).inflated(inflation, seed);
    }
}
