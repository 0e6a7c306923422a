package dev.bobbin.cli.admin;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bobbin.client.model.PluginInfo;
import dev.bobbin.client.model.PolicyInfo;
import dev.bobbin.client.model.PolicyNames;
import dev.bobbin.client.model.SwapInfo;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PolicyTextTest {
    private static PolicyInfo fifoOnCapacity(PolicyInfo.Versions versions) {
        return new PolicyInfo(
                "fifo", "memory", "disabled", "pack", List.of(), "capacity", List.of(), 0, versions, null);
    }

    @Test
    void theTableHasVersionsUnlessTheResourceManagerIsTooOld() {
        PolicyInfo.Versions versions =
                new PolicyInfo.Versions(Map.of("scheduler", "fifo@2"), "capacity@1", Map.of(), "r");
        assertThat(PolicyText.inForce(fifoOnCapacity(versions)))
                .containsPattern("scheduler +fifo@2")
                .containsPattern("queues of +capacity@1");
        assertThat(PolicyText.inForce(fifoOnCapacity(null)))
                .containsPattern("queues of +capacity")
                .doesNotContain("@");
    }

    @ParameterizedTest
    @CsvSource({"fifo, true, yes", "capacity, true, its queues", "fifo, false, ''"})
    void onlyOneSchedulerIsInForce(String name, boolean isInUse, String expected) {
        PluginInfo plugin = new PluginInfo("scheduler", name, List.of(), name, "1", true, isInUse, null);
        assertThat(PolicyText.use(plugin, fifoOnCapacity(null))).isEqualTo(expected);
    }

    @Test
    void swapsAndFailuresNameBothVersions() {
        assertThat(PolicyText.of(new SwapInfo("scheduler", "mine", "1.0", "mine", "2.0", 1, List.of())))
                .startsWith("The scheduler is now mine 1.0 (it was mine 2.0).");
        assertThat(PolicyText.of(new SwapInfo("admission", "a,b", "1,2", "none", "", 0, List.of())))
                .isEqualTo("Admission is now by a@1,b@2 (it was none).");
        assertThat(PolicyText.of(new PolicyInfo.Failure("scheduler", "mine", "threw", 0, "2.0", "mine@1.0")))
                .isEqualTo(
                        "The scheduler mine 2.0 was dropped at 1970-01-01T00:00:00Z, and mine 1.0 took over: it threw");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {"a,b | x@1,y@2 | a@1,b@2", "a,b | x@1 | a@1,b@1", "a | x | a", "fallback | '' | fallback"})
    void theHistoryGivesEachNameItsVersion(String name, String origin, String expected) {
        assertThat(PolicyNames.ofOrigin(name, origin)).isEqualTo(expected);
    }
}
