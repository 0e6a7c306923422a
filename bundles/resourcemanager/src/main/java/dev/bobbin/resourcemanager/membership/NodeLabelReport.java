package dev.bobbin.resourcemanager.membership;

import java.util.List;
import java.util.Map;
import java.util.Optional;

/** What a node says of its own labels and attributes. Each is empty if the node leaves it as it is. */
public record NodeLabelReport(Optional<List<String>> labels, Optional<Map<String, String>> attributes) {}
