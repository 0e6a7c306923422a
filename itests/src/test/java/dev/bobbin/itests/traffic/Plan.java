package dev.bobbin.itests.traffic;

import java.time.Duration;
import java.util.Set;

/**
 * What {@link Traffic} puts on a ResourceManager. The masters each keep asking for their part of the containers.
 *
 * @param heartbeat of a node. With zero, it does as it is told
 * @param containers what the masters want to hold together
 * @param sizes of container, among all masters
 * @param life of a container, on average. It ends at its node's first heartbeat after that
 */
public record Plan(
        int nodes,
        Duration heartbeat,
        int masters,
        int queues,
        int users,
        int containers,
        int sizes,
        Duration life,
        Set<Trait> traits) {
    /** What else sets a plan apart. */
    public enum Trait {
        /** No node may have two containers of one master. */
        APART,
        /** Masters send their asks in every call, changed or not. */
        REPEATING,
        /** The ResourceManager may be away, and everything registers again with the next. */
        RECOVERING
    }

    /** They send 2,000 heartbeats a second together. 200 masters of one user in 20 queues want about all of them, in 8 sizes. */
    public static Plan ofNodes(int nodes) {
        return new Plan(
                nodes, Duration.ofMillis(Math.max(100, nodes / 2)), 200, 20, 1, 56 * nodes, 8, Duration.ZERO, Set.of());
    }

    public Plan withHeartbeat(Duration other) {
        return new Plan(nodes, other, masters, queues, users, containers, sizes, life, traits);
    }

    public Plan withMasters(int count, int inQueues, int ofUsers) {
        return new Plan(nodes, heartbeat, count, inQueues, ofUsers, containers, sizes, life, traits);
    }

    public Plan withContainers(int count, Duration lasting) {
        return new Plan(nodes, heartbeat, masters, queues, users, count, sizes, lasting, traits);
    }

    public Plan withSizes(int count) {
        return new Plan(nodes, heartbeat, masters, queues, users, containers, count, life, traits);
    }

    public Plan with(Trait... others) {
        return new Plan(nodes, heartbeat, masters, queues, users, containers, sizes, life, Set.of(others));
    }

    /** With a part of the nodes, masters and containers, for a trial. */
    public Plan dividedBy(int divisor) {
        return new Plan(
                Math.max(2, nodes / divisor),
                heartbeat,
                Math.max(1, masters / divisor),
                queues,
                users,
                containers / divisor,
                sizes,
                life,
                traits);
    }

    boolean has(Trait trait) {
        return traits.contains(trait);
    }

    public static String queue(int index) {
        return index == 0 ? "default" : "q" + index;
    }

    public static String user(int index) {
        return "u" + index;
    }

    /** Up to 200 masters call five times a second, and more of them 1,000 times a second together. */
    Duration masterInterval() {
        return Duration.ofMillis(Math.max(200, masters));
    }
}
