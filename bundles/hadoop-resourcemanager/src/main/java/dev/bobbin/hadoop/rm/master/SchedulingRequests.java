package dev.bobbin.hadoop.rm.master;

import dev.bobbin.api.placement.Constraint;
import dev.bobbin.hadoop.rm.calls.Messages;
import dev.bobbin.hadoop.wire.GpuSharing;
import dev.bobbin.kernel.protocol.AskRow;
import dev.bobbin.kernel.protocol.Rejection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.hadoop.yarn.exceptions.InvalidResourceRequestException;
import org.apache.hadoop.yarn.proto.YarnProtos.PlacementConstraintMapEntryProto;
import org.apache.hadoop.yarn.proto.YarnProtos.PlacementConstraintProto;
import org.apache.hadoop.yarn.proto.YarnProtos.RejectedSchedulingRequestProto;
import org.apache.hadoop.yarn.proto.YarnProtos.RejectionReasonProto;
import org.apache.hadoop.yarn.proto.YarnProtos.ResourceSizingProto;
import org.apache.hadoop.yarn.proto.YarnProtos.SchedulingRequestProto;

/** Converts scheduling requests, and the constraints that a master registers. */
final class SchedulingRequests {
    private SchedulingRequests() {}

    /** Its execution type is ignored: every container is guaranteed. */
    static AskRow read(SchedulingRequestProto request, Messages messages) throws InvalidResourceRequestException {
        if (!request.getResourceSizing().hasResources()) {
            throw invalid("it has no size");
        }
        if (request.getAllocationTagsList().stream().anyMatch(GpuSharing::isReserved)) {
            throw invalid("one of its allocation tags is reserved for shared GPUs");
        }
        ConstraintReader reader = new ConstraintReader();
        Constraint constraint = read(reader, request.getPlacementConstraint());
        return new AskRow(
                request.getPriority().getPriority(),
                request.getAllocationRequestId(),
                AskRow.ANYWHERE,
                messages.size(request.getResourceSizing().getResources()),
                request.getResourceSizing().getNumAllocations(),
                true,
                reader.partition(),
                Set.copyOf(request.getAllocationTagsList()),
                Optional.of(constraint));
    }

    static Map<Set<String>, Constraint> registered(List<PlacementConstraintMapEntryProto> entries)
            throws InvalidResourceRequestException {
        Map<Set<String>, Constraint> constraints = new LinkedHashMap<>();
        for (PlacementConstraintMapEntryProto entry : entries) {
            ConstraintReader reader = new ConstraintReader();
            constraints.merge(
                    Set.copyOf(entry.getAllocationTagsList()),
                    read(reader, entry.getPlacementConstraint()),
                    (one, other) -> new Constraint.AllOf(List.of(one, other)));
            if (reader.partition().isPresent()) {
                throw invalid("a partition must be named in the request's own constraint, and not at registration");
            }
        }
        return constraints;
    }

    private static Constraint read(ConstraintReader reader, PlacementConstraintProto constraint)
            throws InvalidResourceRequestException {
        try {
            return reader.read(constraint);
        } catch (IllegalArgumentException e) {
            throw invalid(String.valueOf(e.getMessage()));
        }
    }

    private static InvalidResourceRequestException invalid(String cause) {
        return new InvalidResourceRequestException("Invalid scheduling request: " + cause + ".");
    }

    /** The message has no room for the cause, which is in the application's diagnostics. */
    static RejectedSchedulingRequestProto proto(Rejection rejection, Messages messages) {
        AskRow row = rejection.request();
        return RejectedSchedulingRequestProto.newBuilder()
                .setReason(RejectionReasonProto.RRP_COULD_NOT_PLACE_ON_NODE)
                .setRequest(SchedulingRequestProto.newBuilder()
                        .setAllocationRequestId(row.requestId())
                        .setPriority(Messages.priority(row.priority()))
                        .addAllAllocationTags(row.tags())
                        .setResourceSizing(ResourceSizingProto.newBuilder()
                                .setNumAllocations(row.count())
                                .setResources(messages.resources().proto(row.size()))))
                .build();
    }
}
