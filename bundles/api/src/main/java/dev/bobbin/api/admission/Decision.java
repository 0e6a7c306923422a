package dev.bobbin.api.admission;

import java.util.List;

/** What an {@link AdmissionPolicy} makes of a submission. A reason is for the submitter, and should say what to do. */
public sealed interface Decision {
    /** Takes it as it is. */
    static Decision accept() {
        return new Accept();
    }

    /** Takes it with changes, which are made in their order. */
    static Decision amend(String reason, Amendment... changes) {
        return new Amend(reason, List.of(changes));
    }

    /** Does not take it. */
    static Decision refuse(String reason) {
        return new Refuse(reason);
    }

    /** The submission goes on unchanged. */
    record Accept() implements Decision {}

    /** The submission goes on changed, and the reason is in the application's diagnostics. */
    record Amend(String reason, List<Amendment> changes) implements Decision {
        public Amend {
            requireReason(reason);
            changes = List.copyOf(changes);
        }
    }

    /** The submitter's call fails with the reason, and there is no application. */
    record Refuse(String reason) implements Decision {
        public Refuse {
            requireReason(reason);
        }
    }

    private static void requireReason(String reason) {
        if (reason.isBlank() || reason.length() > 1000) {
            throw new IllegalArgumentException("A decision needs a reason, of up to 1000 characters");
        }
    }
}
