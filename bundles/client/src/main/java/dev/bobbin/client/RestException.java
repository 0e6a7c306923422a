package dev.bobbin.client;

import java.io.IOException;

/** A call that failed, with a message for the user. */
public final class RestException extends IOException {
    /** The status of a call that got no answer. */
    public static final int UNREACHABLE = 0;

    private static final long serialVersionUID = 1;

    private final int status;

    RestException(int status, String message) {
        super(message);
        this.status = status;
    }

    /** The HTTP status, or {@link #UNREACHABLE}. */
    public int status() {
        return status;
    }
}
