package dev.bobbin.scheduler.capacity;

import dev.bobbin.api.settings.Setting;
import dev.bobbin.api.settings.Spelling;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;

/** Says why a property has no effect, if it is not one that Bobbin is known to go without. */
final class UnreadSettings {
    /** They are asked for only where queues are created. */
    private static final List<String> OF_CREATION = List.of(
            CapacityKeys.FLEXIBLE_CREATION + "max-queues",
            CapacityKeys.FLEXIBLE_CREATION + "maximum-queue-depth",
            CapacityKeys.MANAGED_CREATION + "max-queues");

    private static final Pattern OF_LABEL = Pattern.compile("^" + CapacityKeys.LABELS + "\\.[^.]+\\.");

    private static final Pattern TEMPLATE =
            Pattern.compile("^(\\*\\.)*(auto-queue-creation-v2\\.(leaf-|parent-)?template|leaf-queue-template)\\.");

    private static final List<String> OF_LEAVES = List.of(
            CapacityKeys.USER_LIMIT_FACTOR,
            CapacityKeys.MINIMUM_USER_PERCENT,
            CapacityKeys.MASTER_PERCENT,
            CapacityKeys.PRIORITY_RIGHTS);

    /** Each hint is a search through all queues. */
    private static final int MOST_QUEUE_HINTS = 20;

    private final Set<String> queues;
    private final Set<String> names = new TreeSet<>(OF_CREATION);
    private final Map<String, String> queueHints = new HashMap<>();

    UnreadSettings(Set<String> queues, Set<String> keysRead) {
        this.queues = queues;
        keysRead.stream()
                .filter(key -> key.startsWith(CapacityKeys.PREFIX))
                .map(key -> nameIn(key.substring(CapacityKeys.PREFIX.length())))
                .filter(name -> !TEMPLATE.matcher(name).find())
                .forEach(names::add);
    }

    Optional<String> explain(Setting setting) {
        String key = setting.key();
        if (key.startsWith(PreemptionSettings.PREFIX)) {
            return Optional.of("ignored: there is no such setting");
        }
        if (!key.startsWith(CapacityKeys.PREFIX)) {
            return setting.source().startsWith(CapacityKeys.FILE + ":")
                    ? Optional.of("ignored: only properties that start with " + CapacityKeys.PREFIX
                            + " are read from this file")
                    : Optional.empty();
        }
        String rest = key.substring(CapacityKeys.PREFIX.length());
        String name = OF_LABEL.matcher(TEMPLATE.matcher(nameIn(rest)).replaceFirst(""))
                .replaceFirst("");
        if (TEMPLATE.matcher(nameIn(rest)).find()) {
            return Optional.of("ignored: no created queue takes this setting"
                    + (names.contains(name) ? "; is creation enabled here?" : Spelling.hint(name, names)));
        }
        if (names.contains(name)) {
            return Optional.of(
                    OF_LEAVES.contains(name)
                            ? "ignored: it applies to leaf queues only"
                            : "ignored: it does not apply here");
        }
        if (names.stream().noneMatch(known -> name.endsWith("." + known))) {
            return Optional.of("ignored: there is no such setting" + Spelling.hint(name, names));
        }
        String unlisted = nameIn(rest);
        String queue = rest.substring(0, rest.length() - unlisted.length() + unlisted.indexOf('.'));
        if (queueHints.size() < MOST_QUEUE_HINTS) {
            queueHints.computeIfAbsent(queue, path -> Spelling.hint(path, queues));
        }
        return Optional.of("ignored: no queues property lists the queue " + queue + queueHints.getOrDefault(queue, ""));
    }

    /** What follows the longest declared queue path at the start of a key. */
    private String nameIn(String rest) {
        int start = 0;
        for (int dot = rest.indexOf('.');
                dot > 0 && queues.contains(rest.substring(0, dot));
                dot = rest.indexOf('.', start)) {
            start = dot + 1;
        }
        return rest.substring(start);
    }
}
