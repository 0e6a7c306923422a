package dev.bobbin.testkit.kernel;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bobbin.api.placement.Constraint;
import dev.bobbin.api.resource.Resources;
import dev.bobbin.api.scheduler.Proposal;
import dev.bobbin.api.scheduler.Scheduler;
import dev.bobbin.api.view.AskView;
import dev.bobbin.api.view.GangView;
import dev.bobbin.api.view.HoldView;
import dev.bobbin.api.view.PartitionView;
import dev.bobbin.api.view.Refusal;
import dev.bobbin.cluster.report.HeldRoom;
import dev.bobbin.cluster.report.Wait;
import dev.bobbin.kernel.protocol.AskRow;
import dev.bobbin.testkit.TestApplication;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.Function;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Room that a scheduler holds until a time, lends, or leaves idle on purpose. */
class HoldsTest extends KernelTest {
    private void use(Function<AskView, Optional<Proposal>> decision) {
        cluster.use("timed", new Plan(Map.of("root.a", 0.5, "root.b", 1.0)) {
            @Override
            public Optional<Proposal> propose(PartitionView partition) {
                return partition.root().nextAsk().flatMap(decision);
            }
        });
    }

    private static Optional<HoldView> holdBefore(AskView ask) {
        return ask.application().queue().partition().hold();
    }

    @BeforeEach
    void useEasy() {
        use(ask -> Optional.of(
                holdBefore(ask)
                                .flatMap(hold -> ask.application().estimate().filter(hold::leavesTimeFor))
                                .isPresent()
                        ? Proposal.backfill(ask)
                        : Proposal.hold(ask)));
    }

    private TestApplication submit(String queue, String estimate) {
        return cluster.submit("bob", queue, estimate.isEmpty() ? Set.of() : Set.of("bobbin.estimate=" + estimate));
    }

    private TestApplication gang(String queue, int containers, String estimate) {
        return settled(submit(queue, estimate)
                .ask(AskRow.request(1, ONE, containers, Set.of(AskRow.GANG), Constraint.none())));
    }

    private TestApplication plain(String queue, Resources size, String estimate) {
        return settled(submit(queue, estimate).ask(size, 1));
    }

    private TestApplication settled(TestApplication application) {
        cluster.settle();
        return application;
    }

    private Wait waitOf(TestApplication application) {
        return cluster.kernel().reports().waits(application.id()).get(0);
    }

    private void assertStillInForce() {
        assertThat(cluster.kernel().policies().current().failures()).isEmpty();
    }

    @Test
    void shortWorkIsLentTheRoomAndLongWorkOfItsShapeIsToldWhyNot() {
        cluster.addNodes(4, room(1));
        long end = cluster.now() + 300_000;
        TestApplication resident = gang("b", 2, "5m");
        TestApplication holder = gang("b", 4, "1h");
        TestApplication tooLong = plain("b", ONE, "6m");
        TestApplication unknown = plain("b", ONE, "");
        TestApplication brief = plain("b", ONE, "5m");
        cluster.elapse(Duration.ofMinutes(1));

        assertThat(brief.containers()).hasSize(1);
        assertThat(List.of(holder, tooLong, unknown))
                .allMatch(each -> each.containers().isEmpty());
        assertThat(waitOf(holder).expectedStart()).hasValue(end);
        assertThat(waitOf(holder).text()).contains("on 4 nodes, and expects a start at 2026-01-01T00:05:00Z (in 4m)");
        Wait behind = waitOf(tooLong);
        assertThat(behind.refusal().reason()).isEqualTo(Refusal.Reason.ROOM_HELD);
        assertThat(behind.text()).contains("held for " + holder.id(), "until 2026-01-01T00:05:00Z");
        assertThat(behind.expectedStart()).isEmpty();
        assertThat(behind.hold().orElseThrow())
                .extracting(HeldRoom::holder, HeldRoom::room, HeldRoom::nodeCount, HeldRoom::until)
                .containsExactly(holder.id(), room(4), 4, OptionalLong.of(end));

        List.of(resident, brief).forEach(TestApplication::finish);
        cluster.settle();
        assertThat(holder.containers()).hasSize(4);
        assertStillInForce();
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 6})
    void longWorkGetsWhatTheHolderWillNotNeedAndNoMore(int nodes) {
        cluster.addNodes(nodes, room(6 / nodes));
        TestApplication resident = gang("b", 3, "5m");
        TestApplication holder = gang("b", 5, "1h");
        assertThat(gang("b", 2, "1d").containers()).isEmpty();
        assertThat(gang("b", 1, "1d").containers()).hasSize(1);
        assertThat(gang("b", 1, "1d").containers()).isEmpty();

        resident.finish();
        cluster.settle();
        assertThat(holder.containers()).hasSize(5);
    }

    @Test
    void roomIsHeldWithinAQueueTooAndLentOnlyUpToItsMaximum() {
        cluster.addNodes(8, room(1));
        TestApplication resident = gang("a", 2, "5m");
        TestApplication holder = gang("a", 4, "1h");
        TestApplication tooLong = plain("a", ONE, "1h");
        TestApplication brief = settled(submit("a", "1m").ask(ONE, 3));
        assertThat(waitOf(tooLong).text()).contains("the maximum of queue root.a", "The scheduler holds");
        assertThat(brief.containers()).hasSize(2);

        List.of(resident, brief).forEach(TestApplication::finish);
        cluster.settle();
        assertThat(holder.containers()).hasSize(4);
    }

    @Test
    void oneLargeContainerHoldsTheNodeThatIsFreeSoonest() {
        cluster.addNode(room(4));
        plain("b", room(1), "9m");
        cluster.addNode(room(4));
        TestApplication sooner = plain("b", room(4), "2m");
        TestApplication holder = plain("b", room(4), "1h");
        assertThat(waitOf(holder).expectedStart()).hasValue(cluster.now() + 120_000);
        assertThat(hosts(plain("b", room(3), "1d").containers())).containsExactly("host1");

        sooner.finish();
        cluster.settle();
        assertThat(hosts(holder.containers())).containsExactly("host2");
    }

    @Test
    void anAskDoesNotWaitForTheEndOfItsOwnMaster() {
        cluster.addNode(room(2));
        plain("b", room(2), "9m");
        cluster.addNode(room(2));
        TestApplication job = settled(cluster.submit("bob", "b", Set.of("bobbin.estimate=1m"), ONE));
        job.startMaster();
        settled(job.ask(room(2), 1));
        assertThat(waitOf(job).expectedStart()).hasValue(cluster.now() + 540_000);
    }

    @Test
    void theExpectedStartFollowsAnOverrunAndAnEarlyEnd() {
        cluster.addNodes(3, room(1));
        long start = cluster.now();
        gang("b", 1, "10s");
        TestApplication slow = gang("b", 1, "5m");
        TestApplication holder = gang("b", 3, "1h");
        assertThat(waitOf(holder).expectedStart()).hasValue(start + 300_000);

        cluster.elapse(Duration.ofSeconds(2));
        slow.finish();
        cluster.settle();
        assertThat(waitOf(holder).expectedStart()).hasValue(start + 10_000);

        cluster.elapse(Duration.ofSeconds(28));
        assertThat(waitOf(holder).expectedStart()).hasValue(start + 42_000);
    }

    @Test
    void nothingIsLentWhileTheStartIsUnknown() {
        cluster.addNodes(2, room(1));
        TestApplication resident = gang("b", 1, "");
        TestApplication holder = gang("b", 2, "1h");
        TestApplication brief = gang("b", 1, "1s");
        cluster.elapse(Duration.ofSeconds(30));
        assertThat(brief.containers()).isEmpty();
        assertThat(waitOf(holder).expectedStart()).isEmpty();
        assertThat(waitOf(holder).text()).contains("whose end is unknown");

        resident.finish();
        cluster.settle();
        assertThat(holder.containers()).hasSize(2);
    }

    @Test
    void theHoldPassesOnWhenItsHolderGoesOrCouldNeverFit() {
        cluster.addNodes(3, room(1));
        gang("b", 2, "5m");
        gang("b", 4, "1h");
        TestApplication first = gang("b", 3, "1h");
        TestApplication second = gang("b", 2, "1h");
        assertThat(waitOf(first).expectedStart()).isPresent();

        first.finish();
        cluster.settle();
        assertThat(waitOf(second).expectedStart()).isPresent();
    }

    /** Each try gives up the holder's room for a moment, which calls back the pair. Its draft then changes the smallest node. */
    @Test
    void aHoldThatCannotBeGrantedIsNotTriedWithoutEnd() {
        use(ask -> {
            Proposal.Placement anywhere = new Proposal.Placement(ask, Optional.empty());
            if (ask.shape().equals(ONE)) {
                return Optional.of(new Proposal.Place(List.of(anywhere, anywhere)));
            }
            if (ask.shape().equals(room(4)) && ask.application().reserved().isNone()) {
                return Optional.of(Proposal.reserve(ask));
            }
            return Optional.of(ask.gang().isPresent() ? Proposal.hold(ask) : Proposal.place(ask));
        });
        cluster.addNode(room(4));
        plain("b", room(2), "");
        TestApplication leaving = plain("b", room(2), "");
        cluster.addNode(room(2));
        TestApplication alsoLeaving = plain("b", room(2), "");
        cluster.addNode(room(1));
        TestApplication reserved = plain("b", room(4), "");
        TestApplication holder =
                settled(submit("b", "").ask(AskRow.request(1, room(2), 2, Set.of(AskRow.GANG), Constraint.none())));
        settled(submit("b", "").ask(ONE, 2));

        List.of(leaving, alsoLeaving).forEach(TestApplication::finish);
        cluster.elapse(Duration.ofSeconds(3));
        assertThat(holder.containers()).as("another reservation is in its way").isEmpty();

        reserved.finish();
        cluster.elapse(Duration.ofSeconds(1));
        assertThat(holder.containers()).hasSize(2);
        assertStillInForce();
    }

    @Test
    void aSwapEndsTheHold() {
        cluster.addNodes(2, room(1));
        gang("b", 1, "5m");
        gang("b", 2, "1h");
        TestApplication behind = plain("b", ONE, "1h");
        cluster.use("plain", new Scheduler() {}).settle();
        assertThat(behind.containers()).hasSize(1);
    }

    @Test
    void toLetNobodyOvertakeAHolderIsNoStall() {
        use(ask -> holdBefore(ask).isPresent() ? Optional.empty() : Optional.of(Proposal.hold(ask)));
        cluster.addNodes(4, room(1));
        gang("b", 3, "");
        gang("b", 2, "1h");
        TestApplication behind = plain("b", ONE, "1s");
        cluster.elapse(Duration.ofMinutes(1));
        assertThat(behind.containers()).isEmpty();
        assertStillInForce();
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void roomCanBeHeldForALaterStart(boolean isGang) {
        long at = cluster.now() + 60_500;
        use(ask -> Optional.of(
                ask.application().estimate().isPresent() ? Proposal.holdUntil(ask, at) : Proposal.place(ask)));
        cluster.addNode(room(2));
        TestApplication booked = isGang ? gang("b", 2, "1h") : plain("b", room(2), "1h");
        TestApplication other = plain("b", ONE, "");
        cluster.elapse(Duration.ofMillis(60_499));
        assertThat(List.of(booked, other)).allMatch(each -> each.containers().isEmpty());
        assertThat(waitOf(booked).expectedStart()).hasValue(at);

        cluster.elapse(Duration.ofMillis(1));
        assertThat(booked.containers()).isNotEmpty();
        assertStillInForce();
    }

    @Test
    void aSchedulerIsWokenAtItsTime() {
        long at = cluster.now() + 60_500;
        use(ask -> Optional.of(cluster.now() < at ? Proposal.wakeAt(at) : Proposal.place(ask)));
        cluster.addNode(room(1));
        TestApplication job = plain("b", ONE, "");
        cluster.elapse(Duration.ofMillis(60_499));
        assertThat(job.containers()).isEmpty();
        assertThat(waitOf(job).text()).contains("waits on purpose until 2026-01-01T00:01:00Z");

        cluster.elapse(Duration.ofMillis(1));
        assertThat(job.containers()).hasSize(1);
        assertStillInForce();
    }

    @Test
    void aTimeThatHasPassedExcusesNoStall() {
        long at = cluster.now() + 5000;
        use(ask -> Optional.of(Proposal.wakeAt(at)));
        cluster.addNode(room(1));
        TestApplication job = plain("b", ONE, "");
        cluster.elapse(Duration.ofSeconds(10));
        assertThat(cluster.kernel().policies().current().failures())
                .singleElement()
                .satisfies(failure -> assertThat(failure.cause()).startsWith("placed nothing"));
        assertThat(job.containers()).hasSize(1);
    }

    @Test
    void aSchedulerChoosesWhichGangHoldsRoom() {
        cluster.use("smallest", new Scheduler() {
            @Override
            public List<? extends GangView> gangsToHoldRoom(List<? extends GangView> waiting) {
                return waiting.stream()
                        .sorted(Comparator.comparingInt(GangView::containers))
                        .toList();
            }
        });
        cluster.addNodes(3, room(1));
        gang("b", 2, "");
        TestApplication older = gang("b", 3, "");
        TestApplication smaller = gang("b", 2, "");
        cluster.elapse(Duration.ofSeconds(2));
        assertThat(waitOf(older).reserved()).isZero();
        assertThat(waitOf(smaller).reserved()).isEqualTo(2);
    }
}
