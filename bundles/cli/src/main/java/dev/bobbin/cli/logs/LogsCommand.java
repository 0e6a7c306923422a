package dev.bobbin.cli.logs;

import dev.bobbin.api.cluster.ApplicationId;
import dev.bobbin.api.cluster.ContainerId;
import dev.bobbin.cli.kit.CommandException;
import dev.bobbin.cli.kit.ConfOption;
import dev.bobbin.cli.logs.LogSearch.Place;
import dev.bobbin.client.ClusterClient;
import dev.bobbin.client.NodeClient;
import dev.bobbin.client.PrettyJson;
import dev.bobbin.client.RestException;
import dev.bobbin.client.Transport;
import dev.bobbin.client.model.ApplicationInfo;
import dev.bobbin.client.model.ContainerLogs;
import dev.bobbin.config.Configuration;
import dev.bobbin.hadoop.client.LogReader;
import dev.bobbin.hadoop.client.YarnClients;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.HttpURLConnection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** {@code bobbin logs}. */
@Command(name = "logs", description = "Print an application's logs, while it runs or afterwards.", sortOptions = false)
public final class LogsCommand implements Callable<Integer> {
    @Spec
    private @Nullable CommandSpec spec;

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
        CommandLine line = Objects.requireNonNull(spec).commandLine();
        ApplicationId id = Objects.requireNonNull(application);
        if (container != null && !container.application().equals(id)) {
            throw new ParameterException(line, container + " belongs to " + container.application() + ", not to " + id);
        }
        Map<String, Map<String, Long>> sizes = new TreeMap<>();
        LogReader reader = isJson
                ? (owner, name, size, content) -> sizes.computeIfAbsent(owner.toString(), unused -> new TreeMap<>())
                        .merge(name, size, Long::sum)
                : new LogPrinter(new FileOutputStream(FileDescriptor.out), container == null || file == null);
        search(
                id,
                new LogSearch(Optional.ofNullable(container), Optional.ofNullable(file), reader),
                warning -> line.getErr().println("warning: " + warning));
        if (isJson) {
            line.getOut()
                    .println(PrettyJson.pretty(sizes.entrySet().stream()
                            .map(each -> new ContainerLogs(each.getKey(), each.getValue()))
                            .toList()));
        }
        return ExitCode.OK;
    }

    private void search(ApplicationId id, LogSearch search, Consumer<String> warnings) throws IOException {
        Configuration cluster = conf.load();
        ClusterClient manager = new ClusterClient(cluster);
        String whyNone;
        try {
            ApplicationInfo info = manager.application(id);
            List<Place> nodes = manager.nodesUsedBy(id).stream()
                    .sorted()
                    .map(address -> node(manager.node(address), id))
                    .toList();
            boolean hasFinished = info.finishedAt() > 0;
            search.run(archive(cluster, id, info.user()), nodes, hasFinished, warnings);
            whyNone = !hasFinished
                    ? id + " has no logs yet."
                    : nodes.isEmpty()
                            ? id + " has no logs: it never had a container."
                            : "The logs of " + id
                                    + " are neither on its nodes nor aggregated. See yarn.nodemanager.log.retain-seconds and yarn.log-aggregation-enable.";
        } catch (RestException e) {
            if (e.status() == HttpURLConnection.HTTP_FORBIDDEN) {
                throw e;
            }
            // Aggregated logs outlast the ResourceManager, and its memory of the application.
            search.run(archive(cluster, id, user), List.of(), false, warnings);
            whyNone = e.getMessage() + "\nThe user " + user + " has no aggregated logs of it either.";
        }
        if (!search.foundAny()) {
            throw new CommandException(search.mismatch().orElse(whyNone));
        }
    }

    private Place archive(Configuration cluster, ApplicationId id, String owner) {
        if (!cluster.settings().flag("yarn.log-aggregation-enable", false)) {
            return (wanted, reader) -> {};
        }
        return (wanted, reader) -> yarnClients
                .get()
                .readAggregatedLogs(cluster, id, owner, (from, name, size, content) -> {
                    if (wanted.test(from, name)) {
                        reader.read(from, name, size, content);
                    }
                });
    }

    private static Place node(NodeClient node, ApplicationId id) {
        return (wanted, reader) -> {
            for (ContainerLogs logs : node.containers(id)) {
                ContainerId from = ContainerId.parse(logs.container());
                for (Map.Entry<String, Long> log : logs.files().entrySet()) {
                    if (wanted.test(from, log.getKey())) {
                        readUnlessGone(node, from, log.getKey(), log.getValue(), reader);
                    }
                }
            }
        };
    }

    private static void readUnlessGone(NodeClient node, ContainerId from, String name, long size, LogReader reader)
            throws IOException {
        try (InputStream content = node.read(from, name, 0)) {
            reader.read(from, name, size, content);
        } catch (RestException e) {
            if (e.status() != HttpURLConnection.HTTP_NOT_FOUND) {
                throw e;
            }
        }
    }
}
