package dev.bobbin.scheduler.backfill;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bobbin.api.placement.Constraint;
import dev.bobbin.api.resource.Resources;
import dev.bobbin.kernel.protocol.AskRow;
import dev.bobbin.testkit.TestApplication;
import dev.bobbin.testkit.TestCluster;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Holds the real kernel under {@code mode=easy} against the textbook algorithm, which only counts processors. */
class EasyModeTest {
    private static final int PROCESSORS = 12;
    private static final int JOBS = 40;
    private static final Resources ONE = Resources.of(1024, 1);

    /** Times are seconds. */
    private record Job(int id, int submit, int width, int run, int estimate) {}

    @TempDir
    Path conf;

    static IntStream seeds() {
        return IntStream.range(0, 12);
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void everyJobStartsWhenTheTextbookSays(int seed) {
        Random random = new Random(seed);
        List<Job> jobs = new ArrayList<>();
        for (int id = 0, time = 0; id < JOBS; id++, time += random.nextInt(6)) {
            int run = 1 + random.nextInt(15);
            jobs.add(new Job(
                    id,
                    time,
                    1 + random.nextInt(random.nextBoolean() ? 3 : PROCESSORS),
                    run,
                    run + random.nextInt(15)));
        }
        int nodes = List.of(1, 3, PROCESSORS).get(seed % 3);

        Map<Job, Integer> expected = textbook(jobs);

        assertThat(jobs.stream().map(expected::get).toList())
                .as("some job is backfilled")
                .isNotEqualTo(expected.values().stream().sorted().toList());
        assertThat(replay(jobs, nodes)).isEqualTo(expected);
    }

    private Map<Job, Integer> replay(List<Job> jobs, int nodes) {
        TestCluster cluster = TestCluster.in(conf, Map.of("bobbin.plugin.backfill.mode", "easy"))
                .use(new BackfillPlugin());
        cluster.addNodes(nodes, Resources.NONE.plusTimes(ONE, PROCESSORS / nodes));
        Map<Job, Integer> starts = new HashMap<>();
        Map<Job, TestApplication> live = new HashMap<>();
        for (int now = 0; starts.size() < jobs.size() && now < JOBS * 30; now++) {
            for (Job job : jobs) {
                if (job.submit == now) {
                    live.put(
                            job,
                            cluster.submit("ann", "default", Set.of("bobbin.estimate=" + job.estimate + "s"))
                                    .ask(AskRow.request(1, ONE, job.width, Set.of(AskRow.GANG), Constraint.none())));
                } else if (starts.containsKey(job) && starts.get(job) + job.run == now) {
                    live.remove(job).finish();
                }
            }
            cluster.settle();
            for (Job job : live.keySet()) {
                if (!live.get(job).containers().isEmpty()) {
                    starts.putIfAbsent(job, now);
                }
            }
            cluster.stall(Duration.ofSeconds(1));
        }
        return starts;
    }

    private static Map<Job, Integer> textbook(List<Job> jobs) {
        Map<Job, Integer> starts = new HashMap<>();
        for (int now = 0; starts.size() < jobs.size(); now++) {
            Job head = null;
            int shadow = now;
            for (Job job : jobs) {
                if (job.submit > now || starts.containsKey(job)) {
                    continue;
                }
                boolean fits = job.width <= freeAt(now, now, starts);
                if (fits
                        && (head == null
                                || now + job.estimate <= shadow
                                || job.width + head.width <= freeAt(shadow, now, starts))) {
                    starts.put(job, now);
                } else if (head == null) {
                    head = job;
                    while (freeAt(shadow, now, starts) < head.width) {
                        shadow++;
                    }
                }
            }
        }
        return starts;
    }

    /** By the estimates of the jobs that run now. */
    private static int freeAt(int time, int now, Map<Job, Integer> starts) {
        return PROCESSORS
                - starts.entrySet().stream()
                        .filter(start -> start.getValue() + start.getKey().run > now
                                && start.getValue() + start.getKey().estimate > time)
                        .mapToInt(start -> start.getKey().width)
                        .sum();
    }
}
