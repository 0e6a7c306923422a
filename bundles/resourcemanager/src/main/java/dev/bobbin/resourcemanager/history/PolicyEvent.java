package dev.bobbin.resourcemanager.history;

import dev.bobbin.host.AvailablePlugin;
import dev.bobbin.host.Provenance;
import java.time.Duration;
import java.util.Locale;
import java.util.Optional;

/**
 * One line of the history. It holds only text, so that it keeps no plugin's classes loaded.
 *
 * @param at epoch milliseconds
 * @param previous the policy that was replaced, if one was
 * @param cause why it was refused, or what the guard saw; otherwise empty
 * @param pause the longest that it kept the kernel's thread at a time
 * @param jar the subject's, if it came in one
 */
public record PolicyEvent(
        long at,
        Action action,
        boolean isRefused,
        Subject subject,
        Subject previous,
        ChangeRequest request,
        String cause,
        Duration pause,
        Optional<Provenance> jar) {

    /** One whose jar is left for the history to look up. */
    public PolicyEvent(
            long at,
            Action action,
            boolean isRefused,
            Subject subject,
            Subject previous,
            ChangeRequest request,
            String cause,
            Duration pause) {
        this(at, action, isRefused, subject, previous, request, cause, pause, Optional.empty());
    }

    public PolicyEvent withJar(Optional<Provenance> known) {
        return new PolicyEvent(at, action, isRefused, subject, previous, request, cause, pause, known);
    }

    /** What was done or tried. */
    public enum Action {
        START,
        USE,
        REFRESH,
        /** A queue file was read again, because it had changed. */
        RELOAD,
        /** The stored queues were changed. */
        EDIT,
        UPGRADE,
        ROLLBACK,
        /** A policy went wrong, and stays all the same. */
        FAULT,
        /** A policy has passed its probation. */
        PROVE,
        /** An operator has accepted a harm, or withdrawn that. */
        ACCEPT,
        INSTALL,
        /** A device plugin has reached more nodes. */
        ROLLOUT,
        REMOVE,
        RETIRE;

        public String label() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    /** A plugin, as far as it is known; the other parts are empty. */
    public record Subject(String kind, String name, String origin) {
        public static final Subject NONE = new Subject("", "", "");

        /** Empty for the fallback. For admission, a list between commas, as the name and the origin are. */
        public String version() {
            return origin.contains("@") ? origin.replaceAll("[^,]*@", "") : "";
        }

        public static Subject of(AvailablePlugin offer) {
            return new Subject(offer.kind().label(), offer.name(), offer.origin());
        }
    }

    /** Something that was done just now, and replaced no policy. */
    public static PolicyEvent done(Action action, Subject subject, ChangeRequest request) {
        return replacement(action, subject, Subject.NONE, request, Duration.ZERO);
    }

    public static PolicyEvent replacement(
            Action action, Subject subject, Subject previous, ChangeRequest request, Duration pause) {
        return new PolicyEvent(System.currentTimeMillis(), action, false, subject, previous, request, "", pause);
    }

    public static PolicyEvent refusal(Action action, Subject subject, ChangeRequest request, RuntimeException cause) {
        return new PolicyEvent(
                System.currentTimeMillis(),
                action,
                true,
                subject,
                Subject.NONE,
                request,
                String.valueOf(cause.getMessage()),
                Duration.ZERO);
    }
}
