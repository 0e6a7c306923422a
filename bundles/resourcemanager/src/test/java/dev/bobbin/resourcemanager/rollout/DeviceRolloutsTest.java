package dev.bobbin.resourcemanager.rollout;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.bobbin.config.Configuration;
import dev.bobbin.daemon.store.StateFolderMirror;
import dev.bobbin.host.PluginException;
import dev.bobbin.host.PluginException.Fault;
import dev.bobbin.resourcemanager.history.ChangeRequest;
import dev.bobbin.resourcemanager.history.PolicyEvent;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeSet;
import java.util.jar.JarOutputStream;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DeviceRolloutsTest {
    private static final ChangeRequest ADA = ChangeRequest.by("ada");
    private static final List<String> ALL = List.of("all");
    private static final String ONE = "1.0.0";
    private static final String TWO = "2.0.0";

    @TempDir
    Path folder;

    private final FakeFleet fleet = new FakeFleet();
    private final List<PolicyEvent> history = new ArrayList<>();
    private Instant now = Instant.EPOCH;
    private Path state;
    private DeviceRollouts rollouts;
    private Runnable awaitStored = () -> {};

    @BeforeEach
    void start() throws IOException {
        Stream.of("a", "b", "c", "d", "e").forEach(fleet::add);
        state = Files.createTempDirectory(folder, "state");
        failOver();
    }

    /** To a ResourceManager that has only what the mirror carries. */
    private void failOver() throws IOException {
        Map<String, byte[]> files = new StateFolderMirror(state).readFiles();
        state = Files.createTempDirectory(folder, "state");
        new StateFolderMirror(state).replaceFiles(files);
        Files.writeString(
                folder.resolve("yarn-site.xml"),
                "<configuration><property name='bobbin.state-dir' value='" + state + "'/></configuration>");
        rollouts = new DeviceRollouts(
                Configuration.load(folder),
                new DeviceRollouts.Context(
                        fleet::targets, Runnable::run, () -> now, history::add, () -> awaitStored.run()));
        rollouts.connect(fleet);
    }

    private static byte[] jar(String version) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (JarOutputStream jar = new JarOutputStream(bytes)) {
            ZipEntry manifest = new ZipEntry("META-INF/MANIFEST.MF");
            manifest.setTime(0);
            jar.putNextEntry(manifest);
            jar.write(("Manifest-Version: 1.0\nBundle-SymbolicName: " + FakeFleet.BUNDLE + "\nBundle-Version: "
                            + version + "\n")
                    .getBytes(StandardCharsets.UTF_8));
        }
        return bytes.toByteArray();
    }

    private void pass(int seconds) {
        for (int second = 0; second < seconds; second++) {
            now = now.plusSeconds(1);
            rollouts.advance();
        }
    }

    private void begin(String version) throws IOException {
        rollouts.install(jar(version), ALL, false, ADA);
    }

    private RolloutReport rollOut(String version) throws IOException {
        begin(version);
        return settle();
    }

    @Test
    void aRequestIsStoredAsEarlierVersionsStoredIt() throws IOException {
        rollouts.install(jar(ONE), ALL, false, new ChangeRequest("ada", "new cards", "1f"));
        assertThat(state.resolve("rollouts.json"))
                .content()
                .contains("\"request\":{\"who\":\"ada\",\"reason\":\"new cards\"}");
        failOver();
        assertThat(report().request()).isEqualTo(new ChangeRequest("ada", "new cards"));
    }

    private RolloutReport settle() {
        pass(200);
        assertThat(report().isSettled()).isTrue();
        return report();
    }

    private RolloutReport report() {
        return rollouts.reports().get(0);
    }

    private List<String> stages() {
        return report().nodes().stream().map(row -> row.stage().name()).toList();
    }

    @Test
    void anUpgradeGoesToOneNodeAndThenToGrowingWaves() throws IOException {
        Stream.of("f", "g", "h", "i", "j").forEach(fleet::add);
        rollOut(ONE);
        begin(TWO);

        pass(25);
        assertThat(fleet.versions()).isEqualTo("2111111111");
        assertThat(stages()).startsWith("WATCHED", "WAITING");
        pass(30);
        assertThat(fleet.versions()).isEqualTo("2221111111");
        pass(30);
        assertThat(fleet.versions()).isEqualTo("2222222221");
        assertThat(settle().state()).isEqualTo("done");
        assertThat(stages()).containsOnly("OK");
        assertThat(history).map(event -> event.request().reason()).endsWith("a wave to j:1", "done");
    }

    @Test
    void theFirstNodeIsOneInUseAndIsWatchedUntilItHasHadAContainer() throws IOException {
        fleet.add("a").devices = 0;
        fleet.add("c").isInUse = true;
        rollOut(ONE);
        begin(TWO);

        pass(100);
        assertThat(fleet.versions()).isEqualTo("11211");
        fleet.add("c").readied = 1;
        pass(5);
        assertThat(fleet.versions()).isEqualTo("12221");
    }

    @Test
    void eachKindOfBrokenUpgradeStopsAtOneNode() throws IOException {
        rollOut(ONE);
        fleet.flaws.put("2.0.0", new NodePlugin.Work(0, List.of(), false, Optional.empty()));
        fleet.flaws.put("3.0.0", new NodePlugin.Work(1, List.of("no file"), false, Optional.empty()));
        fleet.flaws.put("4.0.0", new NodePlugin.Work(2, List.of(), true, Optional.of(new NodePlugin.Tally(0, 3))));
        fleet.failing.add("5.0.0");
        Map<String, String> causes = Map.of(
                "2.0.0", "0 of 0", "3.0.0", "1 of 2 devices: no file", "4.0.0", "all of its 3", "5.0.0", "has failed");

        for (String version : new TreeSet<>(causes.keySet())) {
            assertThat(rollOut(version).cause()).startsWith("a:1: ").contains(causes.get(version));
            assertThat(fleet.thatEverHad(version)).isEqualTo(1);
            assertThat(fleet.versions()).isEqualTo("11111");
            assertThat(stages()).containsExactly("FAILED", "OK", "OK", "OK", "OK");
            assertThat(history.get(history.size() - 1).previous().origin()).endsWith(version);
        }
        assertThat(state.resolve("rollouts-v1").toFile().list()).containsExactly("com.acme@1.0.0.jar");
    }

    @Test
    void aFaultOnAnEarlierWaveTakesTheVersionFromAll() throws IOException {
        rollOut(ONE);
        begin(TWO);
        pass(55);
        fleet.failing.add(TWO);

        assertThat(settle().state()).isEqualTo("stopped");
        assertThat(fleet.versions()).isEqualTo("11111");
        assertThat(fleet.thatEverHad(TWO)).isEqualTo(3);
    }

    @Test
    void fewerDevicesCanBeAllowed() throws IOException {
        rollOut(ONE);
        fleet.flaws.put(TWO, new NodePlugin.Work(1, List.of(), false, Optional.empty()));
        rollouts.install(jar(TWO), ALL, true, ADA);

        assertThat(settle().state()).isEqualTo("done");
        assertThat(fleet.versions()).isEqualTo("22222");
    }

    @Test
    void aNodeThatFallsSilentStopsItAndIsMendedWhenItReturns() throws IOException {
        rollOut(ONE);
        begin(TWO);
        pass(10);
        fleet.add("a").isLive = false;

        assertThat(settle().cause()).contains("a:1", "has not answered");
        assertThat(fleet.versions()).isEqualTo("21111");
        failOver();
        fleet.add("a").isLive = true;
        settle();
        assertThat(fleet.versions()).isEqualTo("11111");
    }

    @Test
    void lateNodesCatchUpAfterAFailoverAndHadoopsAreNamed() throws IOException {
        fleet.add("d").isHadoops = true;
        fleet.add("e").isLive = false;
        rollOut(ONE);
        assertThat(stages()).containsExactly("OK", "OK", "OK", "SKIPPED", "DOWN");

        failOver();
        fleet.add("e").isLive = true;
        fleet.add("f");
        pass(10);

        assertThat(fleet.versions()).isEqualTo("111-11");
        assertThat(history.get(history.size() - 1).request().reason()).isEqualTo("caught up on e:1, f:1");
    }

    @Test
    void aFailoverInTheMiddleSkipsNoWave() throws IOException {
        rollOut(ONE);
        begin(TWO);
        pass(20);
        failOver();

        pass(25);
        assertThat(fleet.versions()).isEqualTo("21111");
        assertThat(settle().state()).isEqualTo("done");
    }

    @Test
    void aLossThatIsFirstSeenAfterAFailoverStopsItAtOneNode() throws IOException {
        rollOut(ONE);
        begin(TWO);
        pass(10);
        failOver();
        fleet.flaws.put(TWO, new NodePlugin.Work(0, List.of(), false, Optional.empty()));

        assertThat(settle().cause()).startsWith("a:1: It offered 2 devices");
        assertThat(fleet.thatEverHad(TWO)).isEqualTo(1);
    }

    @Test
    void afterAFailoverTheFirstNodeIsStillWatchedUntilItHasHadAContainer() throws IOException {
        fleet.add("a").isInUse = true;
        rollOut(ONE);
        begin(TWO);
        pass(10);
        failOver();

        pass(100);
        assertThat(fleet.versions()).isEqualTo("21111");
    }

    @Test
    void afterAFailoverANodeOfAnEarlierWaveMayBeDown() throws IOException {
        rollOut(ONE);
        begin(TWO);
        pass(55);
        fleet.add("a").isLive = false;
        failOver();

        assertThat(settle().state()).isEqualTo("done");
    }

    @Test
    void aNodeThatCannotTellOfFailedContainersDoesNotGoFirst() throws IOException {
        fleet.add("a").isInUse = true;
        fleet.add("a").countsContainers = false;
        rollOut(ONE);
        begin(TWO);

        pass(10);
        assertThat(fleet.versions()).isEqualTo("12111");
    }

    @Test
    void noNodeIsReachedBeforeThatIsStored() throws IOException {
        begin(ONE);
        pass(1);
        awaitStored = () -> {
            throw new IllegalStateException("deposed");
        };

        assertThatThrownBy(() -> pass(1)).hasMessage("deposed");
        assertThatThrownBy(() -> pass(1)).hasMessage("deposed");
        assertThat(fleet.versions()).isEqualTo("-----");
    }

    @Test
    void aRollbackBringsTheEarlierVersionEvenToANodeThatNeverHadIt() throws IOException {
        rollOut(ONE);
        assertThatThrownBy(() -> rollouts.rollBack(ADA)).hasMessageContaining("no earlier version");
        rollOut(TWO);
        rollOut(TWO);
        fleet.add("f");
        fleet.failing.add("3.0.0");
        rollOut("3.0.0");

        assertThat(rollouts.rollBack(ADA).to()).isEqualTo(ONE);
        assertThat(settle().state()).isEqualTo("rolled-back");
        assertThat(fleet.versions()).isEqualTo("111111");
        assertThatThrownBy(() -> rollouts.rollBack(ADA)).hasMessageContaining("no roll-out to undo");
        rollOut(TWO);
        assertThat(fleet.versions()).isEqualTo("222222");
    }

    @Test
    void whatNodesHadBeforeStaysAndCanBeGoneBackTo() throws IOException {
        Stream.of("a", "b", "c", "d").forEach(host -> fleet.add(host).versions.add(ONE));
        rollOut(TWO);

        assertThat(rollouts.rollBack(ADA).to()).isEqualTo(ONE);
        settle();
        assertThat(fleet.versions()).as("the last has nothing to go back to").isEqualTo("11112");
    }

    @Test
    void oneRollOutOfABundleRunsAtATimeAndARollbackStopsIt() throws IOException {
        rollOut(ONE);
        begin(TWO);
        pass(10);
        begin(TWO);
        assertThatThrownBy(() -> begin("3.0.0")).hasMessageContaining("still being rolled out");

        rollouts.rollBack(ADA);
        assertThat(settle().cause()).isEqualTo("ada rolled it back.");
        assertThat(fleet.versions()).isEqualTo("11111");
    }

    @Test
    void someNodesCanHaveAnotherVersionOrNone() throws IOException {
        rollOut(TWO);
        rollouts.install(jar(ONE), List.of("b", "c:1"), false, ADA);
        settle();
        fleet.add("d").isLive = false;
        assertThat(rollouts.remove("acme", List.of("d", "e"), ADA)).hasSize(1);
        settle();
        assertThat(fleet.versions()).isEqualTo("2112-");

        failOver();
        fleet.add("d").isLive = true;
        fleet.add("f");
        settle();
        assertThat(fleet.versions()).isEqualTo("211--2");

        fleet.add("e").versions.add(TWO);
        failOver();
        settle();
        assertThat(fleet.versions()).as("one that was put there by hand since").isEqualTo("211-22");
    }

    @Test
    void aBadJarStopsItAndOneNodesRefusalDoesNot() throws IOException {
        assertThatThrownBy(() -> rollouts.install(new byte[1], ALL, false, ADA)).hasMessageContaining("not a jar");
        assertThatThrownBy(() -> rollouts.install(jar(ONE), List.of("z"), false, ADA))
                .hasMessageContaining("'z'");
        fleet.add("a").refusal = Optional.of(new PluginException(Fault.INVALID, "It does not resolve."));
        assertThat(rollOut(ONE).cause()).isEqualTo("a:1: It does not resolve.");

        fleet.add("a").refusal = Optional.of(new PluginException(Fault.CONFLICT, "Its disk is full."));
        assertThat(rollOut(ONE).state()).isEqualTo("done");
        assertThat(stages()).containsExactly("FAILED", "OK", "OK", "OK", "OK");
        fleet.add("a").refusal = Optional.empty();
        settle();
        assertThat(fleet.versions()).isEqualTo("11111");
    }

    @Test
    void onlyTheLastTwoVersionsThatWorkedAreKept() throws IOException {
        for (int version = 1; version <= 4; version++) {
            rollOut(version + ".0.0");
        }

        assertThat(state.resolve("rollouts-v1").toFile().list())
                .containsExactlyInAnyOrder("com.acme@3.0.0.jar", "com.acme@4.0.0.jar");
    }
}
