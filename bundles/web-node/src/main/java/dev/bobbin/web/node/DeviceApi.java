package dev.bobbin.web.node;

import dev.bobbin.api.device.Device;
import dev.bobbin.api.plugin.PluginKind;
import dev.bobbin.client.model.DevicesInfo;
import dev.bobbin.host.AvailablePlugin;
import dev.bobbin.host.PluginException;
import dev.bobbin.host.PluginHost;
import dev.bobbin.node.DeviceStatus;
import dev.bobbin.node.NodeManager;
import dev.bobbin.node.NodePlugins;
import dev.bobbin.web.http.HttpCall;
import dev.bobbin.web.http.PluginInfos;
import dev.bobbin.web.http.Reply;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.OptionalDouble;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Shows a node's devices, and shows and changes its plugins. */
record DeviceApi(NodeManager node, NodePlugins plugins) {
    Reply devices() {
        DeviceStatus status = node.devices();
        return new Reply.Value(new DevicesInfo(
                node.id().toString(),
                status.isolation().name().toLowerCase(Locale.ROOT),
                status.inForce(),
                status.drivers().stream()
                        .map(driver -> new DevicesInfo.Plugin(
                                driver.name(), driver.version().orElse(null), driver.faults()))
                        .toList(),
                status.devices().stream().map(DeviceApi::describe).toList()));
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
                unit.holders().stream().map(DeviceApi::describe).toList());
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

    Reply offers() {
        return describe(plugins.offers());
    }

    Reply install(HttpCall call) throws IOException {
        if (call.bodyLength() > PluginHost.MAX_JAR_BYTES) {
            throw PluginException.tooLarge();
        }
        return describe(plugins.install(call.body()));
    }

    Reply remove(HttpCall call) throws IOException {
        return describe(plugins.remove(call.path("name")));
    }

    private Reply describe(List<AvailablePlugin> offers) {
        DeviceStatus status = node.devices();
        return new Reply.Value(offers.stream()
                .filter(offer -> offer.kind() == PluginKind.DEVICE)
                .map(offer -> PluginInfos.of(offer, status.runs(offer)))
                .toList());
    }
}
