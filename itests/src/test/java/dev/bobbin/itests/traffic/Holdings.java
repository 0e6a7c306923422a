package dev.bobbin.itests.traffic;

import java.io.IOException;
import java.util.BitSet;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.apache.hadoop.yarn.proto.YarnProtos.ApplicationAttemptIdProto;
import org.apache.hadoop.yarn.proto.YarnProtos.ContainerProto;
import org.apache.hadoop.yarn.proto.YarnProtos.ContainerStatusProto;
import org.apache.hadoop.yarn.proto.YarnServiceProtos.AllocateResponseProto;

/** The containers of one master. It throws {@link Violation} at one that is granted twice, or that is said to have ended while it runs. */
final class Holdings {
    private static final int EPOCH_SHIFT = 40;

    private final Plan plan;
    private final ApplicationAttemptIdProto attempt;
    private final List<Size> sizes;
    private final Map<String, SimulatedNode> nodes;
    private final Random random;
    private final Map<Long, BitSet> seenByEpoch = new HashMap<>();
    private final Map<Long, SimulatedContainer> held = new HashMap<>();
    private final int[] counts;

    /** @param sizes the index of each is its priority */
    Holdings(
            Plan plan,
            ApplicationAttemptIdProto attempt,
            List<Size> sizes,
            Map<String, SimulatedNode> nodes,
            Random random) {
        this.plan = plan;
        this.attempt = attempt;
        this.sizes = sizes;
        this.nodes = nodes;
        this.random = random;
        counts = new int[sizes.size()];
    }

    int count(int priority) {
        return counts[priority];
    }

    Collection<SimulatedContainer> all() {
        return held.values();
    }

    /** Starts what is granted, and forgets what has ended. */
    void accept(AllocateResponseProto answer) throws IOException {
        for (ContainerProto grant : answer.getAllocatedContainersList()) {
            start(grant);
        }
        for (ContainerStatusProto status : answer.getCompletedContainerStatusesList()) {
            SimulatedContainer container = held.remove(status.getContainerId().getId());
            // A new ResourceManager may report an end again.
            if (container != null) {
                if (!container.hasEnded) {
                    throw new Violation(container + " is lost: " + status.getDiagnostics());
                }
                counts[container.priority]--;
            }
        }
    }

    private void start(ContainerProto grant) throws IOException {
        long id = grant.getId().getId();
        int priority = grant.getPriority().getPriority();
        // Lives that are spread exponentially end at an even rate from the start. None is above four times the mean.
        long life = (long) (plan.life().toNanos() * Math.min(4, random.nextExponential()));
        SimulatedContainer container =
                new SimulatedContainer(attempt, id, priority, sizes.get(priority), System.nanoTime() + life);
        BitSet seen = seenByEpoch.computeIfAbsent(id >> EPOCH_SHIFT, epoch -> new BitSet());
        if (seen.get((int) id)) {
            throw new Violation(container + " is granted twice");
        }
        seen.set((int) id);
        if (!container.size.fitsIn(Size.of(grant.getResource()))) {
            throw new Violation(container + " has less than " + container.size);
        }
        SimulatedNode node = nodes.get(grant.getNodeId().getHost());
        if (node == null) {
            throw new Violation(container + " is on " + grant.getNodeId().getHost() + ", which has no room");
        }
        if (node.start(container, grant)) {
            held.put(id, container);
            counts[priority]++;
        }
    }
}
