package dev.bobbin.testkit.kernel;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bobbin.api.plugin.PluginContext;
import dev.bobbin.api.scheduler.Proposal;
import dev.bobbin.api.scheduler.Scheduler;
import dev.bobbin.api.scheduler.SchedulerPlugin;
import dev.bobbin.api.view.ApplicationView;
import dev.bobbin.api.view.AskView;
import dev.bobbin.api.view.CompletedRun;
import dev.bobbin.api.view.ContainerView;
import dev.bobbin.api.view.PartitionView;
import dev.bobbin.kernel.protocol.KernelException;
import dev.bobbin.testkit.TestApplication;
import dev.bobbin.testkit.TestNode;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What a scheduler can see of time. */
class TimeViewsTest extends KernelTest {
    private record Seen(
            String type,
            Set<String> tags,
            long submittedAt,
            Optional<Duration> estimate,
            long askedAt,
            List<Long> starts,
            List<OptionalLong> ends) {}

    private final List<Seen> seen = new ArrayList<>();
    private final List<CompletedRun> runs = new ArrayList<>();

    private final class WatcherPlugin implements SchedulerPlugin {
        @Override
        public String name() {
            return "watcher";
        }

        @Override
        public Scheduler create(PluginContext context) {
            return watcher();
        }
    }

    @BeforeEach
    void watch() {
        cluster.use(new WatcherPlugin());
    }

    private Scheduler watcher() {
        return new Scheduler() {
            @Override
            public Optional<Proposal> propose(PartitionView partition) {
                AskView ask = partition.root().nextAsk().orElseThrow();
                ApplicationView application = ask.application();
                seen.add(new Seen(
                        application.type(),
                        application.tags(),
                        application.submittedAt(),
                        application.estimate(),
                        ask.askedAt(),
                        application.containers().stream()
                                .map(ContainerView::startedAt)
                                .toList(),
                        application.containers().stream()
                                .map(ContainerView::expectedEnd)
                                .toList()));
                return Optional.of(Proposal.place(ask));
            }

            @Override
            public void completed(CompletedRun run) {
                runs.add(run);
            }
        };
    }

    private Seen afterAnotherAsk(TestApplication application) {
        application.ask(ONE, 1);
        cluster.settle();
        return seen.get(seen.size() - 1);
    }

    @Test
    void timesOutlastARestart() {
        TestNode node = cluster.addNode(room(4));
        long submitted = cluster.now();
        Set<String> tags = Set.of("bobbin.estimate=30m", "nightly");
        TestApplication application = cluster.submit("ann", "default", tags);
        cluster.elapse(Duration.ofSeconds(5));
        afterAnotherAsk(application);
        application.containers().forEach(node::start);

        cluster.elapse(Duration.ofSeconds(60)).restart();
        node.register();
        application.register();

        long started = submitted + 5000;
        assertThat(afterAnotherAsk(application))
                .isEqualTo(new Seen(
                        "TEST",
                        tags,
                        submitted,
                        Optional.of(Duration.ofMinutes(30)),
                        cluster.now(),
                        List.of(started),
                        List.of(OptionalLong.of(started + 1_800_000))));
    }

    @Test
    void aRehearsalSeesTheSameTimes() {
        cluster.addNode(room(1));
        TestApplication application = cluster.submit("ann", "default", Set.of("bobbin.estimate=30m"));
        afterAnotherAsk(application);
        Seen live = afterAnotherAsk(application);
        cluster.elapse(Duration.ofMinutes(1));
        seen.clear();

        cluster.rehearse(new WatcherPlugin(), Duration.ofSeconds(1));

        assertThat(seen).first().isEqualTo(live);
    }

    @Test
    void aLifetimeIsAnEstimateAndBoundsTheEnd() {
        cluster.addNode(room(4));
        TestApplication application = cluster.submit("ann", "default");
        long deadline = cluster.now() + 120_000;
        cluster.elapse(Duration.ofSeconds(10));
        assertThat(afterAnotherAsk(application).estimate).isEmpty();

        cluster.kernel().clients().expireAt(application.id(), deadline);

        Seen last = afterAnotherAsk(application);
        assertThat(last.estimate).contains(Duration.ofMinutes(2));
        assertThat(last.ends).containsExactly(OptionalLong.of(deadline));
    }

    @Test
    void overrunningKillsNothingAndTheSchedulerHearsHowLongItTook() {
        cluster.addNode(room(4));
        cluster.submit("idle", "default").finish();
        TestApplication application = cluster.submit("ann", "default", Set.of("bobbin.estimate=1s"));
        cluster.elapse(Duration.ofSeconds(7));
        afterAnotherAsk(application);
        cluster.elapse(Duration.ofMinutes(1));
        assertThat(application.containers()).hasSize(1);

        application.finish();
        cluster.settle();

        assertThat(runs)
                .containsExactly(new CompletedRun(
                        "ann", "test", "TEST", Optional.of(Duration.ofSeconds(1)), Duration.ofMinutes(1), true));
    }

    @ParameterizedTest
    @CsvSource({
        "bobbin.estimate=30, is not a length of time such as",
        "bobbin.estimate, is not a length of time such as",
        "bobbin.estimate=0m, must be at least 1s",
        "bobbin.estimate=1h bobbin.estimate=2h, given more than once"
    })
    void aMalformedEstimateIsRefused(String tags, String cause) {
        assertRefused(
                KernelException.Fault.INVALID_REQUEST,
                cause,
                () -> cluster.submit("ann", "default", Set.of(tags.split(" "))));
    }
}
