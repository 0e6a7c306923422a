package dev.bobbin.itests.product;

import static dev.bobbin.itests.rig.Patience.await;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpServer;
import dev.bobbin.itests.jobs.LastNodeScheduler;
import dev.bobbin.itests.jobs.SchedulerBundles;
import dev.bobbin.itests.rig.Admin;
import dev.bobbin.itests.rig.Browser;
import dev.bobbin.itests.rig.Cluster;
import dev.bobbin.itests.rig.Command;
import dev.bobbin.itests.rig.Rig;
import dev.bobbin.itests.rig.UnmanagedMaster;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import org.apache.hadoop.yarn.api.records.ApplicationId;
import org.apache.hadoop.yarn.api.records.YarnApplicationState;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.openqa.selenium.Keys;

/** An operator at the console, who uses the keyboard alone. */
@ExtendWith(Rig.class)
class ConsoleIT {
    private static final String MARKUP = "<img src=x onerror=alert(1)>";
    private static Cluster cluster;
    private Browser browser;

    @BeforeAll
    static void start() {
        Command.require("chromium");
        cluster = Cluster.local("--gpus", 2);
    }

    @AfterAll
    static void stop() {
        Stream.ofNullable(cluster).forEach(Cluster::close);
    }

    @BeforeEach
    void openBrowser() {
        browser = new Browser(cluster.request("/").build().uri());
    }

    @AfterEach
    void closeBrowser() {
        try (Browser closing = browser) {
            assertThat(closing.faults()).isEmpty();
        }
    }

    private void signIn() {
        browser.signIn(new Admin(cluster).token(), "(administrator)");
    }

    private void push(String label) {
        browser.type("[aria-label='" + label + "']", Keys.ENTER);
    }

    @Test
    void signsInPreviewsASwapMakesItAndRollsItBack() throws Exception {
        browser.open("/#/policies");
        push("Preview scheduler fair");
        browser.awaitText("This needs a token");
        signIn();
        browser.type("#reason", MARKUP);
        push("Shadow ranker pack");
        push("Preview scheduler fair");
        browser.awaitText("From capacity to fair", "The ranker pack, since");
        browser.photograph("policies");
        assertThat(new Admin(cluster).scheduler()).isEqualTo("capacity");

        browser.press(Keys.ENTER);
        browser.awaitText("The scheduler is now fair", "use scheduler capacity → fair", MARKUP);
        assertThat(new Admin(cluster).scheduler()).isEqualTo("fair");

        push("Roll back scheduler");
        browser.confirm();
        browser.awaitText("rollback scheduler fair → capacity");
        browser.type(
                "input[type=file]",
                SchedulerBundles.of(LastNodeScheduler.class, "1.0.0").toString());
        browser.awaitText("Installed the scheduler");
    }

    @Test
    void showsAnApplicationItsQueueAndItsDevice() throws Exception {
        ApplicationId id = cluster.bobbin("run")
                .args(
                        "--name",
                        MARKUP,
                        "-n",
                        5,
                        "--resources",
                        "memory=1g,yarn.io/gpu=1",
                        "--",
                        "sh",
                        "-c",
                        "echo '<b>hello</b>'; sleep 600")
                .start()
                .application();
        browser.open("/#/apps");
        browser.type("input[type=search]", "onerror");
        browser.awaitText(MARKUP, "1 to 1 of 1", "4 GPUs");
        browser.photograph("applications");

        browser.type("main a", Keys.ENTER);
        browser.awaitText("not now", "_01_000004");
        await("a log").until(() -> {
            browser.type("section > button", Keys.ENTER);
            return browser.text().contains("stdout (13 B)");
        });
        browser.script(
                "[...document.querySelectorAll('button')].find(each => each.textContent === 'stdout (13 B)').click()");
        browser.awaitText("<b>hello</b>");
        browser.photograph("application");

        browser.open("/#/queues");
        browser.awaitText("default", "4 GPUs");
        browser.photograph("queues");
        browser.open("/#/nodes");
        browser.awaitText("●●");
        browser.photograph("nodes");
        browser.type(".tile[tabindex='0']", Keys.ARROW_RIGHT);
        browser.press(Keys.ENTER);
        browser.awaitText(cluster.nodeIds().get(1), "Held by", id.toString().replace("application_", ""));
        browser.photograph("node");
        browser.open("/");
        browser.awaitText("4 of 4");
        browser.photograph("overview");

        assertThat(browser.script("return document.querySelectorAll('canvas').length"))
                .isEqualTo(3L);
        assertThat(browser.script(
                        "return performance.getEntriesByType('resource').every(each => each.name.startsWith(origin))"))
                .isEqualTo(true);
    }

    @Test
    void aBrowserThatCannotReachAnApplicationsPortIsToldWhatToOpen() throws Exception {
        try (ServerSocket silent = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            int port = silent.getLocalPort();
            browser.open("/forward/" + port + "/");
            browser.awaitText("cannot reach port " + port, "ssh -L " + port + ":HOST:" + port);
            browser.open("/");
        }
    }

    @Test
    void anApplicationsPageGetsNoCredentialsAndCannotActAsTheAdministrator() throws Exception {
        List<String> received = new CopyOnWriteArrayList<>();
        HttpServer page = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        byte[] html = "<link rel=icon href=data:,>My own page".getBytes(UTF_8);
        page.createContext("/", exchange -> {
            received.add(exchange.getRequestURI() + " "
                    + exchange.getRequestHeaders().entrySet());
            exchange.getResponseHeaders().add("Content-Type", "text/html");
            exchange.sendResponseHeaders(200, html.length);
            exchange.getResponseBody().write(html);
            exchange.close();
        });
        page.start();
        try (UnmanagedMaster master = new UnmanagedMaster(
                        cluster, "default", "localhost:" + page.getAddress().getPort());
                UnmanagedMaster other = new UnmanagedMaster(
                        cluster, "default", "localhost:" + page.getAddress().getPort())) {
            browser.open("/#/apps/" + other.id());
            signIn();
            browser.openInTab("a[href^='/proxy/']");
            browser.awaitText("My own page");
            String othersPage = String.valueOf(browser.script("return location.href"));
            browser.open("/#/apps/" + master.id());
            signIn();
            browser.openInTab("a[href^='/proxy/']");
            browser.awaitText("My own page");

            assertThat(browser.cookies()).isEmpty();
            String read = "return fetch('%s', {credentials: 'include'}).then(reply => reply.status, () => 'blocked')";
            assertThat(Stream.of("/proxy/" + master.id() + "/", "/proxy/" + other.id() + "/", othersPage))
                    .map(address -> browser.script(read.formatted(address)))
                    .containsExactly(200L, "blocked", "blocked");
            browser.script("return fetch('" + othersPage
                    + "jobs/job/kill/?id=0', {mode: 'no-cors', credentials: 'include'}).catch(() => {}).then(() => 0)");
            assertThat(browser.faults()).anyMatch(fault -> fault.contains("CORS"));

            assertThat(browser.script("return sessionStorage.length + document.cookie"))
                    .isEqualTo("0");
            browser.script("return fetch('"
                    + cluster.request("/api/v1/apps/" + master.id() + "/kill")
                            .build()
                            .uri()
                    + "', {method: 'POST', mode: 'no-cors', credentials: 'include'}).catch(() => {}).then(() => 0)");
            assertThat(cluster.client().getApplicationReport(master.id()).getYarnApplicationState())
                    .isEqualTo(YarnApplicationState.RUNNING);
            assertThat(received)
                    .isNotEmpty()
                    .allSatisfy(headers -> assertThat(headers).doesNotContain("hadoop.auth", "Authorization", "/kill"));
        } finally {
            page.stop(0);
        }
    }
}
