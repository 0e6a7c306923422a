package dev.bobbin.api.device;

import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.osgi.annotation.versioning.ConsumerType;

/**
 * Describes a node's devices in plain data, which the NodeManager applies. The node keeps the record of who holds what,
 * so a driver can be replaced while its devices are in use. Calls may block, and may come from several threads.
 */
@ConsumerType
public interface DeviceDriver {
    /** Called once, before the first {@link #discover}. This is the place to begin threads: a driver may be created and never used. */
    default void start(DeviceHost host) throws IOException {}

    /** The devices as they are now. Called again and again; a device keeps its id from call to call. */
    List<Device> discover() throws IOException;

    /** Picks {@code count} of the free devices of one resource type, for instance by their interconnect. */
    default List<Device> choose(List<Device> free, int count, DeviceUser container) {
        return free.subList(0, count);
    }

    /** Readies devices for a container that is about to start. An exception fails the container with its message. */
    DeviceAccess prepare(List<DeviceShare> shares, DeviceUser container) throws IOException;

    /** What the node calls in order to {@link #prepare}. Override it as well if a {@link DeviceAccess} cannot say all that is needed. */
    default ContainerEdits prepareEdits(List<DeviceShare> shares, DeviceUser container) throws IOException {
        return ContainerEdits.of(prepare(shares, container));
    }

    /** Variables for a container that holds none of these devices, such as one that hides them. They never change. */
    default Map<String, String> environmentOfOthers() {
        return Map.of();
    }

    /** Called after the container's last process has ended, possibly on a later driver than the one that prepared. */
    default void release(List<DeviceShare> shares) throws IOException {}

    /** How busy each device is, from 0 to 1, by its id. Devices that cannot tell are left out. */
    default Map<String, Double> utilisation() throws IOException {
        return Map.of();
    }

    /** Up to 64 figures of each device, by its id. Called after each {@link #discover}, so it may answer from what that saw. */
    default Map<String, List<DeviceMetric>> metrics(DeviceHost host) throws IOException {
        return Map.of();
    }

    /** What the latest {@link #discover} found wrong and could lay to no one device, for the node's health report. */
    default List<String> faults(DeviceHost host) {
        return List.of();
    }

    /** Ends what {@link #start} began. Containers may still hold its devices, and its successor may already run. */
    default void stop(DeviceHost host) throws IOException {}
}
