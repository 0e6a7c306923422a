package dev.bobbin.api.calculator;

import dev.bobbin.api.plugin.Policy;
import dev.bobbin.api.resource.ResourceType;
import dev.bobbin.api.resource.Resources;
import org.osgi.annotation.versioning.ConsumerType;

/** Reduces resource vectors to numbers that schedulers can compare. Its methods are pure functions. */
@ConsumerType
public interface Calculator extends Policy {
    /**
     * Whether queue maximums bind in a type. The answer also decides whether nodes may be overfilled with vcores;
     * memory and custom types always count against a node. Asked once for each type.
     */
    boolean enforces(ResourceType type);

    /** How much of {@code whole} {@code part} is: 0 for nothing, 1 for all of it. Finite even if the whole is empty. */
    double share(Resources part, Resources whole);

    /**
     * The size that a container of a normalised shape is said to have, to its application and its node. It must fit in
     * the shape. The ledger charges the shape itself, so that its books stay true under the next calculator.
     */
    default Resources granted(Resources shape) {
        return shape;
    }
}
