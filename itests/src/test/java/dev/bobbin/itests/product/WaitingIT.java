package dev.bobbin.itests.product;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.bobbin.itests.rig.Cluster;
import dev.bobbin.itests.rig.Program;
import dev.bobbin.itests.rig.Rig;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** {@code bobbin explain}, {@code fit}, {@code check} and {@code refresh}. */
@ExtendWith(Rig.class)
class WaitingIT {
    private static final String ROOT = "yarn.scheduler.capacity.root.";

    private final Cluster cluster;

    WaitingIT(Cluster cluster) {
        this.cluster = cluster;
    }

    @Test
    void fitForeseesTheWaitThatExplainThenShows() {
        JsonNode fit = cluster.bobbin("fit")
                .args("-n", 3, "--resources", "memory-mb=3000", "--json")
                .succeeds()
                .json();
        assertThat(fit.get("outcome").asText()).isEqualTo("NEVER");
        assertThat(fit.at("/total/memory-mb").asInt()).isEqualTo(3 * 3072);

        Program run = cluster.bobbin("run")
                .args("-n", 3, "--resources", "memory-mb=3000", "--", "bash", "-c", "echo up; exec sleep 600")
                .start();
        run.awaitWhileAlive("two containers", () -> run.stdout().lines().count() == 2);
        assertThat(cluster.bobbin("explain")
                        .args(cluster.newestApplication())
                        .succeeds()
                        .stdout())
                .contains("[not now] 1 container of memory-mb=3072", "no node has enough free room");
        run.terminate();
        run.exits(1);
    }

    @Test
    void aRefreshWithoutEditsSwapsNothing() {
        assertThat(cluster.bobbin("refresh").args("--json").succeeds().json().get("swaps"))
                .hasToString("[]");
    }
}
