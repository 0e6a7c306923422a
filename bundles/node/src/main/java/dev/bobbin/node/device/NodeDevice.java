package dev.bobbin.node.device;

import dev.bobbin.api.device.Device;
import java.nio.file.Path;
import java.util.List;

/** A device as the node has it: withheld also for the node's own reasons, and with the name of its plugin. */
record NodeDevice(String plugin, Device device, DeviceReadings readings) {
    /** What stays the same from check to check, and from one version of a plugin to the next. */
    record Key(String type, String id) {
        static Key of(Device device) {
            return new Key(device.resourceType(), device.id());
        }

        @Override
        public String toString() {
            return id;
        }
    }

    Key key() {
        return Key.of(device);
    }

    String type() {
        return device.resourceType();
    }

    boolean isUsable() {
        return device.withheld().isEmpty();
    }

    /** Whether one is part of the other, as with a GPU and one of its MIG instances, but not with two instances. */
    boolean overlaps(NodeDevice another) {
        List<Path> one = device.nodes();
        List<Path> other = another.device.nodes();
        return !one.isEmpty() && !other.isEmpty() && (one.containsAll(other) || other.containsAll(one));
    }
}
