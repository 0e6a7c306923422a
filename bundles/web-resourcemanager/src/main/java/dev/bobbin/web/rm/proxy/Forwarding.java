package dev.bobbin.web.rm.proxy;

import dev.bobbin.web.http.Reply;
import dev.bobbin.web.http.Route;
import java.io.IOException;
import org.eclipse.jetty.http.HttpFields;
import org.eclipse.jetty.http.HttpHeader;
import org.eclipse.jetty.http.HttpStatus;

/**
 * Sends a browser from the main port to an application's, through a page that tries that port first. Behind a tunnel or a
 * firewall, a redirect would end in the browser's own error, which cannot say what to open.
 */
final class Forwarding {
    /** For the main port. */
    static final String PATH = "/forward/{port}/{path*}";

    /** For an application's port. */
    static final Route PROBE = Route.open(
            "/reachable",
            call -> new Reply.Raw(
                    HttpStatus.NO_CONTENT_204,
                    HttpFields.build()
                            .put(HttpHeader.ACCESS_CONTROL_ALLOW_ORIGIN, "*")
                            .put(HttpHeader.CACHE_CONTROL, "no-store"),
                    out -> {}));

    private Forwarding() {}

    static Reply page() throws IOException {
        return OwnPages.of("forward.html");
    }

    /** The path on the main port that leads to {@code path} on another. */
    static String to(int port, String path) {
        return "/forward/" + port + path;
    }
}
