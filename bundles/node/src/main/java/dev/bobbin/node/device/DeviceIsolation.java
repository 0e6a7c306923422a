package dev.bobbin.node.device;

import dev.bobbin.api.device.Device;
import java.util.List;
import java.util.Optional;

/** What the host enforces on containers, and what it lets them have. Thread-safe. */
public interface DeviceIsolation {
    /** Why a container cannot be kept from opening a device file, with the remedy; empty if it can. */
    Optional<String> whyDevicesAreOpen();

    /** Why no container may have a device, such as that {@code container-executor.cfg} does not allow it. */
    Optional<String> objection(Device device);

    /** What is in force, in a short phrase each, such as {@code memory by cgroup v2}. */
    List<String> inForce();
}
