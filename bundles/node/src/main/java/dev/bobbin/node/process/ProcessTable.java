package dev.bobbin.node.process;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Deque;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The machine's processes at about one moment. */
public final class ProcessTable {
    private final Map<Long, Proc> byPid;
    private final Map<Long, List<Proc>> byParent;
    private final Map<Long, List<Proc>> bySession;
    private final Map<Long, List<Proc>> byMark;

    private ProcessTable(List<Proc> processes) {
        byPid = processes.stream().collect(Collectors.toMap(Proc::pid, each -> each, (first, again) -> again));
        byParent = processes.stream().collect(Collectors.groupingBy(Proc::parent));
        bySession = processes.stream().collect(Collectors.groupingBy(Proc::session));
        byMark = processes.stream().collect(Collectors.groupingBy(Proc::mark));
    }

    public static ProcessTable read() {
        try (Stream<Path> entries = Files.list(Path.of("/proc"))) {
            return new ProcessTable(entries.map(entry -> entry.getFileName().toString())
                    .filter(name -> Character.isDigit(name.charAt(0)))
                    .flatMap(pid -> Proc.read(Long.parseLong(pid)).stream())
                    .toList());
        } catch (IOException e) {
            throw new UncheckedIOException("Cannot read /proc", e);
        }
    }

    public Optional<Proc> find(long pid) {
        return Optional.ofNullable(byPid.get(pid));
    }

    /** The processes that carry a mark and pass a test, and their descendants. */
    public Set<Proc> marked(long mark, Predicate<Proc> test) {
        return withDescendants(
                byMark.getOrDefault(mark, List.of()).stream().filter(test).toList());
    }

    /** The processes that carry a mark, are in a leader's session or are a wrapper's children, and their descendants. */
    Set<Proc> members(long mark, long wrapper, long leader) {
        List<Proc> members = new ArrayList<>(byMark.getOrDefault(mark, List.of()));
        members.addAll(byParent.getOrDefault(wrapper, List.of()));
        List<Proc> session = bySession.getOrDefault(leader, List.of());
        // A leader that is not the wrapper's child, and has no mark, is an unrelated process that was given a free pid.
        if (session.stream().noneMatch(process -> process.pid() == leader && !members.contains(process))) {
            members.addAll(session);
        }
        return withDescendants(members);
    }

    public Set<Proc> withDescendants(Collection<Proc> ancestors) {
        Deque<Proc> pending = new ArrayDeque<>(ancestors);
        Set<Proc> members = new LinkedHashSet<>();
        while (!pending.isEmpty()) {
            Proc process = pending.remove();
            if (members.add(process)) {
                pending.addAll(byParent.getOrDefault(process.pid(), List.of()));
            }
        }
        return members;
    }
}
