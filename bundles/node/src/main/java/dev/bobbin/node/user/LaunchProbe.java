package dev.bobbin.node.user;

import dev.bobbin.api.device.Tool;
import dev.bobbin.node.disk.FileTrees;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Finds out whether a node can start containers, by starting a process as it starts theirs. Thread-safe. */
public final class LaunchProbe {
    private static final Duration TIMEOUT = Duration.ofSeconds(30);
    private static final String PRINT_UNREACHABLE = "for each; do cd -- \"$each\" 2>/dev/null || echo \"$each\"; done";

    private final RunAsUsers users;

    public LaunchProbe(RunAsUsers users) {
        this.users = users;
    }

    /**
     * Why a container could not start, or could not use one of the directories. This waits for a process.
     *
     * @return a sentence for the operator; empty if all is well
     */
    public Optional<String> fault(List<Path> directories) {
        try {
            RunAsUser runAs = users.typical();
            List<String> unreachable = unreachable(runAs, directories);
            return unreachable.isEmpty()
                    ? Optional.empty()
                    : Optional.of("Containers cannot start: the user "
                            + runAs.account().name() + " cannot enter " + String.join(", ", unreachable)
                            + ". Let it pass through every folder on the way, or name other directories");
        } catch (IOException e) {
            return Optional.of("Containers cannot start: " + FileTrees.explain(e));
        }
    }

    private static List<String> unreachable(RunAsUser runAs, List<Path> directories) throws IOException {
        List<String> check = new ArrayList<>(List.of("/bin/bash", "-c", PRINT_UNREACHABLE, "probe"));
        directories.forEach(directory -> check.add(directory.toString()));
        // As for a container: the first setsid is found on the node's PATH, and the rest on that of a bash without
        // variables.
        List<String> words = new ArrayList<>(List.of("env", "-i", "/bin/bash", "-c", "exec setsid -w \"$@\"", "probe"));
        words.addAll(runAs.become(check));
        try {
            return new Tool(Path.of("setsid"), TIMEOUT)
                    .run(words.toArray(String[]::new))
                    .lines()
                    .toList();
        } catch (Tool.Failure e) {
            throw new IOException(
                    "the node needs /bin/bash, and setsid and setpriv from util-linux, to run a process as "
                            + runAs.account().name() + ". " + e.getMessage(),
                    e);
        }
    }
}
