package dev.bobbin.api.plugin;

import java.util.Arrays;
import java.util.Locale;
import java.util.stream.Collectors;

/**
 * What a policy that breaks no rule can still do to a cluster. A new one that does any of it is rolled back, unless it has {@linkplain
 * Policy#declaredHarms declared} that or an operator has accepted it. A later version may add harms, so a {@code switch} needs a default.
 */
public enum Harm {
    /** It preempts where that does not even out what queues, users or applications hold, and serves no higher priority. */
    KILLING,
    /** It passes over a queue that is below its guarantee, and serves one that is beyond its own. */
    STARVATION,
    /** It leaves room idle, although work waits that fits there and is within its limits. */
    IDLENESS,
    /** It takes so much of the scheduling thread's time that every call waits. */
    SLOWNESS,
    /** An admission policy refuses everything, although the one before it would not. */
    REFUSAL;

    /** The word for this harm in commands and reports. */
    public String label() {
        return name().toLowerCase(Locale.ROOT);
    }

    /**
     * Reads a {@link #label}.
     *
     * @throws IllegalArgumentException with a message for the user
     */
    public static Harm parse(String label) {
        return Arrays.stream(values())
                .filter(harm -> harm.label().equalsIgnoreCase(label))
                .findFirst()
                .orElseThrow(() -> new IllegalArgumentException("'" + label + "' is not a harm; those are "
                        + Arrays.stream(values()).map(Harm::label).collect(Collectors.joining(", "))));
    }
}
