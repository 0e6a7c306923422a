package dev.bobbin.resourcemanager.port;

import java.util.Optional;

/**
 * The ResourceManager's own delegation tokens, in Hadoop's form for URLs. Users go by their short names. A change returns once it is
 * durable, and a refusal is a {@link KernelException}. Thread-safe.
 */
public interface TokenIssuer {
    /**
     * A good token. Times are epoch milliseconds.
     *
     * @param expiresAt unless it is renewed
     * @param endsAt however often it is renewed
     */
    record IssuedToken(String token, String kind, String owner, String renewer, long expiresAt, long endsAt) {}

    /** The gateway is whoever asks in the owner's name. */
    IssuedToken issue(String owner, Optional<String> gateway, String renewer);

    /** For its renewer. Returns its new expiry. */
    long renew(String token, String caller);

    /** For its owner and its renewer. */
    void cancel(String token, String caller);

    /** Empty unless it is one of these, and has neither expired nor been cancelled. */
    Optional<IssuedToken> verify(String token);
}
