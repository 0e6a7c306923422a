package dev.bobbin.itests.product;

import static dev.bobbin.itests.rig.Patience.await;
import static org.assertj.core.api.Assertions.assertThat;

import dev.bobbin.itests.jobs.Clients;
import dev.bobbin.itests.jobs.Gates;
import dev.bobbin.itests.jobs.ScriptedWordCount;
import dev.bobbin.itests.jobs.SparkLastDigits;
import dev.bobbin.itests.jobs.Words;
import dev.bobbin.itests.rig.Admin;
import dev.bobbin.itests.rig.Browser;
import dev.bobbin.itests.rig.Cluster;
import dev.bobbin.itests.rig.Command;
import dev.bobbin.itests.rig.Program;
import dev.bobbin.itests.rig.Rig;
import dev.bobbin.itests.rig.Soak;
import dev.bobbin.itests.rig.Workspace;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.openqa.selenium.Keys;

/** Tracking URLs open the masters' own pages. */
@ExtendWith(Rig.class)
@Soak
class WebProxyIT {
    private static final HttpClient BROWSER = HttpClient.newBuilder()
            .version(HttpClient.Version.HTTP_1_1)
            .followRedirects(HttpClient.Redirect.NORMAL)
            .build();

    private final Cluster cluster;
    private final Gates gates = new Gates();

    WebProxyIT(Cluster cluster) {
        this.cluster = cluster;
    }

    @Test
    void mapReduce() throws Exception {
        Words words = new Words(1);
        Program job = assertShows(
                Clients.mapReduce(cluster, ScriptedWordCount.class)
                        .args(words.input().toUri(), words.output().toUri(), gates.script()),
                "Active Jobs");

        try (Browser browser = new Browser(cluster.request("/").build().uri())) {
            browser.open("/proxy/" + job.application() + "/");
            // A script draws the table's footer.
            browser.awaitText("Active Jobs", "Showing 1 to 1 of 1 entries");
        }
        gates.openAll();
        job.exits(0);
    }

    @Test
    void spark() throws Exception {
        Program job = assertShows(
                Clients.spark(
                                cluster,
                                "cluster",
                                SparkLastDigits.class,
                                "spark.ui.enabled=true",
                                "spark.yarn.maxAppAttempts=1")
                        .args(Workspace.folder("result").resolve("digits"), gates.script()),
                "Spark Jobs");
        String base = "/proxy/" + job.application();

        try (Browser browser = new Browser(cluster.request("/").build().uri())) {
            browser.open(base + "/executors/");
            browser.awaitText("Active(", "driver", "Thread Dump");
            browser.open(base + "/stages/stage/?id=0&attempt=0");
            browser.awaitText("PROCESS_LOCAL", "RUNNING");

            browser.open(base + "/jobs/");
            killJob(browser);
            browser.awaitText("This needs a token");

            browser.open("/#/apps/" + job.application());
            browser.signIn(new Admin(cluster).tokenOf("mallory"), "mallory");
            browser.openInTab("a[href^='/proxy/']");
            killJob(browser);
            browser.awaitText("User mallory may not modify");

            String owner =
                    cluster.client().getApplicationReport(job.application()).getUser();
            browser.open("/#/apps/" + job.application());
            browser.signIn(new Admin(cluster).tokenOf(owner), owner + " (administrator)");
            browser.openInTab("a[href^='/proxy/']");
            killJob(browser);
            await("the job's end")
                    .until(() -> cluster.client()
                            .getApplicationReport(job.application())
                            .getDiagnostics()
                            .contains("killed via Web UI"));
        }
    }

    private static void killJob(Browser browser) {
        browser.type(".kill-link", Keys.ENTER);
        browser.confirm();
    }

    private Program assertShows(Command client, String heading) throws Exception {
        Program job = client.start();
        job.awaitWhileAlive("a task", () -> !gates.arrivals().isEmpty());

        HttpResponse<String> page = get(URI.create(
                cluster.client().getApplicationReport(job.application()).getTrackingUrl()));
        assertThat(page.body()).contains(heading);
        List<String> styles = Pattern.compile("href=\"([^\"]+\\.css)\"")
                .matcher(page.body())
                .results()
                .map(link -> link.group(1))
                .toList();
        assertThat(styles)
                .isNotEmpty()
                .allSatisfy(style -> assertThat(get(page.uri().resolve(style))
                                .headers()
                                .firstValue("Content-Type")
                                .orElse(""))
                        .as(style)
                        .startsWith("text/css"));
        return job;
    }

    private static HttpResponse<String> get(URI address) throws Exception {
        return BROWSER.send(HttpRequest.newBuilder(address).build(), HttpResponse.BodyHandlers.ofString());
    }
}
