package dev.bobbin.client.model;

import java.util.List;
import java.util.stream.Stream;

/** What a daemon holds against installed plugins. Each origin is {@code BUNDLE@VERSION}, and each notice says it all in sentences. */
public record IncidentsInfo(List<LeftOut> leftOut, List<Leak> leakedThreads) {
    /** A bundle that is not started, because the daemon has died with it. */
    public record LeftOut(String origin, long since, String cause, String notice) {}

    /** Threads that outlast their plugin's time in force, with the names of the first few. */
    public record Leak(String origin, boolean removed, int count, List<String> names, String notice) {}

    public List<String> notices() {
        return Stream.concat(
                        leftOut.stream().map(LeftOut::notice),
                        leakedThreads.stream().map(Leak::notice))
                .toList();
    }
}
