package dev.bobbin.scheduler.fair;

import dev.bobbin.api.plugin.PluginContext;
import dev.bobbin.api.queue.AccessList;
import dev.bobbin.api.queue.Applicant;
import dev.bobbin.api.queue.QueueSpec;
import dev.bobbin.api.queue.QueueTerms;
import dev.bobbin.api.resource.Resources;
import dev.bobbin.api.settings.ConfigurationException;
import dev.bobbin.api.settings.Faults;
import dev.bobbin.api.settings.Setting;
import dev.bobbin.api.settings.Spelling;
import dev.bobbin.scheduler.fair.Allocations.Declared;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Reads {@code fair-scheduler.xml}. Used once. */
final class AllocationFile {
    private static final int DEEPEST = 32;
    private static final List<String> UNSUPPORTED_AT_TOP =
            List.of("reservation-agent", "reservation-planner", "reservation-policy");
    private static final List<String> UNSUPPORTED_IN_QUEUES =
            List.of("aclAdministerReservations", "aclListReservations", "aclSubmitReservations", "reservation");
    private static final List<String> ATTRIBUTES = List.of("name", "type");

    private final PluginContext context;
    private final Faults faults;
    private final BoundSyntax minimums;
    private final BoundSyntax maximums;
    private final Map<String, Declared> declared = new HashMap<>();
    private final Map<String, QueueSettings> ofCreatedChildren = new HashMap<>();
    private final List<Setting> applied = new ArrayList<>();

    AllocationFile(PluginContext context, Faults faults) {
        this.context = context;
        this.faults = faults;
        minimums = new BoundSyntax(context.resourceTypes(), false);
        maximums = new BoundSyntax(context.resourceTypes(), true);
    }

    Allocations read(Optional<Path> file) {
        List<Element> content =
                faults.read(() -> file.map(AllocationFile::content).orElse(List.of()), List.of());
        Fields fields = new Fields("", content, context, faults);
        QueueSettings defaults = new QueueSettings(
                1,
                minimums.unbounded(),
                fields.defaultLimit("queueMaxResourcesDefault", maximums::parse, maximums.unbounded()),
                fields.parse("defaultQueueSchedulingPolicy", SchedulingPolicy::parseForParent)
                        .orElse(SchedulingPolicy.UNNAMED),
                fields.defaultLimit("queueMaxAMShareDefault", Values::masterShare, 0.5),
                fields.defaultLimit("queueMaxAppsDefault", Values::count, Integer.MAX_VALUE));
        RunningLimits.OfUsers users = new RunningLimits.OfUsers(
                users(fields.all("user")), fields.defaultLimit("userMaxAppsDefault", Values::count, Integer.MAX_VALUE));
        List<PlacementRule> rules = fields.last("queuePlacementPolicy")
                .map(new PlacementReader(context, faults)::read)
                .orElse(List.of());
        Declared top = new Declared(defaults, PreemptionTerms.defaults(fields), LabelAccess.ALL);
        applied.addAll(fields.finish(UNSUPPORTED_AT_TOP));
        QueueSpec root = queue(QueueSpec.ROOT, rootDeclarations(content), defaults, top, 0);
        return new Allocations(root, declared, ofCreatedChildren, defaults, users, rules);
    }

    /** The fields that {@link #read} took. */
    List<Setting> applied() {
        return List.copyOf(applied);
    }

    private Map<String, Limit<Integer>> users(List<Element> elements) {
        Map<String, Limit<Integer>> limits = new HashMap<>();
        for (Element user : elements) {
            String name = user.attribute("name");
            if (name.isEmpty()) {
                faults.add(user.source() + ": a user needs a name attribute");
            }
            Fields fields = new Fields("user " + name + ": ", user.children(), context, faults);
            fields.limit("maxRunningApps", Values::count, "user " + name).ifPresent(limit -> limits.put(name, limit));
            applied.addAll(fields.finish(List.of()));
        }
        return limits;
    }

    private static List<Element> content(Path file) {
        Element document = ElementReader.read(file);
        if (!document.name().equals("allocations")) {
            throw new ConfigurationException(
                    document.source() + ": the top element must be <allocations>, not <" + document.name() + ">");
        }
        return document.children();
    }

    /** The root may be written out, or left implicit. */
    private List<Element> rootDeclarations(List<Element> content) {
        List<Element> queues = content.stream().filter(Element::isQueue).toList();
        List<Element> roots = queues.stream()
                .filter(queue -> queue.attribute("name").equalsIgnoreCase(QueueSpec.ROOT))
                .toList();
        if (roots.isEmpty()) {
            return List.of(new Element("queue", Map.of(), "", queues, ""));
        }
        if (roots.size() < queues.size()) {
            faults.add(
                    roots.get(0).source() + ": where the queue root is declared, all other queues must be inside it");
        }
        return roots;
    }

    /** As in Hadoop, a queue that is declared more than once has the content of all its declarations. */
    private QueueSpec queue(
            String path, List<Element> declarations, QueueSettings defaults, Declared parent, int depth) {
        declarations.forEach(declaration -> checkAttributes(path, declaration));
        List<Element> content = declarations.stream()
                .flatMap(declaration -> declaration.children().stream())
                .toList();
        Map<String, List<Element>> children = children(content, depth);
        boolean isLeaf = depth > 0
                && children.isEmpty()
                && declarations.stream()
                        .noneMatch(declaration -> declaration.attribute("type").equals("parent"));
        Fields fields = new Fields(path + ".", content, context, faults);
        QueueSettings settings = settings(fields, "queue " + path, isLeaf, defaults);
        Declared own = new Declared(
                settings, parent.preemption().forChild(fields), parent.labels().forChild(fields));
        declared.put(path, own);
        LabelAccess labels = own.labels();
        fields.limit("maxChildResources", maximums::parse, "queue " + path)
                .ifPresent(bound -> ofCreatedChildren.put(path, defaults.withMaximum(bound)));
        Optional<Resources> largest = fields.parse("maxContainerAllocation", maximums::parseAmounts);
        QueueTerms unset = QueueTerms.defaultsFor(path);
        QueueTerms terms = settings.terms(
                accessList(fields, "aclSubmitApps").orElse(unset.submit()),
                accessList(fields, "aclAdministerApps").orElse(unset.administer()));
        fields.warn(
                isLeaf ? "maxChildResources" : "maxAMShare",
                "ignored: it applies to " + (isLeaf ? "parent" : "leaf") + " queues only");

        applied.addAll(fields.finish(UNSUPPORTED_IN_QUEUES));
        List<QueueSpec> below = children.entrySet().stream()
                .map(child -> queue(path + "." + child.getKey(), child.getValue(), defaults, own, depth + 1))
                .toList();
        if (depth == 0 && below.isEmpty()) {
            // Clients ask about the default queue before they submit to it.
            below = List.of(Allocations.undeclaredLeaf(
                    path + "." + Applicant.DEFAULT_QUEUE, ofCreatedChildren.getOrDefault(path, defaults), labels));
        }
        return new QueueSpec(path, isLeaf, below, true, largest, labels.labels(), labels.home(), terms);
    }

    /** The text is not stripped, since a leading space means that only groups follow. */
    private static Optional<AccessList> accessList(Fields fields, String name) {
        return fields.last(name).map(element -> AccessList.parse(element.text()));
    }

    private void checkAttributes(String path, Element queue) {
        queue.attributes().keySet().stream()
                .filter(name -> !ATTRIBUTES.contains(name))
                .forEach(name -> context.warn(queue.source() + ": " + path + ": the attribute " + name + " is ignored"
                        + Spelling.hint(name, ATTRIBUTES)));
        if (!List.of("", "parent", "leaf").contains(queue.attribute("type"))) {
            context.warn(queue.source() + ": " + path + ": the type " + queue.attribute("type")
                    + " is ignored; only parent has a meaning");
        }
    }

    private Map<String, List<Element>> children(List<Element> content, int depth) {
        Map<String, List<Element>> children = new LinkedHashMap<>();
        for (Element child : content.stream().filter(Element::isQueue).toList()) {
            String name = child.attribute("name");
            if (name.isEmpty()) {
                faults.add(child.source() + ": a queue needs a name attribute");
            } else if (name.contains(".")) {
                faults.add(child.source() + ": the queue name " + name + " has a dot; nest queue elements instead");
            } else if (depth == DEEPEST) {
                faults.add(child.source() + ": queues nest at most " + DEEPEST + " deep");
            } else {
                children.computeIfAbsent(name, unused -> new ArrayList<>()).add(child);
            }
        }
        return children;
    }

    private QueueSettings settings(Fields fields, String queue, boolean isLeaf, QueueSettings defaults) {
        QueueSettings settings = new QueueSettings(
                fields.parse("weight", Values::weight).orElse(defaults.weight()),
                fields.parse("minResources", minimums::parse).orElse(defaults.minimum()),
                fields.limit("maxResources", maximums::parse, queue).orElse(defaults.maximum()),
                fields.parse("schedulingPolicy", isLeaf ? SchedulingPolicy::parse : SchedulingPolicy::parseForParent)
                        .orElse(defaults.policy()),
                new Limit<>(
                        fields.parse("maxAMShare", Values::masterShare)
                                .orElse(defaults.masterShare().value()),
                        "maxAMShare of " + queue),
                fields.limit("maxRunningApps", Values::count, queue).orElse(defaults.running()));
        if (settings.minimum() instanceof Bound.Amounts least
                && settings.maximum().value() instanceof Bound.Amounts most
                && !least.amounts().fitsIn(most.amounts())) {
            fields.warn("minResources", "exceeds the queue's maximum, and so raises it");
        }
        return settings;
    }
}
