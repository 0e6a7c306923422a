package dev.bobbin.client.logs;

import dev.bobbin.api.cluster.ContainerId;
import dev.bobbin.client.yarn.LogReader;
import java.io.IOException;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.function.BiPredicate;
import java.util.function.Consumer;

/**
 * Shows a reader each of an application's logs once, wherever it is at the moment. A node uploads its logs before it deletes
 * them, so one that is not on its node when we look is in the archive when we look there afterwards.
 */
final class LogSearch {
    /** The aggregated logs, or one node. */
    @FunctionalInterface
    interface Place {
        /** Shows the reader the logs that are here and {@code wanted}. */
        void read(BiPredicate<ContainerId, String> wanted, LogReader reader) throws IOException;
    }

    /** What a NodeManager keeps among the logs for debugging a launch. It would bury the rest, so it must be named. */
    private static final Set<String> NODES_OWN = Set.of("launch_container.sh", "directory.info");

    private record Log(ContainerId container, String file) {}

    private final Optional<ContainerId> container;
    private final Optional<String> file;
    private final LogReader reader;
    private final Set<Log> shown = new HashSet<>();
    private final Set<ContainerId> containersSeen = new HashSet<>();
    private final SortedSet<String> filesSeen = new TreeSet<>();

    /** A search for the logs of one container or all, and of one name or all. */
    LogSearch(Optional<ContainerId> container, Optional<String> file, LogReader reader) {
        this.container = container;
        this.file = file;
        this.reader = reader;
    }

    /** Looks everywhere. A node that does not answer is only a warning, since its logs may have been uploaded. */
    void run(Place archive, List<Place> nodes, boolean hasFinished, Consumer<String> warnings) throws IOException {
        if (hasFinished) {
            try {
                look(archive);
            } catch (IOException e) {
                // The nodes may still have everything, and the last look will report this if it lasts.
            }
        }
        for (Place node : nodes) {
            try {
                look(node);
            } catch (IOException e) {
                warnings.accept(e.getMessage() + " Its logs are shown only if they have been aggregated.");
            }
        }
        look(archive);
    }

    /** One place may have a log several times, as uploads from a running application leave it, and shows them all. */
    private void look(Place place) throws IOException {
        Set<Log> here = new HashSet<>();
        try {
            place.read(this::isWanted, (id, name, size, content) -> {
                reader.read(id, name, size, content);
                here.add(new Log(id, name));
            });
        } finally {
            shown.addAll(here);
        }
    }

    private boolean isWanted(ContainerId id, String name) {
        containersSeen.add(id);
        if (!container.orElse(id).equals(id)) {
            return false;
        }
        filesSeen.add(name);
        return file.map(name::equals).orElse(!NODES_OWN.contains(name)) && !shown.contains(new Log(id, name));
    }

    boolean foundAny() {
        return !shown.isEmpty();
    }

    /** What to tell a user whose container or file is not among the logs that there are. */
    Optional<String> mismatch() {
        if (containersSeen.isEmpty()) {
            return Optional.empty();
        }
        return filesSeen.isEmpty()
                ? container.map(id ->
                        "There are no logs of " + id + ". For a list, run: bobbin logs " + id.application() + " --json")
                : file.map(name ->
                        "There is no log called " + name + ". There are: " + String.join(", ", filesSeen) + ".");
    }
}
