package dev.bobbin.web.rm.server;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bobbin.api.cluster.ApplicationId;
import dev.bobbin.api.queue.AccessList;
import dev.bobbin.api.queue.Applicant;
import dev.bobbin.api.queue.LocalityDelay;
import dev.bobbin.api.queue.QueueCatalogue;
import dev.bobbin.api.queue.QueueChoice;
import dev.bobbin.api.queue.QueuePlan;
import dev.bobbin.api.queue.QueueRules;
import dev.bobbin.api.queue.QueueSpec;
import dev.bobbin.api.queue.QueueTerms;
import dev.bobbin.api.queue.User;
import dev.bobbin.api.resource.Resources;
import dev.bobbin.api.scheduler.Scheduler;
import dev.bobbin.api.view.Entitlement;
import dev.bobbin.api.view.QueueView;
import dev.bobbin.cluster.protocol.Ownership;
import dev.bobbin.cluster.protocol.Payload;
import dev.bobbin.cluster.protocol.Submission;
import dev.bobbin.testkit.TestCluster;
import java.io.IOException;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Who may change an application over HTTP, and whom a caller is taken for. The application is ann's, and names mo. */
class WebRightsTest {
    private static final String APPS = "/ws/v1/cluster/apps";
    private static final String AUTHORIZATION = "Authorization";
    private static final Map<String, String> LISTS_ON = Map.of("yarn.acl.enable", "true", "yarn.admin.acl", "knox");
    private static final String SUBMISSION = "{\"application-id\": \"application_1_0099\"}";

    @TempDir
    Path conf;

    private FakeHadoop hadoop = new FakeHadoop();
    private ServedManager manager;
    private ApplicationId id;

    /** The group operators administers root, and {@code leafList} its two leaves. */
    private record Queues(AccessList leafList) implements Scheduler, QueueRules {
        @Override
        public Optional<QueuePlan> queuePlan() {
            QueueSpec root = QueueSpec.parent(
                            "root",
                            List.of(
                                    QueueSpec.leaf("root.a").with(terms(leafList)),
                                    QueueSpec.leaf("root.b").with(terms(leafList))))
                    .with(terms(AccessList.parse(" operators")));
            return Optional.of(new QueuePlan(root, this, Resources.of(1, 1), LocalityDelay.NONE, Optional.empty()));
        }

        private static QueueTerms terms(AccessList administrators) {
            return new QueueTerms(AccessList.EVERYONE, administrators, 0, Optional.empty(), Optional.empty(), "");
        }

        @Override
        public QueueChoice choose(Applicant applicant, QueueCatalogue queues) {
            return new QueueChoice.Existing(applicant.queue());
        }

        @Override
        public List<Entitlement> divide(QueueView parent, List<String> children) {
            return Collections.nCopies(children.size(), parent.entitlement());
        }
    }

    private void start(Map<String, String> settings, AccessList leafList) throws IOException {
        TestCluster cluster = TestCluster.in(conf, settings).use("queues", new Queues(leafList));
        id = cluster.kernel().clients().newApplication();
        cluster.kernel()
                .clients()
                .submit(new Submission(
                        id,
                        new Ownership(User.named("ann"), AccessList.parse("vic"), AccessList.parse("mo")),
                        "job",
                        "TEST",
                        "root.a",
                        OptionalInt.empty(),
                        Set.of(),
                        List.of(),
                        Optional.empty(),
                        Submission.Retries.DEFAULT,
                        Optional.empty(),
                        Payload.EMPTY));
        manager = new ServedManager(conf, cluster, hadoop, settings);
    }

    @AfterEach
    void stop() {
        manager.close();
    }

    /** The statuses of a move, a change of priority and of lifetime, and both kills. */
    private List<Integer> changeEverything(String query, String credentials) throws Exception {
        String base = APPS + "/" + id;
        return List.of(
                status("PUT", base + "/queue" + query, "{\"queue\": \"root.b\"}", credentials),
                status("PUT", base + "/priority" + query, "{\"priority\": 0}", credentials),
                status(
                        "PUT",
                        base + "/timeout" + query,
                        "{\"expiryTime\": \"2099-01-01T00:00:00.000+0000\"}",
                        credentials),
                status("PUT", base + "/state" + query, "{\"state\": \"KILLED\"}", credentials),
                status("POST", "/api/v1/apps/" + id + "/kill" + query, "", credentials));
    }

    private int status(String method, String path, String body, String credentials) throws Exception {
        return manager.http.send(method, path, body, AUTHORIZATION, credentials).statusCode();
    }

    private String state() throws Exception {
        return manager.http.json("/api/v1/apps/" + id).get("state").asText();
    }

    @ParameterizedTest
    @CsvSource({
        "false, *, eve, 403", "false, *, vic, 403", "true, *, eve, 403", "false, adam, eve, 403",
        "false, *, ann, 200", "false, *, mo, 200", "false, *, olga, 200", "false, *, yarn, 200",
        "false, adam, adam, 200"
    })
    void aChangeTakesARightThatNoStarGives(String listsOn, String administrators, String user, int status)
            throws Exception {
        start(Map.of("yarn.acl.enable", listsOn, "yarn.admin.acl", administrators), AccessList.EVERYONE);

        assertThat(changeEverything("?user.name=ann", manager.bearer(user))).containsOnly(status);
        assertThat(state()).isEqualTo(status == 200 ? "KILLED" : "ACCEPTED");
    }

    @Test
    void onlyAnAdministratorOrAGatewaySubmitsUnderAnotherName() throws Exception {
        start(Map.of(), AccessList.NOBODY);

        assertThat(List.of(
                        status("POST", APPS + "?user.name=ann", SUBMISSION, manager.bearer("eve")),
                        status("POST", APPS + "?doAs=ann", SUBMISSION, manager.bearer("eve")),
                        status("POST", APPS + "?doAs=bob", SUBMISSION, manager.bearer("knox")),
                        status("POST", APPS + "?user.name=cy", SUBMISSION, manager.administrator())))
                .containsExactly(202, 403, 202, 202);
        assertThat(hadoop.submitters).containsExactly("eve", "bob", "cy");
    }

    @Test
    void submissionsCanBeTurnedOffAlone() throws Exception {
        start(Map.of("yarn.webapp.enable-rest-app-submissions", "false"), AccessList.NOBODY);

        for (String path : List.of(APPS, APPS + "/new-application")) {
            HttpResponse<String> refusal =
                    manager.http.send("POST", path, SUBMISSION, AUTHORIZATION, manager.administrator());
            assertThat(refusal.statusCode()).isEqualTo(403);
            assertThat(refusal.body()).contains("yarn.webapp.enable-rest-app-submissions");
        }
        assertThat(hadoop.submitters).isEmpty();
        assertThat(changeEverything("", manager.bearer("ann"))).containsOnly(200);
    }

    @ParameterizedTest
    @ValueSource(strings = {"doAs", "doas", "DOAS"})
    void aGatewayHasItsUsersRightsAndNotItsOwn(String doAs) throws Exception {
        start(LISTS_ON, AccessList.NOBODY);
        String knox = manager.bearer("knox");
        String attempts = "/api/v1/apps/" + id + "/attempts?";

        assertThat(status("GET", attempts, "", knox)).isEqualTo(200);
        assertThat(status("GET", attempts + doAs + "=vic", "", knox)).isEqualTo(200);
        assertThat(status("GET", attempts + doAs + "=eve", "", knox)).isEqualTo(403);
        assertThat(status("GET", attempts + doAs + "=eve&user.name=knox", "", manager.administrator()))
                .isEqualTo(403);
        assertThat(status("POST", "/api/v1/tokens/eve?" + doAs + "=eve", "", knox))
                .isEqualTo(403);
        assertThat(changeEverything("?" + doAs + "=vic", knox)).containsOnly(403);
        assertThat(changeEverything("?" + doAs + "=root", knox)).containsOnly(403);
        assertThat(changeEverything("?" + doAs + "=ann", manager.bearer("eve"))).containsOnly(403);
        assertThat(changeEverything("?user.name=knox&" + doAs + "=ann", "")).containsOnly(401);
        assertThat(state()).isEqualTo("ACCEPTED");

        assertThat(changeEverything("?" + doAs + "=ann", knox)).containsOnly(200);
        assertThat(manager.audit())
                .anyMatch(line -> line.matches(".*\"ann \\(via eve\\)\".*/kill.*\"refused\".*"))
                .anyMatch(line -> line.matches(".*\"ann \\(via knox\\)\".*/kill.*\"done\".*"))
                .anyMatch(line -> line.matches(".*\"ann \\(via knox\\)\".*\"kill\".*\"done\".*"));
    }

    @ParameterizedTest
    @CsvSource({"state", "queue", "priority", "timeout"})
    void theRightIsJudgedBeforeTheBody(String property) throws Exception {
        start(Map.of(), AccessList.NOBODY);
        String path = APPS + "/" + id + "/" + property;

        assertThat(status("PUT", path, "{", manager.bearer("eve"))).isEqualTo(403);
        assertThat(status("PUT", path, "{", manager.bearer("ann"))).isEqualTo(400);
        assertThat(status("PUT", APPS + "/application_1_9999/" + property, "{", manager.bearer("ann")))
                .isEqualTo(404);
    }

    @ParameterizedTest
    @CsvSource({"user.name=knox&doAs=, 400", "user.name=knox&doAs=eve&doas=ann, 400", "doAs=ann, 403"})
    void anUnclearDoAsIsRefused(String query, int status) throws Exception {
        start(Map.of(), AccessList.NOBODY);

        assertThat(manager.http.get(APPS + "?" + query).statusCode()).isEqualTo(status);
    }

    @Test
    void hadoopsOtherProtectionsOfHttpHold() throws Exception {
        start(
                Map.of(
                        "hadoop.http.authentication.simple.anonymous.allowed", "false",
                        "hadoop.http.authentication.token.validity", "0",
                        "hadoop.security.authorization", "true",
                        "hadoop.security.instrumentation.requires.admin", "true",
                        "yarn.admin.acl", "adam"),
                AccessList.NOBODY);
        Http http = manager.http;

        assertThat(http.get(APPS).statusCode()).isEqualTo(401);
        HttpResponse<String> named = http.get(APPS + "?user.name=eve");
        assertThat(named.statusCode()).isEqualTo(200);
        String expired = named.headers().firstValue("Set-Cookie").orElseThrow().replaceFirst(";.*", "");
        assertThat(http.send("GET", APPS, "", "Cookie", expired).statusCode()).isEqualTo(401);
        assertThat(http.get("/metrics?user.name=eve").statusCode()).isEqualTo(403);
        assertThat(http.get("/metrics?user.name=adam").statusCode()).isEqualTo(200);
    }

    @Test
    void underKerberosOnlyAProgramThatCallsForItselfGetsTheCookie() throws Exception {
        hadoop = new FakeHadoop(true);
        start(LISTS_ON, AccessList.NOBODY);
        Http http = manager.http;

        assertThat(List.of(
                        http.send("GET", APPS, "", AUTHORIZATION, "Negotiate ann", "User-Agent", "Mozilla/5.0"),
                        http.send("GET", APPS + "?doAs=ann", "", AUTHORIZATION, "Negotiate knox"),
                        http.send("POST", "/api/v1/session", "", AUTHORIZATION, manager.bearer("ann"))))
                .allSatisfy(reply -> {
                    assertThat(reply.statusCode()).isEqualTo(200);
                    assertThat(reply.headers().allValues("Set-Cookie")).isEmpty();
                });

        String cookie = http.send("OPTIONS", APPS, "", AUTHORIZATION, "Negotiate knox")
                .headers()
                .firstValue("Set-Cookie")
                .orElseThrow()
                .replaceFirst(";.*", "");
        assertThat(http.send("GET", "/api/v1/session", "", "Cookie", cookie).body())
                .contains("\"knox\"");
        assertThat(http.send("GET", "/api/v1/session?doAs=eve", "", "Cookie", cookie)
                        .body())
                .contains("\"eve\"");
    }
}
