package dev.bobbin.kernel.scheduling;

import dev.bobbin.kernel.ledger.Ask;
import dev.bobbin.kernel.ledger.Conditions;

/** Knows of the nodes that are out of service, which the ledger does not. */
@FunctionalInterface
public interface Absences {
    Absences NONE = (ask, conditions) -> false;

    /** Whether the only nodes that could take a container of an ask are out of service. */
    boolean holdUp(Ask ask, Conditions conditions);
}
