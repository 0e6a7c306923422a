package dev.bobbin.timeline;

import java.util.List;
import java.util.Map;

/** What the server adds to its record of one application, attempt or container. The components have the names of Hadoop's properties. */
record Entity(
        String entityType,
        String entityId,
        Map<String, List<String>> primaryFilters,
        Map<String, Object> otherInfo,
        List<Event> events) {
    record Event(String eventType, long timestamp, Map<String, Object> eventInfo) {}
}
