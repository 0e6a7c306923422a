package dev.bobbin.web.rm.api;

import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Collectors;

/** Stands in for a token, which a browser cannot send with a link. A pass gives one log, once, within a minute. Thread-safe. */
final class DownloadPasses {
    private static final Duration VALIDITY = Duration.ofMinutes(1);
    private static final int MOST = 256;

    private record Issued(LogSources.Log log, Instant expiry) {}

    private final InstantSource clock;
    private final Map<String, Issued> issued = new LinkedHashMap<>();

    DownloadPasses(InstantSource clock) {
        this.clock = clock;
    }

    /** Beyond a limit, the caller who has the most unused passes loses the oldest. */
    synchronized String issue(LogSources.Log log) {
        if (issued.size() == MOST) {
            Map<String, List<String>> byCaller = issued.keySet().stream()
                    .collect(Collectors.groupingBy(pass ->
                            Objects.requireNonNull(issued.get(pass)).log().caller()));
            issued.remove(Collections.max(byCaller.values(), Comparator.comparingInt(List::size))
                    .get(0));
        }
        String pass = UUID.randomUUID().toString();
        issued.put(pass, new Issued(log, clock.instant().plus(VALIDITY)));
        return pass;
    }

    synchronized Optional<LogSources.Log> redeem(String pass) {
        return Optional.ofNullable(issued.remove(pass))
                .filter(each -> clock.instant().isBefore(each.expiry()))
                .map(Issued::log);
    }
}
