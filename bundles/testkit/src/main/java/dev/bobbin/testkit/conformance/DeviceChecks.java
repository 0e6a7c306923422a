package dev.bobbin.testkit.conformance;

import static dev.bobbin.testkit.conformance.Check.require;

import dev.bobbin.api.cluster.ApplicationId;
import dev.bobbin.api.cluster.AttemptId;
import dev.bobbin.api.cluster.ContainerId;
import dev.bobbin.api.device.ContainerEdits;
import dev.bobbin.api.device.Device;
import dev.bobbin.api.device.DeviceAccess;
import dev.bobbin.api.device.DeviceDriver;
import dev.bobbin.api.device.DevicePlugin;
import dev.bobbin.api.device.DeviceShare;
import dev.bobbin.api.device.DeviceUser;
import dev.bobbin.api.resource.ResourceTypes;
import dev.bobbin.api.settings.ConfigurationException;
import dev.bobbin.testkit.conformance.CallMonitor.CallMode;
import dev.bobbin.testkit.conformance.Check.Skipped;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** What a device driver must do, tried on whatever it discovers on this machine. No device file is opened by the kit. */
final class DeviceChecks {
    static final List<Check> ALL = List.of(
            new Check(Check.STARTS, DeviceChecks::starts),
            StartedDrivers.check("describes its devices, or says why it cannot", DeviceChecks::describes),
            StartedDrivers.check("keeps each device's id, across calls and upgrades", DeviceChecks::keepsIds),
            StartedDrivers.check("chooses as many free devices as are asked for", DeviceChecks::chooses),
            StartedDrivers.check("prepares devices, and releases them after an upgrade", DeviceChecks::prepares),
            StartedDrivers.check("reports utilisation from 0 to 1, of its own devices", DeviceChecks::measures),
            StartedDrivers.check("takes calls from several threads at once", DeviceChecks::isThreadSafe));

    private static final Pattern VARIABLE = Pattern.compile("[A-Za-z_]\\w*");
    private static final Pattern RESOURCE_TYPE = Pattern.compile("([\\p{Alnum}.-]+/)?\\p{Alpha}[\\w.-]*");
    private static final int DISCOVERIES = 3;
    private static final int MOST_CHOSEN = 8;
    private static final int THREADS = 4;

    private DeviceChecks() {}

    /** A plugin that the settings leave off is tried all the same, but need not accept them. */
    private static void starts(PluginUnderTest subject) {
        boolean isEnabled = subject.monitor()
                .over(DevicePlugin.class, (DevicePlugin) subject.plugin(), CallMode.MAY_BLOCK)
                .isEnabled(subject.configuration().settings());
        try {
            subject.start(DeviceDriver.class);
        } catch (ConfigurationException e) {
            throw isEnabled ? e : new Skipped("The configuration does not enable it. " + e.getMessage());
        }
    }

    private static void describes(StartedDrivers drivers) {
        DeviceDriver driver = drivers.start();
        requireVariables("environmentOfOthers", driver.environmentOfOthers());
        List<Device> devices;
        try {
            devices = driver.discover();
        } catch (IOException e) {
            require(e.getMessage() != null, () -> "discover threw " + e + " without a message for the operator.");
            return;
        }
        Set<String> ids = new HashSet<>();
        for (Device device : devices) {
            require(!device.id().isBlank(), () -> "A device has a blank id.");
            require(ids.add(device.id()), () -> "Two devices have the id " + device.id() + ".");
            requireType(device.resourceType());
            requireAbsolute("The device " + device.id(), device.nodes());
        }
    }

    private static void requireType(String name) {
        require(
                RESOURCE_TYPE.matcher(name).matches()
                        && ResourceTypes.DEFAULT.indexOf(name).isEmpty(),
                () -> "'" + name + "' cannot be a device's resource type; one looks like example.com/widget.");
    }

    /** At least one device, or else the check cannot be tried. */
    private static List<Device> found(DeviceDriver driver) {
        try {
            List<Device> devices = driver.discover();
            if (devices.isEmpty()) {
                throw new Skipped("It finds no device on this machine, with this configuration.");
            }
            return devices;
        } catch (IOException e) {
            throw new Skipped("It finds no device on this machine: " + e.getMessage());
        }
    }

    /** The devices that a container may have, in a list for each resource type. */
    private static Collection<List<Device>> usable(DeviceDriver driver) {
        Map<String, List<Device>> byType = found(driver).stream()
                .filter(device -> device.withheld().isEmpty())
                .collect(Collectors.groupingBy(Device::resourceType, TreeMap::new, Collectors.toUnmodifiableList()));
        if (byType.isEmpty()) {
            throw new Skipped("It withholds all its devices.");
        }
        return byType.values();
    }

    private static void keepsIds(StartedDrivers drivers) throws IOException {
        DeviceDriver driver = drivers.start();
        Map<String, List<Path>> first = identities(found(driver));
        for (int round = 1; round <= DISCOVERIES; round++) {
            boolean isUpgraded = round == DISCOVERIES;
            Map<String, List<Path>> later = identities((isUpgraded ? drivers.start() : driver).discover());
            require(
                    later.equals(first),
                    () -> "discover gave " + first + ", and " + (isUpgraded ? "a new driver " : "then ") + later
                            + ". The node records who holds a device by its id.");
        }
    }

    private static Map<String, List<Path>> identities(List<Device> devices) {
        Map<String, List<Path>> files = new TreeMap<>();
        devices.forEach(device -> files.put(device.id(), device.nodes()));
        return files;
    }

    private static void chooses(StartedDrivers drivers) {
        DeviceDriver driver = drivers.start();
        Random random = new Random(1);
        for (List<Device> devices : usable(driver)) {
            int most = Math.min(devices.size(), MOST_CHOSEN);
            for (int count = 1; count <= most; count++) {
                requireChoice(driver, devices, count);
                for (int left = count; left <= most; left++) {
                    List<Device> free = new ArrayList<>(devices);
                    while (free.size() > left) {
                        free.remove(random.nextInt(free.size()));
                    }
                    requireChoice(driver, List.copyOf(free), count);
                }
            }
        }
    }

    private static void requireChoice(DeviceDriver driver, List<Device> free, int count) {
        List<String> chosen = ids(driver.choose(free, count, container(1, false, true)));
        require(
                chosen.size() == count
                        && Set.copyOf(chosen).size() == count
                        && ids(free).containsAll(chosen),
                () -> "Asked for " + count + " of " + ids(free) + ", it chose " + chosen + ".");
    }

    private static List<String> ids(List<Device> devices) {
        return devices.stream().map(Device::id).toList();
    }

    private static void prepares(StartedDrivers drivers) throws IOException {
        DeviceDriver driver = drivers.start();
        for (List<Device> devices : usable(driver)) {
            use(driver, driver, devices.subList(0, 1), container(1, false, false));
            use(driver, driver, devices, container(2, true, true));
            use(driver, drivers.start(), devices, container(3, false, true));
        }
    }

    private static void use(DeviceDriver driver, DeviceDriver releaser, List<Device> devices, DeviceUser container)
            throws IOException {
        List<DeviceShare> shares = DeviceBench.whole(devices);
        ContainerEdits edits = driver.prepareEdits(shares, container);
        DeviceAccess access = edits.access();
        releaser.release(shares);
        requireVariables("prepare", access.environment());
        requireAbsolute("prepare", access.sharedNodes());
        edits.files().forEach(file -> requireAbsolute("prepare", List.of(file.source(), file.target())));
        access.mounts().forEach(mount -> requireAbsolute("prepare", List.of(mount.source(), mount.target())));
    }

    private static void measures(StartedDrivers drivers) {
        DeviceDriver driver = drivers.start();
        List<String> ids = ids(found(driver));
        try {
            driver.utilisation().forEach((id, busy) -> {
                require(ids.contains(id), () -> "utilisation names " + id + ", which is none of " + ids + ".");
                require(busy >= 0 && busy <= 1, () -> "utilisation gave " + busy + " for " + id + ".");
            });
            driver.metrics(drivers.host())
                    .keySet()
                    .forEach(id ->
                            require(ids.contains(id), () -> "metrics names " + id + ", which is none of " + ids + "."));
        } catch (IOException e) {
            throw new Skipped("It cannot measure on this machine: " + e.getMessage());
        }
    }

    /** As on a node: some threads discover, while each of the others starts a container on a device of its own. */
    private static void isThreadSafe(StartedDrivers drivers) throws Exception {
        DeviceDriver driver = drivers.start();
        List<Device> devices = usable(driver).iterator().next();
        List<Future<?>> calls = new ArrayList<>();
        for (int number = 0; number < THREADS; number++) {
            calls.add(start(driver::discover));
            if (number < devices.size()) {
                List<Device> own = List.of(devices.get(number));
                DeviceUser container = container(number + 1, false, true);
                calls.add(start(() -> {
                    use(driver, driver, own, container);
                    return own;
                }));
            }
        }
        for (Future<?> call : calls) {
            call.get();
        }
    }

    private static Future<?> start(Callable<?> call) {
        FutureTask<?> task = new FutureTask<>(call);
        Thread thread = new Thread(task, "conformance-device");
        thread.setDaemon(true);
        thread.start();
        return task;
    }

    private static DeviceUser container(int number, boolean isDocker, boolean isIsolated) {
        ContainerId id = new ContainerId(new AttemptId(new ApplicationId(1, 1), 1), number);
        return new DeviceUser(id, Map.of(), Map.of(), isDocker, isIsolated);
    }

    private static void requireVariables(String method, Map<String, String> environment) {
        environment.forEach((name, value) -> require(
                VARIABLE.matcher(name).matches() && value.indexOf(0) < 0,
                () -> method + " gave the variable '" + name + "', which a shell cannot export."));
    }

    private static void requireAbsolute(String what, List<Path> paths) {
        paths.forEach(path -> require(path.isAbsolute(), () -> what + " has the relative path " + path + "."));
    }
}
