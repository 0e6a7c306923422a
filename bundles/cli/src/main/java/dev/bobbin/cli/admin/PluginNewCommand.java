package dev.bobbin.cli.admin;

import dev.bobbin.api.plugin.PluginKind;
import dev.bobbin.cli.kit.CommandException;
import dev.bobbin.cli.kit.Output;
import dev.bobbin.host.PluginHosts;
import dev.bobbin.kernel.policy.PolicyReport;
import dev.bobbin.testkit.project.Project;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.ParentCommand;
import picocli.CommandLine.TypeConversionException;

/** {@code bobbin plugin new}. */
@Command(name = "new", description = "Write a Maven project with a working plugin and its test. Needs no cluster.")
public final class PluginNewCommand implements Callable<Integer> {
    /** What {@code --json} prints. */
    public record Written(String kind, String name, String directory, String source, String jar) {}

    @ParentCommand
    private @Nullable PluginCommand parent;

    @Parameters(
            index = "0",
            paramLabel = "KIND",
            converter = AnyKind.class,
            description = "scheduler, calculator, placement, ranker or device.")
    private PluginKind kind = PluginKind.SCHEDULER;

    @Parameters(index = "1", paramLabel = "DIR", description = "A new or an empty directory.")
    private Path directory = Path.of("");

    @Option(names = "--name", paramLabel = "NAME", description = "The plugin's name. Default: the last part of DIR.")
    private @Nullable String name;

    private final Supplier<PluginHosts> pluginHosts;

    public PluginNewCommand(Supplier<PluginHosts> pluginHosts) {
        this.pluginHosts = pluginHosts;
    }

    @Override
    public Integer call() throws IOException {
        Output output = Objects.requireNonNull(parent).output;
        Path target = directory.toAbsolutePath().normalize();
        String wanted = name != null ? name : Objects.toString(target.getFileName(), "");
        Project project = new Project(
                kind,
                Project.nameFrom(wanted)
                        .orElseThrow(() -> new CommandException("A plugin cannot be named after '" + wanted
                                + "'. Give it a name of ASCII letters and digits with --name.")),
                Path.of(System.getProperty("bobbin.home", "")).toAbsolutePath(),
                System.getProperty("bobbin.version"));
        project.writeTo(target);
        if (project.name().equals(PolicyReport.FALLBACK)
                || pluginHosts.get().builtIn().find(kind, project.name()).isPresent()) {
            output.warn("Bobbin has a " + kind.label() + " named " + project.name()
                    + ", so this one cannot be installed until you change its name().");
        }
        output.print(
                new Written(
                        kind.label(),
                        project.name(),
                        target.toString(),
                        target.resolve(project.source()).toString(),
                        target.resolve(project.jar()).toString()),
                () -> """
                        Wrote the %s plugin %s in %s. There:
                          edit %s
                          mvn package
                          bobbin plugin verify %s
                          bobbin plugin install %5$s%s
                        Or have it built and put in force after each edit:
                          bobbin plugin watch%s""".formatted(
                                kind.label(),
                                project.name(),
                                target,
                                project.source(),
                                project.jar(),
                                kind == PluginKind.DEVICE
                                        ? " --nodes all"
                                        : "\n  bobbin policy use " + kind.label() + " " + project.name(),
                                kind == PluginKind.DEVICE ? " --nodes all" : ""));
        return ExitCode.OK;
    }

    /** Other commands take only the kinds that the ResourceManager runs. */
    static final class AnyKind implements ITypeConverter<PluginKind> {
        @Override
        public PluginKind convert(String text) {
            return Stream.of(PluginKind.values())
                    .filter(kind -> kind.label().equalsIgnoreCase(text.strip()))
                    .findFirst()
                    .orElseThrow(() -> new TypeConversionException("'" + text + "' is not one of "
                            + Stream.of(PluginKind.values())
                                    .map(PluginKind::label)
                                    .collect(Collectors.joining(", "))));
        }
    }
}
