package dev.bobbin.web.rm.proxy;

import dev.bobbin.web.http.Caller;
import dev.bobbin.web.http.HttpCall;
import dev.bobbin.web.http.Reply;
import dev.bobbin.web.http.Route;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.time.InstantSource;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import org.eclipse.jetty.http.HttpFields;
import org.eclipse.jetty.http.HttpHeader;
import org.eclipse.jetty.http.HttpStatus;

/**
 * Lets the browser of someone who has a token into one application's pages. A pass travels as a name and password of HTTP's
 * Basic scheme, since a browser sends those to one port alone, and a cookie to every port of a host. Thread-safe.
 */
final class PagePasses {
    private static final Duration VALIDITY = Duration.ofHours(1);
    private static final String BASIC = "Basic ";

    private final InstantSource clock;

    /** By {@code name:password}. A user has one at a time. */
    private final Map<String, Caller> holders = new HashMap<>();

    PagePasses(InstantSource clock) {
        this.clock = clock;
    }

    /** It ends no later than the caller's own proof. */
    synchronized String issue(Caller caller) {
        holders.values().removeIf(holder -> hasExpired(holder) || holder.name().equals(caller.name()));
        String pass = UUID.randomUUID() + ":" + UUID.randomUUID();
        holders.put(pass, caller.until(clock.instant().plus(VALIDITY)));
        return pass;
    }

    synchronized void revoke(String user) {
        holders.values().removeIf(holder -> holder.name().equals(user));
    }

    /** Takes the Base64 of a Basic header. */
    synchronized Optional<Caller> holderOf(String credentials) {
        return Optional.ofNullable(holders.get(decode(credentials))).filter(holder -> !hasExpired(holder));
    }

    private boolean hasExpired(Caller holder) {
        return !clock.instant().isBefore(holder.expiry());
    }

    /** A page whose script hands the pass in its address to the browser, and the challenge that makes the browser keep it. */
    static List<Route> routes() {
        return List.of(
                Route.open("/enter", call -> OwnPages.of("enter.html")), Route.open("/pass", PagePasses::challenge));
    }

    /** Asks until the browser gives the name of the new pass, and not that of one that it has kept. */
    private static Reply challenge(HttpCall call) {
        String wanted = call.text("name").orElse("") + ":";
        boolean isGiven = call.header("Authorization").stream()
                .anyMatch(header -> header.startsWith(BASIC)
                        && decode(header.substring(BASIC.length())).startsWith(wanted));
        HttpFields.Mutable headers = HttpFields.build().put(HttpHeader.CACHE_CONTROL, "no-store");
        return isGiven
                ? new Reply.Raw(HttpStatus.NO_CONTENT_204, headers, out -> {})
                : new Reply.Raw(
                        HttpStatus.UNAUTHORIZED_401,
                        headers.put(HttpHeader.WWW_AUTHENTICATE, BASIC + "realm=\"pages\""),
                        out -> {});
    }

    private static String decode(String credentials) {
        try {
            return new String(Base64.getDecoder().decode(credentials), StandardCharsets.UTF_8);
        } catch (IllegalArgumentException malformed) {
            return "";
        }
    }
}
