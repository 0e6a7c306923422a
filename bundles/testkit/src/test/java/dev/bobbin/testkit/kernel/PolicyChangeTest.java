package dev.bobbin.testkit.kernel;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.bobbin.api.calculator.Calculator;
import dev.bobbin.api.placement.PlacementHandler;
import dev.bobbin.api.placement.PlacementProblem;
import dev.bobbin.api.plugin.PluginKind;
import dev.bobbin.api.ranker.Demand;
import dev.bobbin.api.ranker.Ranker;
import dev.bobbin.api.resource.ResourceType;
import dev.bobbin.api.resource.Resources;
import dev.bobbin.api.scheduler.Scheduler;
import dev.bobbin.api.settings.Setting;
import dev.bobbin.api.settings.Settings;
import dev.bobbin.api.view.Entitlement;
import dev.bobbin.api.view.NodeView;
import dev.bobbin.api.view.QueueView;
import dev.bobbin.cluster.PolicyControl;
import dev.bobbin.cluster.WatchdogAccess;
import dev.bobbin.cluster.protocol.ClusterSettings;
import dev.bobbin.cluster.protocol.PolicyChange;
import dev.bobbin.kernel.guard.Guarded;
import dev.bobbin.kernel.guard.WriterLease;
import dev.bobbin.kernel.policy.PolicyRefusedException;
import dev.bobbin.kernel.policy.PreparedPolicy;
import dev.bobbin.testkit.TestApplication;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** A change of all four policies and the settings, from those called "old" to those called "new". */
class PolicyChangeTest extends KernelTest {
    /** Each is the name of a plan's scheduler, and of the calculator that it saw when it divided the nodes. */
    private final Set<String> divisions = new HashSet<>();

    private TestApplication application;
    private Optional<Guarded> culprit = Optional.empty();

    @BeforeEach
    void runUnderTheOldPolicies() {
        control().apply(change("old", 0.2, 1, kind -> {}));
        cluster.addNode(room(10));
        application = running("a", 9);
    }

    private PolicyControl control() {
        return cluster.kernel().policies();
    }

    /** Each policy calls {@code asked} with its kind when the kernel puts its first question. */
    private PolicyChange change(String name, double maximum, int maxPriority, Consumer<PluginKind> asked) {
        Scheduler scheduler = new Plan(Map.of("root.a", maximum, "root." + name, 0.5)) {
            @Override
            public List<Entitlement> divide(QueueView parent, List<String> children) {
                asked.accept(PluginKind.SCHEDULER);
                divisions.add(name + " " + parent.partition().calculator());
                return super.divide(parent, children);
            }
        };
        Calculator calculator = new Calculator() {
            @Override
            public boolean enforces(ResourceType type) {
                asked.accept(PluginKind.CALCULATOR);
                return true;
            }

            @Override
            public double share(Resources part, Resources whole) {
                return part.dominantShareOf(whole);
            }
        };
        PlacementHandler handler = new PlacementHandler() {
            @Override
            public boolean repeatsAdd() {
                asked.accept(PluginKind.PLACEMENT);
                return false;
            }

            @Override
            public Solution solve(PlacementProblem problem) {
                return Solution.NONE;
            }
        };
        Ranker ranker = new Ranker() {
            @Override
            public boolean readsDemand() {
                asked.accept(PluginKind.RANKER);
                return false;
            }

            @Override
            public double cost(NodeView node, Resources shape, Demand demand) {
                return 0;
            }
        };
        Settings site = new Settings(
                List.of(new Setting("yarn.cluster.max-application-priority", String.valueOf(maxPriority), "test")));
        return new PolicyChange(
                List.of(
                        new PreparedPolicy.OfScheduler(name, scheduler, scheduler.queuePlan()),
                        new PreparedPolicy.OfCalculator(name, calculator),
                        new PreparedPolicy.OfPlacement(name, handler),
                        new PreparedPolicy.OfRanker(name, ranker)),
                Optional.of(ClusterSettings.from(site, control().settings().resourceTypes())));
    }

    private List<Object> state() {
        return List.of(control().current(), control().settings(), cluster.queue("root"));
    }

    private void assertNothingHasChanged(List<Object> before) {
        assertThat(state()).isEqualTo(before);
        assertThat(cluster.kernel().audit()).isEmpty();
        cluster.addNode(room(10));
        cluster.settle();
        assertThat(application.containers()).as("a fifth of both nodes").hasSize(4);
        assertThat(divisions).isSubsetOf("old old", "new new");
    }

    @Test
    void allOfItIsInForceBeforeTheNextRound() {
        control().apply(change("new", 0.5, 7, kind -> {}));

        assertThat(control().current().policies().values()).containsExactly("new", "new", "new", "new");
        assertThat(control().current().queuePlan()).isEqualTo("new");
        assertThat(control().settings().maxPriority()).isEqualTo(7);
        assertThat(application.containers()).hasSize(2);
        cluster.settle();
        assertThat(application.containers()).hasSize(5);
        assertThat(divisions).containsExactlyInAnyOrder("old old", "new new");
    }

    @ParameterizedTest
    @EnumSource(
            names = {"DEVICE", "ADMISSION"},
            mode = EnumSource.Mode.EXCLUDE)
    void aMemberThatThrowsIsNamedAndNothingChanges(PluginKind failing) {
        List<Object> before = state();

        assertThatThrownBy(() -> control().apply(change("new", 0.5, 7, kind -> {
                    if (kind == failing) {
                        throw new IllegalStateException("broken");
                    }
                })))
                .hasMessage("new failed when first asked: it threw java.lang.IllegalStateException: broken")
                .isInstanceOfSatisfying(
                        PolicyRefusedException.class,
                        refusal -> assertThat(refusal.kind()).isEqualTo(failing));

        assertNothingHasChanged(before);
    }

    @ParameterizedTest
    @EnumSource(
            names = {"DEVICE", "ADMISSION"},
            mode = EnumSource.Mode.EXCLUDE)
    void aMemberThatHangsIsNamedAndNothingChanges(PluginKind hanging) throws InterruptedException {
        List<Object> before = state();
        PolicyChange change = change("new", 0.5, 7, kind -> {
            if (kind == hanging && Thread.currentThread() instanceof WriterLease.Holder writer) {
                // As the watchdog does.
                var seen = writer.lease().observe().orElseThrow();
                culprit = Optional.of(seen.innermost());
                writer.lease().revoke(seen);
            }
        });
        Thread writer = new WriterLease.Holder(() -> control().apply(change), "writer");
        writer.setUncaughtExceptionHandler((thread, lost) -> {});
        writer.start();
        writer.join();

        assertThat(WatchdogAccess.recover(cluster.kernel(), culprit.orElseThrow(), "hung"))
                .map(PolicyRefusedException::kind)
                .contains(hanging);
        assertNothingHasChanged(before);
    }
}
