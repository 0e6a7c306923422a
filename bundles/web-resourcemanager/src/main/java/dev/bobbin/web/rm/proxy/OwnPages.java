package dev.bobbin.web.rm.proxy;

import dev.bobbin.web.http.Reply;
import java.io.InputStream;
import java.util.Objects;
import org.eclipse.jetty.http.HttpFields;
import org.eclipse.jetty.http.HttpHeader;
import org.eclipse.jetty.http.HttpStatus;

/** Serves the proxy's own HTML files, which hold no data. */
final class OwnPages {
    private static final HttpFields HEADERS = HttpFields.build()
            .put(HttpHeader.CONTENT_TYPE, "text/html;charset=utf-8")
            .put(HttpHeader.CACHE_CONTROL, "no-store")
            .put("Content-Security-Policy", "frame-ancestors 'none'")
            .asImmutable();

    private OwnPages() {}

    static Reply of(String name) {
        return new Reply.Raw(HttpStatus.OK_200, HEADERS, out -> {
            try (InputStream page = Objects.requireNonNull(OwnPages.class.getResourceAsStream(name))) {
                page.transferTo(out);
            }
        });
    }
}
