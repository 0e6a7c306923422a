package dev.bobbin.api.device;

import java.io.IOException;
import java.io.InterruptedIOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.TimeoutException;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/** One driver made of several, each for one resource type. When one cannot discover its devices, the others go on. */
public final class DriversByType implements DeviceDriver {
    private static final int SLOW_CHECKS_FORGIVEN = 2;

    private final Map<String, DeviceDriver> drivers;
    private final Consumer<String> warnings;
    private final Map<String, List<Device>> lastFound = new HashMap<>();
    private final Map<String, String> failures = new LinkedHashMap<>();
    private final Map<String, Integer> slowChecks = new HashMap<>();

    /** {@code warnings} hears of each new cause for which one of the drivers fails. */
    public DriversByType(Map<String, DeviceDriver> drivers, Consumer<String> warnings) {
        this.drivers = new TreeMap<>(drivers);
        this.warnings = warnings;
    }

    /**
     * The devices that a failing driver last found are withheld; if it has never answered, one called {@code unknown} carries
     * the cause. Fails only if all drivers do. A driver that only runs out of time fails with the third check in a row.
     */
    @Override
    public synchronized List<Device> discover() throws IOException {
        List<Device> devices = new ArrayList<>();
        List<String> news = new ArrayList<>();
        for (Map.Entry<String, DeviceDriver> entry : drivers.entrySet()) {
            String type = entry.getKey();
            try {
                List<Device> found = discover(type, entry.getValue());
                devices.addAll(found);
                lastFound.put(type, found);
                failures.remove(type);
            } catch (InterruptedIOException e) {
                throw e;
            } catch (IOException e) {
                String cause = type + ": " + e.getMessage();
                lastFound
                        .getOrDefault(type, List.of(Device.of("unknown", type, List.of())))
                        .forEach(device -> devices.add(device.withheldBecause(cause)));
                if (!cause.equals(failures.put(type, cause))) {
                    news.add(cause);
                }
            }
        }
        if (!failures.isEmpty() && failures.size() == drivers.size()) {
            throw new IOException(String.join("\n", failures.values()));
        }
        news.forEach(warnings);
        return devices;
    }

    private List<Device> discover(String type, DeviceDriver driver) throws IOException {
        try {
            List<Device> found = driver.discover();
            slowChecks.remove(type);
            return found;
        } catch (IOException e) {
            if (!(e.getCause() instanceof TimeoutException)
                    || failures.containsKey(type)
                    || slowChecks.merge(type, 1, Integer::sum) > SLOW_CHECKS_FORGIVEN) {
                throw e;
            }
            warnings.accept(type + ": " + e.getMessage());
            List<Device> last = lastFound.get(type);
            // After a change of settings the node has devices on offer that this driver has yet to see.
            return last == null ? driver.discover() : last;
        }
    }

    @Override
    public List<Device> choose(List<Device> free, int count, DeviceUser container) {
        return count == 0 ? List.of() : driverOf(free.get(0).resourceType()).choose(free, count, container);
    }

    @Override
    public DeviceAccess prepare(List<DeviceShare> shares, DeviceUser container) throws IOException {
        return prepareEdits(shares, container).access();
    }

    @Override
    public ContainerEdits prepareEdits(List<DeviceShare> shares, DeviceUser container) throws IOException {
        Map<String, List<DeviceShare>> held = byType(shares);
        Map<String, String> environment = new HashMap<>();
        drivers.forEach((type, driver) -> {
            if (!held.containsKey(type)) {
                environment.putAll(driver.environmentOfOthers());
            }
        });
        ContainerEdits all = ContainerEdits.of(DeviceAccess.of(environment));
        Set<String> runtimes = new TreeSet<>();
        for (Map.Entry<String, List<DeviceShare>> ofType : held.entrySet()) {
            ContainerEdits edits = driverOf(ofType.getKey()).prepareEdits(ofType.getValue(), container);
            all = all.and(edits);
            edits.access().dockerRuntime().ifPresent(runtimes::add);
        }
        if (runtimes.size() > 1) {
            throw new IOException("This container's devices need different Docker runtimes: " + runtimes);
        }
        return all;
    }

    @Override
    public Map<String, String> environmentOfOthers() {
        Map<String, String> environment = new HashMap<>();
        drivers.values().forEach(driver -> environment.putAll(driver.environmentOfOthers()));
        return environment;
    }

    /** Every driver is told, even if an earlier one fails. A type that is no longer configured has none to tell. */
    @Override
    public void release(List<DeviceShare> shares) throws IOException {
        List<String> causes = new ArrayList<>();
        byType(shares).forEach((type, ofType) -> {
            try {
                if (drivers.containsKey(type)) {
                    driverOf(type).release(ofType);
                }
            } catch (IOException e) {
                causes.add(type + ": " + e.getMessage());
            }
        });
        if (!causes.isEmpty()) {
            throw new IOException(String.join("\n", causes));
        }
    }

    @Override
    public Map<String, Double> utilisation() throws IOException {
        Map<String, Double> busy = new HashMap<>();
        for (DeviceDriver driver : drivers.values()) {
            busy.putAll(driver.utilisation());
        }
        return busy;
    }

    @Override
    public Map<String, List<DeviceMetric>> metrics(DeviceHost host) throws IOException {
        Map<String, List<DeviceMetric>> metrics = new HashMap<>();
        for (DeviceDriver driver : drivers.values()) {
            metrics.putAll(driver.metrics(host));
        }
        return metrics;
    }

    @Override
    public List<String> faults(DeviceHost host) {
        return drivers.values().stream()
                .flatMap(driver -> driver.faults(host).stream())
                .toList();
    }

    /** The drivers share the one state folder. */
    @Override
    public void start(DeviceHost host) throws IOException {
        for (DeviceDriver driver : drivers.values()) {
            driver.start(host);
        }
    }

    /** Every driver is stopped, even if an earlier one fails. */
    @Override
    public void stop(DeviceHost host) throws IOException {
        List<String> causes = new ArrayList<>();
        drivers.forEach((type, driver) -> {
            try {
                driver.stop(host);
            } catch (IOException e) {
                causes.add(type + ": " + e.getMessage());
            }
        });
        if (!causes.isEmpty()) {
            throw new IOException(String.join("\n", causes));
        }
    }

    private DeviceDriver driverOf(String type) {
        return Objects.requireNonNull(drivers.get(type), () -> "No driver is configured for " + type);
    }

    private static Map<String, List<DeviceShare>> byType(List<DeviceShare> shares) {
        return shares.stream()
                .collect(Collectors.groupingBy(
                        share -> share.device().resourceType(), TreeMap::new, Collectors.toList()));
    }
}
