package dev.bobbin.cluster.protocol;

import dev.bobbin.api.admission.Amendment;
import dev.bobbin.api.admission.Decision;
import dev.bobbin.api.admission.SubmissionView;
import dev.bobbin.api.cluster.ApplicationId;
import dev.bobbin.api.queue.Applicant;
import dev.bobbin.api.queue.User;
import dev.bobbin.api.resource.Resources;
import dev.bobbin.kernel.protocol.AskRow;
import dev.bobbin.kernel.protocol.KernelException;
import java.time.Duration;
import java.util.HashSet;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;

/** A submission as an admission policy sees it: without its launch context, which holds secrets. */
public final class SubmissionUnderReview implements SubmissionView {
    private final Submission submission;

    public SubmissionUnderReview(Submission submission) {
        this.submission = submission;
    }

    /**
     * The submission after a policy's decision.
     *
     * @throws KernelException for a refusal
     */
    public Submission after(String policy, Decision decision) {
        if (decision instanceof Decision.Refuse refusal) {
            throw new KernelException(
                    KernelException.Fault.ACCESS_DENIED,
                    "The admission policy " + policy + " refused " + id() + ": " + refusal.reason());
        }
        return decision instanceof Decision.Amend amend ? amended(policy, amend) : submission;
    }

    private Submission amended(String policy, Decision.Amend decision) {
        String queue = submission.queue();
        OptionalInt priority = priority();
        Set<String> tags = new HashSet<>(tags());
        Optional<String> partition = partition();
        Optional<Duration> lifetime = lifetime();
        for (Amendment change : decision.changes()) {
            if (change instanceof Amendment.SetQueue set) {
                queue = set.queue();
            } else if (change instanceof Amendment.SetPriority set) {
                priority = OptionalInt.of(set.priority());
            } else if (change instanceof Amendment.SetPartition set) {
                partition = Optional.of(set.partition());
            } else if (change instanceof Amendment.SetLifetime set) {
                lifetime = Optional.of(set.lifetime());
            } else if (change instanceof Amendment.AddTag add) {
                tags.add(add.tag());
            } else {
                tags.remove(((Amendment.RemoveTag) change).tag());
            }
        }
        String note = "The admission policy " + policy + " amended it: " + decision.reason();
        return new Submission(
                id(),
                submission.ownership(),
                name(),
                type(),
                queue,
                priority,
                tags,
                submission.master(),
                partition,
                submission.retries(),
                lifetime,
                submission.payload(),
                Optional.of(submission
                        .amendments()
                        .map(earlier -> earlier + "\n" + note)
                        .orElse(note)));
    }

    @Override
    public ApplicationId id() {
        return submission.id();
    }

    @Override
    public User user() {
        return submission.ownership().owner();
    }

    @Override
    public String name() {
        return submission.name();
    }

    @Override
    public String type() {
        return submission.type();
    }

    @Override
    public String queue() {
        return submission.queue().isEmpty() ? Applicant.DEFAULT_QUEUE : submission.queue();
    }

    @Override
    public OptionalInt priority() {
        return submission.priority();
    }

    @Override
    public Set<String> tags() {
        return submission.tags();
    }

    @Override
    public Optional<Resources> master() {
        return submission.master().stream()
                .filter(row -> row.location().equals(AskRow.ANYWHERE))
                .map(AskRow::size)
                .findFirst();
    }

    @Override
    public Optional<String> partition() {
        return submission.partition();
    }

    @Override
    public Optional<Duration> lifetime() {
        return submission.lifetime();
    }
}
