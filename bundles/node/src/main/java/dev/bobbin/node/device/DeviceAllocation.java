package dev.bobbin.node.device;

import dev.bobbin.api.cluster.ContainerId;
import dev.bobbin.node.DeviceStatus;
import dev.bobbin.node.port.ExtendedResources;
import dev.bobbin.node.port.Launch;
import java.time.Instant;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.Optional;
import java.util.OptionalDouble;

/** One container's hold on one device, and how busy the device has been since. {@link DeviceAllocations} guards it. */
final class DeviceAllocation {
    /** Tools count in whole per cent, and show one or two for a device on which nothing runs. */
    private static final double IDLE = 0.02;

    final ContainerId container;
    final HeldDevice hold;

    /** Those that its token names, if any. */
    final List<String> grantedPools;

    /** Whether the container has ended, and only waits for its plugin to release the device. */
    boolean hasLeft;

    private final String user;
    private final Instant since;
    private final DoubleSummaryStatistics samples = new DoubleSummaryStatistics();
    private Optional<Instant> idleSince = Optional.empty();

    DeviceAllocation(Launch launch, HeldDevice hold, Instant since) {
        this.container = launch.id();
        this.user = launch.user();
        this.hold = hold;
        this.grantedPools =
                launch.extras().gpuPools().map(ExtendedResources.Pools::ids).orElse(List.of());
        this.since = since;
    }

    /** As it was when the container took it. */
    NodeDevice device() {
        return new NodeDevice(hold.plugin(), hold.device(), DeviceReadings.NONE);
    }

    void sample(double utilisation, Instant now) {
        samples.accept(utilisation);
        idleSince = utilisation > IDLE ? Optional.empty() : Optional.of(idleSince.orElse(now));
    }

    DeviceStatus.Holder describe() {
        OptionalDouble mean =
                samples.getCount() == 0 ? OptionalDouble.empty() : OptionalDouble.of(samples.getAverage());
        return new DeviceStatus.Holder(container, user, hold.thousandths(), since, mean, idleSince);
    }
}
