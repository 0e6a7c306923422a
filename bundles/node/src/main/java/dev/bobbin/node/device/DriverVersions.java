package dev.bobbin.node.device;

import dev.bobbin.api.device.Device;
import dev.bobbin.api.device.DeviceHost;
import dev.bobbin.api.plugin.PluginKind;
import dev.bobbin.config.Configuration;
import dev.bobbin.host.AvailablePlugin;
import dev.bobbin.host.PluginCatalog;
import dev.bobbin.host.PluginExecutor;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The installed versions of one plugin, of which the newest that works runs. A version that fails for a device's or a
 * setting's sake is tried again at each check. One with a defect runs only if no other can.
 * The version that runs is forgiven a few slow checks in a row, which change nothing.
 *
 * <p>An upgrade is on trial. It has a defect if it offers fewer devices than the version before it, or if among its first
 * containers it fails one that the last proven version can serve.
 */
final class DriverVersions {
    private static final Logger LOG = LoggerFactory.getLogger(DriverVersions.class);
    private static final int SLOW_CHECKS_FORGIVEN = 2;
    private static final int CONTAINERS_OF_TRIAL = 10;

    /**
     * The outcome of a check.
     *
     * @param driver stays while no version works, so that devices can still be released and hidden
     * @param devices withheld while no version works
     */
    record State(
            Optional<Driver> driver, List<Device> devices, Map<String, DeviceReadings> readings, List<String> faults) {
        static final State OFF = new State(Optional.empty(), List.of(), Map.of(), List.of());

        Optional<String> version() {
            return driver.map(running -> running.offer().version());
        }
    }

    /** What a version made of some settings. */
    private record Started(SettingsRead settings, Optional<Driver> driver) {}

    /** What the versions of all of a node's plugins share. The configuration is as it is on disk by now. */
    record Shared(
            PluginCatalog catalogue,
            Supplier<Configuration> configuration,
            PluginExecutor executor,
            DeviceSettings limits,
            DriverRecords records,
            Predicate<String> hasHolders) {}

    private final String name;
    private final Shared node;
    private final DeviceHost host;
    private final Set<Driver> running = ConcurrentHashMap.newKeySet();
    private volatile boolean isStopped;
    private final Map<AvailablePlugin, Started> started = new HashMap<>();
    private final Map<AvailablePlugin, String> demoted = new HashMap<>();
    private final Set<AvailablePlugin> mayOfferFewer = new HashSet<>();
    /** The proven version's, once a trial has needed it. */
    private Optional<Driver> standIn = Optional.empty();
    /** The last that ran. After a removal it stays for as long as containers hold its devices. */
    private volatile Optional<Driver> releasing = Optional.empty();

    private volatile State state = State.OFF;
    /** The version whose answer the state is. */
    private Optional<AvailablePlugin> answering = Optional.empty();

    private int slowChecks;

    DriverVersions(String name, Shared node, DeviceHost host) {
        this.name = name;
        this.node = node;
        this.host = host;
    }

    State state() {
        return state;
    }

    /** The driver to which holders give their devices back. */
    Optional<Driver> releasing() {
        return releasing;
    }

    /** The version that an upgrade on trial can fall back on. */
    Optional<String> proven() {
        return node.records().of(name).map(DriverRecords.Known::proven);
    }

    /** Lets a version take over whatever it finds, from the next check on. */
    synchronized void allowFewerDevices(AvailablePlugin version) {
        mayOfferFewer.add(version);
        demoted.remove(version);
    }

    /** The proven version's driver, if one that has failed a container is on trial and that version works. */
    synchronized Optional<Driver> standInFor(Driver failed) {
        Optional<AvailablePlugin> proven = proven().flatMap(version -> earlier(version, failed.offer()));
        if (proven.isEmpty() || failed.readied() >= CONTAINERS_OF_TRIAL) {
            return Optional.empty();
        }
        try {
            standIn = driverOf(proven.get(), node.configuration().get(), new HashSet<>());
            if (standIn.isPresent() && !standIn.equals(state.driver())) {
                standIn.get().discover();
            }
            return standIn;
        } catch (DriverFault fault) {
            LOG.warn("{}", fault.getMessage());
            return Optional.empty();
        }
    }

    /** Newest first. */
    private List<AvailablePlugin> installed() {
        return node.catalogue().offers().stream()
                .filter(offer ->
                        offer.kind() == PluginKind.DEVICE && offer.name().equals(name))
                .toList();
    }

    private Optional<AvailablePlugin> earlier(String version, AvailablePlugin upgrade) {
        return installed().stream()
                .filter(offer -> offer.version().equals(version) && offer.isOlderThan(upgrade))
                .findFirst();
    }

    /** Holds a defect against a version, from the next check on. */
    synchronized void demote(AvailablePlugin version, String cause) {
        demoted.put(version, cause);
    }

    /** Finds the devices anew. It reads what is installed only once an earlier check has ended. */
    synchronized void check() {
        List<AvailablePlugin> versions = installed();
        answering = answering.filter(versions::contains);
        started.keySet().retainAll(versions);
        demoted.keySet().retainAll(versions);
        mayOfferFewer.retainAll(versions);
        State next = versions.isEmpty()
                ? State.OFF
                : discover(versions, node.configuration().get());
        next.faults().stream().filter(fault -> !state.faults().contains(fault)).forEach(LOG::warn);
        if (!next.version().equals(state.version())) {
            LOG.info(
                    "The device plugin {} {}",
                    name,
                    next.version().map("runs in version "::concat).orElse("has stopped"));
        }
        state = next;
        releasing = next.driver()
                .or(() -> releasing.filter(last -> node.hasHolders().test(name)));
        standIn = standIn.filter(driver -> versions.contains(driver.offer())
                && !next.driver().equals(Optional.of(driver))
                && proven().equals(Optional.of(driver.offer().version())));
        // A version that has given way starts afresh if it is needed again.
        answering.ifPresent(version -> versions.stream()
                .skip(versions.indexOf(version) + 1L)
                .filter(older -> !standIn.map(Driver::offer).equals(Optional.of(older)))
                .forEach(started::remove));
        retireAllBut(Stream.concat(started.values().stream().map(Started::driver), Stream.of(releasing))
                .flatMap(Optional::stream)
                .toList());
    }

    /** Does not wait for a check, which stops whatever it goes on to start. */
    void stop() {
        isStopped = true;
        retireAllBut(List.of());
    }

    private void retireAllBut(List<Driver> needed) {
        for (Driver driver : List.copyOf(running)) {
            if ((isStopped || !needed.contains(driver)) && running.remove(driver)) {
                driver.retire();
            }
        }
    }

    private State discover(List<AvailablePlugin> versions, Configuration configuration) {
        Set<String> faults = new LinkedHashSet<>();
        Map<AvailablePlugin, String> defects = new HashMap<>();
        Optional<Driver> failing = Optional.empty();
        for (AvailablePlugin version : inOrderOfPreference(versions)) {
            try {
                Optional<Driver> driver = driverOf(version, configuration, faults);
                failing = failing.or(() -> driver);
                List<Device> devices = driver.isPresent() ? driver.get().discover() : List.of();
                requireNoLoss(version, devices, configuration);
                if (driver.isPresent()) {
                    note(version, devices, driver.get().readied() >= CONTAINERS_OF_TRIAL, configuration);
                    answering = Optional.of(version);
                    slowChecks = 0;
                    demoted.putAll(defects);
                    // One that runs for want of a better starts afresh.
                    demoted.remove(version);
                    versions.subList(0, versions.indexOf(version)).stream()
                            .flatMap(newer -> Stream.ofNullable(demoted.get(newer)))
                            .forEach(faults::add);
                    return new State(driver, devices, measure(driver.get(), devices, faults), List.copyOf(faults));
                }
                if (faults.isEmpty()) {
                    note(version, devices, false, configuration);
                    answering = Optional.empty();
                    return State.OFF;
                }
            } catch (DriverFault fault) {
                if (answering.equals(Optional.of(version)) && forgives(fault)) {
                    return new State(state.driver(), state.devices(), Map.of(), state.faults());
                }
                String cause = String.valueOf(fault.getMessage());
                faults.add(cause);
                if (fault.isDefect()) {
                    defects.put(version, cause);
                }
            }
        }
        answering = Optional.empty();
        List<Device> inDoubt = state.devices().stream()
                .map(device -> device.withheldBecause("its plugin has failed"))
                .toList();
        return new State(failing, inDoubt, Map.of(), List.copyOf(faults));
    }

    /** Before an upgrade is blamed, the earlier version is asked again, since a device may just have failed. */
    private void requireNoLoss(AvailablePlugin version, List<Device> devices, Configuration configuration)
            throws DriverFault {
        Optional<DriverRecords.Known> known = node.records().of(name);
        Optional<AvailablePlugin> earlier = known.flatMap(last -> earlier(last.ran(), version));
        if (earlier.isEmpty() || mayOfferFewer.contains(version) || proven().equals(Optional.of(version.version()))) {
            return;
        }
        Optional<String> loss = loss(known.orElseThrow().usable(), devices);
        if (loss.isEmpty()) {
            return;
        }
        boolean isConfirmed = true;
        try {
            Optional<Driver> driver = driverOf(earlier.get(), configuration, new HashSet<>());
            loss = loss(DriverRecords.usable(driver.isPresent() ? driver.get().discover() : List.of()), devices);
        } catch (DriverFault fault) {
            isConfirmed = false;
        }
        if (loss.isPresent()) {
            throw new DriverFault(
                    "The plugin " + name + " " + version.version() + " offers fewer devices than "
                            + earlier.get().version() + ": " + loss.get(),
                    isConfirmed,
                    false);
        }
    }

    private static Optional<String> loss(Map<String, Long> before, List<Device> devices) {
        Map<String, Long> now = DriverRecords.usable(devices);
        return before.entrySet().stream()
                .filter(type -> now.getOrDefault(type.getKey(), 0L) < type.getValue())
                .map(type -> now.getOrDefault(type.getKey(), 0L) + " of " + type.getKey() + " in the place of "
                        + type.getValue())
                .findFirst();
    }

    private void note(AvailablePlugin version, List<Device> devices, boolean hasPassed, Configuration configuration) {
        String proven = proven().filter(last -> !hasPassed
                        && installed().stream()
                                .anyMatch(offer -> offer.version().equals(last)))
                .orElse(version.version());
        node.records()
                .note(
                        version,
                        devices,
                        proven,
                        Objects.requireNonNull(started.get(version)).settings(),
                        configuration);
    }

    private boolean forgives(DriverFault fault) {
        if (!fault.isSlow() || slowChecks >= SLOW_CHECKS_FORGIVEN) {
            return false;
        }
        slowChecks++;
        LOG.warn("{} (its devices stay as they were)", fault.getMessage());
        return true;
    }

    private List<AvailablePlugin> inOrderOfPreference(List<AvailablePlugin> versions) {
        return versions.stream()
                .sorted(Comparator.comparing(demoted::containsKey))
                .toList();
    }

    /** A change of the settings that it read gets a new driver. If they are refused, the one that has the earlier settings carries on. */
    private Optional<Driver> driverOf(AvailablePlugin version, Configuration configuration, Set<String> faults)
            throws DriverFault {
        Started earlier = started.get(version);
        if (earlier != null && earlier.settings().holdsIn(configuration)) {
            return earlier.driver();
        }
        try {
            SettingsRead settings = new SettingsRead(configuration);
            Optional<Driver> driver = Driver.start(
                    new DriverGuard(node.executor(), version), node.limits(), settings, host, node.catalogue());
            driver.ifPresent(running::add);
            started.put(version, new Started(settings, driver));
            return driver;
        } catch (DriverFault fault) {
            if (earlier == null || earlier.driver().isEmpty()) {
                throw fault;
            }
            faults.add(fault.getMessage() + " (it goes on with its earlier settings)");
            return earlier.driver();
        }
    }

    private static Map<String, DeviceReadings> measure(Driver driver, List<Device> devices, Set<String> faults) {
        try {
            faults.addAll(driver.faults());
            return devices.isEmpty() ? Map.of() : driver.measure(devices);
        } catch (DriverFault fault) {
            if (fault.isSlow()) {
                LOG.warn("{}", fault.getMessage());
            } else {
                faults.add(String.valueOf(fault.getMessage()));
            }
            return Map.of();
        }
    }
}
