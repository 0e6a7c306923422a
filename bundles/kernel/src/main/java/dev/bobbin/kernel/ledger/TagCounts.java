package dev.bobbin.kernel.ledger;

import dev.bobbin.api.placement.Constraint;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** How many containers of a node or a rack carry each allocation tag. */
final class TagCounts {
    private static final class Holders {
        final Map<Application, Integer> byApplication = new HashMap<>();
        int total;
    }

    private final Map<String, Holders> byTag = new HashMap<>();

    void add(Application application, Set<String> tags, int count) {
        for (String tag : tags) {
            Holders holders = byTag.computeIfAbsent(tag, unused -> new Holders());
            Counts.add(holders.byApplication, application, count);
            holders.total += count;
            if (holders.total == 0) {
                byTag.remove(tag);
            }
        }
    }

    int count(String tag, Constraint.Namespace namespace, Application asker) {
        Holders holders = byTag.get(tag);
        if (holders == null) {
            return 0;
        }
        int own = holders.byApplication.getOrDefault(asker, 0);
        if (namespace instanceof Constraint.Namespace.Self) {
            return own;
        }
        if (namespace instanceof Constraint.Namespace.Others) {
            return holders.total - own;
        }
        return namespace instanceof Constraint.Namespace.All
                ? holders.total
                : count(tag, owner -> ConstraintEvaluator.includes(namespace, asker, owner));
    }

    int count(String tag, Predicate<Application> owners) {
        Holders holders = byTag.get(tag);
        return holders == null
                ? 0
                : holders.byApplication.entrySet().stream()
                        .filter(entry -> owners.test(entry.getKey()))
                        .mapToInt(Map.Entry::getValue)
                        .sum();
    }

    Map<String, Integer> totals() {
        return byTag.entrySet().stream()
                .collect(Collectors.toUnmodifiableMap(Map.Entry::getKey, tag -> tag.getValue().total));
    }
}
