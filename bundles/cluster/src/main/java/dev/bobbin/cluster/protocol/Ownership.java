package dev.bobbin.cluster.protocol;

import dev.bobbin.api.queue.AccessList;
import dev.bobbin.api.queue.User;

/** Whose an application is, and whom else it lets see it and change it. */
public record Ownership(User owner, AccessList viewers, AccessList modifiers) {
    /** Shared with nobody. */
    public static Ownership of(User owner) {
        return new Ownership(owner, AccessList.NOBODY, AccessList.NOBODY);
    }

    public boolean allows(User user, AccessControl.Right right) {
        return user.name().equals(owner.name())
                || (right == AccessControl.Right.VIEW ? viewers : modifiers).allows(user);
    }
}
