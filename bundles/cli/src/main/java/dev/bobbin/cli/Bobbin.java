package dev.bobbin.cli;

import dev.bobbin.api.cluster.ApplicationId;
import dev.bobbin.api.cluster.ContainerId;
import dev.bobbin.api.plugin.Harm;
import dev.bobbin.api.plugin.PluginKind;
import dev.bobbin.cli.admin.AppsCommand;
import dev.bobbin.cli.admin.CheckCommand;
import dev.bobbin.cli.admin.ContainersCommand;
import dev.bobbin.cli.admin.KillCommand;
import dev.bobbin.cli.admin.NodesCommand;
import dev.bobbin.cli.admin.PartitionsCommand;
import dev.bobbin.cli.admin.PluginCommand;
import dev.bobbin.cli.admin.PolicyCommand;
import dev.bobbin.cli.admin.QueuesCommand;
import dev.bobbin.cli.admin.RefreshCommand;
import dev.bobbin.cli.admin.TokenCommand;
import dev.bobbin.cli.admin.UsageCommand;
import dev.bobbin.cli.daemon.DemoCommand;
import dev.bobbin.cli.daemon.LocalCommand;
import dev.bobbin.cli.daemon.NodeManagerCommand;
import dev.bobbin.cli.daemon.ResourceManagerCommand;
import dev.bobbin.cli.daemon.StoreCommand;
import dev.bobbin.cli.kit.CommandException;
import dev.bobbin.cli.kit.DaemonCommand;
import dev.bobbin.cli.run.LogsCommand;
import dev.bobbin.cli.run.RunCommand;
import dev.bobbin.cli.simulate.SimulateCommand;
import dev.bobbin.cli.simulate.SnapshotCommand;
import dev.bobbin.cli.waiting.ExplainCommand;
import dev.bobbin.cli.waiting.FitCommand;
import dev.bobbin.resourcemanager.policy.PolicyKinds;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParseResult;
import picocli.CommandLine.ScopeType;
import picocli.CommandLine.TypeConversionException;

/**
 * The root of the command tree. A command is a class listed here, whose constructor {@link CommandFactory} calls.
 * One that needs no service starts sooner if {@code bin/bobbin} lists it among the reports.
 * It fails by throwing {@link CommandException} or {@link IOException} with a message for the user. SIGTERM and
 * Ctrl-C interrupt its thread, and the process lasts until it returns.
 */
@Command(
        name = "bobbin",
        description = "A YARN cluster whose policies are replaced while it runs.",
        usageHelpWidth = 100,
        synopsisSubcommandLabel = "COMMAND",
        footer = "%nStart with 'bobbin demo' or 'bobbin local'. For more on a command: bobbin COMMAND --help")
final class Bobbin {
    private static final List<Class<?>> COMMANDS = List.of(
            DemoCommand.class,
            LocalCommand.class,
            ResourceManagerCommand.class,
            NodeManagerCommand.class,
            RunCommand.class,
            AppsCommand.class,
            ContainersCommand.class,
            NodesCommand.class,
            QueuesCommand.class,
            UsageCommand.class,
            PartitionsCommand.class,
            ExplainCommand.class,
            FitCommand.class,
            LogsCommand.class,
            KillCommand.class,
            CheckCommand.class,
            RefreshCommand.class,
            PolicyCommand.class,
            PluginCommand.class,
            SimulateCommand.class,
            SnapshotCommand.class,
            StoreCommand.class,
            TokenCommand.class,
            CompletionCommand.class);

    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            scope = ScopeType.INHERIT,
            description = "Show this help.")
    boolean wantsHelp;

    @Option(
            names = {"-V", "--version"},
            versionHelp = true,
            description = "Show the version.")
    boolean wantsVersion;

    /** Reading a command's options loads most of what it uses, so the others are left out if the arguments name one that needs none of them. */
    static CommandLine commandLine(CommandLine.IFactory factory, String... arguments) {
        List<Class<?>> named = named(arguments);
        CommandLine line = new CommandLine(new Bobbin(), factory);
        (named.isEmpty() ? COMMANDS : named).forEach(line::addSubcommand);
        line
                // An argument that starts with @ is text, and above all in a command for containers.
                .setExpandAtFiles(false)
                .registerConverter(ApplicationId.class, parsedBy(text -> ApplicationId.parse(text.strip())))
                .registerConverter(ContainerId.class, parsedBy(text -> ContainerId.parse(text.strip())))
                .registerConverter(Harm.class, parsedBy(text -> Harm.parse(text)))
                .registerConverter(PluginKind.class, parsedBy(text -> PolicyKinds.parse(text)))
                .setParameterExceptionHandler(Failures::usage)
                .setExecutionExceptionHandler(Failures::failure);
        line.getCommandSpec().version("Bobbin " + System.getProperty("bobbin.version"));
        Examples.addTo(line);
        return line;
    }

    /** Reports a parser's {@link IllegalArgumentException} as wrong usage, in its own words. */
    private static <T> ITypeConverter<T> parsedBy(Function<String, T> parser) {
        return text -> {
            try {
                return parser.apply(text);
            } catch (IllegalArgumentException e) {
                throw new TypeConversionException(e.getMessage());
            }
        };
    }

    /** Empty unless the arguments start a {@link DaemonCommand}. What is wrong with them, or with its files, is left for the run to report. */
    static Optional<Path> stateDirectory(String... arguments) {
        if (named(arguments).stream().noneMatch(DaemonCommand.class::isAssignableFrom)) {
            return Optional.empty();
        }
        try {
            ParseResult command = commandLine(CommandFactory.FOR_PARSING, arguments)
                    .parseArgs(arguments)
                    .subcommand();
            return command.isUsageHelpRequested()
                    ? Optional.empty()
                    : Optional.of(((DaemonCommand) command.commandSpec().userObject()).stateDirectory());
        } catch (RuntimeException e) {
            return Optional.empty();
        }
    }

    private static List<Class<?>> named(String... arguments) {
        return COMMANDS.stream()
                .filter(command -> arguments.length > 0
                        && command != CompletionCommand.class
                        && command.getAnnotation(Command.class).name().equals(arguments[0]))
                .toList();
    }
}
