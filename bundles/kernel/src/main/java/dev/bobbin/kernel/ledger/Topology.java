package dev.bobbin.kernel.ledger;

import dev.bobbin.kernel.protocol.AskRow;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * The levels at which a gang's nodes must be alike, and those at which they had better be. A level is {@code node}, {@code rack}
 * or the name of a node attribute. The nodes that are alike at a level form a domain.
 */
public record Topology(List<String> required, List<String> preferred) {
    public static final String NODE = "node";
    public static final String RACK = "rack";

    /** Those of a name without one: the administrator's attribute comes before the node's own. */
    private static final List<String> PREFIXES = List.of("rm.yarn.io/", "nm.yarn.io/");

    /** What the allocation tags of a gang's requests ask for. */
    public static Topology of(Collection<String> tags) {
        return new Topology(levels(tags, AskRow.REQUIRE_SAME), levels(tags, AskRow.PREFER_SAME));
    }

    private static List<String> levels(Collection<String> tags, String key) {
        return tags.stream()
                .filter(tag -> tag.startsWith(key + "="))
                .map(tag -> tag.substring(key.length() + 1))
                .distinct()
                .sorted()
                .toList();
    }

    public boolean isNone() {
        return required.isEmpty() && preferred.isEmpty();
    }

    /** The name of a node's domain at some levels; empty if it lacks one of the attributes. */
    public static Optional<List<String>> domainOf(Node node, List<String> levels) {
        List<String> values = new ArrayList<>();
        levels.forEach(level -> valueOf(node, level).ifPresent(values::add));
        return values.size() == levels.size() ? Optional.of(values) : Optional.empty();
    }

    private static Optional<String> valueOf(Node node, String level) {
        Map<String, String> attributes = node.attributes();
        return switch (level) {
            case NODE -> Optional.of(node.id().toString());
            case RACK -> Optional.of(node.rack());
            default ->
                Optional.ofNullable(attributes.get(level))
                        .or(() -> PREFIXES.stream()
                                .map(prefix -> prefix + level)
                                .filter(attributes::containsKey)
                                .findFirst()
                                .map(attributes::get));
        };
    }

    /** Whether some nodes lie in one required domain. */
    public boolean allows(Collection<Node> nodes) {
        if (required.isEmpty()) {
            return true;
        }
        List<Optional<List<String>>> domains =
                nodes.stream().map(node -> domainOf(node, required)).distinct().toList();
        return domains.size() == 1 && domains.get(0).isPresent();
    }
}
