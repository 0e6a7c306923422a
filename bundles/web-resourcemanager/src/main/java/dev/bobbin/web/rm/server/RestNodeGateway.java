package dev.bobbin.web.rm.server;

import dev.bobbin.client.NodeClient;
import dev.bobbin.client.RestException;
import dev.bobbin.client.Transport;
import dev.bobbin.client.model.DevicesInfo;
import dev.bobbin.client.model.PluginInfo;
import dev.bobbin.host.PluginException;
import dev.bobbin.host.PluginException.Fault;
import dev.bobbin.resourcemanager.rollout.NodeGateway;
import dev.bobbin.resourcemanager.rollout.NodePlugin;
import dev.bobbin.web.token.NodePasses;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.eclipse.jetty.http.HttpStatus;

/** Rolls plugins out through the nodes' own routes, with a pass for each. */
record RestNodeGateway(Transport transport, NodePasses passes) implements NodeGateway {
    private NodeClient node(String address) {
        return new NodeClient(transport, address).with(passes.issue(address));
    }

    @Override
    public Optional<List<NodePlugin>> plugins(String address) throws IOException {
        Optional<DevicesInfo> status = node(address).devicesIfBobbin();
        if (status.isEmpty()) {
            return Optional.empty();
        }
        return Optional.of(node(address).plugins().stream()
                .map(plugin -> describe(plugin, status.get()))
                .toList());
    }

    private static NodePlugin describe(PluginInfo plugin, DevicesInfo status) {
        Optional<DevicesInfo.Plugin> state = status.plugins().stream()
                .filter(each -> each.name().equals(plugin.name()))
                .findFirst();
        List<DevicesInfo.Device> own = status.devices().stream()
                .filter(device -> device.plugin().equals(plugin.name()))
                .toList();
        List<String> withheld = own.stream()
                .flatMap(device -> Stream.ofNullable(device.withheld()))
                .toList();
        boolean isInUse = own.stream().anyMatch(device -> !device.holders().isEmpty());
        return new NodePlugin(
                plugin.name(),
                plugin.bundle(),
                plugin.version(),
                plugin.builtIn(),
                state.map(DevicesInfo.Plugin::faults).orElse(List.of()),
                state.filter(each -> plugin.version().equals(each.version()))
                        .map(each ->
                                new NodePlugin.Work(own.size() - withheld.size(), withheld, isInUse, tally(each))));
    }

    private static Optional<NodePlugin.Tally> tally(DevicesInfo.Plugin plugin) {
        Long readied = plugin.readied();
        Long failed = plugin.failed();
        return readied == null || failed == null
                ? Optional.empty()
                : Optional.of(new NodePlugin.Tally(readied, failed));
    }

    @Override
    public void install(String address, byte[] jar, boolean allowsFewerDevices) throws IOException {
        try {
            node(address).install(jar, allowsFewerDevices);
        } catch (RestException e) {
            throw refusal(e);
        }
    }

    @Override
    public void remove(String address, String origin) throws IOException {
        try {
            node(address).remove(origin);
        } catch (RestException e) {
            if (e.status() != HttpStatus.NOT_FOUND_404) {
                throw refusal(e);
            }
        }
    }

    private static PluginException refusal(RestException failure) throws RestException {
        if (failure.status() == RestException.UNREACHABLE) {
            throw failure;
        }
        return new PluginException(
                failure.status() == HttpStatus.BAD_REQUEST_400 ? Fault.INVALID : Fault.CONFLICT,
                String.valueOf(failure.getMessage()));
    }
}
