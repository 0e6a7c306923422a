package dev.bobbin.node.daemon;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.bobbin.api.device.Tool;
import dev.bobbin.node.process.UnixAccount;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;

/** The machine that the tests run on. */
final class Host {
    private Host() {}

    /** Runs a program that must succeed, and returns its output. */
    static String run(Object... words) throws IOException {
        return new Tool(Path.of(words[0].toString()), Duration.ofSeconds(60))
                .run(Arrays.stream(words).skip(1).map(Object::toString).toArray(String[]::new))
                .strip();
    }

    /** Root in a user namespace does not count. */
    static void assumeRoot() throws IOException {
        assumeTrue(
                UnixAccount.current().isRoot()
                        && Files.readString(Path.of("/proc/self/uid_map")).contains("4294967295"),
                "needs root");
    }

    /** The cgroups of that name, in every hierarchy. Others may come and go during the search. */
    static List<Path> cgroupsNamed(String name) {
        List<Path> found = new ArrayList<>();
        Deque<File> pending = new ArrayDeque<>(List.of(new File("/sys/fs/cgroup")));
        while (!pending.isEmpty()) {
            File group = pending.remove();
            if (group.getName().equals(name)) {
                found.add(group.toPath());
            }
            File[] children = group.listFiles(each -> each.isDirectory() && !Files.isSymbolicLink(each.toPath()));
            pending.addAll(children == null ? List.of() : List.of(children));
        }
        return found;
    }
}
