package dev.bobbin.itests.scenario;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bobbin.api.plugin.PluginContext;
import dev.bobbin.calculator.dominant.DominantPlugin;
import dev.bobbin.calculator.memory.MemoryPlugin;
import dev.bobbin.cluster.harm.HarmJudge;
import dev.bobbin.config.Configuration;
import dev.bobbin.kernel.policy.OutcomeFigures;
import dev.bobbin.kernel.policy.PreparedPolicy;
import dev.bobbin.kernel.policy.Rehearsal;
import dev.bobbin.kernel.policy.Snapshot;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** No shipped scheduler is refused for what it makes of a rehearsal's own load. */
class SyntheticLoadTest extends Scenario {
    private static final int TREES = 8;

    /** Two levels, with uneven guarantees, and some maximums, user limits and queues that order fairly. */
    private void writeTree(Random random) throws IOException {
        List<String> lines = new ArrayList<>();
        addChildren("root", random, lines);
        writeQueues(lines.toArray(String[]::new));
    }

    private static void addChildren(String parent, Random random, List<String> lines) {
        int children = 2 + random.nextInt(5);
        lines.add(parent + ".queues="
                + IntStream.range(0, children).mapToObj(child -> "q" + child).collect(Collectors.joining(",")));
        int left = 100;
        for (int child = 0; child < children; child++) {
            String path = parent + ".q" + child;
            int capacity = child == children - 1 ? left : 1 + random.nextInt(left - children + child + 1);
            left -= capacity;
            lines.add(path + ".capacity=" + capacity);
            lines.add(path + ".maximum-capacity=" + (random.nextBoolean() ? 100 : Math.min(100, 2 * capacity)));
            if (parent.equals("root") && random.nextInt(3) == 0) {
                addChildren(path, random, lines);
            } else {
                lines.add(path + ".user-limit-factor=" + (random.nextBoolean() ? 1 : 100));
                lines.add(path + ".ordering-policy=" + (random.nextBoolean() ? "fifo" : "fair"));
            }
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"capacity", "fair", "fifo", "ceei", "decay", "least-attained", "backfill"})
    void itShowsNoHarmThatIsNotDeclared(String name) throws IOException {
        for (int seed = 0; seed < TREES; seed++) {
            writeTree(new Random(seed));
            Rehearsal rehearsal =
                    Snapshot.from(start(Map.of()).kernel().beginSample()).rehearseVacant();
            PluginContext context = Configuration.load(conf).pluginContext(warning -> {});
            PreparedPolicy candidate = PreparedPolicy.of(scheduler(name), context);
            rehearsal.adopt(PreparedPolicy.of(scheduler("capacity"), context));
            rehearsal.adopt(PreparedPolicy.of(seed % 2 == 0 ? new DominantPlugin() : new MemoryPlugin(), context));
            rehearsal.adopt(candidate);
            rehearsal.addLoad();
            rehearsal.figures();

            for (int second = 0; second < HarmJudge.WINDOW.toSeconds(); second++) {
                rehearsal.release(0.1);
                assertThat(rehearsal.run(Duration.ofSeconds(1)).failures()).isEmpty();
            }

            OutcomeFigures figures = rehearsal.figures();
            assertThat(figures.granted()).as("seed %d", seed).isGreaterThan(100);
            assertThat(HarmJudge.suspicions(figures, candidate.declaredHarms().keySet()))
                    .as("seed %d", seed)
                    .isEmpty();
        }
    }
}
