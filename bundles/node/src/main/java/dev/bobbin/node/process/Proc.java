package dev.bobbin.node.process;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A live process, as {@code /proc} showed it.
 *
 * @param started in clock ticks since boot; with the pid, it names the process for good
 * @param mark see {@link ContainerProcess#newMark}; zero if it has none
 * @param stack where its stack starts, which a fork keeps and a new program draws anew; zero if the node may not see it
 */
public record Proc(long pid, long parent, long session, long started, long mark, long stack) {
    private static final Pattern MARK = Pattern.compile("Max file locks +(\\d{1,18}) ");
    private static final Pattern USER = Pattern.compile("\nUid:\\s+(\\d+)");
    private static final Pattern RESIDENT = Pattern.compile("\nRss(?:Anon|Shmem):\\s+(\\d+) kB");
    private static final Pattern SHARE = Pattern.compile("\nPss_(?:Anon|Shmem):\\s+(\\d+) kB");
    private static final Pattern SHARE_WITH_FILES = Pattern.compile("\nPss:\\s+(\\d+) kB");
    private static final Pattern VIRTUAL = Pattern.compile("\nVmSize:\\s+(\\d+) kB");

    /** Memory in bytes. */
    public record Memory(long physical, long virtual) {
        public static final Memory NONE = new Memory(0, 0);

        public Memory plus(Memory other) {
            return new Memory(physical + other.physical, virtual + other.virtual);
        }
    }

    /** What names a process for good. */
    public record Identity(long pid, long started) {}

    /** Empty for a process that has exited, and for a kernel thread. */
    static Optional<Proc> read(long pid) {
        return stat(pid).flatMap(fields -> of(pid, fields));
    }

    /** Padded, so that the indexes are the field numbers in proc(5). */
    private static Optional<String[]> stat(long pid) {
        String stat = text(pid, "stat");
        // The second field is a name in brackets, and may hold anything.
        int afterName = stat.lastIndexOf(") ");
        return afterName < 0
                ? Optional.empty()
                : Optional.of(("- - - " + stat.substring(afterName + 2)).split(" ", -1));
    }

    private static Optional<Proc> of(long pid, String[] fields) {
        // A process whose first thread has exited shows as a zombie while its other threads run on.
        boolean exited = (fields[3].equals("Z") || fields[3].equals("X")) && Long.parseLong(fields[20]) <= 1;
        long session = Long.parseLong(fields[6]);
        if (exited || session == 0) {
            return Optional.empty();
        }
        Matcher mark = MARK.matcher(text(pid, "limits"));
        return Optional.of(new Proc(
                pid,
                Long.parseLong(fields[4]),
                session,
                Long.parseLong(fields[22]),
                mark.find() ? Long.parseLong(mark.group(1)) : 0,
                Long.parseUnsignedLong(fields[28])));
    }

    public Identity identity() {
        return new Identity(pid, started);
    }

    /** The processor time that it has used, in clock ticks; zero once it has exited. */
    public long ticks() {
        return stat(pid)
                .map(fields -> Long.parseLong(fields[14]) + Long.parseLong(fields[15]))
                .orElse(0L);
    }

    /**
     * Quick to ask; none once the process has exited. Its physical memory has the whole of each page that it shares, and no
     * page of a file on disk, since the kernel can drop those.
     */
    public Memory memory() {
        String status = text(pid, "status");
        return new Memory(
                bytes(RESIDENT, status).orElse(0), bytes(VIRTUAL, status).orElse(0));
    }

    /**
     * Its physical memory in bytes, with each shared page divided among those who map it. This is slow, since the kernel walks
     * its page tables. Before Linux 5.3 it includes files. Empty if the process has exited, or the node may not look.
     */
    public OptionalLong proportionalMemory() {
        String totals = text(pid, "smaps_rollup");
        String text = totals.isEmpty() ? text(pid, "smaps") : totals;
        OptionalLong share = bytes(SHARE, text);
        return share.isPresent() ? share : bytes(SHARE_WITH_FILES, text);
    }

    /** Whether that is its real user. */
    public boolean runsAs(long uid) {
        Matcher user = USER.matcher(text(pid, "status"));
        return user.find() && Long.parseLong(user.group(1)) == uid;
    }

    /** Its place in every hierarchy of cgroups, as text to compare. */
    public String cgroups() {
        return text(pid, "cgroup");
    }

    public String commandLine() {
        return new String(file(pid, "cmdline"), UTF_8).replace('\0', ' ').strip();
    }

    /** Adds up the lines that match. */
    private static OptionalLong bytes(Pattern kibibytes, String text) {
        return kibibytes
                .matcher(text)
                .results()
                .mapToLong(line -> Long.parseLong(line.group(1)) << 10)
                .reduce(Long::sum);
    }

    private static String text(long pid, String name) {
        return new String(file(pid, name), ISO_8859_1);
    }

    private static byte[] file(long pid, String name) {
        try {
            return Files.readAllBytes(Path.of("/proc", Long.toString(pid), name));
        } catch (IOException exited) {
            return new byte[0];
        }
    }
}
