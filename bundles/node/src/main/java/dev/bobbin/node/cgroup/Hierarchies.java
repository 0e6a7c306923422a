package dev.bobbin.node.cgroup;

import dev.bobbin.api.settings.Settings;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Finds, for each controller, the group beneath which the settings let a node make its own. */
final class Hierarchies {
    static final String VERSION = "bobbin.nodemanager.cgroups";
    static final String HADOOP = "yarn.nodemanager.linux-container-executor.cgroups.";

    private final String version;
    private final Optional<Path> mountPath;
    private final Optional<Path> version2Path;
    private final Optional<Path> hierarchy;

    /** Hadoop's default hierarchy holds only with its Linux executor, for which operators have prepared it. */
    Hierarchies(Settings settings, boolean hasLinuxExecutor) {
        version = settings.parse(VERSION, Hierarchies::version).orElse("auto");
        mountPath = settings.parse(HADOOP + "mount-path", Path::of);
        version2Path = settings.parse(HADOOP + "v2.mount-path", Path::of).or(() -> mountPath);
        hierarchy = settings.parse(HADOOP + "hierarchy", Hierarchies::beneathRoot)
                .or(() -> hasLinuxExecutor ? Optional.of(Path.of("hadoop-yarn")) : Optional.empty());
    }

    private static String version(String text) {
        String version = text.toLowerCase(Locale.ROOT);
        if (!Set.of("auto", "v1", "v2", "none").contains(version)) {
            throw new IllegalArgumentException("'" + text + "' is not one of auto, v1, v2 and none");
        }
        return version;
    }

    private static Path beneathRoot(String text) {
        Path path = Path.of(text.replaceFirst("^/+", "")).normalize();
        if (path.startsWith("..")) {
            throw new IllegalArgumentException("'" + text + "' leads out of the cgroup file system");
        }
        return path;
    }

    /**
     * Version 1 comes first: where a machine has both, that is the one that its other software uses.
     *
     * @throws IOException with the cause and the remedy, if no hierarchy has the controller
     */
    Cgroup parentFor(Controller controller) throws IOException {
        if (version.equals("none")) {
            throw new IOException(VERSION + " is none; set it to auto");
        }
        List<Mount> listed = Mount.listed(
                GroupFiles.lines(Path.of("/proc/self"), "mountinfo"),
                GroupFiles.lines(Path.of("/proc/self"), "cgroup"));
        List<Mount> candidates = new ArrayList<>();
        if (!version.equals("v2")) {
            within(mountPath, listed).filter(mount -> !mount.isVersion2()).forEach(candidates::add);
        }
        if (!version.equals("v1")) {
            within(version2Path, listed).filter(Mount::isVersion2).forEach(candidates::add);
        }
        Mount mount = candidates.stream()
                .filter(each -> each.has(controller))
                .findFirst()
                .orElseThrow(() -> new IOException(missing(controller)));
        return mount.group(hierarchy.map(mount.root()::resolve).orElse(mount.own()));
    }

    private static Stream<Mount> within(Optional<Path> path, List<Mount> listed) throws IOException {
        return (path.isPresent() ? Mount.at(path.get(), listed) : listed).stream();
    }

    private String missing(Controller controller) {
        Optional<Path> path = version.equals("v2") ? version2Path : mountPath;
        return "no cgroup" + (version.equals("auto") ? "" : " " + version) + " hierarchy for " + controller.label()
                + " is mounted" + path.map(place -> " at " + place).orElse("") + "; mount one"
                + (path.isPresent() ? ", or correct " + HADOOP + "mount-path" : "")
                + (version.equals("auto") ? "" : ", or set " + VERSION + " to auto");
    }
}
