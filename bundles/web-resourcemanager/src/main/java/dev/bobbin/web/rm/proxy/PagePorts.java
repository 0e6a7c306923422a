package dev.bobbin.web.rm.proxy;

import dev.bobbin.api.cluster.ApplicationId;
import dev.bobbin.api.settings.Settings;
import dev.bobbin.web.http.HttpError;
import dev.bobbin.web.http.Listener;
import dev.bobbin.web.http.Router;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.eclipse.jetty.http.HttpStatus;

/**
 * Gives each application that a browser opens a port, which makes its pages an origin of their own. A page that is still open
 * keeps its origin, so a port passes at once only to another application of the same owner, and otherwise rests. Thread-safe.
 */
final class PagePorts implements AutoCloseable {
    static final String RANGE = "bobbin.web-proxy.application-ports";

    /** Past this, the port that has been idle longest is closed. */
    private static final int MOST = 128;

    private static final int MOST_OF_ONE_OWNER = 8;
    private static final Duration REST = Duration.ofHours(1);

    /** Several tries, since the system may offer one that rests. */
    private static final List<Integer> ANY_FREE = Collections.nCopies(16, 0);

    private final List<Integer> candidates;
    private final Binder binder;
    private final BiFunction<ApplicationId, PagePasses, Router> routers;
    private final InstantSource clock;
    private final Map<ApplicationId, Lease> leases = new ConcurrentHashMap<>();

    /** Ports that have been closed, with the time of their last use. */
    private final Map<Integer, Instant> resting = new HashMap<>();

    private boolean isClosed;

    /** Takes a port on the ResourceManager's host. */
    @FunctionalInterface
    interface Binder {
        /** The setting is for the message of an {@link IOException}. */
        Listener bind(int port, String setting) throws IOException;
    }

    /** An application's hold on a port. */
    record Lease(ApplicationId application, String owner, Listener listener, PagePasses passes, Instant lastUse) {}

    PagePorts(
            Settings settings,
            Binder binder,
            BiFunction<ApplicationId, PagePasses, Router> routers,
            InstantSource clock) {
        candidates = new ArrayList<>(candidates(settings));
        this.binder = binder;
        this.routers = routers;
        this.clock = clock;
    }

    static List<Integer> candidates(Settings settings) {
        return settings.parse(RANGE, PagePorts::range).orElse(ANY_FREE);
    }

    private static List<Integer> range(String text) {
        Matcher ends = Pattern.compile("(\\d{1,5})\\s*-\\s*(\\d{1,5})").matcher(text);
        int first = ends.matches() ? Integer.parseInt(ends.group(1)) : 0;
        int last = ends.matches() ? Integer.parseInt(ends.group(2)) : 0;
        if (first < 1 || last < first || last > 65_535) {
            throw new IllegalArgumentException("'" + text + "' is not a range of ports, such as 18100-18227");
        }
        return IntStream.rangeClosed(first, last).boxed().toList();
    }

    /** Throws {@link HttpError} if no port is left. */
    synchronized Lease leaseOf(ApplicationId application, String owner) throws IOException {
        if (isClosed) {
            throw new HttpError(HttpStatus.SERVICE_UNAVAILABLE_503, "The proxy is stopping.");
        }
        Lease lease = leases.get(application);
        if (lease == null) {
            lease = new Lease(application, owner, listenerFor(owner), new PagePasses(clock), clock.instant());
            leases.put(application, lease);
            lease.listener().serve(routers.apply(application, lease.passes()));
            if (leases.size() > MOST) {
                retire(idlestFirst().get(0));
            }
        }
        return lease;
    }

    private List<Lease> idlestFirst() {
        return leases.values().stream()
                .sorted(Comparator.comparing(Lease::lastUse))
                .toList();
    }

    private Listener listenerFor(String owner) {
        List<Lease> own = idlestFirst().stream()
                .filter(lease -> lease.owner().equals(owner))
                .toList();
        return (own.size() < MOST_OF_ONE_OWNER ? bind() : Optional.<Listener>empty())
                .or(() -> own.stream().findFirst().map(this::end))
                .or(() -> idlestFirst().stream()
                        .findFirst()
                        .filter(idlest -> hasRested(idlest.lastUse()))
                        .flatMap(rested -> {
                            retire(rested);
                            return bind();
                        }))
                .orElseThrow(() -> new HttpError(
                        HttpStatus.SERVICE_UNAVAILABLE_503,
                        "No port is free for this application's pages. One passes to another user's application after an"
                                + " idle hour. For more, set a wider range in " + RANGE + "."));
    }

    private boolean hasRested(Instant lastUse) {
        return lastUse.plus(REST).isBefore(clock.instant());
    }

    private Listener end(Lease lease) {
        leases.remove(lease.application());
        return lease.listener();
    }

    private void retire(Lease lease) {
        resting.put(lease.listener().port(), lease.lastUse());
        end(lease).close();
    }

    private Optional<Listener> bind() {
        resting.values().removeIf(this::hasRested);
        // In no order, so that nobody can tell which application gets a port next.
        Collections.shuffle(candidates);
        return candidates.stream()
                .filter(port -> !resting.containsKey(port)
                        && leases.values().stream()
                                .noneMatch(lease -> lease.listener().port() == port))
                .map(this::bind)
                .flatMap(Optional::stream)
                .findFirst();
    }

    private Optional<Listener> bind(int port) {
        try {
            Listener listener = binder.bind(port, RANGE);
            if (resting.containsKey(listener.port())) {
                listener.close();
                return Optional.empty();
            }
            return Optional.of(listener);
        } catch (IOException taken) {
            return Optional.empty();
        }
    }

    void noteUse(ApplicationId application) {
        leases.computeIfPresent(
                application,
                (id, lease) -> new Lease(id, lease.owner(), lease.listener(), lease.passes(), clock.instant()));
    }

    void revokePasses(String user) {
        leases.values().forEach(lease -> lease.passes().revoke(user));
    }

    @Override
    public synchronized void close() {
        isClosed = true;
        leases.values().forEach(lease -> end(lease).close());
    }
}
