package dev.bobbin.scheduler.capacity;

import dev.bobbin.api.queue.Applicant;
import dev.bobbin.api.queue.QueueSpec;
import dev.bobbin.api.resource.ResourceTypes;
import dev.bobbin.api.view.PartitionView;
import dev.bobbin.scheduler.capacity.CapacityValue.Form;
import java.math.BigDecimal;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;

/** Reads the capacities of sibling queues, and checks that they add up. */
final class CapacityReader {
    /** Hadoop's tolerance, which lets three queues have 33.33 each. */
    private static final double PERCENT_TOLERANCE = 0.05;

    private static final List<String> CAPACITY_AND_MAXIMUM =
            List.of(CapacityKeys.CAPACITY, CapacityKeys.MAXIMUM_CAPACITY);
    private static final String ONLY_QUEUE = QueueSpec.ROOT + "." + Applicant.DEFAULT_QUEUE;

    private final CapacitySettings settings;
    private final ResourceTypes types;
    private final boolean isLegacy;
    private final List<CapacityValue> nothing;
    private final List<CapacityValue> everything;

    CapacityReader(CapacitySettings settings, ResourceTypes types) {
        this.settings = settings;
        this.types = types;
        isLegacy = settings.flag(CapacityKeys.PREFIX + "legacy-queue-mode.enabled", true);
        nothing = CapacityValue.percent(0, types);
        everything = CapacityValue.percent(100, types);
    }

    PartitionCapacities root() {
        for (String name : CAPACITY_AND_MAXIMUM) {
            String key = CapacityKeys.of(QueueSpec.ROOT, name);
            settings.text(key)
                    .filter(text -> !text.matches("100(\\.0*)?|-1|1(\\.0*)?w"))
                    .ifPresent(text -> settings.warn(key, "ignored: root always has the whole cluster"));
            // Root has all of every partition, but files commonly say so.
            String prefix = CapacityKeys.of(QueueSpec.ROOT, CapacityKeys.LABELS + ".");
            settings.between(prefix, "." + name).forEach(label -> settings.text(prefix + label + "." + name));
        }
        return new PartitionCapacities(Map.of(), new Capacities(everything, everything));
    }

    /** What a queue asks of each partition. */
    PartitionCapacities partitions(QueueKeys queue, boolean isOnlyChild) {
        // A lone default queue needs no capacity, whether it is listed or stands in for a missing list.
        List<CapacityValue> unset = queue.origin() == QueueKeys.Origin.FLEXIBLE
                ? Collections.nCopies(types.size(), new CapacityValue(Form.WEIGHT, 1))
                : isOnlyChild && queue.path().equals(ONLY_QUEUE) ? everything : nothing;
        Map<String, Capacities> byPartition = new HashMap<>();
        byPartition.put(PartitionView.DEFAULT, capacities(queue, PartitionView.DEFAULT, unset));
        for (String name : CAPACITY_AND_MAXIMUM) {
            queue.between(CapacityKeys.LABELS + ".", "." + name)
                    .forEach(label -> byPartition.put(label, capacities(queue, label, nothing)));
        }
        return new PartitionCapacities(byPartition, new Capacities(nothing, everything));
    }

    private Capacities capacities(QueueKeys queue, String partition, List<CapacityValue> unset) {
        return new Capacities(
                guarantee(key(queue, partition, CapacityKeys.CAPACITY)).orElse(unset),
                maximum(key(queue, partition, CapacityKeys.MAXIMUM_CAPACITY)));
    }

    private static String key(QueueKeys queue, String partition, String name) {
        return queue.key(
                partition.equals(PartitionView.DEFAULT) ? name : CapacityKeys.LABELS + "." + partition + "." + name);
    }

    /** Checks, partition by partition, that the declared children of a parent add up. */
    void check(QueueKeys parentKeys, PartitionCapacities parent, Map<QueueKeys, PartitionCapacities> children) {
        boolean mayBeZero = settings.flag(parentKeys.key("allow-zero-capacity-sum"), false);
        Set<String> partitions = new TreeSet<>();
        children.values().forEach(child -> partitions.addAll(child.byPartition().keySet()));
        for (String partition : partitions) {
            Capacities whole = parent.in(partition);
            children.forEach((queue, child) ->
                    checkMaximum(key(queue, partition, CapacityKeys.MAXIMUM_CAPACITY), child.in(partition), whole));
            boolean isSound = children.keySet().stream()
                    .map(queue -> key(queue, partition, CapacityKeys.CAPACITY))
                    .allMatch(key -> !settings.isSet(key) || guarantee(key).isPresent());
            boolean isLabelled = !partition.equals(PartitionView.DEFAULT);
            List<Capacities> siblings =
                    children.values().stream().map(child -> child.in(partition)).toList();
            imbalance(whole, siblings, mayBeZero || isLabelled)
                    .filter(cause -> isSound)
                    .ifPresent(cause -> settings.refuse(
                            parentKeys.key(CapacityKeys.QUEUES),
                            (isLabelled ? "for the label " + partition + ", " : "") + "the capacities of "
                                    + list(children.keySet(), partition) + " " + cause));
        }
    }

    private Optional<List<CapacityValue>> guarantee(String key) {
        return settings.parse(key, text -> CapacityValue.parse(text, nothing, types));
    }

    private List<CapacityValue> maximum(String key) {
        return settings.parse(key, text -> {
                    List<CapacityValue> values =
                            text.matches("-1(\\.0*)?") ? everything : CapacityValue.parse(text, everything, types);
                    if (values.stream().anyMatch(value -> value.form() == Form.WEIGHT)) {
                        throw new IllegalArgumentException("a maximum cannot be a weight");
                    }
                    return values;
                })
                .orElse(everything);
    }

    private void checkMaximum(String key, Capacities child, Capacities parent) {
        for (int type = 0; type < types.size(); type++) {
            CapacityValue guaranteed = child.guaranteed().get(type);
            CapacityValue maximum = child.maximum().get(type);
            // The two percentages are of the parent's guarantee and of its maximum, which may differ.
            boolean isComparable = guaranteed.form() == maximum.form()
                    && (maximum.form() == Form.ABSOLUTE || parent.guaranteed().equals(parent.maximum()));
            if (isComparable && guaranteed.amount() > maximum.amount()) {
                settings.warn(key, "is below the queue's capacity, and so lowers it");
                return;
            }
        }
    }

    private Optional<String> imbalance(Capacities parent, List<Capacities> siblings, boolean mayBeZero) {
        Set<Form> forms = siblings.stream()
                .flatMap(sibling -> sibling.guaranteed().stream())
                .filter(value -> !value.equals(nothing.get(0)))
                .map(CapacityValue::form)
                .collect(Collectors.toSet());
        if (isLegacy && forms.size() > 1) {
            return Optional.of("mix percentages, weights and amounts; use one form, or set " + CapacityKeys.PREFIX
                    + "legacy-queue-mode.enabled to false");
        }
        for (int type = 0; type < types.size(); type++) {
            List<CapacityValue> values = Capacities.guarantees(siblings, type);
            CapacityValue whole = parent.guaranteed().get(type);
            double percent = CapacityValue.sum(values, Form.PERCENT);
            boolean mustBeFull = isLegacy
                    && (percent > 0
                            || (forms.isEmpty() && !mayBeZero && whole.form() == Form.PERCENT && whole.amount() > 0));
            if (percent > 100 + PERCENT_TOLERANCE || (mustBeFull && percent < 100 - PERCENT_TOLERANCE)) {
                return Optional.of("add up to " + plain(percent) + ", not 100");
            }
            double amount = CapacityValue.sum(values, Form.ABSOLUTE);
            if (isLegacy && whole.form() == Form.ABSOLUTE && amount > whole.amount()) {
                return Optional.of("add up to " + plain(amount) + " of "
                        + types.get(type).name() + ", but their parent has " + plain(whole.amount()));
            }
        }
        return Optional.empty();
    }

    private String list(Set<QueueKeys> queues, String partition) {
        return queues.stream()
                .map(queue -> queue.path() + " ("
                        + settings.text(key(queue, partition, CapacityKeys.CAPACITY))
                                .orElse("unset") + ")")
                .collect(Collectors.joining(", "));
    }

    private static String plain(double number) {
        return BigDecimal.valueOf(Math.round(number * 1000), 3)
                .stripTrailingZeros()
                .toPlainString();
    }
}
