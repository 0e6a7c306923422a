package dev.bobbin.testkit.conformance;

import dev.bobbin.api.cluster.ContainerId;
import dev.bobbin.api.device.Device;
import dev.bobbin.api.device.DeviceDriver;
import dev.bobbin.api.device.DeviceHost;
import dev.bobbin.api.device.DevicePlugin;
import dev.bobbin.api.device.DeviceShare;
import dev.bobbin.api.device.DeviceUser;
import dev.bobbin.api.plugin.PluginContext;
import dev.bobbin.config.Configuration;
import dev.bobbin.config.SiteFiles;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;

/** A folder in which a device plugin is tried without a NodeManager: its settings, and scripts in place of its tools. */
public final class DeviceBench {
    private final Path folder;
    private final Map<String, String> settings = new LinkedHashMap<>();
    private final List<String> warnings = new CopyOnWriteArrayList<>();

    public DeviceBench(Path folder) {
        this.folder = folder;
    }

    public DeviceBench set(String key, Object value) {
        settings.put(key, value.toString());
        return this;
    }

    /** Writes a file in the folder. */
    public Path write(String name, String text) {
        try {
            Path file = folder.resolve(name);
            Files.createDirectories(file.getParent());
            return Files.writeString(file, text);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Writes a shell script, which runs in the folder. */
    public Path script(String name, String commands) {
        Path file = write(name, "#!/bin/sh\ncd '" + folder + "'\n" + commands + "\n");
        if (!file.toFile().setExecutable(true)) {
            throw new IllegalStateException(file + " cannot be made executable");
        }
        return file;
    }

    /** The settings so far, as read from a {@code yarn-site.xml}. */
    public PluginContext context() {
        try {
            SiteFiles.write(folder.resolve("yarn-site.xml"), settings);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return Configuration.load(folder).pluginContext(warnings::add);
    }

    /** For {@link DeviceDriver#start}. All drivers of this bench share a state folder, as those of one node do. */
    public DeviceHost host(Runnable onChange) {
        return new BenchHost(folder.resolve("state"), onChange);
    }

    /** The checks that a plugin fails under the settings so far, or that could not be tried. */
    public List<Verdict.Finding> checksNotPassed(DevicePlugin plugin) throws IOException, InterruptedException {
        return Conformance.check(plugin, settings).findings().stream()
                .filter(finding -> finding.result() != Verdict.Result.PASSED)
                .toList();
    }

    /** What plugins have warned of. */
    public List<String> warnings() {
        return List.copyOf(warnings);
    }

    /** A container that is a process of the host, with its devices isolated. */
    public static DeviceUser container(Map<String, String> environment, Map<String, Path> files) {
        return new DeviceUser(ContainerId.parse("container_1_0001_01_000002"), environment, files, false, true);
    }

    public static DeviceUser container(boolean isDocker, boolean isIsolated) {
        return new DeviceUser(container(Map.of(), Map.of()).id(), Map.of(), Map.of(), isDocker, isIsolated);
    }

    /** All of each device. */
    public static List<DeviceShare> whole(List<Device> devices) {
        return devices.stream()
                .map(device -> new DeviceShare(device, DeviceShare.WHOLE))
                .toList();
    }
}
