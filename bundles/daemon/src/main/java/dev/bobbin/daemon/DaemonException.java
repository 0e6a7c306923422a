package dev.bobbin.daemon;

/** A daemon cannot start or cannot go on. The message names the cause and the remedy. */
public final class DaemonException extends RuntimeException {
    private static final long serialVersionUID = 1;

    public DaemonException(String message) {
        super(message);
    }
}
