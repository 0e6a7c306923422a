package dev.bobbin.hadoop.client.rpc;

import dev.bobbin.client.yarn.ContainerGroup;
import dev.bobbin.client.yarn.ContainerLayout;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.hadoop.yarn.api.pb.PlacementConstraintToProtoConverter;
import org.apache.hadoop.yarn.api.resource.PlacementConstraint;
import org.apache.hadoop.yarn.api.resource.PlacementConstraints;
import org.apache.hadoop.yarn.proto.YarnProtos.ContainerProto;
import org.apache.hadoop.yarn.proto.YarnProtos.ExecutionTypeProto;
import org.apache.hadoop.yarn.proto.YarnProtos.ExecutionTypeRequestProto;
import org.apache.hadoop.yarn.proto.YarnProtos.PlacementConstraintProto;
import org.apache.hadoop.yarn.proto.YarnProtos.PriorityProto;
import org.apache.hadoop.yarn.proto.YarnProtos.ResourceProto;
import org.apache.hadoop.yarn.proto.YarnProtos.ResourceSizingProto;
import org.apache.hadoop.yarn.proto.YarnProtos.SchedulingRequestProto;
import org.apache.hadoop.yarn.proto.YarnServiceProtos.AllocateRequestProto;
import org.apache.hadoop.yarn.util.constraint.PlacementConstraintParseException;
import org.apache.hadoop.yarn.util.constraint.PlacementConstraintParser;
import org.apache.hadoop.yarn.util.constraint.PlacementConstraintParser.SourceTags;
import org.jspecify.annotations.Nullable;

/** Asks with SchedulingRequests. Handlers differ in what it means to repeat one, so each rise in demand is a new request. */
final class ConstrainedAskTracker implements AskTracker {
    private static final String GANG_TAG = "bobbin.gang=run";

    private static final String EXAMPLE = "An example is zk(3),NOTIN,NODE,zk:hbase(5),IN,RACK,zk";

    private final List<ContainerGroup> groups = new ArrayList<>();
    private final List<SchedulingRequestProto> templates = new ArrayList<>();
    private final int[] outstanding;
    private long answers;

    ConstrainedAskTracker(ContainerLayout layout, ResourceProto size, Optional<String> label) throws IOException {
        for (Map.Entry<SourceTags, PlacementConstraint> entry : entries(layout).entrySet()) {
            SourceTags source = entry.getKey();
            ContainerGroup group = source.isEmpty()
                    ? new ContainerGroup("", layout.count())
                    : new ContainerGroup(source.getTag(), source.getNumOfAllocations());
            if (!source.isEmpty() && layout.count() != 1) {
                throw new IOException("The placement has counts of its own, so it cannot be given another.");
            }
            SchedulingRequestProto.Builder request = SchedulingRequestProto.newBuilder()
                    .setPriority(PriorityProto.newBuilder().setPriority(1))
                    .setExecutionType(
                            ExecutionTypeRequestProto.newBuilder().setExecutionType(ExecutionTypeProto.GUARANTEED))
                    .setResourceSizing(ResourceSizingProto.newBuilder().setResources(size));
            Stream.of(group.tag(), layout.isGang() ? GANG_TAG : "")
                    .filter(tag -> !tag.isEmpty())
                    .forEach(request::addAllocationTags);
            layout.requireSame().forEach(level -> request.addAllocationTags("bobbin.require-same=" + level));
            layout.preferSame().forEach(level -> request.addAllocationTags("bobbin.prefer-same=" + level));
            constraint(entry.getValue(), label).ifPresent(request::setPlacementConstraint);
            groups.add(group);
            templates.add(request.build());
        }
        if (groups.stream().anyMatch(group -> group.count() < 1)
                || groups.stream().mapToLong(ContainerGroup::count).sum() > ContainerLayout.MAX_CONTAINERS) {
            throw new IOException("A placement needs at least 1 container for each tag, and at most "
                    + ContainerLayout.MAX_CONTAINERS + " in all.");
        }
        outstanding = new int[groups.size()];
    }

    private static Map<SourceTags, @Nullable PlacementConstraint> entries(ContainerLayout layout) throws IOException {
        if (layout.placement().isEmpty()) {
            return Collections.singletonMap(SourceTags.emptySourceTags(), null);
        }
        String text = layout.placement().get().replaceAll("[\\h\\v]", "");
        try {
            PlacementSyntax.check(text);
            return PlacementConstraintParser.parsePlacementSpec(text);
        } catch (PlacementConstraintParseException | IllegalArgumentException e) {
            throw new IOException("Cannot read the placement: " + e.getMessage() + ". " + EXAMPLE, e);
        }
    }

    private static Optional<PlacementConstraintProto> constraint(
            @Nullable PlacementConstraint own, Optional<String> label) {
        return Stream.concat(
                        Stream.ofNullable(own).flatMap(constraint -> Stream.ofNullable(constraint.getConstraintExpr())),
                        label.stream()
                                .map(name -> PlacementConstraints.targetIn(
                                        PlacementConstraints.NODE,
                                        PlacementConstraints.PlacementTargets.nodePartition(name))))
                .reduce(PlacementConstraints::and)
                .map(whole -> new PlacementConstraintToProtoConverter(whole.build()).convert());
    }

    @Override
    public List<ContainerGroup> groups() {
        return List.copyOf(groups);
    }

    @Override
    public void ask(List<Integer> wanted, AllocateRequestProto.Builder request) {
        for (int group = 0; group < outstanding.length; group++) {
            if (wanted.get(group) > outstanding[group]) {
                SchedulingRequestProto.Builder more =
                        templates.get(group).toBuilder().setAllocationRequestId(answers * outstanding.length + group);
                more.getResourceSizingBuilder().setNumAllocations(wanted.get(group) - outstanding[group]);
                request.addSchedulingRequests(more);
            }
        }
    }

    @Override
    public void answered(List<Integer> wanted, List<ContainerProto> granted) {
        answers++;
        Arrays.setAll(outstanding, group -> Math.max(outstanding[group], wanted.get(group)));
        granted.forEach(container -> outstanding[groupOf(container)]--);
    }

    @Override
    public void forget() {
        Arrays.fill(outstanding, 0);
    }

    @Override
    public int groupOf(ContainerProto container) {
        return Math.floorMod(container.getAllocationRequestId(), outstanding.length);
    }
}
