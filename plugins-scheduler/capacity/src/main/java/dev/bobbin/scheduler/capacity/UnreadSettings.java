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

/** Says why a property has no effect. */
final class UnreadSettings {
    /** Hadoop's settings that Bobbin lacks. A name also stands for those that continue it after a dot. */
    private static final List<String> UNSUPPORTED = List.of(
            "accessible-node-labels",
            "acl_administer_reservations",
            "acl_application_max_priority",
            "acl_list_reservations",
            "acl_submit_reservations",
            "auto-create-child-queue",
            "auto-queue-creation-v2",
            "average-capacity",
            "instantaneous-max-capacity",
            "intra-queue-preemption",
            "lazy-preemption-enabled",
            "multi-node-sorting",
            "ordering-policy.priority-utilization",
            "priority",
            "reservable",
            "reservation-agent",
            "reservation-enforcement-window",
            "reservation-move-on-expiry",
            "reservation-planner",
            "reservation-policy",
            "reservation-window",
            "show-reservations-as-queues",
            "workflow-priority-mappings",
            "workflow-priority-mappings-override.enable");

    /** These tune machinery that Bobbin does not have, and leave the shares as they are. */
    private static final List<String> HARMLESS = List.of(
            "application.fail-fast",
            "auto-queue-creation-v2.queue-auto-removal",
            "auto-queue-creation-v2.queue-expiration-time",
            "multi-node-placement-enabled",
            "per-node-heartbeat",
            "rack-locality-full-reset",
            "reservations-continue-look-all-nodes",
            "schedule-asynchronously",
            "skip-allocate-on-nodes-with-reserved-containers",
            "user-metrics.enable");

    private static final Pattern TEMPLATE =
            Pattern.compile("^(\\*\\.)*(auto-queue-creation-v2\\.(leaf-|parent-)?template|leaf-queue-template)\\.");

    private static final List<String> OF_LEAVES =
            List.of(CapacityKeys.USER_LIMIT_FACTOR, CapacityKeys.MINIMUM_USER_PERCENT, CapacityKeys.MASTER_PERCENT);

    /** Values that ask for nothing: switched off, unlimited, or open to all. */
    private static final Set<String> IDLE_VALUES = Set.of("false", "-1", "*");

    /** Each hint is a search through all queues. */
    private static final int MOST_QUEUE_HINTS = 20;

    private final Set<String> queues;
    private final Set<String> names = new TreeSet<>(UNSUPPORTED);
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
            return unsupported(setting);
        }
        if (!key.startsWith(CapacityKeys.PREFIX)) {
            return setting.source().startsWith(CapacityKeys.FILE + ":")
                    ? Optional.of("ignored: only properties that start with " + CapacityKeys.PREFIX
                            + " are read from this file")
                    : Optional.empty();
        }
        String rest = key.substring(CapacityKeys.PREFIX.length());
        String name = TEMPLATE.matcher(nameIn(rest)).replaceFirst("");
        if (isAmong(HARMLESS, name)) {
            return Optional.empty();
        }
        if (isAmong(UNSUPPORTED, name)) {
            return unsupported(setting);
        }
        if (!name.equals(nameIn(rest))) {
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
        String queue = rest.substring(0, rest.length() - name.length() + name.indexOf('.'));
        if (queueHints.size() < MOST_QUEUE_HINTS) {
            queueHints.computeIfAbsent(queue, unlisted -> Spelling.hint(unlisted, queues));
        }
        return Optional.of("ignored: no queues property lists the queue " + queue + queueHints.getOrDefault(queue, ""));
    }

    private static boolean isAmong(List<String> families, String name) {
        return families.stream().anyMatch(known -> name.equals(known) || name.startsWith(known + "."));
    }

    private static Optional<String> unsupported(Setting setting) {
        // An access list of one space means nobody.
        boolean isIdle = IDLE_VALUES.contains(setting.value().strip())
                || (setting.value().isBlank() && !setting.key().contains(".acl_"));
        return isIdle ? Optional.empty() : Optional.of("not supported, and ignored");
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
