package dev.bobbin.resourcemanager.policy;

import dev.bobbin.cluster.protocol.Submission;
import dev.bobbin.kernel.policy.PolicyReport.Failure;
import dev.bobbin.kernel.protocol.KernelException;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** The admission policies in force, in their order. A submission goes through one chain, whatever is swapped meanwhile. */
public final class AdmissionChain {
    /** The name of the empty chain. */
    public static final String NO_POLICY = "none";

    static final AdmissionChain EMPTY = new AdmissionChain(List.of());

    private final List<GuardedAdmission> policies;

    AdmissionChain(List<GuardedAdmission> policies) {
        this.policies = List.copyOf(policies);
    }

    /** The names in a list between commas. */
    static List<String> namesIn(String list) {
        return list.strip().equals(NO_POLICY)
                ? List.of()
                : Stream.of(list.split(",", -1)).map(String::strip).toList();
    }

    /**
     * Returns the submission as the policies have amended it.
     *
     * @throws KernelException if one refuses it or fails
     */
    public Submission review(Submission submission) {
        return review(submission, (policy, failure) -> {}, policy -> {});
    }

    /** The listeners hear of each policy's first failure, and of the policy that refuses. */
    Submission review(
            Submission written, BiConsumer<PluginId, Failure> firstFailure, Consumer<GuardedAdmission> refuser) {
        Submission submission = written;
        for (GuardedAdmission policy : policies) {
            try {
                submission = policy.review(submission, firstFailure);
            } catch (KernelException refusal) {
                refuser.accept(policy);
                throw refusal;
            }
        }
        return submission;
    }

    /** The last of each policy that has had one. */
    public List<Failure> failures() {
        return policies.stream()
                .flatMap(policy -> policy.lastFailure().stream())
                .toList();
    }

    List<DeclaredHarm> declared() {
        return policies.stream().flatMap(policy -> policy.declared().stream()).toList();
    }

    List<PluginId> plugins() {
        return policies.stream().map(GuardedAdmission::id).toList();
    }
}
