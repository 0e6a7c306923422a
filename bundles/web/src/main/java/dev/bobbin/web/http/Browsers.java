package dev.bobbin.web.http;

import java.util.Objects;
import org.eclipse.jetty.http.HttpFields;
import org.eclipse.jetty.http.HttpHeader;
import org.eclipse.jetty.server.Request;

/** Reads what a browser says of a request. A page of another origin can falsify none of it. */
final class Browsers {
    private Browsers() {}

    static boolean sent(Request request) {
        return Objects.requireNonNullElse(request.getHeaders().get(HttpHeader.USER_AGENT), "")
                .startsWith("Mozilla/");
    }

    /** Whether a browser is to show the answer as a page. */
    static boolean loadsPage(Request request) {
        return sent(request)
                && request.getHeaders().getCSV(HttpHeader.ACCEPT, false).contains("text/html");
    }

    /**
     * False for a request that a page of another origin may have caused. Over plain HTTP to another machine, a browser marks a
     * GET by nothing but its referrer, which a page can withhold.
     *
     * @param trustsReferrer whether all that this port serves has one author: a style sheet from it is a referrer too
     */
    static boolean isFromOwnOrigin(Request request, boolean trustsReferrer) {
        HttpFields headers = request.getHeaders();
        String site = headers.get("Sec-Fetch-Site");
        if (site != null) {
            return site.equals("same-origin");
        }
        String origin = headers.get(HttpHeader.ORIGIN);
        if (origin != null) {
            return isOwn(origin, request);
        }
        if (!sent(request) || Route.changes(Router.methodOf(request))) {
            return true;
        }
        String referrer = headers.get(HttpHeader.REFERER);
        return trustsReferrer && referrer != null && isOwn(referrer, request);
    }

    private static boolean isOwn(String url, Request request) {
        return url.replaceFirst("^https?://([^/]*).*", "$1")
                .equalsIgnoreCase(request.getHeaders().get(HttpHeader.HOST));
    }
}
