package dev.bobbin.itests.scenario;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.bobbin.api.admission.AdmissionPlugin;
import dev.bobbin.api.admission.AdmissionPolicy;
import dev.bobbin.api.admission.Amendment;
import dev.bobbin.api.admission.Decision;
import dev.bobbin.api.plugin.PluginContext;
import dev.bobbin.kernel.protocol.KernelException;
import dev.bobbin.testkit.TestCluster;
import java.io.IOException;
import java.util.Map;
import org.junit.jupiter.api.Test;

class AmendedSubmissionsTest extends Scenario {
    private record Amending(String name, Amendment change) implements AdmissionPlugin {
        @Override
        public AdmissionPolicy create(PluginContext context) {
            return submission -> Decision.amend("it is better so", change);
        }
    }

    @Test
    void anAmendmentGetsRoundNoAccessList() throws IOException {
        writeQueues(
                "root.queues=open,closed",
                "root.acl_submit_applications= ",
                "root.open.capacity=50",
                "root.open.acl_submit_applications=*",
                "root.closed.capacity=50",
                "root.closed.acl_submit_applications=ann");
        TestCluster cluster = start(Map.of("yarn.acl.enable", "true"));
        assertThat(cluster.submit("bob", "open").report().queue()).isEqualTo("root.open");

        cluster.use(new Amending("mover", new Amendment.SetQueue("closed")));

        assertThat(cluster.submit("ann", "open").report().queue()).isEqualTo("root.closed");
        assertThatThrownBy(() -> cluster.submit("bob", "open"))
                .isInstanceOf(KernelException.class)
                .hasMessageContainingAll("bob", "closed");
    }
}
