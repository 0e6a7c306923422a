package dev.bobbin.kernel.ledger;

import dev.bobbin.api.resource.Resources;
import java.time.Duration;

/** What the ledger's views offer from outside it. The ledger itself uses only the time and the half-life. */
public interface LedgerContext {
    /** Calls the calculator in force. */
    double share(Resources part, Resources whole);

    /** Its name. */
    String calculator();

    long now();

    Duration halfLife();

    /** Ends a thread that has been abandoned in a policy. */
    void checkThread();
}
