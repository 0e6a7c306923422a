package dev.bobbin.device.kubernetes;

import dev.bobbin.api.device.ContainerEdits;
import dev.bobbin.api.device.Device;
import dev.bobbin.api.device.DeviceAccess;
import dev.bobbin.api.device.DeviceDriver;
import dev.bobbin.api.device.DeviceHost;
import dev.bobbin.api.device.DeviceShare;
import dev.bobbin.api.device.DeviceUser;
import dev.bobbin.device.cdi.spec.VendorTypes;
import java.io.IOException;
import java.nio.file.FileSystemException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Offers what the registered plugins list. A device's id is its resource, an equals sign and the plugin's own id for it. */
final class KubernetesDriver implements DeviceDriver {
    static final int MOST_DEVICES = 4096;

    private final KubernetesSettings settings;
    private final Consumer<String> warnings;
    private volatile @Nullable Kubelet kubelet;
    private volatile List<String> faults = List.of();

    KubernetesDriver(KubernetesSettings settings, Consumer<String> warnings) {
        this.settings = settings;
        this.warnings = warnings;
    }

    @Override
    public void start(DeviceHost host) throws IOException {
        kubelet = new Kubelet(settings, host);
    }

    private Kubelet kubelet() {
        return Objects.requireNonNull(kubelet, "It has not been started");
    }

    /** Waits for no call to a plugin, so one that hangs holds up no other. */
    @Override
    public List<Device> discover() {
        Optional<String> socketFault = check();
        List<String> found = new ArrayList<>();
        socketFault.ifPresent(found::add);
        kubelet().lastRefusal().ifPresent(found::add);
        List<Device> devices = new ArrayList<>();
        kubelet().resources().forEach((name, resource) -> {
            List<Device> own = resource.devices();
            if (own.isEmpty()) {
                resource.fault().ifPresent(found::add);
            } else if (devices.size() + own.size() > MOST_DEVICES) {
                found.add("the " + own.size() + " devices of " + name + " are left out, since a plugin can have "
                        + MOST_DEVICES);
            } else {
                own.forEach(device ->
                        devices.add(socketFault.map(device::withheldBecause).orElse(device)));
            }
        });
        new TreeSet<>(settings.types().mapped().keySet())
                .stream()
                        .filter(name -> !settings.types().isIgnored(name)
                                && !kubelet().resources().containsKey(name))
                        .forEach(
                                name -> found.add("no plugin for " + name + " has registered in " + settings.folder()));
        faults = List.copyOf(found);
        return devices;
    }

    /** Not thrown, since the devices that are known must be listed in order to stay closed. */
    private Optional<String> check() {
        try {
            kubelet().check();
            return Optional.empty();
        } catch (FileSystemException e) {
            return Optional.of("cannot use " + settings.folder() + ": " + e);
        } catch (IOException e) {
            return Optional.of(String.valueOf(e.getMessage()));
        }
    }

    @Override
    public List<String> faults(DeviceHost host) {
        return faults;
    }

    /** A preference is advice: what it lacks is made up from the first free devices. */
    @Override
    public List<Device> choose(List<Device> free, int count, DeviceUser container) {
        Map<String, Device> byId = free.stream().collect(Collectors.toMap(Device::id, device -> device));
        Stream<Device> preferred = idsByResource(free).entrySet().stream()
                .filter(ids -> ids.getValue().size() >= count)
                .limit(1)
                .flatMap(ids ->
                        preferred(ids.getKey(), ids.getValue(), count).stream().map(id -> ids.getKey() + "=" + id))
                .flatMap(id -> Stream.ofNullable(byId.get(id)));
        return Stream.concat(preferred, free.stream()).distinct().limit(count).toList();
    }

    private List<String> preferred(String resource, List<String> free, int count) {
        try {
            return free.size() == count ? free : resource(resource).client().preferred(free, count);
        } catch (IOException e) {
            warnings.accept("The first free devices of " + resource + " are taken, because " + e.getMessage());
            return free;
        }
    }

    @Override
    public DeviceAccess prepare(List<DeviceShare> shares, DeviceUser container) throws IOException {
        return prepareEdits(shares, container).access();
    }

    @Override
    public ContainerEdits prepareEdits(List<DeviceShare> shares, DeviceUser container) throws IOException {
        ContainerEdits edits = VendorTypes.variablesFor(shares);
        for (Map.Entry<String, List<String>> ids :
                idsByResource(shares.stream().map(DeviceShare::device).toList()).entrySet()) {
            edits = edits.and(resource(ids.getKey()).prepare(ids.getValue(), container));
        }
        return edits;
    }

    private HostedResource resource(String name) throws IOException {
        return Optional.ofNullable(kubelet().resources().get(name))
                .orElseThrow(() -> new IOException("no plugin for " + name + " has registered"));
    }

    private static Map<String, List<String>> idsByResource(List<Device> devices) {
        return devices.stream()
                .map(device -> device.id().split("=", 2))
                .collect(Collectors.groupingBy(
                        parts -> parts[0], TreeMap::new, Collectors.mapping(parts -> parts[1], Collectors.toList())));
    }

    @Override
    public void stop(DeviceHost node) throws IOException {
        kubelet().close();
    }
}
