package dev.bobbin.itests.jobs;

import dev.bobbin.itests.rig.Disk;
import dev.bobbin.itests.rig.Workspace;
import java.nio.file.Path;
import java.util.List;

/** Holds each map of a {@link ScriptedWordCount} in its container until the test lets it go. */
public final class Gates {
    private final Path arrived = Workspace.folder("at-the-gates");
    private final Path open = Workspace.folder("open-gates");

    public Path script() {
        return Disk.write(Workspace.folder("script").resolve("gate.sh"), """
                echo >>%s/$CONTAINER_ID
                until [ -e %s/$CONTAINER_ID ] || [ -e %2$s/all ]; do sleep 0.1; done
                """.formatted(arrived, open));
    }

    /** The containers whose maps have started so far, oldest first. */
    public List<String> arrivals() {
        return Disk.list(arrived).stream()
                .map(file -> file.getFileName().toString())
                .toList();
    }

    /** How often the script has started. A container that ran it twice counts twice. */
    public long starts() {
        return Disk.list(arrived).stream()
                .mapToLong(file -> Disk.read(file).lines().count())
                .sum();
    }

    /** For those to come as well. */
    public void openAll() {
        open("all");
    }

    public void open(String container) {
        Disk.write(open.resolve(container), "");
    }
}
