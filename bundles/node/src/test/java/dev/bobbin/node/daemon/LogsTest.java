package dev.bobbin.node.daemon;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bobbin.api.cluster.ContainerId;
import dev.bobbin.node.port.Launch;
import dev.bobbin.node.port.LogRules;
import dev.bobbin.node.port.StatusReport;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LogsTest extends NodeFixture {
    private static final String AGGREGATE = "yarn.log-aggregation-enable=true";
    private static final LogRules.Filter STDOUT = new LogRules.Filter("stdout", "");

    private Path applicationLogs() {
        return home.resolve("logs/" + Job.APPLICATION);
    }

    private StatusReport.Upload finishAndAwaitUpload() {
        finishApplication();
        return awaitUpload(true);
    }

    private StatusReport.Upload awaitUpload(boolean isLast) {
        return await().until(
                        () -> ports.heartbeats.stream()
                                .flatMap(beat -> beat.uploads().stream())
                                .filter(upload -> upload.isLast() == isLast)
                                .findFirst(),
                        Optional::isPresent)
                .orElseThrow();
    }

    @Test
    void listsRegularFilesOnly() throws Exception {
        startNode();
        ContainerId id = start(Job.script("ln -s $PWD/container_tokens $LOG_DIRS/link; mkdir $LOG_DIRS/folder"));
        exitOf(id);
        assertThat(node.containersWithLogs(Job.APPLICATION)).containsExactly(id);
        assertThat(node.logs(id))
                .containsOnlyKeys("launch_container.sh", "prelaunch.err", "prelaunch.out", "stderr", "stdout");
    }

    @Test
    void deletesLogsAfterTheRetentionTimeButNotWhileTheApplicationRuns() throws Exception {
        Path leftOver = Files.createDirectories(home.resolve("logs/application_1_0009/container_1_0009_01_000001"));
        Path unrelated = Files.createDirectories(home.resolve("logs/unrelated"));
        startNode(NM + "log.retain-seconds=1");
        output(Job.script("true"));
        await().until(() -> !Files.exists(leftOver));
        assertThat(applicationLogs()).exists();

        finishApplication();
        await().until(() -> !Files.exists(applicationLogs()));
        assertThat(unrelated).exists();
    }

    @Test
    void uploadsWhatThePatternsChooseAndThenDeletes() throws Exception {
        startNode(AGGREGATE);
        output(Job.script("echo hello; echo oops >&2")
                .logs(new LogRules(new LogRules.Filter("std", "err"), Job.ALL, "", "", Map.of())));

        assertThat(finishAndAwaitUpload().failure()).isNull();
        assertThat(ports.uploaded).containsExactly("1/stdout=hello");
        await().until(() -> !Files.exists(applicationLogs()));
    }

    @ParameterizedTest
    @CsvSource({
        "AllContainer, '', 1234",
        "NoneContainer, '', ''",
        "AMOnly, '', 1",
        "FailedContainer, '', 3",
        "AMOrFailedContainer, '', 13",
        "FailedOrKilledContainer, '', 34",
        "SampleContainer, 'SR:0,MIN:0', 134",
        "SampleContainer, 'SR:0.5,MIN:0', 1234",
        "Unknown, '', 1234"
    })
    void uploadsTheContainersThatThePolicyChooses(String policy, String parameters, String expected) throws Exception {
        startNode(AGGREGATE);
        LogRules rules = new LogRules(
                STDOUT, Job.ALL, "org.apache.hadoop." + policy + "LogAggregationPolicy", parameters, Map.of());
        for (int code : List.of(0, 0, 1, 143)) {
            run(Job.script("exit " + code).logs(rules));
        }
        finishAndAwaitUpload();
        assertThat(ports.uploaded.stream().map(entry -> entry.substring(0, 1)).collect(Collectors.joining()))
                .isEqualTo(expected);
    }

    @Test
    void triesAFailedUploadAgainAndKeepsTheLogsUntilThen() throws Exception {
        startNode(AGGREGATE, NM + "log.retain-seconds=0");
        ports.storeDown = true;
        output(Job.script("echo precious"));
        finishApplication();
        assertThat(awaitUpload(false).failure()).isEqualTo("the store is down");
        ports.heartbeats.clear();
        awaitUpload(false);

        ports.storeDown = false;

        assertThat(awaitUpload(true).failure()).isNull();
        assertThat(ports.uploaded).contains("1/stdout=precious");
        await().until(() -> !Files.exists(applicationLogs()));
    }

    @Test
    void theNextNodeManagerTriesAFailedUploadAgainAndMissesNoMaster() throws Exception {
        startNode(AGGREGATE, NM + "log.retain-seconds=0");
        ports.storeDown = true;
        Job job = Job.script("echo precious")
                .logs(new LogRules(STDOUT, Job.ALL, "org.apache.hadoop.AMOnlyLogAggregationPolicy", "", Map.of()));
        Launch task = job.launch(2);
        ports.manager.start(task);
        exitOf(task.id());
        output(job);
        finishApplication();
        awaitUpload(false);
        node.close();
        ports.storeDown = false;

        startNode(AGGREGATE, NM + "log.retain-seconds=0");

        // The ResourceManager answers so for an application that has ended.
        assertThat(ports.registrations.get(1).applications()).containsExactly(Job.APPLICATION);
        assertThat(finishAndAwaitUpload().failure()).isNull();
        assertThat(ports.uploaded).containsExactly("1/stdout=precious");
    }

    @Test
    void givesUpAfterThePeriodAndStillKeepsTheLogsForTheRetentionTime() throws Exception {
        startNode(AGGREGATE, "bobbin.nodemanager.log-aggregation.retry-seconds=1");
        ports.storeDown = true;
        ContainerId id = start(Job.script("echo precious"));
        exitOf(id);
        assertThat(finishAndAwaitUpload().failure()).isEqualTo("the store is down");
        node.close();
        startNode(AGGREGATE);
        assertThat(node.applications()).isEmpty();
        assertThat(stdout(id)).isEqualTo("precious");
    }

    @Test
    void uploadsWhatAnEarlierNodeManagerCouldNot() throws Exception {
        Path earlier = applicationLogs().resolve(Job.script("").launch(9).id().toString());
        Files.writeString(Files.createDirectories(earlier).resolve("stdout"), "before the crash");
        startNode(AGGREGATE);
        output(Job.script("true"));
        finishAndAwaitUpload();
        assertThat(ports.uploaded).contains("9/stdout=before the crash");
    }

    @Test
    void uploadsWhenTheNodeStops() throws Exception {
        startNode(AGGREGATE);
        awaitReady(start(Job.script("echo ready; sleep 100")));
        node.close();
        assertThat(ports.uploaded).contains("1/stdout=ready");
    }

    @Test
    void uploadsRolledFilesOnceWhileTheContainerRuns() throws Exception {
        startNode(
                AGGREGATE,
                "yarn.log-aggregation.enable-local-cleanup=false",
                NM + "log-aggregation.roll-monitoring-interval-seconds=1",
                NM + "log-aggregation.roll-monitoring-interval-seconds.min=1");
        LogRules rules = new LogRules(
                new LogRules.Filter("stdout|rolled", ""), new LogRules.Filter("rolled", ""), "", "", Map.of());
        awaitReady(start(Job.script("echo old >old; mv old $LOG_DIRS/rolled; echo ready; sleep 100")
                .logs(rules)));
        await().untilAsserted(() -> assertThat(ports.uploaded).containsExactly("1/rolled=old"));

        finishAndAwaitUpload();
        assertThat(ports.uploaded).containsExactly("1/rolled=old", "1/stdout=ready");
        assertThat(ports.heartbeats)
                .flatMap(StatusReport::uploads)
                .contains(new StatusReport.Upload(Job.APPLICATION, false, null));
    }

    @Test
    void answersForAnApplicationThatStartedNothingHere() throws Exception {
        startNode(AGGREGATE);
        assertThat(finishAndAwaitUpload().failure()).isNull();
        assertThat(ports.uploaded).isEmpty();
    }
}
