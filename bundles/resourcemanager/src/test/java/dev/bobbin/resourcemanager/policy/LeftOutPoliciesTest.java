package dev.bobbin.resourcemanager.policy;

import static dev.bobbin.api.plugin.PluginKind.SCHEDULER;
import static org.assertj.core.api.Assertions.assertThat;

import dev.bobbin.resourcemanager.history.PolicyEvent;
import java.io.IOException;
import java.util.Map;
import org.junit.jupiter.api.Test;

class LeftOutPoliciesTest extends PoliciesFixture {
    @Test
    void thePolicyBeforeTakesOverAndTheHistorySaysSoOnce() throws IOException {
        configure(Map.of("bobbin.policy.scheduler", "fair"));
        host.addScheduler("mine", "1", Planned.named("mine"));
        restart();
        policies.use(SCHEDULER, "mine", ANN);
        policies.use(SCHEDULER, "fifo", ANN);
        host.leaveOut("mine@1");

        assertThat(restart()).startsWith("fair on fair");
        assertThat(restart()).startsWith("fair on fair");
        assertThat(policies.history(100))
                .filteredOn(PolicyEvent::isRefused)
                .singleElement()
                .satisfies(event -> {
                    assertThat(event.subject().name()).isEqualTo("mine");
                    assertThat(event.cause()).contains("is left out. It called System.exit.");
                });
    }

    @Test
    void oneThatIsConfiguredGivesWayToTheDefault() throws IOException {
        configure(Map.of("bobbin.policy.scheduler", "mine", "bobbin.policy.admission", "strict"));
        host.leaveOut("mine@1");

        assertThat(restart()).startsWith("capacity");
        assertThat(warnings)
                .anyMatch(warning -> warning.contains("capacity takes its place"))
                .anyMatch(warning -> warning.startsWith("Every submission is refused"));
    }
}
