package dev.bobbin.cli.run;

import dev.bobbin.api.cluster.ApplicationId;
import dev.bobbin.api.cluster.ContainerId;
import dev.bobbin.cli.kit.ConfOption;
import dev.bobbin.cli.kit.Subcommand;
import dev.bobbin.client.PrettyJson;
import dev.bobbin.client.Transport;
import dev.bobbin.client.logs.ClusterLogs;
import dev.bobbin.client.logs.LogPrinter;
import dev.bobbin.client.model.ContainerLogs;
import dev.bobbin.client.yarn.LogReader;
import dev.bobbin.client.yarn.YarnClients;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code bobbin logs}. */
@Command(name = "logs", description = "Print an application's logs, while it runs or afterwards.", sortOptions = false)
public final class LogsCommand extends Subcommand {
    @Parameters(paramLabel = "APP", description = "An id from 'bobbin apps'.")
    private @Nullable ApplicationId application;

    @Option(names = "--container", paramLabel = "ID", description = "Only this container's.")
    private @Nullable ContainerId container;

    @Option(names = "--file", paramLabel = "NAME", description = "Only the logs of this name, such as stderr.")
    private @Nullable String file;

    @Option(
            names = "--user",
            paramLabel = "U",
            description = "Its owner, if the ResourceManager cannot say. Default: you")
    private String user = Transport.user();

    @Option(
            names = "--json",
            description = "List the containers and their logs' sizes as JSON, in place of the contents.")
    private boolean isJson;

    @Mixin
    private final ConfOption conf = new ConfOption();

    private final Supplier<YarnClients> yarnClients;

    public LogsCommand(Supplier<YarnClients> yarnClients) {
        this.yarnClients = yarnClients;
    }

    @Override
    public Integer call() throws IOException {
        ApplicationId id = Objects.requireNonNull(application);
        if (container != null && !container.application().equals(id)) {
            throw wrongUsage(container + " belongs to " + container.application() + ", not to " + id);
        }
        Map<String, Map<String, Long>> sizes = new TreeMap<>();
        LogReader reader = isJson
                ? (owner, name, size, content) -> sizes.computeIfAbsent(owner.toString(), unused -> new TreeMap<>())
                        .merge(name, size, Long::sum)
                : new LogPrinter(new FileOutputStream(FileDescriptor.out), container == null || file == null);
        new ClusterLogs(
                        conf.load(),
                        yarnClients,
                        warning -> commandLine().getErr().println("warning: " + warning))
                .read(id, user, Optional.ofNullable(container), Optional.ofNullable(file), reader);
        if (isJson) {
            out().println(PrettyJson.pretty(sizes.entrySet().stream()
                    .map(each -> new ContainerLogs(each.getKey(), each.getValue()))
                    .toList()));
        }
        return ExitCode.OK;
    }
}
