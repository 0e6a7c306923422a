package dev.bobbin.itests.benchmark;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bobbin.itests.rig.Disk;
import dev.bobbin.itests.rig.Make;
import dev.bobbin.itests.rig.ManagersUnderLoad;
import dev.bobbin.itests.rig.Rig;
import dev.bobbin.itests.rig.Workspace;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.function.ObjDoubleConsumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** Hadoop's ResourceManager and ours, one after the other, under the same loads. docs/performance.md has the method and the switches. */
@ExtendWith(Rig.class)
class VersusHadoopBenchmark {
    private static final int RUNS = Integer.getInteger("runs", 3);

    private final Results results =
            new Results(Workspace.CHECKOUT.resolve(System.getProperty("results", "itests/target/benchmark.tsv")));
    private final List<Throwable> ourFailures = new ArrayList<>();

    @Test
    void table() throws IOException {
        Map<String, String> titles = new LinkedHashMap<>();
        BenchmarkLoad.ALL.forEach(load -> titles.put(load.name(), load.title()));
        titles.put(StartUp.NAME, StartUp.TITLE);
        titles.put(WatchCost.NAME, WatchCost.TITLE);
        List<String> chosen = words("loads", String.join(",", titles.keySet()));
        assertThat(chosen).as("-Dloads").isSubsetOf(titles.keySet());

        for (String make : RUNS > 0 ? words("makes", "bobbin,hadoop") : List.<String>of()) {
            measure(Make.valueOf(make.toUpperCase(Locale.ROOT)), chosen);
        }

        String table = results.table(titles);
        Disk.write(Path.of(results.file() + ".md"), table);
        System.out.print("\n" + table + "\n");
        assertThat(ourFailures).as("Bobbin's failures").isEmpty();
    }

    private static List<String> words(String property, String otherwise) {
        return List.of(System.getProperty(property, otherwise).split(","));
    }

    private void measure(Make make, List<String> chosen) throws IOException {
        for (int run = 0; run < RUNS && chosen.contains(StartUp.NAME); run++) {
            record(StartUp.NAME, make, figures -> StartUp.run(make, figures));
        }
        try (Session session = new Session(make)) {
            BenchmarkLoad.ALL.stream()
                    .filter(load -> chosen.contains(load.name()) && (make == Make.BOBBIN || !load.isOursAlone()))
                    .forEach(load -> record(load.name(), make, figures -> session.measure(load, RUNS, figures)));
        }
        for (int run = 0; run < RUNS && make == Make.BOBBIN && chosen.contains(WatchCost.NAME); run++) {
            record(WatchCost.NAME, make, WatchCost::run);
        }
    }

    private interface Measurement {
        void take(ObjDoubleConsumer<String> figures) throws Exception;
    }

    private void record(String load, Make make, Measurement measurement) {
        // Figures from other options or sizes get a column of their own.
        String column = (make == Make.BOBBIN ? "Bobbin " + ManagersUnderLoad.OPTIONS : "Hadoop").strip()
                + (Trial.DIVISOR == 1 ? "" : " at 1/" + Trial.DIVISOR);
        try {
            measurement.take((figure, value) -> results.add(load, column, figure, value));
        } catch (Exception | AssertionError e) {
            e.printStackTrace();
            String cause = Objects.toString(e.getMessage(), e.toString());
            results.addFailure(load, column, "%.120s".formatted(cause));
            if (make == Make.BOBBIN) {
                ourFailures.add(e);
            }
        }
    }
}
