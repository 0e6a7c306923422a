package dev.bobbin.itests.product;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bobbin.itests.jobs.Clients;
import dev.bobbin.itests.jobs.RestTokenTour;
import dev.bobbin.itests.jobs.TokenTour;
import dev.bobbin.itests.jobs.Words;
import dev.bobbin.itests.rig.Command;
import dev.bobbin.itests.rig.Disk;
import dev.bobbin.itests.rig.Distribution;
import dev.bobbin.itests.rig.Kdc;
import dev.bobbin.itests.rig.Program;
import dev.bobbin.itests.rig.Rig;
import dev.bobbin.itests.rig.SecureCluster;
import dev.bobbin.itests.rig.Soak;
import dev.bobbin.itests.rig.Stock;
import dev.bobbin.itests.rig.Workspace;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** A cluster under Kerberos, with a real KDC and stock clients. */
@ExtendWith(Rig.class)
class KerberosIT {
    private static final Path NO_TICKET = Path.of("/nonexistent");
    private static final String METRICS_TOKEN = "for-metrics-in-tests";

    private static Kdc kdc;
    private static SecureCluster cluster;
    private static Path ann;
    private static Path bob;
    private static Path admin;

    @BeforeAll
    static void start() throws Exception {
        kdc = new Kdc();
        cluster = new SecureCluster(
                kdc,
                Map.of(
                        "bobbin.metrics.token-file",
                        Files.writeString(Workspace.folder("metrics").resolve("token"), METRICS_TOKEN)
                                .toString(),
                        "yarn.scheduler.configuration.store.class",
                        "leveldb",
                        "yarn.resourcemanager.delegation.token.renew-interval",
                        "8000",
                        // A token outlives its application by this, for the upload of the logs.
                        "yarn.nm.liveness-monitor.expiry-interval-ms",
                        "15000"));
        ann = kdc.ticketOf("ann");
        bob = kdc.ticketOf("bob");
        admin = kdc.ticketOf("admin");
    }

    @AfterAll
    static void stop() throws Exception {
        try {
            cluster.close();
        } finally {
            kdc.close();
        }
    }

    @Soak
    @Test
    void mapReduceRunsWithATicketAndItsLogsAreItsOwners() {
        Words words = new Words(2);
        Program job =
                cluster.with(ann, Clients.wordCount(cluster.conf(), words)).succeeds();
        words.assertCounted();
        // Only the master knows the counters, and it takes nothing but a client token.
        assertThat(job.stderr()).contains("Map input records=1250");
        assertThat(bobbin(bob, "explain").args(job.application()).exits(1).stderr())
                .contains("User bob may not view");
        assertThat(bobbin(ann, "apps").succeeds().stdout()).containsPattern(job.application() + " .*ann");
    }

    @Test
    void withoutATicketEveryoneIsRefused() throws Exception {
        assertThat(cluster.with(NO_TICKET, Clients.wordCount(cluster.conf(), new Words(1)))
                        .env("HADOOP_USER_NAME", "ann")
                        .exits(1)
                        .stderr())
                .contains("Client cannot authenticate via:[TOKEN, KERBEROS]");
        assertThat(bobbin(NO_TICKET, "apps").exits(1).stderr()).contains("kinit");
        for (HttpResponse<String> reply : List.of(
                cluster.get("/ws/v1/cluster/apps?user.name=admin"),
                cluster.get("/metrics"),
                cluster.getFromNode("/ws/v1/node/containers?user.name=admin"))) {
            assertThat(reply.statusCode()).isEqualTo(401);
            assertThat(reply.headers().firstValue("WWW-Authenticate")).contains("Negotiate");
        }
    }

    @Test
    void administrationNeedsAnAdministratorsTicket() {
        assertThat(rmadmin(bob).start().status()).isNotZero();
        rmadmin(admin).succeeds();
        assertThat(Disk.read(cluster.conf().resolveSibling("state/audit.log")))
                .containsPattern("\"user\":\"bob.*refresh the queues.*\"refused\"")
                .containsPattern("\"user\":\"admin.*refresh the queues.*\"done\"");
    }

    @Test
    @Soak
    void aTokenThatAnApplicationBringsIsRenewedUntilItEnds() {
        Program tour = cluster.with(
                        ann,
                        Stock.java("token-tour", withJob(Stock.CLIENT.classPath(cluster.conf())))
                                .args(TokenTour.class.getName()))
                .succeeds();
        assertThat(tour.stdout())
                .contains("a new token: true", "once the new has expired: true", "it ends with its application");
    }

    @Test
    void aNodeIsScrapedWithTheTokenForMetrics() throws Exception {
        assertThat(cluster.getFromNode("/metrics", METRICS_TOKEN).body()).contains("bobbin_node_healthy 1");
        assertThat(cluster.getFromNode("/jmx", METRICS_TOKEN).body()).contains("NodeManagerMetrics");
        assertThat(cluster.getFromNode("/conf", METRICS_TOKEN).statusCode()).isEqualTo(403);
    }

    @Test
    @Soak
    void hadoopsToolsAndDelegationTokensWorkOverHttp() {
        Function<Path, Command> daemonlog = tickets -> stock(tickets, "org.apache.hadoop.log.LogLevel")
                .args("-setlevel", cluster.webAddresses().get(1), "com.example", "DEBUG", "-protocol", "https");
        assertThat(daemonlog.apply(admin).succeeds().stdout()).contains("Effective Level: DEBUG");
        assertThat(daemonlog.apply(bob).start().status()).isNotZero();
        stock(admin, "org.apache.hadoop.yarn.client.cli.SchedConfCLI")
                .args("-update", "root.default:user-limit-factor=2")
                .succeeds();

        List<String> classPath = List.of(Clients.jarOf(RestTokenTour.class).toString());
        Command tour = Stock.java("rest-tour", classPath)
                .args(cluster.trustOptions().toArray())
                .args(
                        RestTokenTour.class.getName(),
                        "https://" + cluster.webAddresses().get(0),
                        "admin");
        assertThat(cluster.with(admin, tour).succeeds().stdout())
                .contains(
                        "issued: 200 {\"token\":\"TOKEN\",\"renewer\":\"admin\",\"owner\":\"admin\",\"kind\":\"RM_DELEGATION_TOKEN\"",
                        "used: 200 {\"user\":\"admin\",\"administrator\":false",
                        "renewed: 200 {\"expiration-time\"",
                        "truncated: 400",
                        "cancelled: 200",
                        "renewed again: 400");
    }

    private static Command stock(Path tickets, String mainClass) {
        return cluster.with(
                tickets,
                Stock.java("tool", Stock.CLIENT.classPath(cluster.conf())).args(mainClass));
    }

    private static List<String> withJob(List<String> classPath) {
        classPath.add(Clients.jarOf(TokenTour.class).toString());
        return classPath;
    }

    private static Command rmadmin(Path tickets) {
        return cluster.with(
                tickets,
                Stock.java("rmadmin", Stock.CLIENT.classPath(cluster.conf()))
                        .args("org.apache.hadoop.yarn.client.cli.RMAdminCLI", "-refreshQueues"));
    }

    private static Command bobbin(Path tickets, String command) {
        return cluster.with(tickets, Distribution.bobbin(command).args("--conf", cluster.conf()));
    }
}
