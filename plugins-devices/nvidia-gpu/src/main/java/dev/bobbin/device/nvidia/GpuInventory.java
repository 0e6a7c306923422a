package dev.bobbin.device.nvidia;

import dev.bobbin.api.device.Device;
import dev.bobbin.api.device.DeviceMetric;
import dev.bobbin.api.device.Tool;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.UUID;
import java.util.concurrent.TimeoutException;

/**
 * Turns what {@code nvidia-smi}, the device files and the settings say into devices. Every GPU that any of them knows
 * is listed, if only as withheld: a file that is not listed would stay open to all containers.
 *
 * <p>A device is named after its file, which is known even when the GPU does not answer.
 */
final class GpuInventory {
    static final String UUID = "uuid";
    static final String INDEX = "index";

    private final GpuSettings settings;
    private final GpuFiles files;
    private final SortedSet<Integer> minors = new TreeSet<>();
    private volatile boolean hasAnswered;
    private volatile Interconnect interconnect = Interconnect.UNKNOWN;
    private volatile Map<String, List<DeviceMetric>> metrics = Map.of();
    private List<String> connected = List.of();

    GpuInventory(GpuSettings settings, GpuFiles files) {
        this.settings = settings;
        this.files = files;
        minors.addAll(settings.allowed().keySet());
    }

    static String idOf(int minor) {
        return "nvidia" + minor;
    }

    private static String idOf(Gpu gpu, Gpu.Instance instance) {
        return idOf(gpu.minor()) + "-gi" + instance.gpuInstance() + "-ci" + instance.computeInstance();
    }

    /** As of the latest {@link #take}. */
    Map<String, List<DeviceMetric>> metrics() {
        return metrics;
    }

    private static Map<String, List<DeviceMetric>> metricsOf(List<Gpu> gpus) {
        Map<String, List<DeviceMetric>> byId = new HashMap<>();
        for (Gpu gpu : gpus) {
            if (gpu.instances().isEmpty()) {
                byId.put(idOf(gpu.minor()), gpu.metrics());
            }
            gpu.instances().forEach(instance -> byId.put(idOf(gpu, instance), GpuMetrics.of(gpu, instance)));
        }
        return byId;
    }

    Interconnect interconnect() {
        return interconnect;
    }

    /** Whether the GPUs are offered on the operator's word alone, as Hadoop's list of them allows, for want of the tool. */
    boolean isUnchecked() {
        return !hasAnswered
                && !settings.allowed().isEmpty()
                && settings.installed().isEmpty();
    }

    synchronized List<Device> take() throws IOException {
        NvidiaSmi smi = settings.nvidiaSmi();
        minors.addAll(files.minors());
        NvidiaSmi.Listing listing;
        try {
            listing = listing(smi);
        } catch (IOException e) {
            // Once it has answered, the node knows the devices and withholds them.
            if (hasAnswered || minors.isEmpty() || e instanceof InterruptedIOException) {
                throw e;
            }
            return minors.stream()
                    .map(minor -> isUnchecked()
                            ? ifAllowed(minor, bare(minor))
                            : bare(minor).withheldBecause(String.valueOf(e.getMessage())))
                    .toList();
        }
        hasAnswered = true;
        metrics = metricsOf(listing.gpus());
        learnInterconnect(smi, listing);
        return devices(smi, listing);
    }

    /** The node forgives a slow check that fails. The first of a driver lists its files instead, so it gets a second try. */
    private NvidiaSmi.Listing listing(NvidiaSmi smi) throws IOException {
        try {
            return smi.listing(minors.size());
        } catch (Tool.Failure e) {
            if (hasAnswered || !(e.getCause() instanceof TimeoutException)) {
                throw e;
            }
            return smi.listing(minors.size());
        }
    }

    private List<Device> devices(NvidiaSmi smi, NvidiaSmi.Listing listing) throws IOException {
        boolean hasInstances =
                listing.gpus().stream().anyMatch(gpu -> !gpu.instances().isEmpty());
        Map<NvidiaSmi.Place, NvidiaSmi.InstanceName> names = hasInstances ? smi.instanceNames() : Map.of();
        Map<Integer, List<Device>> byMinor = new HashMap<>();
        for (Gpu gpu : listing.gpus()) {
            minors.add(gpu.minor());
            byMinor.put(gpu.minor(), gpu.instances().isEmpty() ? List.of(whole(gpu)) : instances(gpu, names));
        }
        String absence = "nvidia-smi does not list it"
                + (listing.errors().isEmpty() ? "" : ", and says: " + String.join("; ", listing.errors()));
        return minors.stream()
                .flatMap(minor -> byMinor
                        .getOrDefault(minor, List.of(bare(minor).withheldBecause(absence)))
                        .stream()
                        .map(device -> ifAllowed(minor, device)))
                .toList();
    }

    private Device bare(int minor) {
        Integer index = settings.allowed().get(minor);
        return new Device(
                idOf(minor),
                NvidiaGpuPlugin.RESOURCE,
                List.of(files.ofGpu(minor)),
                index == null ? Map.of() : Map.of(INDEX, index.toString()),
                Optional.empty());
    }

    private Device whole(Gpu gpu) {
        Optional<String> unusable = Optional.of("MIG is enabled on it, and it has no instance")
                .filter(cause -> gpu.isPartitioned())
                .or(() -> Optional.of("nvidia-smi shows no UUID for it")
                        .filter(cause -> !gpu.uuid().startsWith("GPU-")));
        return new Device(
                idOf(gpu.minor()),
                NvidiaGpuPlugin.RESOURCE,
                List.of(files.ofGpu(gpu.minor())),
                attributes(gpu, gpu.uuid(), gpu.model(), gpu.memoryMebibytes()),
                gpu.fault().or(() -> unusable));
    }

    private List<Device> instances(Gpu gpu, Map<NvidiaSmi.Place, NvidiaSmi.InstanceName> names) throws IOException {
        List<Device> devices = new ArrayList<>();
        files.ofInstances(gpu).forEach((instance, nodes) -> {
            // Drivers before 470 know an instance by this path alone.
            String path = "MIG-" + gpu.uuid() + "/" + instance.gpuInstance() + "/" + instance.computeInstance();
            NvidiaSmi.InstanceName name = names.getOrDefault(
                    new NvidiaSmi.Place(gpu.uuid(), instance.index()), new NvidiaSmi.InstanceName("", path));
            devices.add(new Device(
                    idOf(gpu, instance),
                    NvidiaGpuPlugin.RESOURCE,
                    nodes,
                    attributes(
                            gpu,
                            name.uuid(),
                            (gpu.model() + " MIG " + name.profile()).strip(),
                            instance.memoryMebibytes()),
                    gpu.fault()));
        });
        return devices;
    }

    /** MIG instances cannot use the links of their GPU. */
    private Map<String, String> attributes(Gpu gpu, String uuid, String model, OptionalInt memory) {
        Map<String, String> attributes = new HashMap<>(Map.of(UUID, uuid, "model", model));
        memory.ifPresent(mebibytes -> attributes.put("memory-mb", Integer.toString(mebibytes)));
        attributes.put("link-group", gpu.isPartitioned() ? "" : interconnect.linkGroupOf(idOf(gpu.minor())));
        attributes.put("numa-nodes", interconnect.numaNodesOf(idOf(gpu.minor())));
        attributes.values().removeIf(String::isEmpty);
        return attributes;
    }

    private Device ifAllowed(int minor, Device device) {
        return settings.allowed().isEmpty() || settings.allowed().containsKey(minor)
                ? device
                : device.withheldBecause(GpuSettings.ALLOWED + " does not list it");
    }

    /** Asks once for each set of GPUs. Without an answer, the links that were known stay. */
    private void learnInterconnect(NvidiaSmi smi, NvidiaSmi.Listing listing) throws IOException {
        List<String> ids = listing.gpus().stream().map(gpu -> idOf(gpu.minor())).toList();
        if (ids.size() < 2 || ids.equals(connected)) {
            return;
        }
        connected = ids;
        try {
            interconnect = Interconnect.parse(smi.topology(), ids).orElse(interconnect);
        } catch (Tool.Failure e) {
            connected = List.of();
        }
    }
}
