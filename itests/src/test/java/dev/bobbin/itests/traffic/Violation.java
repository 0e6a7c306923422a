package dev.bobbin.itests.traffic;

/** The ResourceManager has done something wrong, as opposed to being slow or away. */
public final class Violation extends RuntimeException {
    private static final long serialVersionUID = 1;

    Violation(String message) {
        super(message);
    }
}
