package dev.bobbin.cli.run;

import dev.bobbin.api.settings.Durations;
import dev.bobbin.cli.kit.CommandException;
import dev.bobbin.cli.kit.ConfOption;
import dev.bobbin.cli.kit.Subcommand;
import dev.bobbin.client.job.JobResult;
import dev.bobbin.client.job.JobRunner;
import dev.bobbin.client.job.ShellCommand;
import dev.bobbin.client.job.ShellJob;
import dev.bobbin.client.yarn.ContainerLayout;
import dev.bobbin.client.yarn.YarnClients;
import dev.bobbin.config.Configuration;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.IModelTransformer;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code bobbin run}. */
@Command(
        name = "run",
        description = "Run a command in containers, and stream their output.",
        modelTransformer = RunCommand.OptionsFirst.class,
        showEndOfOptionsDelimiterInUsageHelp = true,
        sortOptions = false,
        footer = "%nNo shell reads the command. For pipes and variables, ask for one.")
public final class RunCommand extends Subcommand {

    @Option(names = "-n", paramLabel = "N", description = "How many containers. Default: ${DEFAULT-VALUE}")
    private int count = 1;

    @Option(
            names = "--resources",
            paramLabel = "LIST",
            description = "The size of each, such as memory-mb=2Gi,yarn.io/gpu=1. Default: memory-mb=512,vcores=1")
    private List<String> resources = new ArrayList<>();

    @Mixin
    private final GpuOptions gpus = new GpuOptions();

    @Option(names = "--queue", paramLabel = "Q", description = "The queue. Default: where the cluster's rules put it.")
    private String queue = "default";

    @Option(names = "--label", paramLabel = "L", description = "Run on the nodes with this label.")
    private @Nullable String label;

    @Option(
            names = "--placement",
            paramLabel = "SPEC",
            description = "Where they may run, such as 'zk(3),NOTIN,NODE,zk' or 'cuda=12'.")
    private @Nullable String placement;

    @Option(names = "--gang", description = "Get all the containers at once, or wait with none.")
    private boolean isGang;

    @Option(
            names = "--require-same",
            paramLabel = "LEVEL",
            split = ",",
            description = "A gang on one node, in one rack, or on one value of a node attribute.")
    private List<String> requireSame = new ArrayList<>();

    @Option(
            names = "--prefer-same",
            paramLabel = "LEVEL",
            split = ",",
            description = "The same where there is room, as in node,rack,block.")
    private List<String> preferSame = new ArrayList<>();

    @Option(
            names = "--estimate",
            paramLabel = "TIME",
            description =
                    "How long it will run, such as 30m. It may then start sooner. It is not killed if it overruns.")
    private @Nullable String estimate;

    @Option(names = "--tag", paramLabel = "TAG", description = "An application tag, such as project=atlas.")
    private List<String> tags = new ArrayList<>();

    @Option(names = "--name", paramLabel = "NAME", description = "The application's name. Default: CMD")
    private @Nullable String name;

    @Option(
            names = "--file",
            paramLabel = "F",
            description = "A local path or an hdfs:// URI to put in each container's directory.")
    private List<String> files = new ArrayList<>();

    @Option(names = "--env", paramLabel = "NAME=VALUE", description = "A variable for each container.")
    private List<String> variables = new ArrayList<>();

    @Mixin
    private final ConfOption conf = new ConfOption();

    @Parameters(paramLabel = "CMD", arity = "1..*", description = "The command, and its arguments.")
    private List<String> command = new ArrayList<>();

    private final Supplier<YarnClients> yarnClients;

    public RunCommand(Supplier<YarnClients> yarnClients) {
        this.yarnClients = yarnClients;
    }

    @Override
    public Integer call() throws IOException {
        ShellJob job = job();
        Configuration cluster = conf.load();
        JobResult outcome = JobRunner.run(job, yarnClients.get(), cluster, new Terminal());
        // Each failure has been reported as it happened, which for one container says it all.
        if (outcome.failure().isPresent() && (count > 1 || placement != null)) {
            throw new CommandException(outcome.failure().get());
        }
        return outcome.failure().isPresent() ? ExitCode.SOFTWARE : ExitCode.OK;
    }

    private ShellJob job() {
        try {
            if (count < 1 || count > ContainerLayout.MAX_CONTAINERS) {
                throw new IllegalArgumentException(
                        "-n must be from 1 to " + ContainerLayout.MAX_CONTAINERS + ", not " + count);
            }
            return new ShellJob(
                    Objects.requireNonNullElse(name, command.get(0)),
                    queue,
                    Optional.ofNullable(label),
                    String.join(",", resources),
                    files,
                    EnvironmentOptions.of(variables),
                    new ContainerLayout(
                            count,
                            Optional.ofNullable(placement),
                            isGang || !requireSame.isEmpty() || !preferSame.isEmpty(),
                            requireSame,
                            preferSame),
                    Optional.ofNullable(estimate).map(RunCommand::length),
                    Stream.concat(tags.stream(), gpus.needs().tags().stream()).collect(Collectors.toSet()),
                    ShellCommand.asTyped(command));
        } catch (IllegalArgumentException e) {
            throw wrongUsage(e.getMessage());
        }
    }

    private static Duration length(String estimate) {
        try {
            return Durations.parse(estimate);
        } catch (IllegalArgumentException e) {
            throw new IllegalArgumentException("In --estimate, " + e.getMessage(), e);
        }
    }

    /** Leaves everything from the command's name on to the command, even without {@code --}. */
    public static final class OptionsFirst implements IModelTransformer {
        @Override
        public CommandSpec transform(CommandSpec run) {
            run.parser().stopAtPositional(true);
            return run;
        }
    }
}
