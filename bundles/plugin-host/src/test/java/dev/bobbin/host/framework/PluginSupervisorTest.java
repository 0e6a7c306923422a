package dev.bobbin.host.framework;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.bobbin.host.PluginException;
import dev.bobbin.host.framework.CrashRecord.Machine;
import java.io.Flushable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** To start again without a stop is to have died. */
class PluginSupervisorTest {
    private static final String ONE = "one@1.0.0";
    private static final String TWO = "two@1.0.0";

    @TempDir
    Path state;

    private final Map<String, Boolean> inForce = new HashMap<>();
    private final List<String> shared = new ArrayList<>();
    private String host = "rm1";
    private String boot = "first";
    private int process;
    private long now;
    private PluginSupervisor supervisor;

    @BeforeEach
    void begin() throws IOException {
        start();
    }

    /** Returns what is left out. */
    private List<String> start() throws IOException {
        Flushable share = () -> shared.add(Files.readString(state.resolve(CrashRecord.FILE)));
        supervisor = new PluginSupervisor(
                new CrashRecord(state, share, new Machine(host, boot, "process " + ++process), now), () -> now);
        supervisor.add(() -> inForce);
        Stream.of(ONE, TWO).filter(origin -> !isLeftOut(origin)).forEach(supervisor::loading);
        return supervisor.leftOut().stream()
                .map(plugin -> plugin.origin() + ": " + plugin.cause())
                .toList();
    }

    private boolean isLeftOut(String origin) {
        return supervisor.leftOut().stream().anyMatch(plugin -> plugin.origin().equals(origin));
    }

    private void use(String origin, boolean isProven) {
        inForce.put(origin, isProven);
        supervisor.check(retained -> false);
    }

    @Test
    void anUnprovenPluginIsLeftOutUntilItIsPutBack() throws IOException {
        use(ONE, false);

        assertThat(start()).containsExactly(ONE + ": The daemon died before the plugin had proved itself.");
        supervisor.stop();
        assertThat(start()).hasSize(1);
        assertThatThrownBy(() -> supervisor.refuseIfLeftOut(ONE))
                .isInstanceOfSatisfying(
                        PluginException.class,
                        refusal -> assertThat(refusal.fault()).isEqualTo(PluginException.Fault.INVALID))
                .hasMessageContaining("bobbin plugin reinstate " + ONE);
        assertThatThrownBy(() -> supervisor.originLeftOutAs("two")).hasMessageContaining(ONE);

        supervisor.forget(supervisor.originLeftOutAs("one"));
        assertThat(start()).isEmpty();
    }

    @Test
    void anOrderlyStopAndALossOfPowerAreNoDeaths() throws IOException {
        use(ONE, false);
        supervisor.stop();
        assertThat(start()).isEmpty();

        boot = "second";
        assertThat(start()).isEmpty();
    }

    @Test
    void aLeaderThatLostItsStoreAndHasItBackHasNotDied() throws IOException {
        use(ONE, false);
        process--;

        assertThat(start()).isEmpty();
    }

    @Test
    void aStandbyLearnsOfATrialBeforeItBegins() throws IOException {
        use(ONE, false);
        supervisor.beginTrial(List.of(TWO));
        Files.writeString(state.resolve(CrashRecord.FILE), shared.get(shared.size() - 1));
        host = "rm2";
        boot = "its own";

        assertThat(start()).containsExactly(TWO + ": The daemon died while the plugin was being started or rehearsed.");
    }

    @Test
    void ofTwoVersionsTheHigherIsBlamed() throws IOException {
        supervisor.loading("one@1.10.0");
        use(ONE, false);
        use("one@1.10.0", false);

        assertThat(start()).singleElement().asString().startsWith("one@1.10.0");
    }

    @Test
    void aProvenPluginOutlastsDeathsThatAreNoLoop() throws IOException {
        use(ONE, true);
        assertThat(start()).isEmpty();
        assertThat(start()).isEmpty();
        now += Duration.ofMinutes(31).toMillis();
        assertThat(start()).isEmpty();
        assertThat(start()).isEmpty();

        assertThat(start())
                .containsExactly(ONE + ": The daemon died 3 times in half an hour with the plugin in force.");
    }

    @Test
    void whatIsInForceFromBeforeTheFirstRecordIsProven() throws IOException {
        supervisor.restoring(List.of(ONE, TWO));
        supervisor.add(() -> Map.of(ONE, false));
        use(TWO, false);

        assertThat(start()).singleElement().asString().startsWith(TWO);
    }

    @Test
    void aRestartProvesNothing() throws IOException {
        supervisor.stop();
        start();
        supervisor.restoring(List.of(ONE));
        supervisor.add(() -> Map.of(ONE, false));

        assertThat(start()).singleElement().asString().startsWith(ONE);
    }

    @Test
    void timeProvesAPluginButNotAgainstAFullHeap() throws IOException {
        use(ONE, false);
        now += Duration.ofMinutes(10).toMillis();
        use(ONE, false);
        supervisor.setHeapFull(true);
        supervisor.setHeapFull(false);
        assertThat(start()).isEmpty();

        supervisor.setHeapFull(true);
        assertThat(start()).containsExactly(ONE + ": The daemon ran out of memory with the plugin in force.");
    }

    @Test
    void idlePluginsAreBlamedOnlyForRepeatedDeaths() throws IOException {
        assertThat(start()).isEmpty();
        assertThat(start()).isEmpty();
        assertThat(start()).hasSize(2).allMatch(cause -> cause.endsWith("with the plugin installed."));
    }

    @Test
    void nothingIsWrittenWhileNothingChanges() {
        use(ONE, false);
        int writes = shared.size();
        supervisor.beginTrial(List.of(ONE, "built-in@1.0.0")).run();
        use(ONE, false);

        assertThat(shared).hasSize(writes);
    }

    @Test
    void aDamagedRecordIsNamed() throws IOException {
        Files.writeString(state.resolve(CrashRecord.FILE), "format=1\nrunning.one@1.0.0=perhaps");

        assertThatThrownBy(this::start).hasMessageContaining(CrashRecord.FILE + " is damaged");
    }
}
