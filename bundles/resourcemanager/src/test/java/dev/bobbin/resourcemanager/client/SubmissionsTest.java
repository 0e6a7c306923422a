package dev.bobbin.resourcemanager.client;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.bobbin.api.admission.Amendment;
import dev.bobbin.api.admission.Decision;
import dev.bobbin.api.cluster.ApplicationId;
import dev.bobbin.api.cluster.AttemptId;
import dev.bobbin.api.queue.User;
import dev.bobbin.cluster.protocol.Submission;
import dev.bobbin.cluster.protocol.SubmissionUnderReview;
import dev.bobbin.cluster.report.ApplicationReport;
import dev.bobbin.kernel.protocol.KernelException;
import dev.bobbin.kernel.protocol.KernelException.Fault;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Phaser;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class SubmissionsTest extends ClientFixture {
    @Test
    void aSubmissionIsStoredBeforeItIsAnsweredAndAudited() throws IOException {
        start(Map.of());

        ApplicationId id = submit(ANN, "first");

        assertThat(stored.entries).containsKey("submission/" + id);
        assertThat(report(id).state()).isEqualTo(ApplicationReport.State.ACCEPTED);
        assertThat(audit()).containsExactly("ann submit " + id + " done");
    }

    private void amendWith(Amendment change) {
        admission = written -> new SubmissionUnderReview(written).after("site", Decision.amend("as we do", change));
    }

    @Test
    void whatAdmissionAmendsIsWhatIsStoredAndARepeatIsNotPutToItAgain() throws IOException {
        start(Map.of());
        amendWith(new Amendment.AddTag("paid"));
        ApplicationId id = submit(ANN, "first");

        admission = written -> new SubmissionUnderReview(written).after("site", Decision.refuse("closed"));
        start(Map.of());
        submit(ANN, id, "first");
        ApplicationId refused = newId();
        assertRefused(Fault.ACCESS_DENIED, "site refused " + refused + ": closed", () -> submit(ANN, refused, ""));

        assertThat(report(id).tags()).containsOnly("paid");
        assertThat(report(id).diagnostics()).endsWith("The admission policy site amended it: as we do");
        assertThat(stored.entries).doesNotContainKey("submission/" + refused);
    }

    @Test
    void anAmendmentIsHeldToTheLimitsOfASubmission() throws IOException {
        start(Map.of());
        amendWith(new Amendment.AddTag("x".repeat(101)));
        assertRefused(Fault.INVALID_REQUEST, "A tag may have 100 characters", () -> submit(ANN, ""));
    }

    @Test
    void aKnownIdIsNeverOverwrittenNotEvenAfterARestart() throws IOException {
        start(Map.of());
        ApplicationId live = submit(ANN, "first");
        ApplicationId ended = submit(ANN, "first");
        services.control().kill(ANN, ended, "");

        for (int restart = 0; restart < 2; restart++) {
            for (ApplicationId id : List.of(live, ended)) {
                submit(ANN, id, "second");
                assertRefused(Fault.INVALID_REQUEST, "is another user's", () -> submit(rpc("eve"), id, "third"));
            }
            assertThat(stored.entries).doesNotContainKey("submission/" + ended);
            start(Map.of());
            assertThat(services.applications().all())
                    .extracting(ApplicationReport::name)
                    .containsExactly("first", "first");
        }
    }

    @Test
    void ofUsersWhoRaceForAnIdOneGetsItAndIsTheOneStored() throws Exception {
        start(Map.of());
        ApplicationId id = newId();
        List<String> users = List.of("ann", "bob", "cy", "dee");
        Phaser together = new Phaser(users.size());
        tokenCheck = submission -> together.arriveAndAwaitAdvance();
        List<String> winners = new CopyOnWriteArrayList<>();

        List<Thread> threads = users.stream()
                .map(user -> new Thread(() -> {
                    if (catchThrowable(() -> submit(rpc(user), id, "")) == null) {
                        winners.add(user);
                    }
                }))
                .toList();
        threads.forEach(Thread::start);
        for (Thread thread : threads) {
            thread.join();
        }

        start(Map.of());
        assertThat(winners).containsExactly(report(id).user());
    }

    @Test
    void theIdOfAForgottenApplicationIsFreeAgain() throws IOException {
        start(Map.of("yarn.resourcemanager.max-completed-applications", "0"));
        ApplicationId id = submit(ANN, "first");
        services.control().kill(ANN, id, "");

        submit(rpc("bob"), id, "second");

        assertThat(report(id).user()).isEqualTo("bob");
    }

    @Test
    void theClusterHearsNothingOfASubmissionThatCannotBeStored() throws IOException {
        start(Map.of());
        ApplicationId id = newId();

        stored.isFull = true;
        assertRefused(Fault.INVALID_REQUEST, "disk is full", () -> submit(ANN, id, "first"));
        assertThat(services.applications().all()).isEmpty();
        assertThat(services.cluster().isStoreWritable()).isFalse();

        stored.isFull = false;
        submit(ANN, id, "second");
        assertThat(report(id).name()).isEqualTo("second");
    }

    @Test
    void oneThatTheClusterRefusesLeavesNothingInTheStore() throws IOException {
        start(Map.of("yarn.scheduler.maximum-allocation-mb", "512", "yarn.scheduler.minimum-allocation-mb", "512"));
        ApplicationId id = newId();

        assertRefused(Fault.INVALID_RESOURCE, "1024", () -> submit(ANN, id, "too large"));

        assertThat(stored.read("submission/")).isEmpty();
        assertThat(audit()).containsExactly("ann submit " + id + " refused");
    }

    @Test
    void oneThatNoQueueTakesFailsAndHasASecondLineInTheAuditLog() throws IOException {
        start(Map.of());
        ApplicationId id = newId();

        services.control().submit(ANN, id, owner -> submission(id, owner, "lost", "nowhere", Set.of()));

        assertThat(report(id).state()).isEqualTo(ApplicationReport.State.FAILED);
        assertThat(audit()).containsExactly("ann admit " + id + " refused", "ann submit " + id + " done");
    }

    @Test
    void oneThatCannotBeReadOrWhoseTokensAreBadIsAuditedAndNotStored() throws IOException {
        start(Map.of());
        ApplicationId id = newId();
        tokenCheck = submission -> {
            throw new KernelException(Fault.INVALID_REQUEST, "cannot renew");
        };

        assertRefused(Fault.INVALID_REQUEST, "cannot renew", () -> submit(ANN, id, "stale"));
        assertThatThrownBy(() -> services.control().submit(ANN, id, owner -> {
                    throw new IOException("garbled");
                }))
                .isInstanceOf(IOException.class);

        assertThat(stored.read("submission/")).isEmpty();
        assertThat(audit()).hasSize(2).containsOnly("ann submit " + id + " refused");
    }

    @Test
    void namesAndTagsAreBounded() throws IOException {
        start(Map.of(
                "yarn.resourcemanager.application.max-tags",
                "2",
                "yarn.resourcemanager.application.max-tag.length",
                "3"));
        ApplicationId id = newId();
        Consumer<Set<String>> submitWith =
                tags -> services.control().submit(ANN, id, owner -> submission(id, owner, "", "", tags));

        assertRefused(Fault.INVALID_REQUEST, "10000 characters, not 10001", () -> submit(ANN, id, "x".repeat(10_001)));
        assertRefused(Fault.INVALID_REQUEST, "max-tags), not 3", () -> submitWith.accept(Set.of("a", "b", "c")));
        assertRefused(Fault.INVALID_REQUEST, "max-tag.length), not 4", () -> submitWith.accept(Set.of("abcd")));
        assertRefused(Fault.INVALID_REQUEST, "printable ASCII", () -> submitWith.accept(Set.of("é")));
        submitWith.accept(Set.of("a b", "~"));
        assertThat(report(id).tags()).hasSize(2);
    }

    @Test
    void oneUserCannotFillTheBacklogAndAnEndMakesRoom() {
        Backlog backlog = new Backlog(4 * 4096);
        AtomicInteger sequence = new AtomicInteger();
        Function<String, ApplicationId> admit = user -> {
            ApplicationId id = new ApplicationId(1, sequence.incrementAndGet());
            Submission submission = submission(id, User.named(user), "", "", Set.of());
            return backlog.admit(submission, () -> {
                backlog.attemptStarted(new AttemptId(id, 1), submission);
                return id;
            });
        };
        List<ApplicationId> anns = Stream.of("ann", "ann", "ann").map(admit).toList();

        assertRefused(Fault.INVALID_REQUEST, "three quarters", () -> admit.apply("ann"));
        assertThat(admit.apply("bob")).isNotNull();
        assertRefused(Fault.INVALID_REQUEST, "fill the", () -> admit.apply("bob"));
        backlog.applicationEnded(anns.get(0));
        assertThat(admit.apply("ann")).isNotNull();
    }
}
