package dev.bobbin.web.http;

import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import org.eclipse.jetty.http.HttpException;
import org.eclipse.jetty.http.HttpFields;
import org.eclipse.jetty.http.HttpHeader;
import org.eclipse.jetty.http.HttpStatus;
import org.eclipse.jetty.io.Content;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.server.Response;
import org.eclipse.jetty.util.Callback;

/** Writes replies. */
final class Replies {
    private static final String JSON = "application/json";
    private static final String XML = "application/xml";

    private Replies() {}

    static void send(Reply reply, Request request, Response response, Callback callback) {
        HttpFields.Mutable headers = response.getHeaders();
        if (!(reply instanceof Reply.Raw)) {
            headers.put("X-Content-Type-Options", "nosniff");
            headers.put("Content-Security-Policy", "default-src 'none'; sandbox");
            headers.put(HttpHeader.CACHE_CONTROL, "no-store");
        }
        try {
            // Closed only on success: a body that broke off must not look complete.
            OutputStream out = new BufferedOutputStream(Content.Sink.asOutputStream(response), 32 << 10);
            write(reply, prefersXml(request), response, out);
            out.close();
            callback.succeeded();
        } catch (HttpError e) {
            // Jetty answers with its status, unless some of the body has been sent.
            callback.failed(new HttpException.RuntimeException(e.status(), e.getMessage(), e));
        } catch (IOException | RuntimeException e) {
            callback.failed(e);
        }
    }

    private static void write(Reply reply, boolean prefersXml, Response response, OutputStream out) throws IOException {
        HttpFields.Mutable headers = response.getHeaders();
        if (reply instanceof Reply.Redirect redirect) {
            response.setStatus(HttpStatus.TEMPORARY_REDIRECT_307);
            headers.put(HttpHeader.LOCATION, redirect.location());
        } else if (reply instanceof Reply.Raw raw) {
            response.setStatus(raw.status());
            headers.add(raw.headers());
            raw.source().writeTo(out);
        } else if (reply instanceof Reply.Text text) {
            headers.put(HttpHeader.CONTENT_TYPE, "text/plain;charset=utf-8");
            text.source().writeTo(out);
        } else if (reply instanceof Reply.Markup markup) {
            write(markup.document(), true, response, out);
        } else if (reply instanceof Reply.Document document && prefersXml) {
            headers.put(HttpHeader.CONTENT_TYPE, XML);
            Xml.write(document, out);
        } else if (reply instanceof Reply.Document document) {
            headers.put(HttpHeader.CONTENT_TYPE, JSON);
            Json.write(
                    document.isWrapped() ? Json.object().set(document.root(), document.content()) : document.content(),
                    out);
        } else if (reply instanceof Reply.Value value) {
            headers.put(HttpHeader.CONTENT_TYPE, JSON);
            Json.write(value.value(), out);
        }
    }

    private static boolean prefersXml(Request request) {
        return request.getHeaders().getQualityCSV(HttpHeader.ACCEPT).stream()
                .filter(type -> type.startsWith(JSON) || type.startsWith(XML))
                .findFirst()
                .filter(type -> type.startsWith(XML))
                .isPresent();
    }
}
