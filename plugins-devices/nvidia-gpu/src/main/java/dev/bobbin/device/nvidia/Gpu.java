package dev.bobbin.device.nvidia;

import dev.bobbin.api.device.DeviceMetric;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;

/**
 * A physical GPU, as {@code nvidia-smi} describes it.
 *
 * @param minor the N of {@code /dev/nvidiaN}, which need not be its place in the list
 * @param instances empty unless it is partitioned, and possibly then too
 * @param fault why it should get no work, if so
 * @param metrics those of the whole board
 */
record Gpu(
        int minor,
        String uuid,
        String model,
        OptionalInt memoryMebibytes,
        OptionalInt percentBusy,
        boolean isPartitioned,
        List<Instance> instances,
        Optional<String> fault,
        List<DeviceMetric> metrics) {
    /** A MIG device: one compute instance within a GPU instance. */
    record Instance(
            int index, int gpuInstance, int computeInstance, OptionalInt memoryMebibytes, List<DeviceMetric> metrics) {}
}
