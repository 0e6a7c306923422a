package dev.bobbin.scheduler.capacity;

import dev.bobbin.api.queue.Applicant;
import dev.bobbin.api.queue.QueueChoice;
import dev.bobbin.api.queue.QueueSpec;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Chooses an application's queue by the first rule that matches and does not skip.
 *
 * @param overrides whether the rules apply to applications that name a queue too
 */
record Mappings(List<MappingRule> rules, boolean overrides) {
    QueueChoice choose(Applicant applicant, LeafResolver resolver) {
        String named = applicant.queue();
        return mapped(applicant, resolver)
                .or(() -> resolver.leaf(named, true))
                .orElseGet(() -> new QueueChoice.Existing(named));
    }

    /** Empty if no rule decides. */
    Optional<QueueChoice> mapped(Applicant applicant, LeafResolver resolver) {
        return overrides || applicant.queue().equals(Applicant.DEFAULT_QUEUE)
                ? byRules(applicant, resolver)
                : Optional.empty();
    }

    private Optional<QueueChoice> byRules(Applicant applicant, LeafResolver resolver) {
        String usual = QueueSpec.ROOT + "." + Applicant.DEFAULT_QUEUE;
        for (MappingRule rule : rules) {
            if (!rule.matcher().test(applicant)) {
                continue;
            }
            String target = expand(rule.target(), applicant, usual, resolver);
            if (rule.action() == MappingRule.Action.SET_DEFAULT) {
                usual = target;
                continue;
            }
            Optional<QueueChoice> choice = apply(rule, target, usual, resolver);
            if (choice.isPresent()) {
                return choice;
            }
        }
        return Optional.empty();
    }

    private static Optional<QueueChoice> apply(MappingRule rule, String target, String usual, LeafResolver resolver) {
        if (rule.action() == MappingRule.Action.REJECT) {
            return Optional.of(new QueueChoice.Rejected(rule.source() + " rejects it."));
        }
        String failure =
                rule.source() + " leads to '" + target + "', which is not a leaf queue that exists or may be created";
        return resolver.leaf(target, rule.action() == MappingRule.Action.PLACE_OR_CREATE)
                .or(() -> switch (rule.fallback()) {
                    case SKIP -> Optional.empty();
                    case REJECT -> Optional.of(new QueueChoice.Rejected(failure + "."));
                    case PLACE_DEFAULT ->
                        resolver.leaf(usual, true)
                                .or(() -> Optional.of(new QueueChoice.Rejected(
                                        failure + (usual.equals(target) ? "." : ", and neither is " + usual + "."))));
                });
    }

    /** A variable without a value leaves its part empty, so that the name leads nowhere. */
    private static String expand(String target, Applicant applicant, String usual, LeafResolver resolver) {
        StringBuilder name = new StringBuilder();
        for (String part : target.split("\\.", -1)) {
            String above = name.toString();
            Stream<String> groups = applicant.user().groups().stream().map(Mappings::clean);
            String value = switch (part) {
                case MappingRule.USER -> clean(applicant.user().name());
                case MappingRule.PRIMARY_GROUP -> groups.findFirst().orElse("");
                case MappingRule.SECONDARY_GROUP ->
                    groups.skip(1)
                            .filter(group -> resolver.exists(above + group))
                            .findFirst()
                            .orElse("");
                case MappingRule.APPLICATION -> applicant.name();
                case MappingRule.SPECIFIED ->
                    applicant.queue().equals(Applicant.DEFAULT_QUEUE) ? "" : applicant.queue();
                case MappingRule.DEFAULT -> usual;
                default -> part;
            };
            name.append(value).append('.');
        }
        return name.substring(0, name.length() - 1);
    }

    private static String clean(String name) {
        return name.replace(".", "_dot_");
    }
}
