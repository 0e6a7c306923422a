package dev.bobbin.testkit.conformance;

import dev.bobbin.api.admission.AdmissionPolicy;
import dev.bobbin.api.admission.Amendment;
import dev.bobbin.api.admission.Decision;
import dev.bobbin.api.cluster.ApplicationId;
import dev.bobbin.api.queue.User;
import dev.bobbin.api.resource.Resources;
import dev.bobbin.cluster.protocol.Ownership;
import dev.bobbin.cluster.protocol.Payload;
import dev.bobbin.cluster.protocol.Submission;
import dev.bobbin.cluster.protocol.SubmissionUnderReview;
import dev.bobbin.kernel.protocol.AskRow;
import dev.bobbin.testkit.conformance.CallMonitor.CallMode;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;

/** What an admission policy must do. Each check puts the same seeded submissions to it, with each part present, absent and odd. */
final class AdmissionChecks {
    static final List<Check> ALL = List.of(
            new Check(Check.STARTS, subject -> subject.start(AdmissionPolicy.class)),
            new Check("decides on submissions of every shape", AdmissionChecks::decide),
            new Check("adds only tags that a submission may have", AdmissionChecks::addsValidTags),
            new Check(LeakChecks.MEMORY, AdmissionChecks::keepsItsSize));

    private static final int SUBMISSIONS = 100;

    private AdmissionChecks() {}

    private static List<Decision> decide(PluginUnderTest subject) {
        AdmissionPolicy policy = subject.create(AdmissionPolicy.class, CallMode.MAY_BLOCK);
        Random random = new Random(1);
        return IntStream.rangeClosed(1, SUBMISSIONS)
                .mapToObj(number -> policy.admit(new SubmissionUnderReview(draw(number, random))))
                .toList();
    }

    private static void keepsItsSize(PluginUnderTest subject) {
        AdmissionPolicy policy = subject.create(AdmissionPolicy.class, CallMode.MAY_BLOCK);
        Random random = new Random(1);
        AtomicInteger number = new AtomicInteger();
        LeakChecks.requireSteadyMemory(
                SUBMISSIONS + " submissions",
                () -> IntStream.range(0, SUBMISSIONS)
                        .forEach(unused ->
                                policy.admit(new SubmissionUnderReview(draw(number.incrementAndGet(), random)))));
    }

    private static void addsValidTags(PluginUnderTest subject) {
        for (Decision decision : decide(subject)) {
            for (Amendment change : decision instanceof Decision.Amend amend ? amend.changes() : List.<Amendment>of()) {
                if (change instanceof Amendment.AddTag add) {
                    Check.require(
                            add.tag().matches("[ -~]*"),
                            () -> "It added the tag '" + add.tag()
                                    + "', which has characters other than printable ASCII.");
                }
            }
        }
    }

    private static Submission draw(int number, Random random) {
        return new Submission(
                new ApplicationId(1, number),
                Ownership.of(any(random, List.of(User.named("ann"), new User("bob", List.of("staff", "ml"))))),
                any(random, List.of("", "nightly", "naïve %s job\n", "x".repeat(10_000))),
                any(random, List.of("", "YARN", "SPARK", "MAPREDUCE")),
                any(random, List.of("", "default", "root.ml", "no such queue")),
                any(random, List.of(OptionalInt.empty(), OptionalInt.of(-1), OptionalInt.of(Integer.MAX_VALUE))),
                any(
                        random,
                        List.of(
                                Set.of(),
                                Set.of("plain"),
                                Set.of("project=", "=", "a=b=c"),
                                Set.of("project=x", "bobbin.estimate=30m"))),
                any(random, List.of(List.of(), List.of(AskRow.anywhere(0, Resources.of(2048, 1), 1)))),
                any(random, List.of(Optional.empty(), Optional.of(""), Optional.of("gpu"))),
                Submission.Retries.DEFAULT,
                any(
                        random,
                        List.of(
                                Optional.empty(),
                                Optional.of(Duration.ofSeconds(1)),
                                Optional.of(Duration.ofDays(400)))),
                Payload.EMPTY);
    }

    private static <T> T any(Random random, List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }
}
