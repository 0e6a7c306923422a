package dev.bobbin.web.http;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.io.OutputStream;
import org.eclipse.jetty.http.HttpFields;

/** The body of an answer. */
public sealed interface Reply {
    /** One of our own records, or a list or an iterator of them, as JSON. */
    record Value(Object value) implements Reply {}

    /**
     * One of Hadoop's documents, as JSON, or as XML for a caller that prefers it.
     *
     * @param isWrapped whether the JSON has the root as its only field, or is the bare content
     */
    record Document(String root, JsonNode content, boolean isWrapped) implements Reply {
        public Document(String root, JsonNode content) {
            this(root, content, true);
        }

        public static Document bare(String root, JsonNode content) {
            return new Document(root, content, false);
        }
    }

    /** A document as XML, whatever the caller prefers. */
    record Markup(Document document) implements Reply {}

    /** Any status and bytes. Its headers replace the usual ones, which forbid a browser to run anything. */
    record Raw(int status, HttpFields headers, Source source) implements Reply {}

    /** Bytes that a browser shows as plain text, whatever they hold. */
    record Text(Source source) implements Reply {}

    /** Has the caller repeat its request elsewhere. */
    record Redirect(String location) implements Reply {}

    /** Writes a {@link Text}. An {@link HttpError} changes the status only if nothing has been sent yet. */
    @FunctionalInterface
    interface Source {
        void writeTo(OutputStream out) throws IOException;
    }
}
