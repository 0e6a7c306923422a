package dev.bobbin.resourcemanager.policy;

import dev.bobbin.api.plugin.Harm;
import dev.bobbin.cluster.harm.Finding;
import dev.bobbin.cluster.harm.HarmJudge;
import dev.bobbin.cluster.protocol.Submission;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Counts what one chain of admission policies decides. Its only time is what it is told has passed. Thread-safe. */
final class AdmissionWatch {
    /** So many decisions of one kind are no chance. */
    static final int TELLING = 10;

    /** A rollback lets in what was refused, which no one user must be able to bring about. */
    static final int FEWEST_USERS = 2;

    private final List<PluginId> chain;
    private final Map<String, Submission> refusedByUser = new LinkedHashMap<>();
    private long admitted;
    private long refused;
    private long refusedInARow;
    private Duration observed = Duration.ZERO;
    private Duration refusingFor = Duration.ZERO;

    AdmissionWatch(List<PluginId> chain) {
        this.chain = chain;
    }

    boolean isOf(List<PluginId> other) {
        return chain.equals(other);
    }

    synchronized void admitted() {
        admitted++;
        refusedInARow = 0;
        refusingFor = Duration.ZERO;
        refusedByUser.clear();
    }

    /** One that is excused came from a policy that has declared refusal, or had it accepted. */
    synchronized void refused(Submission submission, boolean isExcused) {
        refused++;
        if (isExcused) {
            return;
        }
        refusedInARow++;
        if (admitted == 0 && refusedByUser.size() < TELLING) {
            refusedByUser.put(submission.ownership().owner().name(), submission);
        }
    }

    synchronized void elapse(Duration time) {
        observed = observed.plus(time);
        refusingFor = refusedInARow > 0 ? refusingFor.plus(time) : Duration.ZERO;
    }

    synchronized Optional<Finding> finding() {
        return Optional.of(new Finding(
                        Harm.REFUSAL,
                        "refused the last " + refusedInARow + " submissions, over " + refusingFor.toSeconds()
                                + " s, and has admitted " + admitted))
                .filter(unused -> refusedInARow >= TELLING && refusingFor.compareTo(HarmJudge.LASTING) >= 0);
    }

    /** If it has refused everything, and several users: a submission of each. They are given once. */
    synchronized List<Submission> takeSuspicious() {
        if (finding().isEmpty() || refusedByUser.size() < FEWEST_USERS) {
            return List.of();
        }
        List<Submission> taken = List.copyOf(refusedByUser.values());
        refusedByUser.clear();
        return taken;
    }

    synchronized Duration timeLeft(Duration probation) {
        return probation.compareTo(observed) > 0 ? probation.minus(observed) : Duration.ZERO;
    }

    synchronized boolean hasServed(Duration probation) {
        return probation.isZero() || (timeLeft(probation).isZero() && admitted >= TELLING);
    }

    synchronized ProbationReport.Submissions submissions() {
        return new ProbationReport.Submissions(admitted, refused);
    }
}
