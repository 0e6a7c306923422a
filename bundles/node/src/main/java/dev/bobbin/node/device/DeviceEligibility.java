package dev.bobbin.node.device;

import dev.bobbin.api.device.Device;
import dev.bobbin.api.device.DeviceNumber;
import dev.bobbin.api.resource.ResourceType;
import dev.bobbin.api.resource.ResourceTypes;
import dev.bobbin.api.resource.Unit;
import dev.bobbin.node.DeviceStatus;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;

/** The node's own reasons to withhold a device that its plugin offers. */
record DeviceEligibility(DeviceIsolation isolation, boolean isWaived) {
    private static final Set<String> RESERVED =
            Set.of(ResourceType.MEMORY, ResourceType.VCORES, DeviceRequest.GPU_MILLI);

    static boolean canBeDevice(String type) {
        return !RESERVED.contains(type);
    }

    DeviceStatus.Isolation status() {
        if (isWaived) {
            return DeviceStatus.Isolation.WAIVED;
        }
        return isolation.whyDevicesAreOpen().isEmpty()
                ? DeviceStatus.Isolation.ENFORCED
                : DeviceStatus.Isolation.UNAVAILABLE;
    }

    Device check(Device device, ResourceTypes types) {
        return device.withheld()
                .or(() -> uncountable(device.resourceType(), types))
                .or(() -> isolation.objection(device))
                .or(() -> isWaived ? Optional.empty() : whyNotIsolable(device))
                .map(device::withheldBecause)
                .orElse(device);
    }

    private static Optional<String> uncountable(String type, ResourceTypes types) {
        if (!canBeDevice(type)) {
            return Optional.of(type + " cannot be the type of a device");
        }
        OptionalInt index = types.indexOf(type);
        if (index.isEmpty()) {
            return Optional.of("add " + type + " to yarn.resource-types, on this node and the ResourceManager");
        }
        return types.get(index.getAsInt()).unit() == Unit.ONE
                ? Optional.empty()
                : Optional.of(type + " is declared with a unit, and devices are counted one by one");
    }

    /** A device without files has nothing to isolate. */
    private Optional<String> whyNotIsolable(Device device) {
        if (device.nodes().isEmpty()) {
            return Optional.empty();
        }
        return isolation
                .whyDevicesAreOpen()
                .map(cause -> "there is no device isolation (" + cause + "); to do without, set "
                        + DeviceSettings.ISOLATION + " to none")
                .or(() -> device.nodes().stream()
                        .filter(file -> DeviceNumber.of(file).isEmpty())
                        .findFirst()
                        .map(file -> file + " is missing or no device file, so it cannot be isolated"));
    }
}
