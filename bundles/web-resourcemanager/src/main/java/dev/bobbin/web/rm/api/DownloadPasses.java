package dev.bobbin.web.rm.api;

import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;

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

    /** Beyond a limit, the oldest pass that is still unused ends. */
    synchronized String issue(LogSources.Log log) {
        if (issued.size() == MOST) {
            issued.remove(issued.keySet().iterator().next());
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
