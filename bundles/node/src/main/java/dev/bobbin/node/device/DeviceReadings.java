package dev.bobbin.node.device;

import dev.bobbin.api.device.DeviceMetric;
import java.util.List;
import java.util.OptionalDouble;

/** What the latest check measured of one device. */
record DeviceReadings(OptionalDouble utilisation, List<DeviceMetric> metrics) {
    static final DeviceReadings NONE = new DeviceReadings(OptionalDouble.empty(), List.of());
}
