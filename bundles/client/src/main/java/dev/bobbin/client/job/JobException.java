package dev.bobbin.client.job;

/** The client has refused a job or given it up. The message is for the user. */
public final class JobException extends RuntimeException {
    private static final long serialVersionUID = 1;

    JobException(String message) {
        super(message);
    }
}
