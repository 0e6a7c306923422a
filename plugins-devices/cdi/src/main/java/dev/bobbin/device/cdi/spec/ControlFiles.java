package dev.bobbin.device.cdi.spec;

import java.nio.file.Path;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Tells a control file, such as {@code /dev/kfd}, from the files that make a device what it is. */
public final class ControlFiles {
    private ControlFiles() {}

    /** The files that all of these have, unless that would leave one of them nothing. Those without any file do not count. */
    public static Set<Path> among(Collection<List<Path>> devices) {
        List<List<Path>> withFiles =
                devices.stream().filter(files -> !files.isEmpty()).toList();
        Set<Path> shared = new HashSet<>(withFiles.isEmpty() ? List.of() : withFiles.get(0));
        withFiles.forEach(shared::retainAll);
        return withFiles.stream().anyMatch(shared::containsAll) ? Set.of() : shared;
    }
}
