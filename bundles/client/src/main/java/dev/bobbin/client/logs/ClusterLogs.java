package dev.bobbin.client.logs;

import dev.bobbin.api.cluster.ApplicationId;
import dev.bobbin.api.cluster.ContainerId;
import dev.bobbin.client.ClusterClient;
import dev.bobbin.client.NodeClient;
import dev.bobbin.client.RestException;
import dev.bobbin.client.logs.LogSearch.Place;
import dev.bobbin.client.model.ApplicationInfo;
import dev.bobbin.client.model.ContainerLogs;
import dev.bobbin.client.yarn.LogReader;
import dev.bobbin.client.yarn.YarnClients;
import dev.bobbin.config.Configuration;
import java.io.IOException;
import java.io.InputStream;
import java.net.HttpURLConnection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** The logs of a cluster's applications, while they run and afterwards. {@code clients} is asked only where logs are aggregated. */
public record ClusterLogs(Configuration cluster, Supplier<YarnClients> clients, Consumer<String> warnings) {
    /**
     * Shows a reader each log of an application once.
     *
     * @param user its owner, if the ResourceManager cannot say
     * @param container only this one's logs
     * @param file only the logs of this name
     * @throws IOException with the reason, if there are none
     */
    public void read(
            ApplicationId id, String user, Optional<ContainerId> container, Optional<String> file, LogReader reader)
            throws IOException {
        LogSearch search = new LogSearch(container, file, reader);
        ClusterClient manager = new ClusterClient(cluster);
        String whyNone;
        try {
            ApplicationInfo info = manager.application(id);
            List<Place> nodes = manager.nodesUsedBy(id).stream()
                    .sorted()
                    .map(address -> node(manager.node(address), id))
                    .toList();
            boolean hasFinished = info.finishedAt() > 0;
            search.run(archive(id, info.user()), nodes, hasFinished, warnings);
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
            search.run(archive(id, user), List.of(), false, warnings);
            whyNone = e.getMessage() + "\nThe user " + user + " has no aggregated logs of it either.";
        }
        if (!search.foundAny()) {
            throw new IOException(search.mismatch().orElse(whyNone));
        }
    }

    private Place archive(ApplicationId id, String owner) {
        if (!cluster.settings().flag("yarn.log-aggregation-enable", false)) {
            return (wanted, reader) -> {};
        }
        return (wanted, reader) -> clients.get().readAggregatedLogs(cluster, id, owner, (from, name, size, content) -> {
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
