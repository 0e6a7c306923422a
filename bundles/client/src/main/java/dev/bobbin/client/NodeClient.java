package dev.bobbin.client;

import dev.bobbin.api.cluster.ApplicationId;
import dev.bobbin.api.cluster.ContainerId;
import dev.bobbin.client.model.ContainerLogs;
import dev.bobbin.client.model.DevicesInfo;
import dev.bobbin.client.model.IncidentsInfo;
import dev.bobbin.client.model.PluginInfo;
import java.io.IOException;
import java.io.InputStream;
import java.net.HttpURLConnection;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Calls a NodeManager's routes. Refusals and failures to connect are {@link RestException}s. */
public final class NodeClient {
    private final RestClient rest;

    /** A client of the node whose web routes are at {@code host:port}. */
    public NodeClient(Transport transport, String httpAddress) {
        this(new RestClient(transport, Optional.empty(), "NodeManager", httpAddress, "See: bobbin nodes"));
    }

    private NodeClient(RestClient rest) {
        this.rest = rest;
    }

    /** The same, with the authority of a pass from {@link ClusterClient#passFor}. */
    public NodeClient with(String pass) {
        return new NodeClient(rest.with(pass));
    }

    /** The containers of an application that have logs on the node; none once they have been aggregated and deleted. */
    public List<ContainerLogs> containers(ApplicationId application) throws IOException {
        return List.of(rest.get("/apps/" + application + "/containers", ContainerLogs[].class));
    }

    /** A log from a byte offset, which counts from the end if it is negative, to its present end. The status is 404 if the node does not have it. */
    public InputStream read(ContainerId container, String file, long offset) throws IOException {
        return rest.open(path(container, file) + "?offset=" + offset);
    }

    /** The same, between two positions. A node of an earlier version sends more. */
    public InputStream read(ContainerId container, String file, long start, long end) throws IOException {
        return rest.open(path(container, file) + "?offset=" + start + "&end=" + end);
    }

    private static String path(ContainerId container, String file) {
        return "/containers/" + container + "/logs/" + RestClient.escape(file);
    }

    /** The size of a log in bytes; empty if the node does not have it. */
    public Optional<Long> size(ContainerId container, String file) throws IOException {
        String path = "/apps/" + container.application() + "/containers?container=" + container;
        return Stream.of(rest.get(path, ContainerLogs[].class))
                .filter(logs -> logs.container().equals(container.toString()))
                .flatMap(logs -> Stream.ofNullable(logs.files().get(file)))
                .findFirst();
    }

    public DevicesInfo devices() throws IOException {
        return rest.get("/devices", DevicesInfo.class);
    }

    /** Empty for a server that does not have the route, such as Hadoop's NodeManager. */
    public Optional<DevicesInfo> devicesIfBobbin() throws IOException {
        try {
            return Optional.of(devices());
        } catch (RestException e) {
            if (e.status() == RestException.UNREACHABLE
                    || e.status() == HttpURLConnection.HTTP_UNAUTHORIZED
                    || e.status() >= HttpURLConnection.HTTP_INTERNAL_ERROR) {
                throw e;
            }
            return Optional.empty();
        }
    }

    /** The node's device plugins. */
    public List<PluginInfo> plugins() throws IOException {
        return List.of(rest.get("/plugins", PluginInfo[].class));
    }

    /** Installs a bundle, which needs a pass, and returns its device plugins once the node has tried them. */
    public List<PluginInfo> install(byte[] jar, boolean allowsFewerDevices) throws IOException {
        // A refusal in the middle of an upload would reach us only as a broken connection.
        rest.change("POST", "/token/check", Boolean.class);
        return List.of(
                rest.change("POST", "/plugins?allow-fewer-devices=" + allowsFewerDevices, jar, PluginInfo[].class));
    }

    /** Removes a bundle, which needs a pass, and returns the device plugins that went with it. */
    public List<PluginInfo> remove(String name) throws IOException {
        return List.of(rest.change("DELETE", "/plugins/" + RestClient.escape(name), PluginInfo[].class));
    }

    /** Starts a bundle that is left out after a crash, which needs a pass, and returns its device plugins. */
    public List<PluginInfo> reinstate(String name) throws IOException {
        return List.of(rest.change("POST", "/plugins/" + RestClient.escape(name) + "/reinstate", PluginInfo[].class));
    }

    /** What the node holds against its plugins. */
    public List<String> pluginNotices() throws IOException {
        return pluginNotices(rest);
    }

    /** None from a daemon that is yet to be upgraded, and lacks the route. */
    static List<String> pluginNotices(RestClient daemon) throws IOException {
        try {
            return daemon.get("/plugins/incidents", IncidentsInfo.class).notices();
        } catch (RestException e) {
            if (e.status() != HttpURLConnection.HTTP_NOT_FOUND && e.status() != HttpURLConnection.HTTP_BAD_METHOD) {
                throw e;
            }
            return List.of();
        }
    }
}
