package dev.bobbin.web.http;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.eclipse.jetty.http.pathmap.UriTemplatePathSpec;

/**
 * Jetty's URI template, which may be followed by anything.
 *
 * @param depth how many of a path's segments it looks at
 */
record PathTemplate(UriTemplatePathSpec spec, long depth) {
    private static final String REST = "/{path*}";

    static PathTemplate of(String template) {
        String head = template.replace(REST, "");
        return new PathTemplate(
                new UriTemplatePathSpec(head),
                head.equals(template) ? Long.MAX_VALUE : segments(head).size());
    }

    /** A doubled or trailing slash does not count. */
    static List<String> segments(String path) {
        return Stream.of(path.split("/")).filter(segment -> !segment.isEmpty()).toList();
    }

    /** The values of its variables, still encoded, if it matches. */
    Optional<Map<String, String>> match(List<String> segments) {
        return Optional.ofNullable(
                spec.getPathParams(segments.stream().limit(depth).collect(Collectors.joining("/", "/", ""))));
    }
}
