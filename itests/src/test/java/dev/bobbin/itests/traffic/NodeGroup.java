package dev.bobbin.itests.traffic;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.PriorityQueue;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import org.apache.hadoop.yarn.proto.YarnServerCommonServiceProtos.NodeHeartbeatResponseProto;
import org.apache.hadoop.yarn.proto.YarnServerCommonServiceProtos.RegisterNodeManagerResponseProto;
import org.apache.hadoop.yarn.proto.YarnServerCommonServiceProtos.UnRegisterNodeManagerRequestProto;
import org.apache.hadoop.yarn.proto.YarnServerCommonServiceProtos.UnRegisterNodeManagerResponseProto;

/** Simulated nodes that share a thread and a connection. Those that are due call together. */
final class NodeGroup {
    private static final int MOST_CALLS = 16;
    private static final long LEAST_PAUSE_NANOS = 2_000_000;

    private record Turn(long due, SimulatedNode node) {}

    private final Managers.Link tracker;
    private final Tally tally;
    private final List<SimulatedNode> nodes;
    private final PriorityQueue<Turn> turns = new PriorityQueue<>(Comparator.comparingLong(Turn::due));

    NodeGroup(Managers managers, Tally tally, List<SimulatedNode> nodes) {
        tracker = managers.new Link(Managers.Protocol.NODE, RpcConnection.Identity.of("yarn"));
        this.tally = tally;
        this.nodes = nodes;
    }

    /** Registers all, and spreads their heartbeats over an interval. */
    void join() throws IOException, InterruptedException {
        for (List<SimulatedNode> batch : batches()) {
            register(batch);
            // Its answer has the interval.
            heartbeat(batch);
            // Those that have joined do not wait for the others.
            long now = System.nanoTime();
            batch.forEach(node -> turns.add(new Turn(
                    now + ThreadLocalRandom.current().nextLong(node.interval().toNanos()), node)));
            serveDue();
        }
    }

    /** Makes the calls that are due, or pauses. */
    void work() throws IOException, InterruptedException {
        if (serveDue() < MOST_CALLS) {
            LockSupport.parkNanos(Math.max(LEAST_PAUSE_NANOS, turns.element().due() - System.nanoTime()));
        }
    }

    private int serveDue() throws IOException, InterruptedException {
        List<Turn> due = new ArrayList<>();
        for (long now = System.nanoTime();
                due.size() < MOST_CALLS && !turns.isEmpty() && turns.element().due() <= now; ) {
            due.add(turns.remove());
        }
        List<SimulatedNode> batch = due.stream().map(Turn::node).toList();
        heartbeat(batch);
        register(batch.stream().filter(node -> !node.isRegistered()).toList());
        long now = System.nanoTime();
        for (Turn turn : due) {
            long interval = turn.node().interval().toNanos();
            boolean isLate = now - turn.due() > interval;
            tally.heartbeat(isLate);
            // One that is late keeps its place among the others.
            turns.add(new Turn(turn.due() + interval * (1 + (now - turn.due()) / interval), turn.node()));
        }
        return due.size();
    }

    private void register(List<SimulatedNode> batch) throws IOException, InterruptedException {
        Iterator<SimulatedNode> each = batch.iterator();
        tracker.call(
                        "registerNodeManager",
                        batch.stream().map(SimulatedNode::registration).toList(),
                        RegisterNodeManagerResponseProto.parser())
                .forEach(welcome -> each.next().accept(welcome));
    }

    private void heartbeat(List<SimulatedNode> batch) throws IOException, InterruptedException {
        long now = System.nanoTime();
        Iterator<SimulatedNode> each = batch.iterator();
        tracker.call(
                        "nodeHeartbeat",
                        batch.stream().map(node -> node.heartbeat(now)).toList(),
                        NodeHeartbeatResponseProto.parser())
                .forEach(answer -> each.next().accept(answer));
    }

    void leave() throws IOException, InterruptedException {
        for (List<SimulatedNode> batch : batches()) {
            tracker.call(
                    "unRegisterNodeManager",
                    batch.stream()
                            .map(node -> UnRegisterNodeManagerRequestProto.newBuilder()
                                    .setNodeId(node.id())
                                    .build())
                            .toList(),
                    UnRegisterNodeManagerResponseProto.parser());
        }
    }

    private List<List<SimulatedNode>> batches() {
        return IntStream.iterate(0, first -> first < nodes.size(), first -> first + MOST_CALLS)
                .mapToObj(first -> nodes.subList(first, Math.min(nodes.size(), first + MOST_CALLS)))
                .toList();
    }
}
