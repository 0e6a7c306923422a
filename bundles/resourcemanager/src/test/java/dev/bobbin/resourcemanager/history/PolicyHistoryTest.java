package dev.bobbin.resourcemanager.history;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.bobbin.api.plugin.PluginKind;
import dev.bobbin.host.AvailablePlugin;
import dev.bobbin.host.Provenance;
import dev.bobbin.resourcemanager.history.PolicyEvent.Action;
import dev.bobbin.resourcemanager.history.PolicyEvent.Subject;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PolicyHistoryTest {
    private static final PolicyEvent SWAP = PolicyEvent.replacement(
            Action.USE,
            new Subject("scheduler", "fair", "fair@1"),
            new Subject("scheduler", "fifo", "fifo@2"),
            new ChangeRequest("zoë", "a trial 🧵"),
            Duration.ofNanos(1234));

    @TempDir
    Path state;

    @Test
    void eventsSurviveARestartAndACrashInTheMiddleOfOne() throws IOException {
        PolicyHistory history = new PolicyHistory(state, List::of);
        history.add(SWAP);
        history.add(SWAP);
        Files.writeString(file(), "2030-01-01T00:00:00Z\tuse\tdo", StandardOpenOption.APPEND);

        new PolicyHistory(state, List::of).add(SWAP);

        assertThat(new PolicyHistory(state, List::of).latest(10)).containsExactly(SWAP, SWAP, SWAP);
    }

    @Test
    void noTextForgesALineOrGrowsWithoutBound() throws IOException {
        ChangeRequest request = new ChangeRequest("a\tb\r\nc\uD800", "");
        new PolicyHistory(state, List::of)
                .add(PolicyEvent.refusal(
                        Action.INSTALL, Subject.NONE, request, new IllegalStateException("x".repeat(100_000))));

        PolicyEvent stored = new PolicyHistory(state, List::of).latest(10).get(0);
        assertThat(stored.request().who()).isEqualTo("a b c ");
        assertThat(stored.cause()).hasSize(4000);
    }

    @Test
    void theOldestEventsGiveWay() throws IOException {
        new PolicyHistory(state, List::of).add(SWAP);
        List<String> lines = Files.readAllLines(file());
        Files.write(file(), Collections.nCopies(PolicyHistory.CAPACITY, lines.get(1)), StandardOpenOption.APPEND);
        PolicyEvent last = PolicyEvent.done(Action.REFRESH, Subject.NONE, ChangeRequest.by("ann"));

        new PolicyHistory(state, List::of).add(last);

        assertThat(Files.readAllLines(file())).hasSize(1 + PolicyHistory.CAPACITY);
        assertThat(new PolicyHistory(state, List::of).latest(2)).containsExactly(SWAP, last);
    }

    @ParameterizedTest
    @ValueSource(strings = {"bobbin policy history, format 3\n", "bobbin policy history, format 1\nnoise\n"})
    void aNewerOrDamagedFileIsRefusedAndLeftAlone(String content) throws IOException {
        Files.writeString(file(), content);

        assertThatThrownBy(() -> new PolicyHistory(state, List::of))
                .hasMessageContainingAll("policy-history.tsv", "Delete it");
        assertThat(Files.readString(file())).isEqualTo(content);
    }

    private Path file() {
        return state.resolve("policy-history.tsv");
    }

    @Test
    void anEventKeepsTheJarOfItsPluginAfterThatHasGone() throws IOException {
        Optional<Provenance> jar = Optional.of(new Provenance("ab12", "CN=Example", "cd34"));
        AvailablePlugin fair =
                new AvailablePlugin(PluginKind.SCHEDULER, "fair", Set.of(), "fair", "1", false, null, jar);
        new PolicyHistory(state, () -> List.of(fair)).add(SWAP);

        assertThat(new PolicyHistory(state, List::of).latest(10)).containsExactly(SWAP.withJar(jar));
    }

    @Test
    void theFirstFormatIsReadAndContinued() throws IOException {
        Files.writeString(
                state.resolve("policy-history.tsv"),
                "bobbin policy history, format 1\n1970-01-01T00:00:01Z\tinstall\tdone\tranker\tnear\tnear@1\t\t\t\tadmin\ttrial\t\t0\n");
        new PolicyHistory(state, List::of).add(SWAP);

        assertThat(new PolicyHistory(state, List::of).latest(10))
                .containsExactly(
                        new PolicyEvent(
                                1000,
                                Action.INSTALL,
                                false,
                                new Subject("ranker", "near", "near@1"),
                                Subject.NONE,
                                new ChangeRequest("admin", "trial"),
                                "",
                                Duration.ZERO),
                        SWAP);
    }
}
