package dev.bobbin.device.cdi;

import dev.bobbin.api.device.ContainerEdits;
import dev.bobbin.api.device.Device;
import dev.bobbin.api.device.DeviceAccess;
import dev.bobbin.api.device.DeviceDriver;
import dev.bobbin.api.device.DeviceHost;
import dev.bobbin.api.device.DeviceShare;
import dev.bobbin.api.device.DeviceUser;
import dev.bobbin.device.cdi.spec.CdiCatalog;
import dev.bobbin.device.cdi.spec.CdiFolders;
import dev.bobbin.device.cdi.spec.VendorTypes;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Reads the files anew for each check and each container. */
final class CdiDriver implements DeviceDriver {
    private static final int MOST_DEVICES = 4096;

    private final List<Path> paths;
    private final VendorTypes types;
    private volatile @Nullable CdiFolders folders;
    private volatile List<String> faults = List.of();

    CdiDriver(List<Path> paths, VendorTypes types) {
        this.paths = paths;
        this.types = types;
    }

    @Override
    public void start(DeviceHost host) throws IOException {
        folders = new CdiFolders(paths, host);
    }

    private CdiCatalog read() throws IOException {
        return Objects.requireNonNull(folders, "It has not been started").read(types::isDeclared);
    }

    @Override
    public List<Device> discover() throws IOException {
        CdiCatalog catalog = read();
        Map<String, List<CdiCatalog.Entry>> byKind = catalog.entries().stream()
                .collect(Collectors.groupingBy(CdiCatalog.Entry::kind, TreeMap::new, Collectors.toList()));
        List<String> found = new ArrayList<>(catalog.faults());
        List<Device> devices = new ArrayList<>();
        byKind.forEach((kind, entries) -> {
            List<Device> ofKind = CdiInventory.of(entries, types.of(kind));
            if (devices.size() + ofKind.size() > MOST_DEVICES) {
                found.add("the " + ofKind.size() + " devices of " + kind + " are left out, since a plugin can have "
                        + MOST_DEVICES);
            } else {
                devices.addAll(ofKind);
            }
        });
        new TreeSet<>(types.mapped().keySet())
                .stream()
                        .filter(kind -> !types.isIgnored(kind) && !byKind.containsKey(kind))
                        .forEach(kind -> found.add("no file in " + paths + " has the kind " + kind));
        faults = List.copyOf(found);
        return devices;
    }

    @Override
    public List<String> faults(DeviceHost host) {
        return faults;
    }

    @Override
    public DeviceAccess prepare(List<DeviceShare> shares, DeviceUser container) throws IOException {
        return prepareEdits(shares, container).access();
    }

    @Override
    public ContainerEdits prepareEdits(List<DeviceShare> shares, DeviceUser container) throws IOException {
        CdiCatalog catalog = read();
        List<Device> held = shares.stream().map(DeviceShare::device).toList();
        for (Device device : held) {
            // Otherwise the name could now stand for a device that another container has.
            List<Path> files = catalog.editsOf(List.of(device.id())).files().stream()
                    .map(CdiInventory::resolved)
                    .toList();
            if (!files.containsAll(device.nodes())) {
                throw new IOException("the files of " + device.id() + " have changed since it was assigned");
            }
        }
        return VendorTypes.variablesFor(shares)
                .and(catalog.editsOf(held.stream().map(Device::id).toList()).applyTo(container));
    }
}
