package dev.bobbin.node.daemon;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bobbin.api.cluster.ContainerId;
import dev.bobbin.node.port.StatusReport;
import java.util.List;
import org.junit.jupiter.api.Test;

class UtilisationTest extends NodeFixture {
    @Test
    void heartbeatsFollowWhatTheContainersUse() throws Exception {
        startNode(NM + "container-monitor.interval-ms=100");
        ContainerId busy = start(Job.script("held=$(printf '%20000000s'); while ((SECONDS < 30)); do :; done")
                .memory(512));

        StatusReport.Utilisation seen = await().until(
                        () -> lastHeartbeat().utilisation(),
                        now -> now.containers().physicalMemory() >= 19
                                && now.containers().cpu() > 0
                                && now.machine().cpu() > 0);
        assertThat(seen.machine().physicalMemory())
                .isBetween(19L, seen.hardware().memory());
        assertThat(seen.machine().cpu()).isLessThanOrEqualTo(seen.hardware().vcores());

        order(List.of(busy), List.of(), List.of());
        await().until(() -> lastHeartbeat().utilisation().containers().equals(new StatusReport.Load(0, 0, 0)));
    }
}
