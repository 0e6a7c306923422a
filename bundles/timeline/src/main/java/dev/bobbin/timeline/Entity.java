package dev.bobbin.timeline;

import java.util.List;
import java.util.Map;

/** What the server adds to its record of one application, attempt or container. The components have the names of its JSON. */
record Entity(
        String entitytype,
        String entity,
        Map<String, List<String>> primaryfilters,
        Map<String, Object> otherinfo,
        List<Event> events) {
    record Event(String eventtype, long timestamp, Map<String, Object> eventinfo) {}
}
