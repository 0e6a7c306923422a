package dev.bobbin.node.daemon;

import dev.bobbin.daemon.Threads;
import dev.bobbin.node.disk.Disks;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Knows whether this node can start a container at all, and takes the directories that one could not enter out of use. Thread-safe. */
final class LaunchCheck {
    private static final Logger LOG = LoggerFactory.getLogger(LaunchCheck.class);
    private static final Duration LEAST_PAUSE = Duration.ofSeconds(3);

    private final Function<List<Path>, Optional<String>> probe;
    private final Disks disks;
    private final AtomicBoolean isRequested = new AtomicBoolean();
    private volatile Optional<String> fault = Optional.empty();

    /** The probe says why a process did not start as a container's would, or could not enter one of some directories. */
    LaunchCheck(Function<List<Path>, Optional<String>> probe, Disks disks) {
        this.probe = probe;
        this.disks = disks;
    }

    /** Checks now, on the caller's thread; then as often as the disks, on request, and all the while that nothing can start. */
    void schedule(ScheduledExecutorService timer) {
        check();
        Threads.repeat(timer, disks.checkInterval(), this::request);
        Threads.repeat(timer, LEAST_PAUSE, () -> {
            if (isRequested.getAndSet(false)) {
                check();
            }
        });
    }

    void request() {
        isRequested.set(true);
    }

    Optional<String> fault() {
        return fault;
    }

    void check() {
        List<Path> directories = Stream.concat(disks.local().all().stream(), disks.logs().all().stream())
                .filter(Files::isDirectory)
                .toList();
        Optional<String> found = probe.apply(directories);
        Set<Path> closed = Set.of();
        if (found.isPresent() && probe.apply(List.of()).isEmpty()) {
            found = Optional.empty();
            closed = directories.stream()
                    .filter(directory -> probe.apply(List.of(directory)).isPresent())
                    .collect(Collectors.toSet());
        }
        disks.local().closedToContainers(closed);
        disks.logs().closedToContainers(closed);
        if (!found.equals(fault)) {
            fault = found;
            LOG.warn("{}", found.orElse("Containers can start again"));
        }
        if (found.isPresent() || !(closed.isEmpty() || disks.health().healthy())) {
            request();
        }
    }
}
