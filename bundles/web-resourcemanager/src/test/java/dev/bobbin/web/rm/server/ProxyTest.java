package dev.bobbin.web.rm.server;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpServer;
import dev.bobbin.api.cluster.ApplicationId;
import dev.bobbin.cluster.protocol.Submission;
import dev.bobbin.cluster.report.MasterAddress;
import dev.bobbin.testkit.TestApplication;
import dev.bobbin.testkit.TestCluster;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.URI;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The web proxy, in front of masters that note what they are asked. */
class ProxyTest {
    private static final String AUTHORIZATION = "Authorization";
    private static final String AGENT = "User-Agent";
    private static final String BROWSER = "Mozilla/5.0";
    private static final Map<String, String> LISTS_ON = Map.of("yarn.acl.enable", "true", "yarn.admin.acl", "knox");

    @TempDir
    Path conf;

    private final List<String> asked = new CopyOnWriteArrayList<>();
    private final List<HttpServer> masters = new ArrayList<>();
    private TestCluster cluster;
    private ServedManager manager;
    private Http shared;

    private String master() throws IOException {
        HttpServer master = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        master.createContext("/", exchange -> {
            asked.add(exchange.getRequestURI() + " "
                    + exchange.getRequestHeaders().get("Cookie"));
            exchange.sendResponseHeaders(200, -1);
            exchange.close();
        });
        master.start();
        masters.add(master);
        return "127.0.0.1:" + master.getAddress().getPort();
    }

    private ApplicationId run(String user, String trackingUrl) {
        TestApplication application = cluster.submit(user, "default", List.of(), Submission.Retries.DEFAULT);
        cluster.settle();
        cluster.kernel().masters().register(application.attempt().id(), new MasterAddress("", -1, trackingUrl));
        return application.id();
    }

    private void serve(FakeHadoop hadoop) throws Exception {
        manager = new ServedManager(conf, cluster, hadoop, Map.of());
        shared = serverOf(manager.http.get("/proxy/"));
    }

    private static Http serverOf(HttpResponse<String> referral) {
        assertThat(referral.statusCode()).as(referral.body()).isEqualTo(307);
        return new Http(URI.create(referral.headers().firstValue("Location").orElseThrow())
                .getPort());
    }

    /** Where the main port sends a browser. */
    private String follow(String path, String credentials) throws Exception {
        return manager.http
                .send("GET", path, "", AGENT, BROWSER, "Accept", "text/html,*/*;q=0.8", AUTHORIZATION, credentials)
                .headers()
                .firstValue("Location")
                .orElseThrow();
    }

    private Http portOf(ApplicationId id, String credentials) throws Exception {
        return forwardedBy(follow(follow("/proxy/" + id + "/", credentials), credentials));
    }

    private static Http forwardedBy(String path) {
        return new Http(Integer.parseInt(path.replaceFirst("^/forward/(\\d+)/.*", "$1")));
    }

    private static int status(Http server, String path, String... headers) throws Exception {
        return server.send("GET", path, "", headers).statusCode();
    }

    @AfterEach
    void stop() {
        manager.close();
        masters.forEach(master -> master.stop(0));
    }

    @Test
    void aGetThatKillsTakesTheRightToModifyHoweverItIsSpelt() throws Exception {
        cluster = TestCluster.in(conf);
        String base = "/proxy/" + run("ann", master());
        serve(new FakeHadoop());

        for (String path : List.of(
                "/stages/stage/kill/?id=0",
                "/jobs/job/kill?id=0",
                "/stages/stage/%6bill/?id=0",
                "/stages/stage/%256Bill/?id=0",
                "/stages/stage/kill;x=y/?id=0",
                "/stages/stage%2Fkill/?id=0",
                "/stages//stage/x/../KILL/?id=0",
                "/jobs/7/yarn-cancel")) {
            assertThat(status(shared, base + path, AUTHORIZATION, manager.bearer("vic")))
                    .as(path)
                    .isEqualTo(403);
            assertThat(shared.send("HEAD", base + path, "", AUTHORIZATION, manager.bearer("vic"))
                            .statusCode())
                    .isEqualTo(403);
        }
        assertThat(status(shared, base + "/jobs/job/kill/?id=0&user.name=ann")).isEqualTo(401);
        assertThat(asked).isEmpty();

        assertThat(status(shared, base + "/jobs/?q=kill", AUTHORIZATION, manager.bearer("vic")))
                .isEqualTo(200);
        assertThat(status(shared, base + "/jobs/job/kill/?id=0", AUTHORIZATION, manager.bearer("ann")))
                .isEqualTo(200);
        assertThat(asked).containsExactly("/jobs/?q=kill [proxy-user=vic]", "/jobs/job/kill/?id=0 [proxy-user=ann]");
        assertThat(manager.audit()).last().asString().contains("\"ann\"", "/jobs/job/kill/", "\"done\"");
    }

    @Test
    void onlyAnApplicationsOwnPageCanMakeItsOwnersBrowserKill() throws Exception {
        cluster = TestCluster.in(conf);
        ApplicationId id = run("ann", master());
        serve(new FakeHadoop(true));
        String ticket = "Negotiate ann";
        String kill = "/proxy/" + id + "/jobs/job/kill/?id=0";
        String sharedPage = "http://127.0.0.1:" + shared.port() + "/proxy/other/style.css";
        Http own = portOf(id, ticket);

        for (Http server : List.of(shared, own)) {
            for (String[] mark : new String[][] {
                {"Sec-Fetch-Site", "same-site"}, {"Origin", "null"}, {"Referer", sharedPage}, {"Accept", "image/*"}
            }) {
                assertThat(status(server, kill, AGENT, BROWSER, AUTHORIZATION, ticket, mark[0], mark[1]))
                        .as(mark[0])
                        .isEqualTo(403);
            }
        }
        assertThat(asked).isEmpty();

        String ownPage = "http://127.0.0.1:" + own.port() + "/proxy/" + id + "/jobs/";
        assertThat(status(own, kill, AGENT, BROWSER, AUTHORIZATION, ticket, "Referer", ownPage))
                .isEqualTo(200);
    }

    @Test
    void eachApplicationHasAnOriginAndTheSharedPortRunsNothing() throws Exception {
        cluster = TestCluster.in(conf);
        ApplicationId first = run("ann", master());
        ApplicationId second = run("ann", master());
        serve(new FakeHadoop(true));
        String ticket = "Negotiate ann";

        assertThat(shared.send("GET", "/proxy/" + first + "/", "", AUTHORIZATION, ticket)
                        .headers()
                        .allValues("Content-Security-Policy"))
                .contains("sandbox");
        Http own = portOf(first, ticket);
        assertThat(List.of(own, portOf(second, ticket), shared)).doesNotHaveDuplicates();
        assertThat(portOf(first, ticket)).isEqualTo(own);
        assertThat(serverOf(own.send("GET", "/proxy/" + second + "/", "", AUTHORIZATION, ticket)))
                .isEqualTo(manager.http);
        assertThat(serverOf(shared.send(
                        "GET",
                        "/proxy/" + first + "/",
                        "",
                        AUTHORIZATION,
                        ticket,
                        AGENT,
                        BROWSER,
                        "Accept",
                        "text/html")))
                .isEqualTo(manager.http);
        assertThat(status(own, "/proxy/" + first + "/w.js", AUTHORIZATION, ticket, "Service-Worker", "script"))
                .isEqualTo(403);

        HttpResponse<String> page = own.send("GET", "/proxy/" + first + "/", "", AUTHORIZATION, ticket);
        assertThat(page.statusCode()).isEqualTo(200);
        assertThat(page.headers().map()).doesNotContainKeys("set-cookie", "content-security-policy");
    }

    @Test
    void aBrowserStaysOnTheMainPortUntilItsApplicationsAnswers() throws Exception {
        cluster = TestCluster.in(conf);
        ApplicationId id = run("ann", master());
        ApplicationId pageless = run("ann", "");
        serve(new FakeHadoop(true));
        String ticket = "Negotiate ann";
        Http own = portOf(id, ticket);

        String page = follow("/proxy/redirect/" + id + "/jobs/?id=1", ticket);
        String forward = follow(follow(page, ticket), ticket);
        assertThat(forward).isEqualTo("/forward/" + own.port() + "/proxy/" + id + "/jobs/?id=1");
        assertThat(manager.http.get(forward).body()).contains("ssh -L", "bobbin.web-proxy.application-ports");
        assertThat(own.get("/reachable").headers().allValues("Access-Control-Allow-Origin"))
                .containsExactly("*");
        assertThat(follow(follow("/proxy/" + pageless, ticket), ticket)).isEqualTo("/#/apps/" + pageless);

        assertThat(manager.http.get("/open/" + id).statusCode()).isEqualTo(401);
        assertThat(serverOf(manager.http.get(page))).isEqualTo(shared);
        assertThat(follow("/open/" + id + "/?doAs=ann", "Negotiate knox"))
                .isEqualTo("http://127.0.0.1:" + shared.port() + "/proxy/" + id + "/?doAs=ann");
    }

    @Test
    void theProxysPortsKeepOutAForeignHost() throws Exception {
        cluster = TestCluster.in(conf);
        ApplicationId id = run("ann", master());
        serve(new FakeHadoop());

        for (Http server : List.of(shared, portOf(id, manager.bearer("ann")))) {
            try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), server.port())) {
                socket.getOutputStream()
                        .write(("GET /proxy/" + id + "/ HTTP/1.0\r\nHost: other.example\r\n\r\n").getBytes(UTF_8));
                assertThat(new String(socket.getInputStream().readAllBytes(), UTF_8))
                        .contains(" 403 ", "bobbin.loopback.allowed-hosts");
            }
        }
        assertThat(asked).isEmpty();
    }

    @Test
    void aPassOpensOneApplicationsPagesUntilItsUserSignsOut() throws Exception {
        cluster = TestCluster.in(conf, LISTS_ON);
        ApplicationId first = run("ann", master());
        ApplicationId second = run("ann", master());
        serve(new FakeHadoop(true));
        String token = manager.bearer("ann");
        String invite = "/api/v1/apps/" + first + "/page";

        assertThat(manager.http
                        .send("POST", invite, "", AUTHORIZATION, manager.bearer("eve"))
                        .statusCode())
                .isEqualTo(403);
        URI entrance = URI.create(manager.http
                .send("POST", invite, "", AUTHORIZATION, token)
                .body()
                .replace("\"", ""));
        Http own = forwardedBy(entrance.getPath());
        String pass = "Basic "
                + Base64.getEncoder().encodeToString(entrance.getFragment().getBytes(UTF_8));

        assertThat(status(own, "/proxy/" + first + "/", AUTHORIZATION, pass)).isEqualTo(200);
        assertThat(List.of(
                        status(shared, "/proxy/" + first + "/", AUTHORIZATION, pass),
                        status(portOf(second, token), "/proxy/" + second + "/", AUTHORIZATION, pass),
                        status(manager.http, "/api/v1/apps", AUTHORIZATION, pass)))
                .containsOnly(401);

        manager.http.send("DELETE", "/api/v1/session", "", AUTHORIZATION, token);
        assertThat(status(own, "/proxy/" + first + "/", AUTHORIZATION, pass)).isEqualTo(401);
        assertThat(asked).containsExactly("/ [proxy-user=ann]");
    }

    @Test
    void aGatewaySeesPagesAsItsUser() throws Exception {
        cluster = TestCluster.in(conf, LISTS_ON);
        String base = "/proxy/" + run("ann", master());
        serve(new FakeHadoop());

        assertThat(status(shared, base + "/?user.name=knox&doAs=eve")).isEqualTo(403);
        HttpResponse<String> page =
                shared.send("GET", base + "/?user.name=knox&doAs=ann", "", AGENT, BROWSER, "Accept", "text/html");
        assertThat(page.statusCode()).isEqualTo(200);
        assertThat(page.headers().map()).doesNotContainKey("set-cookie");
        assertThat(asked).singleElement().asString().endsWith("[proxy-user=ann]");
    }

    @Test
    void registeringAnothersAddressGivesNoRightToIt() throws Exception {
        cluster = TestCluster.in(conf, LISTS_ON);
        String address = master();
        ApplicationId anns = run("ann", address);
        String eves = "/proxy/" + run("eve", address.replace("127.0.0.1", "localhost"));
        serve(new FakeHadoop());

        for (String path : List.of("/environment/", "/jobs/job/kill/?id=0")) {
            HttpResponse<String> refusal = shared.send("GET", eves + path, "", AUTHORIZATION, manager.bearer("eve"));
            assertThat(refusal.statusCode()).isEqualTo(403);
            assertThat(refusal.body()).contains(anns.toString());
        }
        assertThat(asked).isEmpty();
    }
}
