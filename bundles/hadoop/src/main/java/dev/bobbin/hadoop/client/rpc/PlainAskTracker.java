package dev.bobbin.hadoop.client.rpc;

import dev.bobbin.client.yarn.ContainerGroup;
import java.util.List;
import java.util.Optional;
import org.apache.hadoop.yarn.proto.YarnProtos.ContainerProto;
import org.apache.hadoop.yarn.proto.YarnProtos.PriorityProto;
import org.apache.hadoop.yarn.proto.YarnProtos.ResourceProto;
import org.apache.hadoop.yarn.proto.YarnProtos.ResourceRequestProto;
import org.apache.hadoop.yarn.proto.YarnServiceProtos.AllocateRequestProto;

/** Asks with one ResourceRequest, whose count replaces the one before. */
final class PlainAskTracker implements AskTracker {
    private static final int UNKNOWN = -1;

    private final int count;
    private final ResourceRequestProto.Builder row;

    /**
     * The count that the ResourceManager should have. It counts down by itself as it grants, so saying the same again would
     * only race with it, and yield surplus containers.
     */
    private int outstanding = UNKNOWN;

    PlainAskTracker(int count, ResourceProto size, Optional<String> label) {
        this.count = count;
        row = ResourceRequestProto.newBuilder()
                .setPriority(PriorityProto.newBuilder().setPriority(1))
                .setResourceName("*")
                .setCapability(size);
        label.ifPresent(row::setNodeLabelExpression);
    }

    @Override
    public List<ContainerGroup> groups() {
        return List.of(new ContainerGroup("", count));
    }

    @Override
    public void ask(List<Integer> wanted, AllocateRequestProto.Builder request) {
        if (wanted.get(0) != outstanding) {
            request.addAsk(row.setNumContainers(wanted.get(0)));
        }
    }

    /** A surplus takes the count below zero, so that the next call sets the ResourceManager right. */
    @Override
    public void answered(List<Integer> wanted, List<ContainerProto> granted) {
        outstanding = wanted.get(0) - granted.size();
    }

    @Override
    public void forget() {
        outstanding = UNKNOWN;
    }

    @Override
    public int groupOf(ContainerProto container) {
        return 0;
    }
}
