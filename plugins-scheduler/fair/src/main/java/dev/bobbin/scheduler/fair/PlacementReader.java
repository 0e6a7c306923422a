package dev.bobbin.scheduler.fair;

import dev.bobbin.api.plugin.PluginContext;
import dev.bobbin.api.queue.Applicant;
import dev.bobbin.api.settings.ConfigurationException;
import dev.bobbin.api.settings.Faults;
import dev.bobbin.api.settings.Spelling;
import dev.bobbin.scheduler.fair.PlacementRule.Kind;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Reads a {@code queuePlacementPolicy}, and refuses what Hadoop refuses. */
record PlacementReader(PluginContext context, Faults faults) {
    private static final String NESTED = "nestedUserQueue";
    private static final Map<String, Kind> KINDS = new TreeMap<>(Map.ofEntries(
            Map.entry("specified", Kind.SPECIFIED),
            Map.entry("user", Kind.USER),
            Map.entry(NESTED, Kind.USER),
            Map.entry("primaryGroup", Kind.PRIMARY_GROUP),
            Map.entry("secondaryGroupExistingQueue", Kind.SECONDARY_GROUP),
            Map.entry("default", Kind.DEFAULT),
            Map.entry("reject", Kind.REJECT)));
    private static final Set<Kind> WITH_PARENTS = EnumSet.of(Kind.USER, Kind.PRIMARY_GROUP, Kind.SECONDARY_GROUP);

    List<PlacementRule> read(Element policy) {
        List<Element> elements = rulesIn(policy);
        List<PlacementRule> rules = new ArrayList<>();
        elements.forEach(element -> faults.check(() -> rules.add(rule(element, parentRule(element)))));
        if (elements.isEmpty()) {
            context.warn(policy.source() + ": queuePlacementPolicy: ignored: it has no rule");
        } else if (rules.size() == elements.size()) {
            faults.check(() -> checkOrder(rules, elements));
        }
        return List.copyOf(rules);
    }

    private static void checkOrder(List<PlacementRule> rules, List<Element> elements) {
        int last = rules.size() - 1;
        for (int index = 0; index < last; index++) {
            if (rules.get(index).isTerminal()) {
                throw fault(
                        elements.get(index),
                        "takes every application, so the rules after it are never reached; remove them"
                                + (rules.get(index).kind() == Kind.REJECT ? "" : ", or give it create=\"false\""));
            }
        }
        if (!rules.get(last).isTerminal()) {
            throw fault(elements.get(last), "is the last, but may pass an application on; end with default or reject");
        }
    }

    private List<Element> rulesIn(Element outer) {
        List<Element> rules = new ArrayList<>();
        for (Element child : outer.children()) {
            if (child.name().equalsIgnoreCase("rule")) {
                rules.add(child);
            } else {
                context.warn(child.source() + ": queuePlacementPolicy: <" + child.name()
                        + "> is ignored; only <rule> has a meaning here");
            }
        }
        return rules;
    }

    private Optional<PlacementRule> parentRule(Element element) {
        Kind kind = kind(element);
        List<Element> inner = rulesIn(element);
        if (inner.isEmpty()) {
            if (element.attribute("name").equals(NESTED)) {
                throw fault(element, "needs a rule inside it that names the parent queue");
            }
            return Optional.empty();
        }
        if (!WITH_PARENTS.contains(kind)) {
            throw fault(element, "cannot have a rule inside it");
        }
        Element last = inner.get(inner.size() - 1);
        if (kind(last) == kind
                || kind(last) == Kind.REJECT
                || last.attribute("name").equals(NESTED)) {
            throw fault(last, "cannot be inside " + element.attribute("name"));
        }
        Stream.concat(inner.stream().limit(inner.size() - 1L), rulesIn(last).stream())
                .forEach(extra ->
                        context.warn(about(extra, "is ignored: a rule has one parent rule, the last inside it")));
        return Optional.of(rule(last, Optional.empty()));
    }

    private PlacementRule rule(Element element, Optional<PlacementRule> parent) {
        Kind kind = kind(element);
        List<String> known = kind == Kind.DEFAULT ? List.of("name", "create", "queue") : List.of("name", "create");
        element.attributes().keySet().stream()
                .filter(name -> !known.contains(name))
                .forEach(name ->
                        context.warn(about(element, "ignores the attribute " + name + Spelling.hint(name, known))));
        String queue = element.attribute("queue");
        String create = element.attribute("create");
        if (kind == Kind.DEFAULT && !queue.isEmpty() && !Placement.isWellFormed(queue)) {
            throw fault(element, "names the queue '" + queue + "', a part of which is empty or padded");
        }
        boolean creates = create.isEmpty()
                || OddValue.tolerate(
                        create,
                        Values::flag,
                        cause -> context.warn(about(element, "has an odd attribute create: " + cause)));
        return new PlacementRule(kind, creates, parent, queue.isEmpty() ? Applicant.DEFAULT_QUEUE : queue);
    }

    private static Kind kind(Element rule) {
        String name = rule.attribute("name");
        Kind kind = KINDS.get(name);
        if (kind == null) {
            throw new ConfigurationException(rule.source() + ": queuePlacementPolicy: a rule's name must be one of "
                    + String.join(", ", KINDS.keySet()) + ", not '" + name + "'");
        }
        return kind;
    }

    private static String about(Element rule, String predicate) {
        return rule.source() + ": queuePlacementPolicy: the rule " + rule.attribute("name") + " " + predicate;
    }

    private static ConfigurationException fault(Element rule, String predicate) {
        return new ConfigurationException(about(rule, predicate));
    }
}
