package dev.bobbin.node.device;

import dev.bobbin.api.device.Device;
import dev.bobbin.api.device.DeviceHost;
import dev.bobbin.api.settings.Setting;
import dev.bobbin.config.Configuration;
import dev.bobbin.host.AvailablePlugin;
import dev.bobbin.host.PluginExecutor;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The installed versions of one plugin, of which the newest that works runs. A version that fails for a device's or a
 * setting's sake is tried again at each check. One with a defect runs only if no other can.
 * The version that runs is forgiven a few slow checks in a row, which change nothing.
 */
final class DriverVersions {
    private static final Logger LOG = LoggerFactory.getLogger(DriverVersions.class);
    private static final int SLOW_CHECKS_FORGIVEN = 2;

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
    private record Started(Map<String, String> settings, Optional<Driver> driver) {}

    private final String name;
    private final PluginExecutor executor;
    private final DeviceSettings limits;
    private final DeviceHost host;
    private final Set<Driver> running = ConcurrentHashMap.newKeySet();
    private volatile boolean isStopped;
    private final Map<AvailablePlugin, Started> started = new HashMap<>();
    private final Map<AvailablePlugin, String> demoted = new HashMap<>();
    private volatile State state = State.OFF;
    /** The version whose answer the state is. */
    private Optional<AvailablePlugin> answering = Optional.empty();

    private int slowChecks;

    DriverVersions(String name, PluginExecutor executor, DeviceSettings limits, DeviceHost host) {
        this.name = name;
        this.executor = executor;
        this.limits = limits;
        this.host = host;
    }

    State state() {
        return state;
    }

    /** Holds a defect against a version, from the next check on. */
    synchronized void demote(AvailablePlugin version, String cause) {
        demoted.put(version, cause);
    }

    /** Finds the devices anew. It reads what is installed, newest first, only once an earlier check has ended. */
    synchronized void check(Supplier<List<AvailablePlugin>> installed, Supplier<Configuration> configuration) {
        List<AvailablePlugin> versions = installed.get();
        answering = answering.filter(versions::contains);
        started.keySet().retainAll(versions);
        demoted.keySet().retainAll(versions);
        State next = versions.isEmpty() ? State.OFF : discover(versions, configuration.get());
        next.faults().stream().filter(fault -> !state.faults().contains(fault)).forEach(LOG::warn);
        if (!next.version().equals(state.version())) {
            LOG.info(
                    "The device plugin {} {}",
                    name,
                    next.version().map("runs in version "::concat).orElse("has stopped"));
        }
        state = next;
        // A version that has given way starts afresh if it is needed again.
        answering.ifPresent(version ->
                versions.stream().skip(versions.indexOf(version) + 1L).forEach(started::remove));
        retireAllBut(Stream.concat(started.values().stream().map(Started::driver), Stream.of(next.driver()))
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
                if (driver.isPresent()) {
                    failing = failing.or(() -> driver);
                    List<Device> devices = driver.get().discover();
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

    /** Changed settings get a new driver. If they are refused, the one that has the earlier settings carries on. */
    private Optional<Driver> driverOf(AvailablePlugin version, Configuration configuration, Set<String> faults)
            throws DriverFault {
        Map<String, String> settings =
                configuration.settings().all().stream().collect(Collectors.toMap(Setting::key, Setting::value));
        Started earlier = started.get(version);
        if (earlier != null && earlier.settings().equals(settings)) {
            return earlier.driver();
        }
        try {
            Optional<Driver> driver = Driver.start(new DriverGuard(executor, version), limits, configuration, host);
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
