package dev.bobbin.testkit.kernel;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bobbin.api.cluster.NodeId;
import dev.bobbin.api.queue.User;
import dev.bobbin.api.resource.Resources;
import dev.bobbin.api.view.Refusal;
import dev.bobbin.cluster.protocol.NodeStatus;
import dev.bobbin.cluster.report.ApplicationReport;
import dev.bobbin.cluster.report.FitQuery;
import dev.bobbin.cluster.report.FitReport;
import dev.bobbin.kernel.protocol.KernelException.Fault;
import dev.bobbin.testkit.TestApplication;
import dev.bobbin.testkit.TestCluster;
import dev.bobbin.testkit.TestNode;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Work that only one node is large enough for, while that node is away. */
class AbsentNodesTest extends KernelTest {
    /** More memory, more vcores and more GPUs than the small node has. */
    private static final Resources LARGE = Resources.of(4096, 4, 1);

    private TestNode small;
    private TestNode large;
    private NodeId id;

    @BeforeEach
    void addNodes() {
        cluster = TestCluster.in(
                conf,
                Map.of("yarn.resource-types", "yarn.io/gpu", "yarn.nm.liveness-monitor.expiry-interval-ms", "60000"));
        small = cluster.addNode(room(2));
        large = cluster.addNode(Resources.of(8192, 8, 2));
        id = large.spec().id();
        pass(Duration.ofSeconds(11));
    }

    /** Only the small node is heard from. */
    private void pass(Duration time) {
        for (Duration left = time; !left.isNegative() && !left.isZero(); left = left.minusSeconds(30)) {
            cluster.elapse(left.toSeconds() < 30 ? left : Duration.ofSeconds(30));
            small.heartbeat();
        }
    }

    private void registerAs(Resources capacity) {
        cluster.kernel().nodes().register(large.spec().withCapacity(capacity), NodeStatus.IDLE, Set.of());
    }

    private void takeAway(String how) {
        switch (how) {
            case "unhealthy" -> large.reportHealth(false);
            case "lost" -> pass(Duration.ofSeconds(60));
            case "restarting" -> cluster.kernel().nodes().unregister(id);
            case "draining" -> cluster.kernel().nodeControl().drain(id, Optional.empty(), false);
            case "decommissioned" -> cluster.kernel().nodeControl().decommission(id);
            case "without its GPUs" -> registerAs(Resources.of(8192, 8));
            case "resized" -> cluster.kernel().nodeControl().resize(id, Resources.NONE, Optional.empty());
            default -> throw new IllegalArgumentException(how);
        }
    }

    private void bringBack() {
        large.reportHealth(true);
        large.register();
        cluster.kernel().nodeControl().recommission(id);
        cluster.kernel().nodeControl().resize(id, large.spec().capacity(), Optional.empty());
        cluster.settle();
    }

    private FitReport fit(Resources size) {
        return cluster.kernel()
                .reports()
                .fit(new FitQuery(
                        User.named("ann"),
                        "",
                        Optional.empty(),
                        Optional.empty(),
                        List.of(new FitQuery.Group(size, 1))));
    }

    @ParameterizedTest
    @CsvSource({
        "unhealthy, false", "unhealthy, true",
        "lost, false", "lost, true",
        "restarting, false", "restarting, true",
        "draining, false", "draining, true",
        "decommissioned, false", "decommissioned, true",
        "without its GPUs, false", "without its GPUs, true",
        "resized, false", "resized, true"
    })
    void submissionsAndAsksWaitForIt(String how, boolean managerRestarts) {
        takeAway(how);
        if (managerRestarts) {
            cluster.restart();
            small.register();
            if (how.equals("without its GPUs")) {
                takeAway(how);
            }
            pass(Duration.ofSeconds(11));
        }

        TestApplication managed = cluster.submit("ann", "default", LARGE);
        TestApplication unmanaged = cluster.submit("bob", "default").ask(LARGE, 1);
        TestApplication stock = cluster.submit("cy", "default", ONE);
        cluster.elapse(Duration.ofSeconds(7));

        assertThat(stock.startMaster().maximumAllocation()).isEqualTo(Resources.of(8192, 4, 2));
        assertThat(cluster.kernel().reports().cluster().maximumAllocation()).isEqualTo(Resources.of(8192, 4, 2));
        assertThat(managed.report().state()).isEqualTo(ApplicationReport.State.ACCEPTED);
        assertThat(cluster.kernel().reports().waits(unmanaged.id()))
                .singleElement()
                .satisfies(wait -> {
                    assertThat(wait.refusal().outlook()).isEqualTo(Refusal.Outlook.NOT_NOW);
                    assertThat(wait.text()).contains("out of service", id.toString());
                });
        assertThat(fit(LARGE).outcome()).isEqualTo(FitReport.Outcome.AFTER_WAITING);

        cluster.kernel().clients().kill(stock.id(), "");
        bringBack();
        assertThat(managed.attempt().master()).isPresent();
        assertThat(unmanaged.containers()).hasSize(1);
    }

    @Test
    void whatNoNodeEverHadIsRefused() {
        takeAway("unhealthy");

        assertRefused(
                Fault.INVALID_RESOURCE,
                "yarn.io/gpu=3 is more than the maximum allocation of 2, which is the most that any node has",
                () -> cluster.submit("ann", "default", Resources.of(1024, 1, 3)));
        assertThat(fit(Resources.of(1024, 1, 3)).outcome()).isEqualTo(FitReport.Outcome.NEVER);
    }

    @Test
    void aNodeThatHasBeenGoneForADayIsNotWaitedFor() {
        takeAway("decommissioned");
        pass(Duration.ofHours(23));
        assertThat(fit(LARGE).outcome()).isEqualTo(FitReport.Outcome.AFTER_WAITING);

        pass(Duration.ofHours(1));

        assertRefused(Fault.INVALID_RESOURCE, "any node has", () -> cluster.submit("ann", "default", LARGE));
    }

    @Test
    void aNodeThatComesBackAsAnotherMachineCountsAsThat() {
        registerAs(room(3));

        assertThat(cluster.kernel().reports().cluster().maximumAllocation()).isEqualTo(room(3));
    }
}
