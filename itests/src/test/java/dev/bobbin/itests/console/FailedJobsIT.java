package dev.bobbin.itests.console;

import static dev.bobbin.itests.rig.Patience.await;
import static org.assertj.core.api.Assertions.assertThat;

import dev.bobbin.itests.jobs.Clients;
import dev.bobbin.itests.jobs.ScriptedWordCount;
import dev.bobbin.itests.jobs.SparkLastDigits;
import dev.bobbin.itests.jobs.Words;
import dev.bobbin.itests.rig.Browser;
import dev.bobbin.itests.rig.Cluster;
import dev.bobbin.itests.rig.Command;
import dev.bobbin.itests.rig.Disk;
import dev.bobbin.itests.rig.Nodes;
import dev.bobbin.itests.rig.Rig;
import dev.bobbin.itests.rig.Soak;
import dev.bobbin.itests.rig.UnmanagedMaster;
import dev.bobbin.itests.rig.Workspace;
import java.io.InputStream;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.hadoop.yarn.api.records.ApplicationId;
import org.apache.hadoop.yarn.api.records.Container;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** Tasks that fail in MapReduce and Spark, and a log that is far larger than the heap of the daemons that serve it. */
@Soak
@ExtendWith(Rig.class)
class FailedJobsIT {
    private static final long HOLE = 2200L << 20;

    private static Cluster cluster;
    private static Browser browser;

    @BeforeAll
    static void start() {
        Command.require("chromium");
        cluster = Cluster.ofOneNode(Map.of("hadoop-env.sh", "export HADOOP_HEAPSIZE_MAX=192m"));
        assertThat(cluster.daemons())
                .allSatisfy(
                        daemon -> assertThat(daemon.handle().info().arguments().orElseThrow())
                                .contains("-Xmx192m"));
        browser = new Browser(cluster.request("/").build().uri());
    }

    @AfterAll
    static void stop() {
        Stream.ofNullable(browser).forEach(Browser::close);
        if (cluster != null) {
            cluster.close();
            new Command("rm", "rm")
                    .args("-rf", cluster.conf().resolveSibling("app-logs"))
                    .succeeds();
        }
    }

    @AfterEach
    void noScriptHasFailed() {
        assertThat(browser.faults()).isEmpty();
    }

    private static Path script(String text) {
        return Disk.write(Workspace.folder("script").resolve("task.sh"), text);
    }

    @Test
    void aMapThatThrowsIsNamedByItsMaster() throws Exception {
        Words words = new Words(1);
        ApplicationId id = Clients.mapReduce(cluster, ScriptedWordCount.class)
                .args(words.input().toUri(), words.output().toUri(), script("exit 3"))
                .exits(1)
                .application();

        browser.open("/#/apps/" + id);
        browser.awaitIn("#failure", "Why it failed", "Task failed task_", "Its master's logs");
        browser.inspect("mapreduce");
        browser.push("what its tasks reported");
        browser.awaitIn(".matches", "The script ended with status 3");
    }

    @Test
    void aSparkExecutorThatDiesLeadsThePage() throws Exception {
        ApplicationId id = Clients.spark(cluster, "cluster", SparkLastDigits.class, "spark.executor.instances=1")
                .args(Workspace.folder("result").resolve("digits"), script("kill -9 $PPID"))
                .exits(1)
                .application();

        browser.open("/#/apps/" + id);
        browser.awaitIn("#failure", "_01_000002", "137: killed by SIGKILL", "Why it failed", "ExecutorLostFailure");
        browser.inspect("spark");
        browser.push("stderr");
        browser.awaitIn("pre.log", "Running task");
    }

    @Test
    void aLogOfGigabytesIsReadSearchedAndDownloadedOnItsNodeAndAggregated() throws Exception {

        ApplicationId id;
        Container container;
        try (UnmanagedMaster master = new UnmanagedMaster(cluster)) {
            id = master.id();
            container = master.obtain(128);
            // One line of zeros, which take no room on the node.
            master.start(
                    container,
                    "cd $LOG_DIRS; echo first > big; truncate -s " + HOLE + " big; printf '\\na needle\\n' >> big");
            master.awaitEnd(container);
            readAll(id, container);
        }
        HttpRequest.Builder onNode = new Nodes(cluster).request(1, "/api/v1/apps/" + id + "/containers");
        await("the node to upload its logs and delete them")
                .until(() -> cluster.send(onNode).body().equals("[]"));
        readAll(id, container);
    }

    private static void readAll(ApplicationId id, Container container) throws Exception {
        String query = "?container=" + container.getId() + "&file=big&node=" + container.getNodeId();
        browser.reset();
        browser.open("/#/log/" + id + query + "&find=needle");
        browser.awaitText("1 match in all the log", "of 2.15 GiB");
        browser.push("a needle");
        browser.awaitIn("mark", "needle");
        browser.push("Start");
        browser.awaitIn("pre.log", "first");

        HttpRequest download = cluster.request(
                        "/api/v1/apps/" + id + "/logs/" + container.getId() + "/big/download" + query)
                .build();
        try (InputStream body = HttpClient.newHttpClient()
                .send(download, HttpResponse.BodyHandlers.ofInputStream())
                .body()) {
            body.skipNBytes(HOLE);
            assertThat(body).hasContent("\na needle\n");
        }
    }
}
