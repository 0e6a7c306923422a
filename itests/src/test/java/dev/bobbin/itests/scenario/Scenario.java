package dev.bobbin.itests.scenario;

import dev.bobbin.api.plugin.Plugin;
import dev.bobbin.api.resource.Resources;
import dev.bobbin.calculator.dominant.DominantPlugin;
import dev.bobbin.config.SiteFiles;
import dev.bobbin.ranker.spread.SpreadPlugin;
import dev.bobbin.scheduler.attained.LeastAttainedPlugin;
import dev.bobbin.scheduler.backfill.BackfillPlugin;
import dev.bobbin.scheduler.capacity.CapacityPlugin;
import dev.bobbin.scheduler.ceei.CeeiPlugin;
import dev.bobbin.scheduler.decay.DecayPlugin;
import dev.bobbin.scheduler.fair.FairPlugin;
import dev.bobbin.scheduler.fifo.FifoPlugin;
import dev.bobbin.testkit.TestCluster;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;

/** A case with a known answer, under Capacity with the dominant calculator unless it says otherwise. */
abstract class Scenario {
    static final int ENDLESS = 10_000;
    static final String PREFIX = "yarn.scheduler.capacity.";

    @TempDir
    Path conf;

    static Resources gigabytes(long memory, long vcores) {
        return Resources.of(memory * 1024, vcores);
    }

    /** Writes capacity-scheduler.xml from lines of {@code property=value}, without the prefix. */
    void writeQueues(String... lines) throws IOException {
        SiteFiles.write(
                conf.resolve("capacity-scheduler.xml"),
                Arrays.stream(lines)
                        .map(line -> line.split("=", 2))
                        .collect(Collectors.toMap(sides -> PREFIX + sides[0], sides -> sides[1])));
    }

    /** Writes equal leaves below the root, for Capacity and for Fair, and returns their names. The lines are for Capacity. */
    List<String> writeSiblings(int count, String... lines) throws IOException {
        List<String> names =
                IntStream.range(0, count).mapToObj(index -> "q" + index).toList();
        List<String> all = new ArrayList<>(List.of(lines));
        all.add("root.queues=" + String.join(",", names));
        names.forEach(name -> all.add("root." + name + ".capacity=1w"));
        writeQueues(all.toArray(String[]::new));
        Files.writeString(
                conf.resolve("fair-scheduler.xml"),
                names.stream()
                        .map(name -> "<queue name='" + name + "'/>")
                        .collect(Collectors.joining("", "<allocations>", "</allocations>")));
        return names;
    }

    static Plugin<?> scheduler(String name) {
        return named(
                name,
                new CapacityPlugin(),
                new FairPlugin(),
                new FifoPlugin(),
                new CeeiPlugin(),
                new DecayPlugin(),
                new LeastAttainedPlugin(),
                new BackfillPlugin());
    }

    static Plugin<?> named(String name, Plugin<?>... plugins) {
        return Stream.of(plugins)
                .filter(plugin -> plugin.name().equals(name))
                .findFirst()
                .orElseThrow();
    }

    TestCluster start(Map<String, String> yarnSite) {
        return TestCluster.in(conf, yarnSite).use(new CapacityPlugin(), new DominantPlugin(), new SpreadPlugin());
    }
}
