package dev.bobbin.itests.jobs;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bobbin.itests.rig.Cluster;
import dev.bobbin.itests.rig.Disk;
import dev.bobbin.itests.rig.Program;
import dev.bobbin.itests.rig.Workspace;
import java.nio.file.Path;
import java.util.List;

/** A {@code bobbin run} whose containers keep saying which devices they have, until they are let go. */
public final class Probes {
    /**
     * What one container sees.
     *
     * @param told the ids in its variable
     * @param open the device files that its cgroup lets it open, by name
     */
    public record View(String container, String node, List<String> told, List<String> open) {}

    private final Path views = Workspace.folder("views");
    private final Path done = Workspace.folder("gate").resolve("open");
    private final int count;
    private final Program run;

    /** They read an environment variable, and try to open every file in a folder. */
    public Probes(Cluster cluster, int count, String resources, String variable, Path deviceFolder, String... options) {
        this.count = count;
        Path script = Disk.write(
                Workspace.folder("script").resolve("probe.sh"), """
                shopt -s nullglob
                until [ -e %s ]; do
                  open=
                  for file in %s/*; do
                    [[ $(LC_ALL=C; { : <"$file"; } 2>&1) == *"not permitted"* ]] || open+=${open:+,}${file##*/}
                  done
                  echo "$NM_HOST:$NM_PORT $%s $open" >view && mv view %s/$CONTAINER_ID
                  sleep 0.2
                done
                """.formatted(done, deviceFolder, variable, views));
        run = cluster.bobbin("run")
                .args((Object[]) options)
                .args("-n", count, "--resources", resources, "--", "bash", script)
                .start();
    }

    /** For containers whose devices have no files. */
    public Probes(Cluster cluster, int count, String resources, String variable) {
        this(cluster, count, resources, variable, Workspace.folder("no-devices"));
    }

    /** Those of the containers that have started, oldest first. */
    public List<View> soFar() {
        return Disk.list(views).stream()
                .map(file -> {
                    String[] fields = Disk.read(file).replace("\n", "").split(" ", -1);
                    return new View(file.getFileName().toString(), fields[0], list(fields[1]), list(fields[2]));
                })
                .toList();
    }

    /** Waits for all to start. */
    public List<View> views() {
        run.awaitWhileAlive(count + " containers", () -> soFar().size() >= count);
        return soFar();
    }

    /** Lets them go, and requires that none has been lost or replaced. */
    public void finish() {
        Disk.write(done, "");
        run.exits(0);
        assertThat(soFar()).hasSize(count);
    }

    private static List<String> list(String text) {
        return text.isEmpty() ? List.of() : List.of(text.split(","));
    }
}
