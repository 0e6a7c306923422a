package dev.bobbin.device.nvidia;

import dev.bobbin.api.device.Device;
import dev.bobbin.api.device.DeviceAccess;
import dev.bobbin.api.device.DeviceDriver;
import dev.bobbin.api.device.DeviceHost;
import dev.bobbin.api.device.DeviceMetric;
import dev.bobbin.api.device.DeviceShare;
import dev.bobbin.api.device.DeviceUser;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Tells CUDA and NVIDIA's container runtime which GPUs a container has. */
final class NvidiaDriver implements DeviceDriver {
    private static final String FOR_CUDA = "CUDA_VISIBLE_DEVICES";
    private static final String FOR_DOCKER = "NVIDIA_VISIBLE_DEVICES";

    private final GpuSettings settings;
    private final GpuFiles files;
    private final GpuInventory inventory;

    NvidiaDriver(GpuSettings settings, GpuFiles files) {
        this.settings = settings;
        this.files = files;
        inventory = new GpuInventory(settings, files);
    }

    @Override
    public List<Device> discover() throws IOException {
        return inventory.take();
    }

    @Override
    public List<Device> choose(List<Device> free, int count, DeviceUser container) {
        return inventory.interconnect().choose(free, count);
    }

    /**
     * A UUID means the same whichever files the container can open. An index does not: CUDA counts only the GPUs that
     * it can open, and fastest first unless told to follow {@code nvidia-smi}.
     */
    @Override
    public DeviceAccess prepare(List<DeviceShare> shares, DeviceUser container) throws IOException {
        Optional<String> uuids = join(shares, GpuInventory.UUID);
        String onHost = uuids.or(() -> join(shares, GpuInventory.INDEX))
                .orElseThrow(() -> new IOException("nvidia-smi no longer lists a GPU of this container"));
        Map<String, String> environment = new HashMap<>(Map.of(FOR_CUDA, onHost));
        if (uuids.isEmpty()) {
            environment.put("CUDA_DEVICE_ORDER", "PCI_BUS_ID");
            if (container.isIsolated() || container.isDocker()) {
                Stream<String> fromZero = IntStream.range(0, shares.size()).mapToObj(Integer::toString);
                environment.put(FOR_CUDA, fromZero.collect(Collectors.joining(",")));
            }
        }
        if (container.isDocker()) {
            environment.put(FOR_DOCKER, onHost);
        }
        Optional<String> runtime = container.isDocker() ? Optional.of("nvidia") : Optional.empty();
        return new DeviceAccess(environment, files.shared(), List.of(), runtime);
    }

    /** Empty unless every device has the attribute. */
    private static Optional<String> join(List<DeviceShare> shares, String attribute) {
        List<String> values = shares.stream()
                .map(share -> share.device().attributes().getOrDefault(attribute, ""))
                .toList();
        return values.contains("") ? Optional.empty() : Optional.of(String.join(",", values));
    }

    /** CUDA's images ask for all GPUs, and get them wherever NVIDIA's runtime is Docker's default. */
    @Override
    public Map<String, String> environmentOfOthers() {
        return Map.of(FOR_CUDA, "", FOR_DOCKER, "void");
    }

    @Override
    public Map<String, Double> utilisation() throws IOException {
        if (inventory.isUnchecked()) {
            return Map.of();
        }
        Map<String, Double> busy = new HashMap<>();
        for (Gpu gpu : settings.nvidiaSmi().listing(files.minors().size()).gpus()) {
            if (!gpu.isPartitioned() && gpu.percentBusy().isPresent()) {
                busy.put(
                        GpuInventory.idOf(gpu.minor()),
                        Math.min(gpu.percentBusy().getAsInt(), 100) / 100.0);
            }
        }
        return busy;
    }

    @Override
    public Map<String, List<DeviceMetric>> metrics(DeviceHost host) {
        return inventory.metrics();
    }
}
