package dev.bobbin.hadoop.rm.master;

import dev.bobbin.api.cluster.ApplicationId;
import dev.bobbin.api.placement.Constraint;
import dev.bobbin.api.placement.Constraint.Namespace;
import dev.bobbin.cluster.protocol.Labelling;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.hadoop.yarn.api.resource.PlacementConstraints;
import org.apache.hadoop.yarn.proto.YarnProtos.NodeAttributeOpCodeProto;
import org.apache.hadoop.yarn.proto.YarnProtos.PlacementConstraintProto;
import org.apache.hadoop.yarn.proto.YarnProtos.PlacementConstraintTargetProto;
import org.apache.hadoop.yarn.proto.YarnProtos.SimplePlacementConstraintProto;

/** Reads one constraint from the wire. A target for a partition is no condition on a node, and is set apart. Used once. */
final class ConstraintReader {

    private Optional<String> partition = Optional.empty();

    Optional<String> partition() {
        return partition;
    }

    /** Throws {@link IllegalArgumentException} with a clause for the user. */
    Constraint read(PlacementConstraintProto constraint) {
        return read(constraint, false);
    }

    private Constraint read(PlacementConstraintProto constraint, boolean isAlternative) {
        if (constraint.hasSimpleConstraint()) {
            SimplePlacementConstraintProto simple = constraint.getSimpleConstraint();
            return allOf(
                    simple.getTargetExpressionsList().stream().map(target -> condition(simple, target, isAlternative)));
        }
        if (!constraint.hasCompositeConstraint()) {
            return Constraint.none();
        }
        Stream<PlacementConstraintProto> parts = constraint.getCompositeConstraint().getChildConstraintsList().stream();
        return switch (constraint.getCompositeConstraint().getCompositeType()) {
            case AND -> allOf(parts.map(part -> read(part, isAlternative)));
            case OR -> new Constraint.AnyOf(parts.map(part -> read(part, true)).toList());
            case DELAYED_OR -> throw new IllegalArgumentException("DELAYED_OR is not supported");
        };
    }

    private static Constraint allOf(Stream<Constraint> parts) {
        List<Constraint> binding =
                parts.filter(part -> !part.equals(Constraint.none())).toList();
        return binding.size() == 1 ? binding.get(0) : new Constraint.AllOf(binding);
    }

    private Constraint condition(
            SimplePlacementConstraintProto simple, PlacementConstraintTargetProto target, boolean isAlternative) {
        return switch (target.getTargetType()) {
            case ALLOCATION_TAG -> cardinality(simple, target);
            case NODE_ATTRIBUTE ->
                target.getTargetKey().equals(PlacementConstraints.NODE_PARTITION)
                        ? setApart(target, isAlternative)
                        : attribute(simple, target);
            case SELF ->
                throw new IllegalArgumentException("a target must be an allocation tag, an attribute or a partition");
        };
    }

    private static Constraint cardinality(
            SimplePlacementConstraintProto simple, PlacementConstraintTargetProto target) {
        Constraint.Scope scope = switch (simple.getScope().toLowerCase(Locale.ROOT)) {
            case "node" -> Constraint.Scope.NODE;
            case "rack" -> Constraint.Scope.RACK;
            default ->
                throw new IllegalArgumentException("the scope '" + simple.getScope() + "' is neither node nor rack");
        };
        return new Constraint.Cardinality(
                scope,
                namespace(target.getTargetKey()),
                Set.copyOf(target.getTargetValuesList()),
                simple.getMinCardinality(),
                simple.getMaxCardinality());
    }

    private static Namespace namespace(String text) {
        String[] parts = text.split("/", 2);
        return switch (parts.length == 1 ? text : parts[0] + "/") {
            case "", "self" -> new Namespace.Self();
            case "not-self" -> new Namespace.Others();
            case "all" -> new Namespace.All();
            case "app-id/" -> new Namespace.OfApplication(ApplicationId.parse(parts[1]));
            case "app-tag/" -> new Namespace.OfApplicationsTagged(parts[1]);
            default ->
                throw new IllegalArgumentException(
                        "the namespace '" + text + "' is none of self, not-self, all, app-id/ID and app-tag/TAG");
        };
    }

    /** Any of several values will do for equality, and none must match for inequality. IN and NOTIN stand for those two. */
    private static Constraint attribute(SimplePlacementConstraintProto simple, PlacementConstraintTargetProto target) {
        String name =
                target.getTargetKey().contains("/") ? target.getTargetKey() : Labelling.CENTRAL + target.getTargetKey();
        boolean isEqual = simple.getAttributeOpCode() == NodeAttributeOpCodeProto.NO_OP
                ? simple.getMaxCardinality() > 0
                : simple.getAttributeOpCode() == NodeAttributeOpCodeProto.EQ;
        if (target.getTargetValuesCount() == 0) {
            throw new IllegalArgumentException("the attribute " + name + " is compared with no value");
        }
        List<Constraint> values = target.getTargetValuesList().stream()
                .sorted()
                .<Constraint>map(value -> new Constraint.Attribute(name, isEqual, value))
                .toList();
        return isEqual && values.size() > 1 ? new Constraint.AnyOf(values) : allOf(values.stream());
    }

    private Constraint setApart(PlacementConstraintTargetProto target, boolean isAlternative) {
        String label = String.join("", target.getTargetValuesList()).strip();
        if (isAlternative
                || target.getTargetValuesCount() > 1
                || !partition.orElse(label).equals(label)) {
            throw new IllegalArgumentException("it must be for one partition, named outside any OR");
        }
        partition = Optional.of(label);
        return Constraint.none();
    }
}
