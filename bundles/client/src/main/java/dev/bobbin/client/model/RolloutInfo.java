package dev.bobbin.client.model;

import java.util.List;

/**
 * The latest change of a bundle of device plugins, and each node that it or an earlier one is for. Text that does not apply is empty.
 *
 * @param state rolling, done, stopped, rolled-back or removed
 * @param scope the nodes that it is for: {@code all}, hosts or ids
 * @param at when it was asked for, in epoch milliseconds
 * @param cause why it was stopped
 * @param settled whether nothing more will happen before a node comes, or is mended
 */
public record RolloutInfo(
        String bundle,
        List<String> plugins,
        String version,
        String state,
        List<String> scope,
        long at,
        String who,
        String reason,
        String cause,
        boolean settled,
        List<Node> nodes) {
    /**
     * One node, as of the ResourceManager's last look at it.
     *
     * @param state ok, waiting, watched, failed, skipped or down
     * @param wanted the version that it should run
     * @param running the version that it runs
     * @param devices how many that offers
     */
    public record Node(String node, String state, String wanted, String running, int devices, String detail) {}
}
