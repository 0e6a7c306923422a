package dev.bobbin.device.adapter;

import java.io.IOException;
import java.lang.reflect.InvocationTargetException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;
import org.apache.hadoop.yarn.server.nodemanager.api.deviceplugin.Device;
import org.apache.hadoop.yarn.server.nodemanager.api.deviceplugin.DevicePlugin;
import org.apache.hadoop.yarn.server.nodemanager.api.deviceplugin.DevicePluginScheduler;
import org.apache.hadoop.yarn.server.nodemanager.api.deviceplugin.DeviceRuntimeSpec;
import org.apache.hadoop.yarn.server.nodemanager.api.deviceplugin.YarnRuntimeType;
import org.jspecify.annotations.Nullable;

/** One loaded version of a vendor's plugin, called by one thread at a time. Devices are named by their ids. */
final class Vendor {
    private final String className;
    private final ClassLoader loader;
    private final DevicePlugin plugin;
    private final String resourceType;

    /** Includes those that have vanished, which a container may still hold. */
    private final Map<String, Device> known = new HashMap<>();

    /** Loads the class, and asks it what it offers. */
    Vendor(String className, List<ClassPath.Element> classPath) throws IOException {
        this.className = className;
        loader = VendorClassLoader.of(className, classPath);
        if (loader.getResource(className.replace('.', '/') + ".class") == null) {
            throw new IOException(className + " is in none of the " + classPath.size()
                    + " jars and folders on the class path; add its jar to " + ClassPath.KEY);
        }
        Object instance = call(
                "its constructor",
                () -> loader.loadClass(className).getConstructor().newInstance());
        if (!(instance instanceof DevicePlugin created)) {
            throw new IOException(className + " does not implement " + DevicePlugin.class.getName());
        }
        plugin = created;
        resourceType = call(
                "getRegisterRequestInfo",
                () -> given(created.getRegisterRequestInfo()).getResourceName());
    }

    String resourceType() {
        return resourceType;
    }

    synchronized List<Device> devices() throws IOException {
        List<Device> devices = call("getDevices", () -> List.copyOf(new TreeSet<>(given(plugin.getDevices()))));
        if (devices.stream().map(Vendor::idOf).distinct().count() < devices.size()) {
            throw new IOException(className + " gives two devices the same id: " + devices);
        }
        devices.forEach(device -> known.put(idOf(device), device));
        return devices;
    }

    /** Empty if the vendor leaves the choice to the node. */
    synchronized Optional<List<String>> choose(List<String> free, int count, Map<String, String> environment)
            throws IOException {
        if (!(plugin instanceof DevicePluginScheduler scheduler)) {
            return Optional.empty();
        }
        List<String> chosen = call(
                "allocateDevices",
                () -> given(scheduler.allocateDevices(named(free), count, environment)).stream()
                        .sorted()
                        .map(Vendor::idOf)
                        .distinct()
                        .toList());
        if (chosen.size() != count || !free.containsAll(chosen)) {
            throw new IOException(
                    className + " was asked for " + count + " of the devices " + free + ", and chose " + chosen);
        }
        return Optional.of(chosen);
    }

    /** As in Hadoop, a Docker container is announced twice: first like any other. */
    synchronized Optional<DeviceRuntimeSpec> allocate(List<String> ids, boolean isDocker) throws IOException {
        if (!known.keySet().containsAll(ids)) {
            throw new IOException(className + " no longer lists all of the devices " + ids);
        }
        Optional<DeviceRuntimeSpec> spec = allocate(ids, YarnRuntimeType.RUNTIME_DEFAULT);
        return isDocker ? allocate(ids, YarnRuntimeType.RUNTIME_DOCKER) : spec;
    }

    private Optional<DeviceRuntimeSpec> allocate(List<String> ids, YarnRuntimeType runtime) throws IOException {
        return call("onDevicesAllocated", () -> Optional.ofNullable(plugin.onDevicesAllocated(named(ids), runtime)));
    }

    synchronized void release(List<String> ids) throws IOException {
        call("onDevicesReleased", () -> {
            plugin.onDevicesReleased(named(ids));
            return ids;
        });
    }

    static String idOf(Device device) {
        return Integer.toString(device.getId());
    }

    private Set<Device> named(List<String> ids) {
        return ids.stream().map(known::get).filter(Objects::nonNull).collect(Collectors.toCollection(TreeSet::new));
    }

    private static <T> T given(@Nullable T answer) {
        return Objects.requireNonNull(answer, "it returned null");
    }

    private <T> T call(String method, Callable<T> body) throws IOException {
        Thread thread = Thread.currentThread();
        ClassLoader before = thread.getContextClassLoader();
        thread.setContextClassLoader(loader);
        try {
            return body.call();
        } catch (Exception | LinkageError e) {
            boolean isWrapped = e instanceof InvocationTargetException || e instanceof ExceptionInInitializerError;
            Throwable cause = isWrapped && e.getCause() != null ? e.getCause() : e;
            String remedy = cause instanceof NoClassDefFoundError
                    ? "; add the libraries that it needs, such as the output of 'hadoop classpath', to " + ClassPath.KEY
                    : "";
            // Not as the cause: a kept exception would keep the vendor's classes loaded.
            throw new IOException(className + " failed in " + method + ": " + cause + remedy);
        } finally {
            thread.setContextClassLoader(before);
        }
    }
}
