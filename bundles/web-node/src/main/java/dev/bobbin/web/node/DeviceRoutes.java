package dev.bobbin.web.node;

import dev.bobbin.api.device.Device;
import dev.bobbin.api.device.DeviceMetric;
import dev.bobbin.api.plugin.PluginKind;
import dev.bobbin.client.model.DevicesInfo;
import dev.bobbin.host.AvailablePlugin;
import dev.bobbin.host.PluginException;
import dev.bobbin.host.PluginHost;
import dev.bobbin.node.DeviceStatus;
import dev.bobbin.node.NodeManager;
import dev.bobbin.node.NodePlugins;
import dev.bobbin.web.RouteProvider;
import dev.bobbin.web.RouteTable;
import dev.bobbin.web.http.HttpCall;
import dev.bobbin.web.http.PluginInfos;
import dev.bobbin.web.http.Reply;
import dev.bobbin.web.http.Route;
import java.io.InputStream;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.OptionalDouble;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.osgi.service.component.annotations.Component;

/** The routes for a node's devices and their plugins. */
@Component(service = RouteProvider.class)
public final class DeviceRoutes implements NodeRoutes {
    @Override
    public void addRoutes(NodeContext context, RouteTable table) {
        NodeManager node = context.node();
        NodePlugins plugins = context.plugins();
        table.add(
                Route.get("/api/v1/devices", call -> devices(node)),
                Route.get("/api/v1/plugins", call -> describe(node, plugins.offers())),
                Route.get("/api/v1/plugins/incidents", call -> new Reply.Value(PluginInfos.incidents(plugins))),
                Route.forAdministrators(
                        "POST",
                        "/api/v1/plugins/{name}/reinstate",
                        call -> describe(node, plugins.reinstate(call.path("name")))),
                Route.forAdministrators("POST", "/api/v1/token/check", call -> new Reply.Value(true)),
                Route.forAdministrators(
                        "POST",
                        "/api/v1/plugins",
                        call -> describe(node, plugins.install(jarOf(call), call.flag("allow-fewer-devices", false)))),
                Route.forAdministrators(
                        "DELETE", "/api/v1/plugins/{name}", call -> describe(node, plugins.remove(call.path("name")))));
    }

    private static Reply devices(NodeManager node) {
        DeviceStatus status = node.devices();
        return new Reply.Value(new DevicesInfo(
                node.id().toString(),
                status.isolation().name().toLowerCase(Locale.ROOT),
                status.inForce(),
                status.drivers().stream()
                        .map(driver -> new DevicesInfo.Plugin(
                                driver.name(),
                                driver.version().orElse(null),
                                driver.faults(),
                                driver.readied(),
                                driver.failed()))
                        .toList(),
                status.devices().stream().map(DeviceRoutes::describe).toList()));
    }

    private static DevicesInfo.Device describe(DeviceStatus.Unit unit) {
        Device device = unit.device();
        return new DevicesInfo.Device(
                device.resourceType(),
                device.id(),
                unit.plugin(),
                device.nodes().stream().map(Path::toString).toList(),
                new TreeMap<>(device.attributes()),
                device.withheld().orElse(null),
                figure(unit.utilisation()),
                new TreeMap<>(
                        unit.metrics().stream().collect(Collectors.toMap(DeviceMetric::name, DeviceMetric::value))),
                unit.holders().stream().map(DeviceRoutes::describe).toList());
    }

    private static DevicesInfo.Holder describe(DeviceStatus.Holder holder) {
        return new DevicesInfo.Holder(
                holder.container().toString(),
                holder.user(),
                holder.thousandths(),
                holder.since().toEpochMilli(),
                figure(holder.meanUtilisation()),
                holder.idleSince()
                        .map(since -> Duration.between(since, Instant.now()).toMillis())
                        .orElse(null));
    }

    private static @Nullable Double figure(OptionalDouble value) {
        return value.isPresent() ? value.getAsDouble() : null;
    }

    private static InputStream jarOf(HttpCall call) {
        if (call.bodyLength() > PluginHost.MAX_JAR_BYTES) {
            throw PluginException.tooLarge();
        }
        return call.body();
    }

    private static Reply describe(NodeManager node, List<AvailablePlugin> offers) {
        DeviceStatus status = node.devices();
        return new Reply.Value(offers.stream()
                .filter(offer -> offer.kind() == PluginKind.DEVICE)
                .map(offer -> PluginInfos.of(offer, status.runs(offer)))
                .toList());
    }
}
