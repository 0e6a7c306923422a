package dev.bobbin.itests.benchmark;

import dev.bobbin.api.cluster.ApplicationId;
import dev.bobbin.api.cluster.AttemptId;
import dev.bobbin.api.cluster.ContainerId;
import dev.bobbin.api.cluster.ExitStatus;
import dev.bobbin.api.cluster.NodeId;
import dev.bobbin.api.queue.User;
import dev.bobbin.api.resource.Resources;
import dev.bobbin.cluster.Cluster;
import dev.bobbin.cluster.protocol.Allocation;
import dev.bobbin.cluster.protocol.MasterUpdate;
import dev.bobbin.cluster.protocol.NodeStatus;
import dev.bobbin.cluster.protocol.Ownership;
import dev.bobbin.cluster.protocol.Payload;
import dev.bobbin.cluster.protocol.Submission;
import dev.bobbin.cluster.report.ClusterReport;
import dev.bobbin.cluster.report.MasterAddress;
import dev.bobbin.kernel.KernelClock;
import dev.bobbin.kernel.protocol.AskRow;
import dev.bobbin.kernel.protocol.Completion;
import dev.bobbin.kernel.protocol.Grant;
import dev.bobbin.kernel.protocol.NodeSpec;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Random;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Scripted nodes and masters that ask for a new container for each that ends. Each completion comes in a heartbeat of
 * its own that also lists what the node still runs, as Bobbin's NodeManager reports it.
 */
final class ClosedLoop {
    private static final Resources PLAIN_NODE = Resources.of(65_536, 32);
    private static final Resources GPU_NODE = Resources.of(65_536, 32, 8);
    private static final List<Resources> USUAL_SHAPES = List.of(
            Resources.of(1024, 1),
            Resources.of(2048, 1),
            Resources.of(3072, 2),
            Resources.of(4096, 2),
            Resources.of(8192, 2),
            Resources.of(12_288, 4),
            Resources.of(4096, 2, 1),
            Resources.of(16_384, 4, 2));

    private final List<Resources> shapes;
    private final Cluster kernel;
    private final KernelClock clock;
    private final List<Master> masters = new ArrayList<>();
    private final Map<NodeId, List<ContainerId>> runningByNode = new HashMap<>();
    private final Deque<Grant> oldestFirst = new ArrayDeque<>();
    private long ended;
    private long heardEnded;

    /** Every application wants equal numbers of a run of the shapes: eight, or as many as it takes for all to be wanted. */
    ClosedLoop(
            Cluster kernel,
            KernelClock clock,
            int nodes,
            int applications,
            List<String> leaves,
            List<Resources> shapes,
            double demand) {
        this.shapes = shapes;
        this.kernel = kernel;
        this.clock = clock;
        for (int node = 0; node < nodes; node++) {
            NodeId id = new NodeId("host" + node, 8041);
            Resources capacity = node % 2 == 0 ? GPU_NODE : PLAIN_NODE;
            kernel.nodes()
                    .register(new NodeSpec(id, 8042, "/rack" + node / 40, "", capacity, ""), NodeStatus.IDLE, Set.of());
            runningByNode.put(id, new ArrayList<>());
        }
        double meanMemory =
                shapes.stream().mapToLong(Resources::memory).average().orElseThrow();
        int each = (int) Math.round(demand * nodes * PLAIN_NODE.memory() / applications / meanMemory);
        int run = Math.max(USUAL_SHAPES.size(), (shapes.size() + applications - 1) / applications);
        for (int application = 0; application < applications; application++) {
            Master master = new Master("user" + application % 47, leaves.get(application % leaves.size()));
            for (int container = 0; container < each; container++) {
                master.want((application * run + container % run) % shapes.size());
            }
            masters.add(master);
        }
        serveMasters();
    }

    /** So many different ones, of which a quarter have GPUs, as of the usual ones. */
    static List<Resources> shapes(int count) {
        Random random = new Random(count);
        return count == USUAL_SHAPES.size()
                ? USUAL_SHAPES
                : Stream.generate(() -> random.nextInt(4) == 0
                                ? Resources.of(
                                        2048 + random.nextInt(14_336), 1 + random.nextInt(4), 1 + random.nextInt(2))
                                : Resources.of(1024 + random.nextInt(9216), 1 + random.nextInt(3)))
                        .distinct()
                        .limit(count)
                        .toList();
    }

    /** Ends the oldest containers, and lets every master hear of it, ask again and fetch what it is granted. */
    void turnOver(int containers) {
        for (int count = 0; count < containers; count++) {
            Grant oldest = oldestFirst.remove();
            List<ContainerId> running = runningByNode.get(oldest.node());
            running.remove(oldest.id());
            List<Completion> completed = List.of(new Completion(oldest.id(), ExitStatus.SUCCESS, ""));
            kernel.nodes()
                    .heartbeat(oldest.node(), new NodeStatus(true, "", running, completed))
                    .orElseThrow();
        }
        ended += containers;
        serveMasters();
    }

    private void serveMasters() {
        masters.forEach(Master::ask);
        long due;
        do {
            due = kernel.advance();
        } while (due <= clock.millis());
        masters.forEach(Master::collect);
    }

    /** Fails unless the books are straight and every completion was delivered; otherwise describes the load. */
    String verify() {
        List<String> discrepancies = kernel.audit();
        ClusterReport cluster = kernel.reports().cluster();
        if (!discrepancies.isEmpty() || heardEnded != ended || cluster.usage().containers() != oldestFirst.size()) {
            throw new IllegalStateException(ended + " ended, " + heardEnded + " heard of; " + discrepancies);
        }
        return String.format(
                "%d containers in %d%% of the memory, %d waiting",
                oldestFirst.size(),
                100 * cluster.usage().used().memory() / cluster.total().memory(),
                cluster.usage().pendingContainers());
    }

    private final class Master {
        private final AttemptId attempt;
        /** By shape, whose index is also the priority of its ask. */
        private final int[] wanted = new int[shapes.size()];

        private final BitSet changed = new BitSet();
        private final Map<ContainerId, Integer> held = new HashMap<>();

        Master(String user, String queue) {
            ApplicationId id = kernel.clients().newApplication();
            kernel.clients()
                    .submit(new Submission(
                            id,
                            Ownership.of(User.named(user)),
                            "load",
                            "LOAD",
                            queue,
                            OptionalInt.empty(),
                            Set.of(),
                            List.of(),
                            Optional.empty(),
                            Submission.Retries.DEFAULT,
                            Optional.empty(),
                            Payload.EMPTY));
            attempt = new AttemptId(id, 1);
            kernel.masters().register(attempt, MasterAddress.NONE);
        }

        void want(int shape) {
            wanted[shape]++;
            changed.set(shape);
        }

        void ask() {
            List<AskRow> rows = new ArrayList<>();
            changed.stream().forEach(shape -> rows.add(AskRow.anywhere(shape, shapes.get(shape), wanted[shape])));
            changed.clear();
            kernel.masters().update(attempt, MasterUpdate.of(rows, List.of()));
        }

        void collect() {
            Allocation allocation = kernel.masters().collect(attempt);
            for (Grant grant : allocation.granted()) {
                wanted[grant.priority()]--;
                held.put(grant.id(), grant.priority());
                runningByNode.get(grant.node()).add(grant.id());
                oldestFirst.add(grant);
            }
            for (Completion completion : allocation.completed()) {
                want(held.remove(completion.id()));
                heardEnded++;
            }
        }
    }
}
