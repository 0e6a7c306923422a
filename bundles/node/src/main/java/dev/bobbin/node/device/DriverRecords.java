package dev.bobbin.node.device;

import dev.bobbin.api.device.Device;
import dev.bobbin.api.resource.ResourceTypes;
import dev.bobbin.config.AtomicFiles;
import dev.bobbin.config.Configuration;
import dev.bobbin.daemon.store.Codec;
import dev.bobbin.host.AvailablePlugin;
import dev.bobbin.node.disk.FileTrees;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** What the node knows of each plugin that has had devices. It outlasts the plugin, the NodeManager and a boot. Thread-safe. */
final class DriverRecords {
    private static final Logger LOG = LoggerFactory.getLogger(DriverRecords.class);
    private static final int MOST_FILES = 16_384;

    /**
     * One plugin's.
     *
     * @param ran the version that answered last
     * @param usable how many devices of each type it offered
     * @param proven the last version that has got through its trial, or else the first that ran
     * @param files of all devices that the plugin has listed under the same settings, the latest first
     * @param settings the keys that it read
     * @param digest of their values
     */
    record Known(
            String ran,
            Map<String, Long> usable,
            String proven,
            List<Path> files,
            List<String> settings,
            String digest) {}

    private record Stored(Map<String, Known> plugins) {}

    private final Path file;
    private final Codec codec = new Codec(() -> ResourceTypes.DEFAULT);
    private final Map<String, Known> plugins = new ConcurrentHashMap<>();
    private boolean isSaved = true;

    DriverRecords(Path file) {
        this.file = file;
        try {
            if (Files.exists(file)) {
                plugins.putAll(
                        codec.decode(Files.readAllBytes(file), Stored.class).plugins());
            }
        } catch (IOException e) {
            LOG.warn("Cannot read {}, so devices are open until their plugins list them: {}", file, e.getMessage());
        }
    }

    static Map<String, Long> usable(List<Device> devices) {
        return devices.stream()
                .filter(device -> device.withheld().isEmpty())
                .collect(Collectors.groupingBy(Device::resourceType, TreeMap::new, Collectors.counting()));
    }

    Optional<Known> of(String plugin) {
        return Optional.ofNullable(plugins.get(plugin));
    }

    /** They stay closed to containers, whether or not a plugin lists them now. */
    Set<Path> files() {
        return plugins.values().stream()
                .flatMap(known -> known.files().stream())
                .collect(Collectors.toSet());
    }

    /** Notes an answer. Only an edit of the plugin's settings gives up the files that it no longer lists. */
    synchronized void note(
            AvailablePlugin version,
            List<Device> devices,
            String proven,
            SettingsRead read,
            Configuration configuration) {
        Optional<Known> before = of(version.name());
        if (before.isEmpty() && devices.isEmpty()) {
            return;
        }
        Stream<Path> kept =
                before
                        .filter(known -> known.digest().equals(SettingsRead.digest(known.settings(), configuration)))
                        .stream()
                        .flatMap(known -> known.files().stream());
        List<Path> files = Stream.concat(devices.stream().flatMap(device -> device.nodes().stream()), kept)
                .distinct()
                .limit(MOST_FILES)
                .toList();
        List<String> keys = read.keys();
        Known next = new Known(
                version.version(), usable(devices), proven, files, keys, SettingsRead.digest(keys, configuration));
        if (!next.equals(plugins.put(version.name(), next)) || !isSaved) {
            save();
        }
    }

    private void save() {
        try {
            AtomicFiles.write(file, codec.encode(new Stored(new TreeMap<>(plugins))));
            isSaved = true;
        } catch (IOException e) {
            if (isSaved) {
                LOG.warn("Cannot write {}, and will try again: {}", file, FileTrees.explain(e));
            }
            isSaved = false;
        }
    }
}
