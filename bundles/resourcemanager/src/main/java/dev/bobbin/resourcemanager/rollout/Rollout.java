package dev.bobbin.resourcemanager.rollout;

import dev.bobbin.resourcemanager.history.ChangeRequest;
import java.time.Instant;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * One change of a bundle on some nodes, as it is stored. What it holds by nodes' ids changes in place.
 *
 * @param version empty in a removal of all versions
 * @param nodes each is {@code all}, a host or a node's id
 * @param at epoch milliseconds
 * @param admitted those that its waves have reached, unless it is done
 * @param offered how many devices each of those had before
 * @param passed those of earlier waves on which it has worked
 * @param cleared those from which the version need not be taken: that has been done, or they ran it beforehand
 * @param culprit the node that stopped it, if one did
 */
record Rollout(
        State state,
        String version,
        List<String> nodes,
        boolean allowsFewerDevices,
        ChangeRequest request,
        long at,
        Set<String> admitted,
        Map<String, Integer> offered,
        Set<String> passed,
        Set<String> cleared,
        String culprit,
        String cause) {
    enum State {
        ROLLING,
        DONE,
        /** It ended before it was done, and is taken back from the nodes that it reached. */
        STOPPED,
        /** It was done, and an administrator has gone back. */
        ROLLED_BACK,
        REMOVED
    }

    static Rollout of(
            State state,
            String version,
            List<String> nodes,
            boolean allowsFewerDevices,
            ChangeRequest request,
            Instant now) {
        return new Rollout(
                state,
                version,
                nodes,
                allowsFewerDevices,
                request,
                now.toEpochMilli(),
                new HashSet<>(),
                new HashMap<>(),
                new HashSet<>(),
                new HashSet<>(),
                "",
                "");
    }

    Rollout done() {
        return of(State.DONE, version, nodes, allowsFewerDevices, request, Instant.ofEpochMilli(at));
    }

    Rollout stopped(String node, String why) {
        return new Rollout(
                State.STOPPED,
                version,
                nodes,
                allowsFewerDevices,
                request,
                at,
                admitted,
                Map.of(),
                Set.of(),
                cleared,
                node,
                why);
    }

    /** Takes a name as in {@link #nodes}. */
    boolean covers(String name) {
        return nodes.stream().anyMatch(own -> RolloutTarget.includes(own, name));
    }

    boolean covers(Rollout other) {
        return other.nodes.stream().allMatch(this::covers);
    }

    boolean gives(String node) {
        return state == State.DONE ? covers(node) : state == State.ROLLING && admitted.contains(node);
    }

    /** A version is taken from each node once, so that one that is put there in another way later may stay. */
    boolean takesFrom(String node) {
        return !cleared.contains(node)
                && switch (state) {
                    case ROLLING, DONE -> false;
                    case STOPPED -> admitted.contains(node);
                    case ROLLED_BACK, REMOVED -> covers(node);
                };
    }

    boolean removes(String other) {
        return state == State.REMOVED && (version.isEmpty() || version.equals(other));
    }
}
