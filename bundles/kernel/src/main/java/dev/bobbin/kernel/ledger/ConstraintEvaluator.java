package dev.bobbin.kernel.ledger;

import dev.bobbin.api.placement.Constraint;
import dev.bobbin.api.placement.Constraint.Namespace;

/** Tests constraints against the ledger, and against containers that the asking application is only assumed to have. */
@FunctionalInterface
public interface ConstraintEvaluator {
    /** Nothing is assumed. */
    ConstraintEvaluator ACTUAL = (scope, node, tag) -> 0;

    /** How many assumed containers with a tag are on a node, or in its rack. */
    int assumed(Constraint.Scope scope, Node node, String tag);

    default boolean hold(Constraint constraint, Application asker, Node node) {
        if (constraint instanceof Constraint.AllOf all) {
            return all.parts().stream().allMatch(part -> hold(part, asker, node));
        }
        if (constraint instanceof Constraint.AnyOf any) {
            return any.parts().stream().anyMatch(part -> hold(part, asker, node));
        }
        if (constraint instanceof Constraint.Attribute attribute) {
            return attribute.value().equals(node.attributes().get(attribute.name())) == attribute.equal();
        }
        Constraint.Cardinality bounds = (Constraint.Cardinality) constraint;
        boolean countsOwn = includes(bounds.namespace(), asker, asker);
        for (String tag : bounds.tags()) {
            int count = node.tags(bounds.scope()).count(tag, bounds.namespace(), asker)
                    + (countsOwn ? assumed(bounds.scope(), node, tag) : 0);
            if (count < bounds.least() || count > bounds.most()) {
                return false;
            }
        }
        return true;
    }

    /** Whether a namespace, as one application names it, has another's containers. */
    static boolean includes(Namespace namespace, Application asker, Application owner) {
        if (namespace instanceof Namespace.OfApplication one) {
            return one.id().equals(owner.id());
        }
        if (namespace instanceof Namespace.OfApplicationsTagged tagged) {
            return owner.applicant().tags().contains(tagged.tag());
        }
        return namespace instanceof Namespace.All || (namespace instanceof Namespace.Self) == (asker == owner);
    }
}
