package dev.bobbin.web.rm.server;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.bobbin.api.cluster.ContainerId;
import dev.bobbin.api.resource.Resources;
import dev.bobbin.testkit.TestApplication;
import dev.bobbin.testkit.TestCluster;
import dev.bobbin.web.http.HttpError;
import java.io.IOException;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Reading, searching and downloading a log that has been aggregated. */
class LogRoutesTest {
    private static final Map<String, String> SETTINGS =
            Map.of("yarn.acl.enable", "true", "yarn.admin.acl", "boss", "yarn.log-aggregation-enable", "true");
    private static final List<String> WORDS =
            List.of("a", "\n", "é", "日本", "\uD83D\uDE00", "needl ", " ", "x".repeat(300));

    private final FakeHadoop hadoop = new FakeHadoop();
    private ServedManager manager;
    private ContainerId container;
    private ContainerId rolled;
    private String log;
    private final ExecutorService callers = Executors.newCachedThreadPool();
    private final CompletableFuture<Void> archiveAnswers = new CompletableFuture<>();
    private final List<Future<HttpResponse<String>>> held = new ArrayList<>();

    @BeforeEach
    void start(@TempDir Path conf) throws IOException {
        TestCluster cluster = TestCluster.in(conf, SETTINGS);
        cluster.addNode(Resources.of(1024, 1));
        TestApplication anns = cluster.submit("ann", "default").ask(Resources.of(1024, 1), 1);
        cluster.settle();
        container = anns.containers().get(0).id();
        anns.finish();
        TestApplication live = cluster.submit("ann", "default").ask(Resources.of(1024, 1), 1);
        cluster.settle();
        rolled = live.containers().get(0).id();
        log = "/api/v1/apps/" + anns.id() + "/logs/" + container + "/";
        manager = new ServedManager(conf, cluster, hadoop, SETTINGS);
    }

    @AfterEach
    void stop() {
        archiveAnswers.complete(null);
        callers.shutdownNow();
        manager.close();
    }

    private void write(String text) {
        hadoop.logsOfAnn.put(container + "/stderr", text);
    }

    private JsonNode get(String query) throws Exception {
        return manager.http.json(log + "stderr/" + query + "&user.name=ann");
    }

    /** Makes calls that stay in the archive until {@link #release}. */
    private void hold(int count, String path) throws InterruptedException {
        CountDownLatch arrived = new CountDownLatch(count);
        hadoop.onReading = () -> {
            arrived.countDown();
            archiveAnswers.join();
        };
        for (int each = 0; each < count; each++) {
            held.add(callers.submit(() -> manager.http.get(path)));
        }
        assertThat(arrived.await(1, TimeUnit.MINUTES)).isTrue();
        hadoop.onReading = () -> {};
    }

    private void release() throws Exception {
        archiveAnswers.complete(null);
        for (Future<HttpResponse<String>> call : held) {
            assertThat(call.get().statusCode()).isEqualTo(200);
        }
    }

    private void assertRefused(String path, String cause) throws Exception {
        HttpResponse<String> reply = manager.http.get(path);
        assertThat(reply.statusCode()).isEqualTo(429);
        assertThat(reply.body()).contains(cause);
    }

    private String pass(String path, String user) throws Exception {
        return manager.http
                .send("POST", path, "", "Authorization", manager.bearer(user))
                .body()
                .replace("\"", "");
    }

    private static String noise(Random random, int words) {
        return random.ints(words, 0, WORDS.size()).mapToObj(WORDS::get).collect(Collectors.joining());
    }

    @Test
    void partsJoinToTheWholeInEitherDirectionAndCutNoCharacter() throws Exception {
        String text = "é日本\uD83D\uDE00a\n".repeat(20);
        write(text);
        long size = text.getBytes(UTF_8).length;

        StringBuilder forwards = new StringBuilder();
        for (long start = 0; start < size; ) {
            JsonNode part = get("part?bytes=17&start=" + start);
            forwards.append(part.get("text").asText());
            start = part.get("end").asLong();
        }
        StringBuilder backwards = new StringBuilder();
        for (long end = size; end > 0; ) {
            JsonNode part = get("part?bytes=" + Math.min(17, end) + "&start=" + Math.max(0, end - 17));
            backwards.insert(0, part.get("text").asText());
            end = part.get("start").asLong();
        }
        assertThat(List.of(forwards.toString(), backwards.toString())).containsOnly(text);
        assertThat(get("part?bytes=2").get("text").asText()).isEqualTo("a\n");
        assertThat(get("part?start=999999").get("start").asLong()).isEqualTo(size);
    }

    @Test
    void aSearchFindsEveryLineOnceWhereverItsBuffersEnd() throws Exception {
        Random random = new Random(1);
        StringBuilder text = new StringBuilder();
        List<Long> expected = new ArrayList<>();
        long size = 0;
        for (int line = 0; line < 450; line++) {
            // Runs of short lines, and long ones that put a match near each place at which a buffer may end.
            String before = line % 3 == 0 ? "y".repeat(64_900 + line * 3 / 2) : noise(random, 5);
            String whole = before + "NeEdLé" + noise(random, 3) + "\n";
            expected.add(size + before.getBytes(UTF_8).length);
            size += whole.getBytes(UTF_8).length;
            text.append(whole);
        }
        write(text.toString());

        List<Long> found = new ArrayList<>();
        for (long start = 0; start < size; ) {
            JsonNode reply = get("matches?text=needl%C3%A9&start=" + start);
            reply.findValues("position").forEach(position -> found.add(position.asLong()));
            assertThat(reply.findValuesAsText("line"))
                    .hasSizeLessThanOrEqualTo(100)
                    .allSatisfy(line -> assertThat(line)
                            .contains("NeEdLé")
                            .doesNotContain("\n", "\uFFFD")
                            .hasSizeLessThan(410));
            start = reply.get("end").asLong();
        }
        assertThat(found).isEqualTo(expected);
        assertThat(get("matches?text=").toString()).contains("text must have");
    }

    @Test
    void aContainersRolledLogsAreListedWhileItsApplicationRuns() throws Exception {
        hadoop.logsOfAnn.put(rolled + "/stderr", "over");

        // The application has not used that node, so none is called.
        JsonNode listed = manager.http.json(
                "/api/v1/apps/" + rolled.application() + "/logs?node=unused&user.name=ann&container=" + rolled);
        assertThat(listed.findValuesAsText("file")).containsExactly("stderr");
    }

    @Test
    void noCallerTakesAllOfALimitAndAllLimitsTogetherLeaveTheServerThreads() throws Exception {
        write("text");
        Map<String, Integer> limits =
                Map.of(log + "stderr/download", 4, log + "stderr/part", 8, "/logs/" + container + "/ann/stderr", 8);

        for (Map.Entry<String, Integer> limit : limits.entrySet()) {
            String path = limit.getKey() + "?user.name=";
            hold(limit.getValue(), path + "ann");
            assertRefused(path + "ann", "ann has " + limit.getValue());
            assertThat(manager.http.get(path + "boss").body()).contains("text");
            hold(2, path + "boss");
            assertRefused(path + "yarn", "Too many");
        }
        release();

        for (String path : limits.keySet()) {
            assertThat(manager.http.get(path + "?user.name=ann").body()).contains("text");
        }
    }

    @Test
    void aPassCountsForWhomItWasIssuedTo() throws Exception {
        write("text");
        String path = log + "stderr/download";
        for (int each = 0; each < 4; each++) {
            hold(1, pass(path, "ann"));
        }

        assertRefused(path + "?user.name=ann", "ann has 4 downloads");
        assertRefused(pass(path, "ann") + "?user.name=boss", "ann has 4 downloads");
        assertThat(manager.http.get(pass(path, "boss")).body()).isEqualTo("text");
        release();
    }

    @Test
    void aCallThatFailsGivesItsPlaceBack() throws Exception {
        for (int each = 0; each < 5; each++) {
            assertThat(manager.http.get(log + "absent/download?user.name=ann").statusCode())
                    .isEqualTo(404);
        }
    }

    @Test
    void aDownloadThatIsRefusedBeforeItsFirstByteHasTheRefusalsStatus() throws Exception {
        write("text");
        hadoop.onReading = () -> hadoop.onReading = () -> {
            throw new HttpError(429, "Its place was taken.");
        };

        assertRefused(log + "stderr/download?user.name=ann", "Its place was taken.");
    }

    @Test
    void aDownloadIsWholeAndItsPassServesOnceAndOnlyAViewer() throws Exception {
        String text = noise(new Random(2), 10_000);
        hadoop.logsOfAnn.put(container + "/a \"b\".html", text);
        String path = log + "a%20%22b%22.html/download";

        HttpResponse<String> reply = manager.http.get(path + "?user.name=ann");
        assertThat(reply.body()).isEqualTo(text);
        assertThat(reply.headers().firstValue("Content-Disposition"))
                .contains("attachment; filename*=UTF-8''" + container + "-a%20%22b%22.html.txt");

        String address = pass(path, "ann");
        assertThat(manager.http.get(address).body()).isEqualTo(text);
        assertThat(List.of(
                        manager.http.get(address),
                        manager.http.get(path + "?user.name=eve"),
                        manager.http.get(log + "stderr/part?user.name=eve"),
                        manager.http.get(log + "stderr/matches?text=a&user.name=eve"),
                        manager.http.send("POST", path, "", "Authorization", manager.bearer("eve"))))
                .map(HttpResponse::statusCode)
                .containsOnly(403);
        assertThat(manager.http.get(log + "absent/download?user.name=ann").statusCode())
                .isEqualTo(404);
    }
}
