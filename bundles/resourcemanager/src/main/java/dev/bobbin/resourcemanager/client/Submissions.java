package dev.bobbin.resourcemanager.client;

import dev.bobbin.api.cluster.ApplicationId;
import dev.bobbin.api.queue.User;
import dev.bobbin.api.settings.Settings;
import dev.bobbin.cluster.ClusterLoop;
import dev.bobbin.cluster.protocol.Submission;
import dev.bobbin.cluster.report.ApplicationReport;
import dev.bobbin.kernel.protocol.KernelException;
import dev.bobbin.kernel.protocol.KernelException.Fault;
import dev.bobbin.resourcemanager.recovery.ApplicationStore;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;

/** The path of every submission. The cluster hears of one only once it is durable, and then in a single turn. Thread-safe. */
final class Submissions {
    private final ClusterLoop loop;
    private final ApplicationStore store;
    private final SubmissionLimits limits;
    private final SubmissionRules rules;
    private final Function<String, User> users;
    private final UnaryOperator<Submission> admission;
    private final Consumer<Submission> tokenCheck;
    private final Backlog backlog = new Backlog(Runtime.getRuntime().maxMemory() / 6);
    private final Map<ApplicationId, CompletableFuture<Void>> underWay = new ConcurrentHashMap<>();

    Submissions(
            ClusterLoop loop,
            ApplicationStore store,
            Settings settings,
            SubmissionRules rules,
            Function<String, User> users,
            UnaryOperator<Submission> admission,
            Consumer<Submission> tokenCheck) {
        this.admission = admission;
        this.rules = rules;
        this.users = users;
        this.loop = loop;
        this.store = store;
        this.tokenCheck = tokenCheck;
        limits = new SubmissionLimits(settings);
        loop.run(cluster -> cluster.listen(backlog));
    }

    /** Returns the application, unless it has ended and been forgotten already. */
    Optional<ApplicationReport> submit(Submission written, String address) {
        limits.check(written);
        Submission submission = rules.apply(written, address);
        tokenCheck.accept(submission);
        return backlog.admit(
                submission,
                () -> alone(submission.id(), () -> earlier(submission).or(() -> enter(admitted(submission)))));
    }

    /** A client that repeats itself must not have its answer before the first call's outcome is known. */
    private <T> T alone(ApplicationId id, Supplier<T> work) {
        CompletableFuture<Void> done = new CompletableFuture<>();
        for (var other = underWay.putIfAbsent(id, done); other != null; other = underWay.putIfAbsent(id, done)) {
            other.join();
        }
        try {
            return work.get();
        } finally {
            underWay.remove(id);
            done.complete(null);
        }
    }

    private Optional<ApplicationReport> earlier(Submission submission) {
        ApplicationId id = submission.id();
        Optional<ApplicationReport> earlier =
                store.has(id) ? loop.call(cluster -> cluster.reports().outline(id)) : Optional.empty();
        if (earlier.isPresent() && !earlier.get().user().equals(submission.user())) {
            throw new KernelException(Fault.INVALID_REQUEST, id + " is another user's. Get a new id.");
        }
        return earlier;
    }

    /** Only what is new is put to the admission policies. The cluster checks access afterwards, so they cannot get round it. */
    private Submission admitted(Submission submission) {
        Submission amended = admission.apply(submission);
        if (amended.amendments().isPresent()) {
            limits.check(amended);
        }
        return amended;
    }

    private Optional<ApplicationReport> enter(Submission submission) {
        Optional<User> placedAs = rules.placedAs(submission).map(users);
        store.add(submission);
        try {
            return loop.call(cluster -> {
                cluster.clients().submit(submission, placedAs);
                return cluster.reports().outline(submission.id());
            });
        } catch (KernelException refusal) {
            // Without an answer, the cluster may have taken it after all.
            if (refusal.fault() != Fault.UNAVAILABLE) {
                store.withdraw(submission.id());
            }
            throw refusal;
        }
    }
}
