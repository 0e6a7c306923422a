package dev.bobbin.testkit.conformance;

import java.util.function.Supplier;

/**
 * One claim about a plugin, and the way to try it.
 *
 * @param claim continues "A sound plugin ..."
 */
record Check(String claim, Procedure procedure) {
    /** The first claim about a plugin of any kind. */
    static final String STARTS = "starts, and starts again beside itself";

    /** Returns if the claim holds. */
    interface Procedure {
        void run(PluginUnderTest subject) throws Exception;
    }

    /** The claim does not hold. The message is a sentence for the plugin's author. */
    static final class Violation extends RuntimeException {
        private static final long serialVersionUID = 1;

        Violation(String cause) {
            super(cause);
        }
    }

    /** The claim cannot be tried here. The message says why. */
    static final class Skipped extends RuntimeException {
        private static final long serialVersionUID = 1;

        Skipped(String cause) {
            super(cause);
        }
    }

    /** Throws a {@link Violation} unless the condition holds. */
    static void require(boolean condition, Supplier<String> cause) {
        if (!condition) {
            throw new Violation(cause.get());
        }
    }
}
