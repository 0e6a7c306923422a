package dev.bobbin.node.process;

import dev.bobbin.api.device.Tool;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * A user of this machine.
 *
 * @param groups the primary one first
 * @param passesOnCapabilities whether it has ambient capabilities, which its children would inherit
 */
public record UnixAccount(String name, long uid, List<Long> groups, boolean passesOnCapabilities) {
    private static final Duration LOOKUP = Duration.ofSeconds(30);
    private static final int NOT_FOUND = 2;

    /** Asks the system's name service. Empty if it has no such user. */
    public static Optional<UnixAccount> named(String name) throws IOException {
        String entry;
        try {
            entry = new Tool(Path.of("getent"), LOOKUP).run("passwd", "--", name);
        } catch (Tool.Failure e) {
            if (e.exitCode().orElse(0) == NOT_FOUND) {
                return Optional.empty();
            }
            throw e;
        }
        String[] fields = entry.split(":", -1);
        // A name of digits would be taken for a uid.
        if (!fields[0].equals(name)) {
            return Optional.empty();
        }
        Stream<String> groups = Stream.of(
                new Tool(Path.of("id"), LOOKUP).run("-G", "--", name).strip().split(" "));
        return Optional.of(new UnixAccount(
                name,
                Long.parseLong(fields[2]),
                Stream.concat(Stream.of(fields[3]), groups)
                        .map(Long::valueOf)
                        .distinct()
                        .toList(),
                false));
    }

    /** Who the NodeManager runs as. */
    public static UnixAccount current() throws IOException {
        List<String> status = Files.readAllLines(Path.of("/proc/self/status"), StandardCharsets.ISO_8859_1);
        return new UnixAccount(
                System.getProperty("user.name"),
                Long.parseLong(field(status, "Uid:").findFirst().orElseThrow()),
                Stream.concat(field(status, "Gid:").limit(1), field(status, "Groups:"))
                        .map(Long::valueOf)
                        .distinct()
                        .toList(),
                field(status, "CapAmb:").anyMatch(bits -> !bits.matches("0+")));
    }

    private static Stream<String> field(List<String> status, String name) {
        return status.stream()
                .filter(line -> line.startsWith(name))
                .flatMap(line -> Arrays.stream(line.split("\\s+")).skip(1));
    }

    public long gid() {
        return groups.get(0);
    }

    public boolean isRoot() {
        return uid == 0;
    }
}
