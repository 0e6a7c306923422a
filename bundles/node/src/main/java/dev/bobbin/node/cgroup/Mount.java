package dev.bobbin.node.cgroup;

import dev.bobbin.node.disk.FileTrees;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A hierarchy of cgroups, as this process sees it.
 *
 * @param controllers on version 2, those that its root has
 * @param own the directory of this process's group
 */
record Mount(boolean isVersion2, Set<String> controllers, Path root, Path own) {
    private static final Pattern ESCAPE = Pattern.compile("\\\\([0-7]{3})");

    /** Takes the lines of {@code /proc/self/mountinfo} and {@code /proc/self/cgroup}. */
    static List<Mount> listed(List<String> mountinfo, List<String> memberships) {
        List<Mount> mounts = new ArrayList<>();
        for (String line : mountinfo) {
            List<String> fields = List.of(line.split(" ", -1));
            int dash = fields.indexOf("-");
            String type = fields.get(dash + 1);
            if (type.equals("cgroup") || type.equals("cgroup2")) {
                Path root = path(fields.get(4));
                boolean isVersion2 = type.equals("cgroup2");
                List<String> controllers = isVersion2
                        ? GroupFiles.words(root, "cgroup.controllers")
                        : List.of(fields.get(dash + 3).split(",", -1));
                mounts.add(of(isVersion2, controllers, root, path(fields.get(3)), memberships));
            }
        }
        return mounts;
    }

    /** What is at a path that the operator names: version 2, or folders named after their controllers, as "cpu,cpuacct". */
    static List<Mount> at(Path path, List<Mount> listed) throws IOException {
        List<Mount> mounts = new ArrayList<>();
        List<Path> candidates = new ArrayList<>(List.of(path));
        candidates.addAll(FileTrees.list(path));
        for (Path candidate : candidates) {
            if (Files.isDirectory(candidate)) {
                Path real = candidate.toRealPath();
                listed.stream().filter(mount -> mount.root.equals(real)).forEach(mounts::add);
            }
        }
        return mounts;
    }

    /** The top is the group that is mounted, which inside a container is often not the hierarchy's root. */
    private static Mount of(
            boolean isVersion2, List<String> controllers, Path root, Path top, List<String> memberships) {
        Path own = memberships.stream()
                .map(line -> line.split(":", 3))
                .filter(fields ->
                        isVersion2 ? fields[1].isEmpty() : controllers.containsAll(List.of(fields[1].split(",", -1))))
                .map(fields -> Path.of(fields[2].replaceFirst("/" + V2Group.DAEMON + "$", "/")))
                .filter(group -> group.startsWith(top))
                .map(group -> root.resolve(top.relativize(group)))
                .findFirst()
                .orElse(root);
        return new Mount(isVersion2, Set.copyOf(controllers), root, own);
    }

    private static Path path(String escaped) {
        return Path.of(ESCAPE.matcher(escaped)
                .replaceAll(
                        octal -> Matcher.quoteReplacement(Character.toString(Integer.parseInt(octal.group(1), 8)))));
    }

    boolean has(Controller controller) {
        return controllers.contains(controller.label()) || (isVersion2 && controller.isBuiltIntoVersion2());
    }

    Cgroup group(Path directory) {
        return isVersion2 ? new V2Group(directory) : new V1Group(directory);
    }
}
