package dev.bobbin.resourcemanager.policy;

import dev.bobbin.api.queue.QueueSpec;
import dev.bobbin.api.settings.ConfigurationException;
import dev.bobbin.api.settings.Settings;
import dev.bobbin.config.SiteFiles;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * A change to Capacity's properties, made in the order of these components. A property whose new value is empty is unset.
 *
 * @param removed the paths of queues, which go with all that is said of them and of those below
 * @param global properties by their full names
 */
public record QueueEdit(
        List<String> removed, List<QueueProperties> added, List<QueueProperties> updated, Map<String, String> global) {
    private static final String PREFIX = "yarn.scheduler.capacity.";
    private static final Pattern CHILD = Pattern.compile("root(\\.[^.,\\s]++)++");
    private static final String RULES_FILE = PREFIX + "mapping-rule-json-file";
    private static final List<String> OF_SCHEDULER = List.of(
            PREFIX,
            "yarn.scheduler.queue-placement-rules.",
            "yarn.resourcemanager.monitor.capacity.",
            "yarn.resourcemanager.scheduler.monitor.");
    private static final int MOST_CHARACTERS = 8 << 20;

    /** Properties of one queue, by what follows its path in their names. */
    public record QueueProperties(String path, Map<String, String> properties) {}

    /**
     * The properties after the edit.
     *
     * @param children the queues that are declared below a path, for where the properties do not list them
     * @throws ConfigurationException if it names a queue wrongly, or brings in a variable or a file
     */
    Map<String, String> applyTo(Map<String, String> before, Function<String, List<String>> children) {
        Draft draft = new Draft(new TreeMap<>(before), children);
        removed.forEach(draft::remove);
        added.forEach(draft::add);
        updated.forEach(draft::update);
        global.forEach(draft::set);
        long characters = draft.properties.entrySet().stream()
                .mapToLong(each -> each.getKey().length() + each.getValue().length())
                .sum();
        if (characters > MOST_CHARACTERS) {
            throw new ConfigurationException(
                    "The queues' properties can have up to " + (MOST_CHARACTERS >> 20) + " Mi characters in all.");
        }
        return draft.properties;
    }

    /** Of the properties that are set where nothing but a scheduler would look for them. */
    List<String> warnings() {
        return global.keySet().stream()
                .filter(key -> !global.getOrDefault(key, "").isEmpty())
                .filter(key -> OF_SCHEDULER.stream().noneMatch(key::startsWith))
                .map(key -> key + " is kept with the queues, and changes none of the ResourceManager's own settings.")
                .toList();
    }

    /** For the history. */
    String summary() {
        return Stream.of(
                        removed.stream().map("remove "::concat),
                        added.stream().map(queue -> "add " + queue.path() + " " + queue.properties()),
                        updated.stream().map(queue -> "update " + queue.path() + " " + queue.properties()),
                        Stream.of(global).filter(Predicate.not(Map::isEmpty)).map(all -> "set " + all))
                .flatMap(Function.identity())
                .collect(Collectors.joining("; "));
    }

    private static final class Draft {
        final NavigableMap<String, String> properties;
        private final Function<String, List<String>> declared;
        private final Set<String> emptied = new HashSet<>();

        Draft(NavigableMap<String, String> properties, Function<String, List<String>> declared) {
            this.properties = properties;
            this.declared = declared;
        }

        void remove(String path) {
            List<String> siblings = childrenOf(parentOf(path));
            if (!siblings.remove(nameOf(path))) {
                throw new ConfigurationException("The queue " + path + " cannot be removed: it is not declared.");
            }
            setChildren(parentOf(path), siblings);
            properties
                    .subMap(key(path, ""), key(path, "") + Character.MAX_VALUE)
                    .clear();
            emptied.add(path);
        }

        void add(QueueProperties queue) {
            String parent = parentOf(queue.path());
            List<String> siblings = childrenOf(parent);
            if (!exists(parent)) {
                throw new ConfigurationException(
                        "The queue " + queue.path() + " cannot be added: " + parent + " is not declared.");
            }
            if (siblings.contains(nameOf(queue.path()))) {
                throw new ConfigurationException("The queue " + queue.path() + " cannot be added: it exists.");
            }
            siblings.add(nameOf(queue.path()));
            setChildren(parent, siblings);
            update(queue);
        }

        void update(QueueProperties queue) {
            queue.properties().forEach((name, value) -> set(key(queue.path(), name), value));
        }

        void set(String key, String value) {
            if (key.isBlank() || !SiteFiles.canCarry(key + value)) {
                throw new ConfigurationException(
                        "The property '" + key + "' has no name, or a character that XML cannot carry.");
            }
            if (!value.isEmpty() && !value.equals(properties.get(key))) {
                requireSelfContained(key, value);
            }
            properties.compute(key, (same, earlier) -> value.isEmpty() ? null : value);
        }

        /** The daemon would read either with its own rights, and a refusal quotes what has been read. */
        private static void requireSelfContained(String key, String value) {
            if (value.contains("${")) {
                throw new ConfigurationException("The value of " + key
                        + " has a variable, which an edit may not bring in. Write the value itself.");
            }
            if (key.equals(RULES_FILE)) {
                throw new ConfigurationException("An edit may not name a file, as " + key + " does. Put the rules in "
                        + PREFIX + "mapping-rule-json.");
            }
        }

        private boolean exists(String path) {
            return path.equals(QueueSpec.ROOT) || childrenOf(parentOf(path)).contains(nameOf(path));
        }

        private List<String> childrenOf(String path) {
            String key = key(path, "queues");
            if (properties.containsKey(key)) {
                return new ArrayList<>(
                        Settings.of(Map.of(key, properties.get(key))).list(key));
            }
            boolean isEmptied = emptied.stream().anyMatch(gone -> (path + ".").startsWith(gone + "."));
            return new ArrayList<>(isEmptied ? List.of() : declared.apply(path));
        }

        /** Leaves and parents are ordered by different policies, so a queue that changes its kind loses its own. */
        private void setChildren(String path, List<String> children) {
            if (children.isEmpty() || childrenOf(path).isEmpty()) {
                properties.remove(key(path, "ordering-policy"));
            }
            if (children.isEmpty()) {
                emptied.add(path);
            }
            set(key(path, "queues"), String.join(",", children));
        }

        private static String parentOf(String path) {
            if (!CHILD.matcher(path).matches()) {
                throw new ConfigurationException(
                        "'" + path + "' is not the path of a queue below root, such as root.etl.");
            }
            return path.substring(0, path.lastIndexOf('.'));
        }

        private static String nameOf(String path) {
            return path.substring(path.lastIndexOf('.') + 1);
        }

        private static String key(String path, String name) {
            return PREFIX + path + "." + name;
        }
    }
}
