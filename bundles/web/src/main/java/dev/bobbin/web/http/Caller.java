package dev.bobbin.web.http;

import java.time.Instant;
import java.util.Optional;

/**
 * Who has sent a request, as far as that is known.
 *
 * @param expiry when the proof runs out
 * @param gateway who has really called, and acts as the user with {@code doAs}
 */
public record Caller(String name, Proof proof, Instant expiry, Optional<String> gateway) {
    /** Hadoop's name for someone who gives none. */
    static final Caller ANONYMOUS = new Caller("dr.who", Proof.NONE);

    /** What a name rests on, from the weakest to the strongest. */
    public enum Proof {
        NONE,
        /** The caller's word, where that counts, or a cookie. Either will do for reading alone. */
        CLAIM,
        /** The token for metrics, which names nobody. */
        METRICS,
        /** A delegation token. Jobs carry those, so it makes nobody an administrator or a gateway. */
        DELEGATION,
        /** A user's token, in this very request. */
        CREDENTIAL,
        /** A Kerberos ticket, in this very request. */
        TICKET,
        /** The administrator's token or a pass. The name is then only the caller's word. */
        ADMINISTRATOR
    }

    public Caller(String name, Proof proof) {
        this(name, proof, Instant.MAX, Optional.empty());
    }

    public boolean isProven() {
        return proof.compareTo(Proof.DELEGATION) >= 0;
    }

    /** The name, with how the caller has come by its rights. */
    public String auditName() {
        return name
                + gateway.map(via -> " (via " + via + ")")
                        .orElse(proof == Proof.ADMINISTRATOR ? " (as the administrator)" : "");
    }

    /** The same caller, whose proof ends by then. */
    public Caller until(Instant end) {
        return new Caller(name, proof, end.isBefore(expiry) ? end : expiry, gateway);
    }

    /** Has that user's rights, and none of this caller's. */
    Caller actingAs(String user) {
        return new Caller(user, proof == Proof.ADMINISTRATOR ? Proof.CREDENTIAL : proof, expiry, Optional.of(name));
    }
}
