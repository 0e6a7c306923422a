package dev.bobbin.kernel.protocol;

/** A refused request. Nothing has changed, and the message is fit to show to the caller. */
public class KernelException extends RuntimeException {
    private static final long serialVersionUID = 1;

    /** The kinds of refusal that callers react to differently. */
    public enum Fault {
        UNKNOWN_APPLICATION,
        UNKNOWN_ATTEMPT,
        UNKNOWN_CONTAINER,
        ACCESS_DENIED,
        NOT_REGISTERED,
        ALREADY_REGISTERED,
        /** A negative or oversized ask. */
        INVALID_RESOURCE,
        INVALID_LABEL,
        INVALID_BLACKLIST,
        /** A release of another application's container. */
        INVALID_RELEASE,
        /** Anything else that the caller got wrong. */
        INVALID_REQUEST,
        /** The kernel has stopped, or the caller was interrupted while it waited. */
        UNAVAILABLE
    }

    private final Fault fault;

    public KernelException(Fault fault, String message) {
        super(message);
        this.fault = fault;
    }

    public Fault fault() {
        return fault;
    }
}
