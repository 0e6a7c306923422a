package dev.bobbin.kernel.scheduling;

import dev.bobbin.api.view.Refusal;
import dev.bobbin.kernel.ledger.Node;
import java.util.function.BooleanSupplier;

/** The result of checking one placement. Reaching it changes nothing in the ledger. */
sealed interface PlacementResult {
    record Fits(Node node) implements PlacementResult {}

    /**
     * A refusal, and what to do about it.
     *
     * @param setAside takes out of line whatever the refusal applies to, and tells whether any of that was in line
     */
    record Refused(Refusal refusal, BooleanSupplier setAside) implements PlacementResult {}
}
