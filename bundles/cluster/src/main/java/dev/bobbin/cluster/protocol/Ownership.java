package dev.bobbin.cluster.protocol;

import dev.bobbin.api.queue.AccessList;
import dev.bobbin.api.queue.User;
import dev.bobbin.kernel.protocol.KernelException;

/** Whose an application is, and whom else it lets see it and change it. */
public record Ownership(User owner, AccessList viewers, AccessList modifiers) {
    private static final int LONGEST_LISTS = 16_384;

    /**
     * Reads a submitter's lists, as {@link AccessList#parse} does.
     *
     * @throws KernelException if they are too long to be parsed and kept
     */
    public static Ownership parse(User owner, String viewers, String modifiers) {
        int length = viewers.length() + modifiers.length();
        if (length > LONGEST_LISTS) {
            throw new KernelException(
                    KernelException.Fault.INVALID_REQUEST,
                    "An application's access lists can have up to " + LONGEST_LISTS + " characters, not " + length
                            + ".");
        }
        return new Ownership(owner, AccessList.parse(viewers), AccessList.parse(modifiers));
    }

    /** Shared with nobody. */
    public static Ownership of(User owner) {
        return new Ownership(owner, AccessList.NOBODY, AccessList.NOBODY);
    }

    public boolean allows(User user, AccessControl.Right right) {
        return user.name().equals(owner.name())
                || (right == AccessControl.Right.VIEW ? viewers : modifiers).allows(user);
    }
}
