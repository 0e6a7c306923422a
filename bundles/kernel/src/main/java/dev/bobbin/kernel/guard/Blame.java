package dev.bobbin.kernel.guard;

import dev.bobbin.api.queue.Applicant;
import dev.bobbin.api.view.ApplicationView;
import dev.bobbin.api.view.AskView;
import dev.bobbin.api.view.ContainerView;
import dev.bobbin.kernel.ledger.Partition;
import org.jspecify.annotations.Nullable;

/** Names the application that made a policy throw. */
final class Blame {
    private static final String OPENING = ", when it ";

    private Blame() {}

    /** Continues "threw ...", or is empty. A call about a whole partition is put down to the application that the policy looked at last. */
    static String of(@Nullable Object subject) {
        if (subject instanceof Partition partition) {
            ApplicationView last = partition.lastViewed();
            return last == null ? "" : OPENING + "had last looked at " + describe(last);
        }
        if (subject instanceof ApplicationView application) {
            return OPENING + "was asked about " + describe(application);
        }
        if (subject instanceof AskView ask) {
            return of(ask.application());
        }
        if (subject instanceof ContainerView container) {
            return of(container.application());
        }
        return subject instanceof Applicant applicant
                ? OPENING + "was asked about a submission of "
                        + applicant.user().name()
                : "";
    }

    private static String describe(ApplicationView application) {
        return application.id() + " of " + application.user().name() + " in "
                + application.queue().path();
    }

    /** What is left of a cause without it. */
    static String strippedFrom(String cause) {
        int start = cause.lastIndexOf(OPENING);
        return start < 0 ? cause : cause.substring(0, start);
    }
}
