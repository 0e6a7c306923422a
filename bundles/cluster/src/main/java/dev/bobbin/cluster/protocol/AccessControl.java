package dev.bobbin.cluster.protocol;

import dev.bobbin.api.cluster.ApplicationId;
import dev.bobbin.api.queue.User;

/** Says who may do what. The other protocols do not ask it, except for submission. Without {@code yarn.acl.enable}, anyone may. */
public interface AccessControl {
    /** What someone may do to an application. */
    enum Right {
        VIEW,
        MODIFY
    }

    /** Whether {@code yarn.admin.acl} names a user. As in Hadoop, that list holds even without {@code yarn.acl.enable}. */
    boolean isAdministrator(User user);

    /** True for the owner, administrators of the cluster or its queue, and those that its own list names. */
    boolean may(User user, Right right, ApplicationId application);

    /**
     * True for the owner, those that its own modify list has, and those that a list of its queue's administrators names other
     * than by {@code *}. It holds even without {@code yarn.acl.enable}.
     */
    boolean isNamedToModify(User user, ApplicationId application);

    /** False for an unknown queue. */
    boolean maySubmit(User user, String queuePath);

    /** False for an unknown queue. */
    boolean mayAdminister(User user, String queuePath);
}
