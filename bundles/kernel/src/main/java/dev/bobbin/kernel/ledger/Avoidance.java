package dev.bobbin.kernel.ledger;

import java.util.Set;

/**
 * Who takes a node only as a last resort, because launches have failed there.
 *
 * @param byAll every container
 * @param byMastersOf the masters of these users
 */
public record Avoidance(boolean byAll, Set<String> byMastersOf) {
    public static final Avoidance NONE = new Avoidance(false, Set.of());

    public Avoidance {
        byMastersOf = Set.copyOf(byMastersOf);
    }

    public boolean includesMastersOf(String user) {
        return byAll || byMastersOf.contains(user);
    }
}
