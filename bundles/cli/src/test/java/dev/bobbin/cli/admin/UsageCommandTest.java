package dev.bobbin.cli.admin;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bobbin.client.model.UsageInfo.UsageLine;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class UsageCommandTest {
    private static UsageLine of(String user) {
        return new UsageLine(
                "2030-01-31",
                user,
                "",
                "",
                2,
                Map.of("memory-mb", 7_372_800L, "yarn.io/gpu", 1800L),
                Map.of("yarn.io/gpu", 900L));
    }

    @Test
    void csvKeepsTextAsText() {
        List<UsageLine> lines = Stream.of("ann", "=1+1", "007", "a\",\nb", "\t@x")
                .map(UsageCommandTest::of)
                .toList();

        assertThat(UsageCommand.csv(lines, List.of("day", "user"))).isEqualTo("""
                day,user,applications,memory-mb-seconds,vcores-seconds,yarn.io/gpu-seconds,\
                preempted-memory-mb-seconds,preempted-vcores-seconds,preempted-yarn.io/gpu-seconds
                2030-01-31,"ann",2,7372800,0,1800,0,0,900
                2030-01-31,"'=1+1",2,7372800,0,1800,0,0,900
                2030-01-31,"'007",2,7372800,0,1800,0,0,900
                2030-01-31,"a\"\", b",2,7372800,0,1800,0,0,900
                2030-01-31,"'@x",2,7372800,0,1800,0,0,900""");
    }

    @Test
    void theTableHasHours() {
        assertThat(UsageCommand.table(List.of(of("ann")), List.of("user"))
                        .lines()
                        .map(line -> line.replaceAll(" +", " ")))
                .containsExactly(
                        "USER APPLICATIONS GB-HOURS VCORE-HOURS GPU-HOURS PREEMPTED-GB-HOURS PREEMPTED-GPU-HOURS",
                        "ann 2 2.00 0.00 0.50 0.00 0.25");
    }
}
