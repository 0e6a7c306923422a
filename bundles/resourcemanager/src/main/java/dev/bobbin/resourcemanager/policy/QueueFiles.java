package dev.bobbin.resourcemanager.policy;

import dev.bobbin.daemon.state.FileStamp;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;

/** The files that a queue plan was read from, and whether they have changed since. Not thread-safe. */
final class QueueFiles {
    private Map<Path, FileStamp> read;
    private Map<Path, FileStamp> seen;

    /** Takes each file's stamp from before it was read, so that no change falls between. */
    QueueFiles(Map<Path, FileStamp> read) {
        this.read = Map.copyOf(read);
        this.seen = this.read;
    }

    /**
     * Looks at the files, and returns those to read again; each change is returned once. It waits until they are as at
     * the last look, and while a changed one is missing or empty, since its writer is then probably not done.
     */
    List<Path> takeChanges() {
        Map<Path, FileStamp> before = seen;
        seen = read.keySet().stream().collect(Collectors.toMap(file -> file, FileStamp::of));
        List<Path> changed = seen.keySet().stream()
                .filter(file -> !Objects.equals(seen.get(file), read.get(file)))
                .sorted()
                .toList();
        boolean isEmptied = changed.stream().map(seen::get).anyMatch(stamp -> stamp.size() == 0);
        if (!seen.equals(before) || isEmptied) {
            return List.of();
        }
        read = seen;
        return changed;
    }
}
