package dev.bobbin.api.view;

import dev.bobbin.api.resource.Resources;
import java.util.Objects;

/**
 * Why something cannot be granted. It holds numbers and no prose, so that it is cheap to make.
 *
 * @param subject the queue, user or node whose limit binds, or empty
 * @param used how much of the limit is taken
 * @param setting the property that would move the limit, or empty
 */
public record Refusal(Reason reason, Outlook outlook, String subject, Resources used, Resources limit, String setting) {
    public Refusal {
        Objects.requireNonNull(reason);
        Objects.requireNonNull(outlook);
        Objects.requireNonNull(subject);
        Objects.requireNonNull(used);
        Objects.requireNonNull(limit);
        Objects.requireNonNull(setting);
    }

    /** The limit or shortage that binds. */
    public enum Reason {
        /** The partition has no usable node. */
        NO_NODES,
        /** The subject, if any, is the node that comes closest. */
        NO_ROOM,
        /** The subject has room, but takes no containers: it is draining, can start none, or has missed its heartbeats. */
        NODE_LATE,
        /** No node can give out a fraction of a GPU. */
        NO_SHARING_NODE,
        /** The nodes with room are blacklisted, or not among those asked for. */
        NO_ELIGIBLE_NODE,
        /** It is holding out for the hosts or racks that it prefers. */
        LOCALITY_DELAY,
        /** The subject, its leaf or a queue above it, would exceed its maximum. */
        QUEUE_MAXIMUM,
        /** Its user would hold more of the queue than the rules allow. */
        USER_LIMIT,
        /** ApplicationMasters would hold more of the queue than the rules allow. */
        QUEUE_MASTER_LIMIT,
        /** Its user's ApplicationMasters would hold more of the queue than the rules allow. */
        USER_MASTER_LIMIT,
        /** See {@link #tooMany}. */
        QUEUE_APPLICATION_LIMIT,
        /** See {@link #tooMany}. */
        USER_APPLICATION_LIMIT,
        /** Its placement constraint, which is the subject, rules out the nodes that have room. */
        CONSTRAINT,
        /** The other containers of its gang do not fit beside it. */
        GANG,
        /** The proposal named a node without room, which is the subject. */
        NODE_FULL,
        /** The proposal named a node on which the ask may not run, which is the subject. */
        NODE_FORBIDDEN,
        /** The proposal was for more containers than are wanted. */
        NOT_ASKED,
        /** Nothing stands in the way, but the scheduler has not chosen the ask. */
        NOT_PROPOSED,
        /** The rules of its queue, which is the subject, have failed, and its limits are not known without them. */
        RULES_FAILED,
        /** The room that is free is held for the subject, an application. */
        ROOM_HELD,
        /** No one domain has room for its gang, at the levels that are the subject. */
        TOPOLOGY,
        /** No node that is large enough has the GPUs that it needs, which the subject describes. */
        NO_SUCH_GPUS,
        /** The ResourceManager has restarted, and what runs on the nodes that have yet to report could stand in its way. */
        NODES_AWAITED,
        /** No room is free, because the scheduler has given room that would have done to the subject, an application, ahead of it. */
        PASSED_OVER
    }

    /** Whether waiting can help. */
    public enum Outlook {
        /** It may be granted when other work ends. */
        NOT_NOW,
        /** It cannot be granted until the configuration or the cluster's nodes change. */
        NEVER
    }

    /** A passing refusal that has no numbers. */
    public static Refusal notNow(Reason reason, String subject) {
        return new Refusal(reason, Outlook.NOT_NOW, subject, Resources.NONE, Resources.NONE, "");
    }

    /** A limit on running applications. The counts stand at index 0 of {@link #used} and {@link #limit}. */
    public static Refusal tooMany(Reason reason, String subject, int running, int limit, String setting) {
        return new Refusal(
                reason,
                limit > 0 ? Outlook.NOT_NOW : Outlook.NEVER,
                subject,
                Resources.of(running),
                Resources.of(limit),
                setting);
    }
}
