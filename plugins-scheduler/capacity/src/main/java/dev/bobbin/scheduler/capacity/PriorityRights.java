package dev.bobbin.scheduler.capacity;

import dev.bobbin.api.queue.AccessList;
import dev.bobbin.api.queue.User;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.regex.Pattern;

/**
 * Which priorities users may take in a leaf, written {@code [user=ann,bob group=ops max_priority=3 default_priority=1]}.
 *
 * @param entries none leaves every priority open to everyone
 */
record PriorityRights(String key, List<Entry> entries) {
    private static final Pattern ENTRY = Pattern.compile("\\[([^]]*)");
    private static final String MAXIMUM = "max_priority";
    private static final String DEFAULT = "default_priority";
    private static final List<String> FIELDS = List.of("user", "group", MAXIMUM, DEFAULT);

    record Entry(AccessList holders, int most, OptionalInt usual) {}

    static PriorityRights read(QueueKeys queue, CapacitySettings settings) {
        String key = queue.key(CapacityKeys.PRIORITY_RIGHTS);
        List<Entry> entries = settings.parse(
                        key,
                        text -> ENTRY.matcher(text)
                                .results()
                                .map(match -> match.group(1).strip())
                                .filter(entry -> !entry.isEmpty())
                                .map(PriorityRights::entry)
                                .toList())
                .orElse(List.of());
        if (settings.text(key)
                .filter(text -> !text.equals("*") && !text.contains("["))
                .isPresent()) {
            settings.warn(key, "limits nobody, since it has no entry like [user=ann max_priority=2]");
        }
        return new PriorityRights(key, entries);
    }

    private static Entry entry(String text) {
        Map<String, String> fields = new HashMap<>();
        for (String word : text.replaceAll("\\s*([=,])\\s*", "$1").split("\\s+", -1)) {
            String[] sides = word.split("=", 2);
            String name = sides[0].toLowerCase(Locale.ROOT);
            if (sides.length < 2 || !FIELDS.contains(name)) {
                throw new IllegalArgumentException("'" + word + "' sets none of " + String.join(", ", FIELDS));
            }
            fields.put(name, sides[1]);
        }
        if (!fields.containsKey(MAXIMUM)) {
            throw new IllegalArgumentException("[" + text + "] lacks " + MAXIMUM);
        }
        return new Entry(
                AccessList.parse(fields.getOrDefault("user", "") + " " + fields.getOrDefault("group", "")),
                Integer.parseInt(fields.get(MAXIMUM)),
                fields.containsKey(DEFAULT)
                        ? OptionalInt.of(Math.max(0, Integer.parseInt(fields.get(DEFAULT))))
                        : OptionalInt.empty());
    }

    OptionalInt defaultOf(User user) {
        return highestOf(user).map(Entry::usual).orElse(OptionalInt.empty());
    }

    Optional<String> objection(User user, int priority) {
        Optional<Integer> most = highestOf(user).map(Entry::most);
        return entries.isEmpty() || most.filter(limit -> priority <= limit).isPresent()
                ? Optional.empty()
                : Optional.of("User " + user.name() + " does not have permission for the priority " + priority + ": "
                        + key
                        + most.map(limit -> " allows up to " + limit + ".").orElse(" does not list that user."));
    }

    private Optional<Entry> highestOf(User user) {
        return entries.stream().filter(entry -> entry.holders().allows(user)).max(Comparator.comparingInt(Entry::most));
    }
}
