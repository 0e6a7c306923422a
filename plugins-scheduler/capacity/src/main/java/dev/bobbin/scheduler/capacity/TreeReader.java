package dev.bobbin.scheduler.capacity;

import dev.bobbin.api.queue.Applicant;
import dev.bobbin.api.queue.QueueSpec;
import dev.bobbin.api.resource.ResourceTypes;
import dev.bobbin.api.resource.Resources;
import dev.bobbin.api.view.PartitionView;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads the declared queues, and a config for each kind of queue that they may create. Used once. */
final class TreeReader {
    private static final Pattern QUEUE_NAME = Pattern.compile("[^.\\s]+");
    private static final int DEEPEST = 32;
    private static final int MOST_CHILDREN = 1000;
    private static final String MAXIMUM_DEPTH = CapacityKeys.FLEXIBLE_CREATION + "maximum-queue-depth";

    /** Below a parent's path, a name followed by a dot is a queue's unless it begins one of these settings. */
    private static final Pattern NAMED_CHILD = Pattern.compile("(?!(?:auto-queue-creation-v2|auto-create-child-queue"
            + "|leaf-queue-template|accessible-node-labels|user-settings|ordering-policy|intra-queue-preemption"
            + "|multi-node-sorting)\\.)([^.]+)\\..+");

    private final CapacitySettings settings;
    private final CapacityReader capacities;
    private final InheritedSettingsReader inheritedReader;
    private final LeafReader leaves;
    private final Map<String, QueueConfig> declared = new HashMap<>();
    private final Set<String> paths = new HashSet<>();

    TreeReader(CapacitySettings settings, ResourceTypes types) {
        this.settings = settings;
        capacities = new CapacityReader(settings, types);
        inheritedReader = new InheritedSettingsReader(settings, types);
        leaves = new LeafReader(settings, types.minimum());
    }

    QueueConfigs read() {
        declare(QueueKeys.declared(settings, QueueSpec.ROOT), capacities.root(), inheritedReader.ofCluster());
        return new QueueConfigs(declared);
    }

    /** The paths whose settings have been read. */
    Set<String> paths() {
        return paths;
    }

    private QueueSpec declare(QueueKeys queue, PartitionCapacities partitions, InheritedSettings above) {
        InheritedSettings inherited = inheritedReader.read(queue, above);
        List<String> names = childNames(queue);
        Optional<QueueConfig.Creation> creation = creation(queue, inherited, names);
        if (queue.path().equals(QueueSpec.ROOT) && names.isEmpty() && creation.isEmpty()) {
            names = List.of(Applicant.DEFAULT_QUEUE);
        }
        Map<QueueKeys, PartitionCapacities> children = new LinkedHashMap<>();
        for (String name : names) {
            QueueKeys child = QueueKeys.declared(settings, queue.path() + "." + name);
            children.put(child, capacities.partitions(child, names.size() == 1));
        }
        if (!children.isEmpty()) {
            capacities.check(queue, partitions, children);
        }
        if (creation.filter(kinds -> !kinds.isManaged()).isPresent() && leaveNothing(children.values())) {
            settings.warn(
                    queue.key(CapacityKeys.FLEXIBLE_CREATION + "enabled"),
                    "the percentages of the declared children leave created queues no guarantee; use weights, such as 2w");
        }
        List<QueueSpec> specs = new ArrayList<>();
        children.forEach((child, own) -> specs.add(declare(child, own, inherited)));
        QueueConfig config = config(queue, partitions, inherited, above, specs, creation);
        declared.put(queue.path(), config);
        return config.spec();
    }

    private static boolean leaveNothing(Collection<PartitionCapacities> children) {
        List<Capacities> siblings =
                children.stream().map(child -> child.in(PartitionView.DEFAULT)).toList();
        return Math.round(CapacityValue.sum(
                        Capacities.guarantees(siblings, Resources.MEMORY), CapacityValue.Form.PERCENT))
                >= 100;
    }

    private QueueConfig config(
            QueueKeys queue,
            PartitionCapacities partitions,
            InheritedSettings inherited,
            InheritedSettings above,
            List<QueueSpec> children,
            Optional<QueueConfig.Creation> creation) {
        paths.add(queue.path());
        boolean isLeaf = children.isEmpty() && creation.isEmpty();
        String orderKey = queue.key("ordering-policy");
        if (!isLeaf && queue.origin() == QueueKeys.Origin.DECLARED) {
            settings.text(orderKey)
                    .filter(name -> !name.equals("utilization"))
                    .ifPresent(name -> settings.warn(orderKey, "ignored: a parent orders its queues by utilization"));
        }
        if (isLeaf && queue.origin() == QueueKeys.Origin.DECLARED) {
            inherited.labels().stream()
                    .filter(label -> !label.equals(QueueSpec.ANY_PARTITION)
                            && partitions.in(label).guaranteed().stream().allMatch(value -> value.amount() == 0))
                    .forEach(label -> settings.warn(
                            queue.key(CapacityKeys.LABELS + "." + label + "." + CapacityKeys.CAPACITY),
                            "the queue may use the label " + label
                                    + ", but has no capacity on it, and so gets only what other queues leave"));
        }
        QueueSpec spec = new QueueSpec(
                queue.path(),
                isLeaf,
                children,
                settings.parse(queue.key("state"), TreeReader::isRunning).orElse(true),
                Optional.of(inherited.largest()).filter(size -> !size.equals(above.largest())),
                inherited.labels(),
                inherited.defaultLabel(),
                inherited.terms());
        return new QueueConfig(
                spec,
                partitions,
                inherited.isPreemptable(),
                isLeaf ? Optional.of(leaves.read(queue, inherited)) : Optional.empty(),
                creation);
    }

    private Optional<QueueConfig.Creation> creation(
            QueueKeys queue, InheritedSettings inherited, List<String> declaredNames) {
        String managedKey = queue.key(CapacityKeys.MANAGED_CREATION + "enabled");
        boolean isManaged = settings.flag(managedKey, false);
        if (settings.flag(queue.key(CapacityKeys.FLEXIBLE_CREATION + "enabled"), false)) {
            if (isManaged) {
                settings.refuse(managedKey, "cannot be combined with " + CapacityKeys.FLEXIBLE_CREATION + "enabled");
            }
            int levels =
                    settings.count(queue.key(MAXIMUM_DEPTH), settings.count(CapacityKeys.PREFIX + MAXIMUM_DEPTH, 2));
            return Optional.of(flexible(queue, inherited, declaredNames, Math.min(levels, DEEPEST - depth(queue))));
        }
        if (!isManaged) {
            return Optional.empty();
        }
        return Optional.of(new QueueConfig.Creation(
                Map.of(CapacityKeys.WILDCARD, created(queue.managedChild(), inherited, 0)),
                Map.of(),
                Quota.read(settings, queue.key(CapacityKeys.MANAGED_CREATION + "max-queues"), MOST_CHILDREN),
                true));
    }

    /** A created queue may have settings under its own path, so each name that has any gets its own configs. */
    private QueueConfig.Creation flexible(
            QueueKeys queue, InheritedSettings inherited, List<String> declaredNames, int levels) {
        Set<String> names = new TreeSet<>(Set.of(CapacityKeys.WILDCARD));
        settings.between(CapacityKeys.of(queue.path(), ""), "").stream()
                .map(NAMED_CHILD::matcher)
                .filter(Matcher::matches)
                .forEach(matcher -> names.add(matcher.group(1)));
        declaredNames.forEach(names::remove);
        Map<String, QueueConfig> createdLeaves = new HashMap<>();
        Map<String, QueueConfig> createdParents = new HashMap<>();
        for (String name : names) {
            if (levels > 0) {
                createdLeaves.put(name, created(queue.flexibleChild(name, true), inherited, 0));
            }
            if (levels > 1) {
                createdParents.put(name, created(queue.flexibleChild(name, false), inherited, levels - 1));
            }
        }
        Quota children = Quota.read(settings, queue.key(CapacityKeys.FLEXIBLE_CREATION + "max-queues"), MOST_CHILDREN);
        return new QueueConfig.Creation(createdLeaves, createdParents, children, false);
    }

    private QueueConfig created(QueueKeys queue, InheritedSettings above, int levelsBelow) {
        InheritedSettings inherited = inheritedReader.read(queue, above);
        Optional<QueueConfig.Creation> creation =
                levelsBelow == 0 ? Optional.empty() : Optional.of(flexible(queue, inherited, List.of(), levelsBelow));
        return config(queue, capacities.partitions(queue, false), inherited, above, List.of(), creation);
    }

    private List<String> childNames(QueueKeys queue) {
        String key = queue.key(CapacityKeys.QUEUES);
        Set<String> names = new LinkedHashSet<>();
        for (String name : settings.list(key)) {
            if (!QUEUE_NAME.matcher(name).matches()) {
                settings.refuse(
                        key,
                        "'" + name + "' is not a queue name; separate names with commas, and use no dots or spaces");
            } else if (depth(queue) == DEEPEST) {
                settings.refuse(key, "queues nest at most " + DEEPEST + " deep");
            } else if (!names.add(name)) {
                settings.refuse(key, name + " is listed twice");
            }
        }
        return List.copyOf(names);
    }

    private static int depth(QueueKeys queue) {
        return (int) queue.path().chars().filter(letter -> letter == '.').count();
    }

    private static boolean isRunning(String state) {
        return switch (state.toUpperCase(Locale.ROOT)) {
            case "RUNNING" -> true;
            case "STOPPED" -> false;
            default -> throw new IllegalArgumentException("'" + state + "' is neither RUNNING nor STOPPED");
        };
    }
}
