package dev.bobbin.itests.scenario;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bobbin.api.queue.User;
import dev.bobbin.api.resource.Resources;
import dev.bobbin.cluster.report.FitQuery;
import dev.bobbin.cluster.report.FitReport;
import dev.bobbin.scheduler.capacity.CapacityPlugin;
import dev.bobbin.scheduler.fair.FairPlugin;
import dev.bobbin.scheduler.fifo.FifoPlugin;
import dev.bobbin.testkit.TestApplication;
import dev.bobbin.testkit.TestCluster;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What users of YARN most often have to guess at. */
class WhyItWaitsTest extends Scenario {
    private static final Resources TASK = gigabytes(1, 1);

    @Test
    void u1ASecondMasterNamesTheLimitItsUseTheRequestAndTheProperty() {
        TestCluster cluster = start(Map.of());
        cluster.addNode(gigabytes(10, 10));
        TestApplication first = cluster.submit("a", "default", gigabytes(2, 1));
        TestApplication second = cluster.submit("b", "default", gigabytes(2, 1));

        cluster.settle();

        assertThat(first.attempt().master()).isPresent();
        assertThat(second.report().diagnostics())
                .startsWith(
                        "Application is added to the scheduler and is not yet activated. Queue's AM resource limit exceeded.")
                .contains(
                        "ApplicationMaster of memory-mb=2048",
                        "is memory-mb=1024",
                        "memory-mb=2048,vcores=1 is in use",
                        "maximum-am-resource-percent");
    }

    @Test
    void u2WithoutNodesAnApplicationSaysSoAndStartsWhenOneRegisters() {
        TestCluster cluster = start(Map.of());
        TestApplication application = cluster.submit("a", "default", TASK);
        cluster.settle();
        assertThat(application.report().diagnostics()).contains("no node is registered");

        cluster.addNode(gigabytes(4, 4));
        cluster.settle();
        assertThat(application.attempt().master()).isPresent();
    }

    @Test
    void u3AMasterThatFitsOnNoNodeShowsTheLargestFreeSlot() {
        TestCluster cluster = start(Map.of());
        cluster.addNodes(2, gigabytes(8, 8));
        cluster.submit("a", "default").ask(gigabytes(5, 1), 2);
        cluster.settle();
        TestApplication application = cluster.submit("b", "default", gigabytes(4, 1));

        cluster.settle();

        assertThat(application.report().diagnostics())
                .contains("memory-mb=4096", "has memory-mb=3072,vcores=7 free", "lacks memory-mb");
    }

    @Test
    void u4ALoneUserStopsAtTheUserLimitAndIsToldOfTheFactor() throws IOException {
        writeQueues("root.queues=a,b", "root.a.capacity=20", "root.b.capacity=80");
        TestCluster cluster = start(Map.of());
        cluster.addNode(gigabytes(100, 100));
        TestApplication application = cluster.submit("alice", "a").ask(TASK, ENDLESS);

        cluster.settle();

        assertThat(application.containers())
                .as("the limit is tested before each grant")
                .hasSize(21);
        assertThat(application.report().diagnostics()).contains("user alice", PREFIX + "root.a.user-limit-factor");
    }

    @Test
    void u5WhatIsLargerThanItsQueuesMaximumCanNeverRun() throws IOException {
        writeQueues("root.queues=a,b", "root.a.capacity=20", "root.a.maximum-capacity=20", "root.b.capacity=80");
        TestCluster cluster = start(Map.of());
        cluster.addNode(gigabytes(10, 10));
        TestApplication master = cluster.submit("alice", "a", gigabytes(4, 1));
        TestApplication task = cluster.submit("bob", "a").ask(gigabytes(4, 1), 1);

        cluster.settle();

        assertThat(List.of(master, task))
                .allSatisfy(application -> assertThat(application.report().diagnostics())
                        .contains(
                                "memory-mb=4096",
                                "can never run as configured",
                                "is memory-mb=2048",
                                PREFIX + "root.a.maximum-capacity"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"capacity", "fair", "fifo"})
    void u14AContainerThatNeedsAWholeNodeGetsAReservationAndRuns(String scheduler) {
        TestCluster cluster = start(Map.of())
                .use(Map.of("capacity", new CapacityPlugin(), "fair", new FairPlugin(), "fifo", new FifoPlugin())
                        .get(scheduler));
        cluster.addNodes(3, gigabytes(4, 4));
        TestApplication stream = cluster.submit("a", "root.default").ask(TASK, ENDLESS);
        cluster.settle();
        TestApplication large = cluster.submit("b", "root.default").ask(gigabytes(4, 4), 1);
        int mostReserved = 0;

        for (int second = 0; second < 20; second++) {
            stream.complete(1);
            cluster.elapse(Duration.ofSeconds(1));
            mostReserved = Math.max(mostReserved, large.report().usage().reservedContainers());
        }

        assertThat(mostReserved).isEqualTo(1);
        assertThat(large.containers()).hasSize(1);
        assertThat(stream.containers()).hasSize(8);
    }

    @Test
    void aJobFitsAlikeUnderEverySchedulerThatHasTheSameQueues() {
        TestCluster cluster = start(Map.of());
        cluster.addNodes(2, gigabytes(8, 8));
        cluster.submit("a", "default").ask(TASK, 6);
        cluster.settle();
        FitQuery job = new FitQuery(
                User.named("b"),
                "root.default",
                Optional.empty(),
                Optional.of(TASK),
                List.of(new FitQuery.Group(gigabytes(2, 1), 6)));

        List<FitReport> answers = Stream.of(new CapacityPlugin(), new FifoPlugin(), new FairPlugin())
                .map(scheduler -> cluster.use(scheduler).kernel().reports().fit(job))
                .toList();

        assertThat(answers).containsOnly(answers.get(0));
        assertThat(answers.get(0).outcome()).isEqualTo(FitReport.Outcome.AFTER_WAITING);
        assertThat(answers.get(0).largestNow()).containsExactly(4);
    }

    @Test
    void aJobNeverFitsInAQueueThatTakesNoApplicationAndLaterInOneThatIsFull() throws IOException {
        writeQueues(
                "root.queues=none,one",
                "root.none.capacity=0",
                "root.one.capacity=100",
                "root.one.maximum-applications=1");
        TestCluster cluster = start(Map.of());
        cluster.addNode(gigabytes(8, 8));
        cluster.submit("a", "one");

        assertThat(Stream.of("none", "one")
                        .map(queue ->
                                new FitQuery(User.named("b"), queue, Optional.empty(), Optional.of(TASK), List.of()))
                        .map(job -> cluster.kernel().reports().fit(job).outcome()))
                .containsExactly(FitReport.Outcome.NEVER, FitReport.Outcome.AFTER_WAITING);
    }
}
