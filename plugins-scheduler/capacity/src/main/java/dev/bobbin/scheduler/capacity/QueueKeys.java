package dev.bobbin.scheduler.capacity;

import java.util.ArrayList;
import java.util.List;

/** Finds the properties of one queue: its own first and then, if it is created on demand, those of its templates. */
final class QueueKeys {
    /** How a queue comes to exist. */
    enum Origin {
        DECLARED,
        /** By {@code auto-queue-creation-v2}. */
        FLEXIBLE,
        /** By {@code auto-create-child-queue}. */
        MANAGED
    }

    private final CapacitySettings settings;
    private final String path;
    private final Origin origin;
    private final List<String> prefixes = new ArrayList<>();

    private QueueKeys(CapacitySettings settings, String path, Origin origin, List<String> templates) {
        this.settings = settings;
        this.path = path;
        this.origin = origin;
        if (origin == Origin.DECLARED || !path.endsWith("." + CapacityKeys.WILDCARD)) {
            prefixes.add(CapacityKeys.of(path, ""));
        }
        prefixes.addAll(templates);
    }

    static QueueKeys declared(CapacitySettings settings, String path) {
        return new QueueKeys(settings, path, Origin.DECLARED, List.of());
    }

    QueueKeys managedChild() {
        return new QueueKeys(
                settings,
                path + "." + CapacityKeys.WILDCARD,
                Origin.MANAGED,
                List.of(CapacityKeys.of(path, CapacityKeys.MANAGED_TEMPLATE)));
    }

    /** A template for leaves or parents beats a common one, and then the one with fewer wildcards wins. */
    QueueKeys flexibleChild(String name, boolean isLeaf) {
        List<String> templates = new ArrayList<>();
        for (String kind : List.of(isLeaf ? "leaf-template." : "parent-template.", "template.")) {
            String[] parts = path.split("\\.");
            for (int last = parts.length - 1; last >= 0; last--) {
                templates.add(CapacityKeys.of(String.join(".", parts), CapacityKeys.FLEXIBLE_CREATION + kind));
                parts[last] = CapacityKeys.WILDCARD;
            }
        }
        return new QueueKeys(settings, path + "." + name, Origin.FLEXIBLE, templates);
    }

    /** May hold wildcards. */
    String path() {
        return path;
    }

    Origin origin() {
        return origin;
    }

    /** The key of a setting: the one in force, or else the one to set. */
    String key(String name) {
        // Those that are overridden here count as read too.
        List<String> set = prefixes.stream()
                .map(prefix -> prefix + name)
                .filter(key -> settings.verbatim(key).isPresent())
                .toList();
        return set.isEmpty() ? prefixes.get(0) + name : set.get(0);
    }

    /** What stands between a start and an end in the names of its settings, such as users or labels. */
    List<String> between(String start, String end) {
        return prefixes.stream()
                .flatMap(prefix -> settings.between(prefix + start, end).stream())
                .distinct()
                .toList();
    }
}
