package dev.bobbin.node.device;

import dev.bobbin.api.device.Device;
import dev.bobbin.api.device.DeviceHost;
import dev.bobbin.api.plugin.PluginKind;
import dev.bobbin.api.resource.ResourceTypes;
import dev.bobbin.config.Configuration;
import dev.bobbin.host.AvailablePlugin;
import dev.bobbin.host.PluginCatalog;
import dev.bobbin.host.PluginExecutor;
import dev.bobbin.node.DeviceStatus;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Asks every device plugin what it finds, and keeps the list of devices and the inventory true to the answers. Thread-safe. */
final class DeviceDiscovery {
    private static final Logger LOG = LoggerFactory.getLogger(DeviceDiscovery.class);

    private final PluginCatalog catalogue;
    private final Supplier<Configuration> configuration;
    private final DeviceSettings settings;
    private final DeviceEligibility eligibility;
    private final DeviceAllocations allocations;
    private final Function<String, DeviceHost> hosts;
    private final Runnable onChange;
    private final DriverVersions.Shared shared;
    private final Map<String, DriverVersions> plugins = new ConcurrentSkipListMap<>();
    // The plugin that counts each type: the first to find one, for as long as it lists any.
    private final Map<String, String> owners = new LinkedHashMap<>();
    private final Set<String> deviceTypes;
    private volatile Inventory inventory;

    /** {@code onChange} runs after each plugin's answer. */
    DeviceDiscovery(
            PluginCatalog catalogue,
            Supplier<Configuration> configuration,
            DeviceSettings settings,
            DeviceEligibility eligibility,
            DeviceAllocations allocations,
            DriverRecords records,
            Function<String, DeviceHost> hosts,
            Runnable onChange) {
        this.catalogue = catalogue;
        this.configuration = configuration;
        this.settings = settings;
        this.eligibility = eligibility;
        this.allocations = allocations;
        this.hosts = hosts;
        this.onChange = onChange;
        shared = new DriverVersions.Shared(
                catalogue, configuration, new PluginExecutor(), settings, records, allocations::hasHolders);
        deviceTypes = new HashSet<>(settings.expectedTypes());
        inventory = Inventory.of(deviceTypes, List.of(), List.of(), settings.sharesGpus());
    }

    Inventory inventory() {
        return allocations.census().complete(inventory);
    }

    /** The plugins that are installed, and those that were. */
    Set<String> names() {
        Set<String> names = new TreeSet<>(plugins.keySet());
        offers().forEach(offer -> names.add(offer.name()));
        return names;
    }

    private Stream<AvailablePlugin> offers() {
        return catalogue.offers().stream().filter(offer -> offer.kind() == PluginKind.DEVICE);
    }

    /** Returns when the plugin has answered, or has been given up. */
    void check(String name) {
        versionsOf(name).check();
        updateInventory();
        allocations.sample(name);
        onChange.run();
    }

    DriverVersions versionsOf(String name) {
        return plugins.computeIfAbsent(name, key -> new DriverVersions(key, shared, hosts.apply(key)));
    }

    /** The files of devices that are listed now, or were. */
    Set<Path> knownFiles() {
        return shared.records().files();
    }

    /** Stops every driver, for good. */
    void stop() {
        plugins.values().forEach(DriverVersions::stop);
    }

    private synchronized void updateInventory() {
        Map<String, DriverVersions.State> states = new TreeMap<>();
        plugins.forEach((name, plugin) -> states.put(name, plugin.state()));
        owners.entrySet()
                .removeIf(owner -> Objects.requireNonNull(states.get(owner.getValue())).devices().stream()
                        .noneMatch(device -> device.resourceType().equals(owner.getKey())));
        ResourceTypes types = configuration.get().resourceTypes();
        List<NodeDevice> listed = new ArrayList<>();
        states.forEach((name, state) -> {
            for (Device device : state.devices()) {
                String owner = owners.computeIfAbsent(device.resourceType(), type -> name);
                listed.add(new NodeDevice(
                        name,
                        owner.equals(name)
                                ? eligibility.check(device, types)
                                : device.withheldBecause(name + " offers this type, which " + owner + " does already"),
                        state.readings().getOrDefault(device.id(), DeviceReadings.NONE)));
            }
        });
        // Where two plugins list one id, the owner's device counts.
        listed.sort(Comparator.comparing(each -> !each.plugin().equals(owners.get(each.type()))));
        withholdOffersOfOthersFiles(listed);
        owners.keySet().stream().filter(DeviceEligibility::canBeDevice).forEach(deviceTypes::add);
        List<String> faults = states.values().stream()
                .flatMap(state -> state.faults().stream())
                .toList();
        Inventory next = Inventory.of(deviceTypes, listed, faults, settings.sharesGpus());
        next.faults().stream()
                .filter(fault -> !faults.contains(fault) && !inventory.faults().contains(fault))
                .forEach(LOG::warn);
        allocations.update(listed);
        inventory = next;
    }

    /** A file stays with the plugin that was first to find a type, or two containers could each get it under one name. */
    private void withholdOffersOfOthersFiles(List<NodeDevice> listed) {
        List<String> precedence = List.copyOf(owners.values());
        Map<String, List<NodeDevice>> usable =
                listed.stream().filter(NodeDevice::isUsable).collect(Collectors.groupingBy(NodeDevice::plugin));
        listed.replaceAll(each -> precedence.stream()
                .limit(each.isUsable() ? precedence.indexOf(each.plugin()) : 0)
                .flatMap(earlier -> usable.getOrDefault(earlier, List.of()).stream())
                .filter(other -> other.overlaps(each))
                .findFirst()
                .map(other -> new NodeDevice(
                        each.plugin(),
                        each.device().withheldBecause(other.plugin() + " offers its files already, as " + other.type()),
                        each.readings()))
                .orElse(each));
    }

    /** What the plugins that have no device for a container put in its environment. */
    Map<String, String> environmentOfAllBut(Set<String> names) {
        Map<String, String> environment = new HashMap<>();
        plugins.keySet().stream()
                .filter(name -> !names.contains(name))
                .flatMap(name -> versionsOf(name).releasing().stream())
                .forEach(driver -> environment.putAll(driver.environmentOfOthers()));
        return environment;
    }

    List<DeviceStatus.Driver> describe() {
        return offers().map(AvailablePlugin::name)
                .distinct()
                .map(name -> {
                    DriverVersions plugin = versionsOf(name);
                    DriverVersions.State state = plugin.state();
                    return new DeviceStatus.Driver(
                            name,
                            state.version(),
                            state.faults(),
                            plugin.proven(),
                            state.driver().map(Driver::readied).orElse(0L),
                            state.driver().map(Driver::failed).orElse(0L));
                })
                .toList();
    }

    private Optional<Driver> driver(String name) {
        return versionsOf(name).state().driver();
    }

    /** A call into a driver. */
    interface Call<T> {
        T on(Driver driver) throws DriverFault;
    }

    /** Calls the version that runs. If that shows a defect or fails its trial, an earlier one serves the container. */
    <T> T call(String name, Call<T> call) throws IOException {
        Driver driver = driver(name).orElseThrow(() -> new IOException("The plugin " + name + " has been removed."));
        try {
            return call.on(driver);
        } catch (DriverFault fault) {
            if (!fault.isDefect()) {
                // If the proven version fails too, the fault is the container's or a device's.
                T answer = call.on(versionsOf(name).standInFor(driver).orElseThrow(() -> fault));
                demote(driver, fault);
                return answer;
            }
            demote(driver, fault);
            return call.on(driver(name)
                    .filter(next -> !next.offer().equals(driver.offer()))
                    .orElseThrow(() -> fault));
        }
    }

    private void demote(Driver driver, DriverFault fault) {
        LOG.warn("{}", fault.getMessage());
        versionsOf(driver.offer().name()).demote(driver.offer(), String.valueOf(fault.getMessage()));
        check(driver.offer().name());
    }
}
