package dev.bobbin.kernel.ledger;

import dev.bobbin.api.resource.Resources;

/** Sums what an application holds over time. */
final class UsageMeter {
    private final RunningTotal held = new RunningTotal();
    /** The sum of each container's shape times its end, less its shape times its start. Overflows cancel out. */
    private final RunningTotal ends = new RunningTotal();

    void change(Resources shape, int count, long now) {
        held.add(shape, count);
        ends.add(shape, -count * now);
    }

    void credit(Resources resourceSeconds) {
        ends.add(resourceSeconds, 1000);
    }

    Resources resourceSeconds(long now) {
        return ends.read().plusTimes(held.read(), now).scale(1e-3);
    }
}
