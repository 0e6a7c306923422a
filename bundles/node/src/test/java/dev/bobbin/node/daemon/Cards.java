package dev.bobbin.node.daemon;

import dev.bobbin.api.device.ContainerEdits;
import dev.bobbin.api.device.Device;
import dev.bobbin.api.device.DeviceAccess;
import dev.bobbin.api.device.DeviceDriver;
import dev.bobbin.api.device.DevicePlugin;
import dev.bobbin.api.device.DeviceShare;
import dev.bobbin.api.device.DeviceUser;
import dev.bobbin.api.plugin.PluginContext;
import dev.bobbin.api.plugin.PluginKind;
import dev.bobbin.host.AvailablePlugin;
import dev.bobbin.host.PluginCatalog;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Collectors;

/**
 * A plugin whose GPUs are real device files with no driver behind them. Opening one fails either way: with "not permitted"
 * if a cgroup denies it, and with "No such device" if the kernel went on to look for the driver.
 */
final class Cards implements DevicePlugin, DeviceDriver {
    static final String GPU = "yarn.io/gpu";
    static final String DECLARATION = "yarn.resource-types=" + GPU;

    /** Linux keeps it for local experiments. */
    private static final int MAJOR = 60;

    private final List<Path> files = new CopyOnWriteArrayList<>();

    /** What holders get beyond their files. */
    volatile ContainerEdits edits = ContainerEdits.NONE;

    /** The type is "c" or "b". */
    static Path mknod(Path file, String type, int minor) throws IOException {
        Host.run("mknod", file, type, MAJOR, minor);
        return file;
    }

    /** A script that prints "open", "denied" or "missing" for each file. */
    static String tryEach(Path... files) {
        return Arrays.stream(files)
                .map(file -> "case $( (true <'" + file + "') 2>&1) in *'not permitted') echo denied;;"
                        + " *'No such device'*) echo open;; *'No such file'*) echo missing;; esac\n")
                .collect(Collectors.joining());
    }

    Path add(Path file) {
        files.add(file);
        return file;
    }

    PluginCatalog catalogue() {
        List<AvailablePlugin> offers =
                List.of(new AvailablePlugin(PluginKind.DEVICE, name(), Set.of(), "cards", "1.0.0", true, this));
        return () -> offers;
    }

    @Override
    public String name() {
        return "cards";
    }

    @Override
    public DeviceDriver create(PluginContext context) {
        return this;
    }

    @Override
    public List<Device> discover() {
        return files.stream()
                .map(file -> Device.of(file.getFileName().toString(), GPU, List.of(file)))
                .toList();
    }

    @Override
    public DeviceAccess prepare(List<DeviceShare> shares, DeviceUser container) {
        return DeviceAccess.of(Map.of("CARD", shares.get(0).device().id()));
    }

    @Override
    public ContainerEdits prepareEdits(List<DeviceShare> shares, DeviceUser container) {
        return ContainerEdits.of(prepare(shares, container)).and(edits);
    }
}
