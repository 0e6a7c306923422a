package dev.bobbin.itests.console;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpServer;
import dev.bobbin.itests.rig.UnmanagedMaster;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import org.apache.hadoop.yarn.api.records.YarnApplicationState;
import org.junit.jupiter.api.Test;

/** Applications' own pages, behind the proxy. */
class ProxiedPages extends AtConsole {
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
