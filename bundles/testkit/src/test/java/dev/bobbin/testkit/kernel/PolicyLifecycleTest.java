package dev.bobbin.testkit.kernel;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.entry;

import dev.bobbin.api.plugin.Metric;
import dev.bobbin.api.plugin.PluginContext;
import dev.bobbin.api.plugin.PluginKind;
import dev.bobbin.api.plugin.PolicyHost;
import dev.bobbin.api.scheduler.Scheduler;
import dev.bobbin.api.scheduler.SchedulerPlugin;
import dev.bobbin.api.view.PartitionView;
import dev.bobbin.kernel.guard.PolicyLifecycle;
import dev.bobbin.testkit.TestCluster;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PolicyLifecycleTest {
    private final List<String> events = new ArrayList<>();
    private final List<PolicyHost> hosts = new ArrayList<>();
    private TestCluster cluster;

    /** Counts its openings in its state. */
    private class Counting implements SchedulerPlugin {
        private final String name;

        Counting(String name) {
            this.name = name;
        }

        @Override
        public String name() {
            return name;
        }

        void opened(PolicyHost host) {}

        List<Metric> figures() {
            return List.of();
        }

        @Override
        public Scheduler create(PluginContext context) {
            return new Scheduler() {
                private String title = "";

                @Override
                public void open(PolicyHost host) {
                    hosts.add(host);
                    title = name + host.state().merge("opened", "I", String::concat) + (host.isRehearsal() ? "?" : "");
                    events.add("open " + title);
                    opened(host);
                }

                @Override
                public void close(PolicyHost host) {
                    events.add("close " + title);
                }

                @Override
                public List<Metric> metrics(List<? extends PartitionView> partitions) {
                    return figures();
                }
            };
        }
    }

    private Counting publishing(Supplier<List<Metric>> figures) {
        return new Counting("a") {
            @Override
            List<Metric> figures() {
                return figures.get();
            }
        };
    }

    @BeforeEach
    void start(@TempDir Path conf) {
        cluster = TestCluster.in(conf);
    }

    private Map<String, String> stateOf(String name) {
        return cluster.state(PluginKind.SCHEDULER, name);
    }

    @Test
    void eachInstanceFindsTheStateOfItsNameAndIsClosedAfterItsSuccessorOpens() {
        for (String name : List.of("a", "a", "b", "a")) {
            cluster.use(new Counting(name)).settle();
        }
        cluster.shutDown().settle();

        assertThat(events)
                .containsExactly(
                        "open aI",
                        "open aII",
                        "close aI",
                        "open bI",
                        "close aII",
                        "open aIII",
                        "close bI",
                        "close aIII");
        assertThatThrownBy(() -> hosts.get(0).state().put("late", "")).hasMessageContaining("out of force");
    }

    @Test
    void aPolicysOwnMethodNamedCloseIsLeftAlone() {
        class Closeable implements Scheduler, AutoCloseable {
            @Override
            public void close() {
                events.add("closed");
            }
        }
        cluster.use("own", new Closeable()).settle();
        cluster.use(new Counting("a")).settle();
        assertThat(events).containsExactly("open aI");
    }

    @Test
    void aCrashLosesTenSecondsAtMostAndAnOrderlyStopNothing() {
        cluster.use(new Counting("a")).elapse(Duration.ofSeconds(10));
        hosts.get(0).state().put("lost", "");
        assertThat(stateOf("a")).containsKey("lost");
        cluster.restart();
        assertThat(stateOf("a")).containsExactly(entry("opened", "II"));

        hosts.get(1).state().put("kept", "");
        cluster.shutDown().restart();
        assertThat(stateOf("a")).containsExactly(entry("kept", ""), entry("opened", "III"));
    }

    @Test
    void aRehearsalReadsTheStateAndChangesOnlyItsCopy() {
        cluster.use(new Counting("a")).settle().rehearse(new Counting("a"), Duration.ofSeconds(1));

        assertThat(events).containsExactly("open aI", "open aII?", "close aII?");
        assertThat(stateOf("a")).containsExactly(entry("opened", "I"));
    }

    @Test
    void anUpgradeThatFailsToOpenIsClosedAndLeavesTheStateAlone() {
        cluster.use(new Counting("a")).settle();
        Counting broken = new Counting("a") {
            @Override
            void opened(PolicyHost host) {
                host.state().clear();
                throw new IllegalStateException("cannot read it");
            }
        };

        assertThatThrownBy(() -> cluster.use(broken)).hasMessageContaining("cannot read it");
        cluster.settle();

        assertThat(events).containsExactly("open aI", "open aII", "close aII");
        hosts.get(0).state().put("still", "mine");
        assertThat(stateOf("a")).containsExactly(entry("opened", "I"), entry("still", "mine"));
    }

    @Test
    void theRoomInAStateFollowsEveryKindOfChange() {
        cluster.use(new Counting("a"));
        PolicyHost host = hosts.get(0);
        Map<String, String> state = host.state();
        Random random = new Random(1);
        for (int step = 0; step < 2000; step++) {
            String key = "k" + random.nextInt(40);
            switch (random.nextInt(12)) {
                case 0 -> state.remove(key);
                case 1 -> state.keySet().removeIf(each -> each.startsWith(key));
                case 2 -> state.replaceAll((each, value) -> value.substring(value.length() / 2));
                case 3 -> state.computeIfPresent(key, (each, value) -> null);
                default -> state.put(key, "x".repeat(random.nextInt(100)));
            }
            int taken = state.entrySet().stream()
                    .mapToInt(each -> each.getKey().length() + each.getValue().length() + PolicyHost.ENTRY_OVERHEAD)
                    .sum();
            assertThat(host.roomInState()).isEqualTo(PolicyHost.MAX_STATE - taken);
        }

        String filling = "x".repeat(host.roomInState() - PolicyHost.ENTRY_OVERHEAD);
        state.put("", filling);
        assertThatThrownBy(() -> state.put("", filling + "x")).hasMessageContaining("262144");
        assertThat(state).containsEntry("", filling);
    }

    @Test
    void thePolicyThatHasBeenOutOfForceLongestLosesItsStateAlsoInTheStore() {
        cluster.use(new Counting("first")).elapse(Duration.ofSeconds(10));
        for (int other = 0; other < PolicyLifecycle.MAX_STATES; other++) {
            assertThat(stateOf("first")).isNotEmpty();
            cluster.use(new Counting("other" + other));
        }
        assertThat(stateOf("first")).isEmpty();

        events.clear();
        cluster.shutDown().restart();
        assertThat(events).contains("open firstI");
    }

    @Test
    void repeatedAndSurplusFiguresAreDroppedAndCounted() {
        Metric one = Metric.gauge("depth", "How deep.", 1);
        List<Metric> given =
                new ArrayList<>(List.of(one, one, Metric.counter("depth", "", 1).with("a", "b")));
        IntStream.range(0, Metric.MAX_PER_POLICY).forEach(index -> given.add(one.with("queue", "q" + index)));
        cluster.use(publishing(() -> given));

        assertThat(cluster.metrics())
                .hasSize(Metric.MAX_PER_POLICY - 2)
                .startsWith(one)
                .doesNotHaveDuplicates();
        assertThat(cluster.kernel().policies().metrics().get(0).dropped()).isEqualTo(5);
    }

    @Test
    void aPolicyThatCannotGiveItsFiguresFailsItsRehearsalAndIsClosedIfItWasInForce() {
        Counting broken = publishing(() -> List.of(Metric.gauge("Queue-Depth", "", 1)));
        assertThat(cluster.rehearse(broken, Duration.ZERO).failures())
                .singleElement()
                .satisfies(failure -> assertThat(failure.cause()).contains("'Queue-Depth' cannot be published"));

        assertThat(cluster.use(broken).metrics()).isEmpty();
        cluster.settle();
        assertThat(events).endsWith("open aI", "close aI");
    }
}
