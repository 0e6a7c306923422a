package dev.bobbin.api.admission;

import dev.bobbin.api.plugin.Harm;
import dev.bobbin.api.plugin.Policy;
import java.util.Map;
import org.osgi.annotation.versioning.ConsumerType;

/**
 * Decides on each submission before it is stored or given a queue. Several may be in force: each sees what those before it have
 * amended, and the first refusal ends the matter. The result must still pass the access lists and limits as its submitter's.
 *
 * <p>Calls come from several threads at once, and never from the scheduling thread, so they may block, by default for three
 * seconds. If one throws or takes longer, that submission is refused, and the policy stays in force.
 */
@ConsumerType
@FunctionalInterface
public interface AdmissionPolicy {
    /** To accept a submission is no promise that it runs: a later policy or its queue may still refuse it. */
    Decision admit(SubmissionView submission);

    /** As {@link Policy#declaredHarms}. One whose rule may rightly turn away every submission for a time declares {@link Harm#REFUSAL}. */
    default Map<Harm, String> declaredHarms() {
        return Map.of();
    }
}
