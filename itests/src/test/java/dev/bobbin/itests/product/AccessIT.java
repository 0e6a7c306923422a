package dev.bobbin.itests.product;

import static dev.bobbin.itests.rig.Patience.await;
import static org.assertj.core.api.Assertions.assertThat;

import dev.bobbin.itests.rig.Admin;
import dev.bobbin.itests.rig.Applications;
import dev.bobbin.itests.rig.Cluster;
import dev.bobbin.itests.rig.Disk;
import dev.bobbin.itests.rig.Json;
import dev.bobbin.itests.rig.Make;
import dev.bobbin.itests.rig.Nodes;
import dev.bobbin.itests.rig.Rig;
import java.net.URI;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.hadoop.yarn.api.records.ApplicationAccessType;
import org.apache.hadoop.yarn.api.records.ApplicationId;
import org.apache.hadoop.yarn.api.records.ApplicationSubmissionContext;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** Tries every route of a cluster with access lists as someone who has no right to it. */
@ExtendWith(Rig.class)
class AccessIT {
    /** These change nothing but the caller's own passes, or a counter. */
    private static final Set<String> FOR_EVERY_USER = Set.of("/api/v1/session", "/ws/v1/cluster/apps/new-application");

    private static final String SECRET = "a secret of the owner's";
    private static Cluster cluster;
    private static Admin admin;
    private ApplicationId application;
    private String container;

    private record Route(URI server, String method, String path, String access) {
        boolean changes() {
            return !method.equals("GET") && !method.equals("*");
        }
    }

    @BeforeAll
    static void start() {
        String owner = System.getProperty("user.name");
        cluster = Cluster.ofDaemons(
                Make.BOBBIN,
                Make.BOBBIN,
                Map.of(
                        "yarn.acl.enable",
                        "true",
                        "yarn.admin.acl",
                        "admin",
                        "yarn.scheduler.capacity.root.acl_administer_queue",
                        "admin",
                        "yarn.scheduler.capacity.root.acl_submit_applications",
                        owner,
                        "hadoop.proxyuser.admin.hosts",
                        "127.0.0.0/8",
                        "hadoop.proxyuser.admin.users",
                        "friend,mallory",
                        "hadoop.proxyuser.afar.hosts",
                        "192.0.2.1",
                        "hadoop.proxyuser.afar.users",
                        "*"));
        admin = new Admin(cluster);
    }

    @AfterAll
    static void stop() {
        cluster.close();
    }

    private void submit() throws Exception {
        ApplicationSubmissionContext submission =
                Applications.submission(cluster, "echo \"" + SECRET + "\"; sleep 600");
        submission.getAMContainerSpec().setApplicationACLs(Map.of(ApplicationAccessType.VIEW_APP, "friend"));
        application = cluster.client().submitApplication(submission);

        await("its log")
                .until(() -> admin.get("apps/" + application + "/logs")
                        .path("logs")
                        .valueStream()
                        .anyMatch(log -> log.get("file").asText().equals("stdout")
                                && log.get("size").asInt() > 0));
        container = admin.get("apps/" + application + "/attempts")
                .at("/0/container")
                .asText();
    }

    @Test
    void everyChangingRouteRefusesStrangersOtherSitesAndUsersWithoutTheRight() throws Exception {
        submit();
        String stranger = "Bearer " + admin.tokenOf("mallory");
        String cookie = cluster.send(cluster.request("/api/v1/session?user.name=admin"))
                .headers()
                .firstValue("Set-Cookie")
                .orElseThrow()
                .replaceFirst(";.*", "");
        List<Route> changing = routes().stream().filter(Route::changes).toList();
        assertThat(changing)
                .extracting(Route::path)
                .contains("/ws/v1/cluster/apps", "/proxy/{id}/{path*}", "/api/v1/plugins");

        for (Route route : changing) {
            assertThat(call(route, "").statusCode()).as("%s, by nobody", route).isEqualTo(401);
            assertThat(call(route, "?user.name=admin", "Cookie", cookie).statusCode())
                    .as("%s, by name and cookie", route)
                    .isEqualTo(401);
            for (String[] mark : new String[][] {{"Origin", "http://other.example"}, {"Sec-Fetch-Site", "same-site"}}) {
                assertThat(call(route, "", "Authorization", "Bearer " + admin.token(), mark[0], mark[1])
                                .body())
                        .as("%s, from another site", route)
                        .contains("another site");
            }
            if (!FOR_EVERY_USER.contains(route.path())) {
                // A node knows no user's token.
                assertThat(call(route, "?user.name=admin", "Authorization", stranger)
                                .statusCode())
                        .as("%s, by a user", route)
                        .isIn(401, 403);
            }
        }
        assertThat(admin.list("apps"))
                .filteredOn(each -> !each.get("state").asText().equals("KILLED"))
                .singleElement()
                .matches(each -> each.get("id").asText().equals(application.toString()));
    }

    @Test
    void noRouteShowsALogToAUserWhoMayNotViewIt() throws Exception {
        submit();
        String node = "&node="
                + admin.get("apps/" + application + "/attempts").at("/0/node").asText();
        List<Route> showing = new ArrayList<>();
        for (Route route : routes()) {
            if (route.method().equals("GET")
                    && call(route, "?user.name=friend" + node).body().contains(SECRET)) {
                showing.add(route);
                assertThat(call(route, "?user.name=mallory" + node).statusCode())
                        .as("%s", route)
                        .isEqualTo(403);
                assertThat(call(route, "?" + node).statusCode())
                        .as("%s, by nobody", route)
                        .isEqualTo(403);
                assertThat(call(route, "?user.name=admin&doAs=friend" + node).body())
                        .contains(SECRET);
                for (String names : List.of("admin&doAs=mallory", "mallory&doAs=friend", "afar&doAs=friend")) {
                    assertThat(call(route, "?user.name=" + names + node).statusCode())
                            .as("%s, by %s", route, names)
                            .isEqualTo(403);
                }
            }
        }
        assertThat(showing).hasSizeGreaterThanOrEqualTo(6);
    }

    @Test
    void aRefreshChangesWhoMayActAsWhomOverHttp() throws Exception {
        HttpRequest.Builder asAnn = cluster.request("/api/v1/session?user.name=hue&doAs=ann");
        assertThat(cluster.send(asAnn).statusCode()).isEqualTo(403);

        Path site = cluster.conf().resolve("yarn-site.xml");
        String property = "<property><name>%s.proxyuser.hue.%s</name><value>*</value></property>";
        Files.writeString(
                site,
                Disk.read(site)
                        .replace(
                                "</configuration>",
                                property.formatted("hadoop", "hosts")
                                        + property.formatted("yarn.resourcemanager", "groups")
                                        + "</configuration>"));
        cluster.yarn("RMAdminCLI", "-refreshSuperUserGroupsConfiguration").succeeds();

        assertThat(cluster.send(asAnn).body()).contains("\"user\":\"ann\"");
    }

    @Test
    void theAuditLogHasEachChangeAndNoLogHasAToken() throws Exception {
        submit();
        String token = admin.tokenOf("mallory");
        cluster.bobbin("kill").env("BOBBIN_TOKEN", token).args(application).exits(1);
        cluster.client().killApplication(application);
        admin.use("ranker", "pack");
        admin.send("POST", "plugins", BodyPublishers.ofString("no jar"));

        Path log = cluster.state().resolve("audit.log");
        assertThat(Disk.read(log)
                        .lines()
                        .map(Json::parse)
                        .map(line -> line.get("operation").asText() + " "
                                + line.get("target").asText() + " "
                                + line.get("outcome").asText()))
                .containsSubsequence(
                        "submit " + application + " done",
                        "POST /api/v1/apps/" + application + "/kill refused",
                        "kill " + application + " done",
                        "PUT /api/v1/policies/ranker done",
                        "POST /api/v1/plugins refused");
        assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(log)))
                .isEqualTo("rw-------");
        assertThat(Stream.concat(
                        Stream.of(Disk.read(log)),
                        cluster.daemons().stream().map(daemon -> daemon.stdout() + daemon.stderr())))
                .allSatisfy(text -> assertThat(text).doesNotContain(token, admin.token()));
    }

    /** As the routers of the ResourceManager, its proxy and the nodes list them. */
    private static List<Route> routes() throws Exception {
        List<URI> servers = List.of(
                cluster.request("/").build().uri(),
                URI.create(cluster.send(cluster.request("/proxy/"))
                        .headers()
                        .firstValue("Location")
                        .orElseThrow()),
                new Nodes(cluster).request(1, "/").build().uri(),
                new Nodes(cluster).request(2, "/").build().uri());
        List<Route> routes = new ArrayList<>();
        for (URI server : servers) {
            Json.parse(cluster.send(HttpRequest.newBuilder(server.resolve("/routes")))
                            .body())
                    .forEach(route -> routes.add(new Route(
                            server,
                            route.get("method").asText(),
                            route.get("path").asText(),
                            route.get("access").asText())));
        }
        return routes;
    }

    private HttpResponse<String> call(Route route, String query, String... headers) throws Exception {
        String path = route.path()
                .replaceAll("(?<=containers/|containerlogs/)\\{id}|\\{container}", container)
                .replace("{id}", application.toString())
                .replace("{file}", "stdout")
                .replaceAll("\\{[\\w*]+}", "x");
        String submission = "{\"application-id\": \"application_" + application.getClusterTimestamp()
                + "_0999\", \"resource\": {\"memory\": 128, \"vCores\": 1}, \"am-container-spec\": {\"commands\": {\"command\": \"true\"}}}";
        HttpRequest.Builder request = HttpRequest.newBuilder(route.server().resolve(path + query))
                .method(
                        route.method(),
                        route.changes() ? BodyPublishers.ofString(submission) : BodyPublishers.noBody());
        return cluster.send(headers.length == 0 ? request : request.headers(headers));
    }
}
