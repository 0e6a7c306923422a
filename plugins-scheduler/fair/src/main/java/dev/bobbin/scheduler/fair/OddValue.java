package dev.bobbin.scheduler.fair;

import java.util.function.Consumer;
import java.util.function.Function;

/** What a parser throws for a value that is not well formed, but with which Hadoop starts. */
final class OddValue extends IllegalArgumentException {
    private static final long serialVersionUID = 1;

    private final String standIn;

    /** The stand-in is the well-formed text that means what Hadoop makes of the value. */
    OddValue(String cause, String standIn) {
        super(cause);
        this.standIn = standIn;
    }

    /** Parses a text, or else its stand-in with a warning. */
    static <T> T tolerate(String text, Function<String, T> parser, Consumer<String> warnings) {
        try {
            return parser.apply(text);
        } catch (OddValue odd) {
            warnings.accept(odd.getMessage() + ", so it counts as " + odd.standIn);
            return parser.apply(odd.standIn);
        }
    }
}
