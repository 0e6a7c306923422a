package dev.bobbin.itests.product;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bobbin.itests.jobs.Clients;
import dev.bobbin.itests.jobs.SecureSiteTour;
import dev.bobbin.itests.rig.Command;
import dev.bobbin.itests.rig.Disk;
import dev.bobbin.itests.rig.Distribution;
import dev.bobbin.itests.rig.Kdc;
import dev.bobbin.itests.rig.Ports;
import dev.bobbin.itests.rig.Program;
import dev.bobbin.itests.rig.Rig;
import dev.bobbin.itests.rig.SecureCluster;
import dev.bobbin.itests.rig.SiteInstallation;
import dev.bobbin.itests.rig.Soak;
import dev.bobbin.itests.rig.Stock;
import dev.bobbin.itests.rig.Workspace;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** A site under Kerberos with an older Hadoop, and Hadoop's real HDFS, KMS and timeline server. Logs go to an encryption zone. */
@ExtendWith(Rig.class)
class SecureSiteIT {
    private static final String HTTP = "HTTP/localhost@" + Kdc.REALM;

    private final Path folder = Workspace.folder("site");
    private final int hdfsPort = Ports.block();
    private final int webHdfsPort = hdfsPort + 1;
    private final int kmsPort = hdfsPort + 2;
    private final int timelinePort = hdfsPort + 3;

    @Test
    @Soak
    void everyKindOfTokenIsRenewedOrReplacedAndTheTimelineHearsOfIt() throws Exception {
        try (Kdc kdc = new Kdc()) {
            Path keytab = kdc.keytab("hdfs/localhost");
            try (SecureCluster cluster = new SecureCluster(kdc, settings(keytab))) {
                startStorage(cluster, keytab);
                Path ann = kdc.ticketOf("ann");

                Program job = cluster.with(ann, Distribution.bobbin("run").args("--conf", cluster.conf()))
                        .args("--file", "hdfs:///zone/encrypted", "--file", "viewfs://all/data/mounted")
                        .args("--file", "webhdfs://localhost:" + webHdfsPort + "/plain/web")
                        .args("--", "sh", "-c", "cat encrypted mounted web; sleep 1")
                        .succeeds();
                assertThat(job.stdout())
                        .contains("/zone/encrypted from HDFS\n/plain/mounted from HDFS\n/plain/web from HDFS\n");

                startTimelineServer(cluster);
                outliveTokens(
                        cluster, ann, cluster.managersLog().replaceFirst("(?s).*?(application_\\d+_\\d+).*", "$1"));
            }
        }
    }

    private void outliveTokens(SecureCluster cluster, Path ann, String earlier) {
        Path gate = folder.resolve("gate");
        Program tour =
                cluster.with(ann, tour(cluster).args("outlive", gate, earlier)).start();
        tour.awaitWhileAlive("the tokens to be cancelled", () -> tour.stdout().contains("cancelled those of"));
        String id = tour.stdout().replaceFirst("(?s).*cancelled those of (\\S+).*", "$1");
        tour.awaitWhileAlive("system credentials", () -> cluster.managersLog().contains("Obtained for " + id));
        Disk.write(gate, "");

        assertThat(tour.exits(0).stdout())
                .contains(
                        "tokens: [HDFS_DELEGATION_TOKEN, TIMELINE_DELEGATION_TOKEN, kms-dt]",
                        "upload: SUCCEEDED",
                        earlier
                                + " of ann in root.default is FINISHED with SUCCEEDED, attempt FINISHED, exits [0], has used memory: true",
                        id + " of ann in root.default is FAILED with FAILED, attempt FAILED, exits [7]");
        assertThat(cluster.managersLog())
                .contains("takes no events, which wait for it", "takes events again")
                .doesNotContain("will not be renewed", "Cannot renew the WEBHDFS", "Cannot renew the TIMELINE");
        assertThat(cluster.with(ann, Distribution.bobbin("logs").args("--conf", cluster.conf(), id))
                        .succeeds()
                        .stdout())
                .contains("outlived");
    }

    private Map<String, String> settings(Path keytab) throws IOException {
        Map<String, String> site = new HashMap<>();
        site.put("hadoop-env.sh", "export HADOOP_HOME='" + SiteInstallation.unpack() + "'");
        site.put("fs.defaultFS", "hdfs://localhost:" + hdfsPort);
        site.put("fs.viewfs.mounttable.all.link./data", "hdfs://localhost:" + hdfsPort + "/plain");
        site.put("hadoop.security.key.provider.path", "kms://http@localhost:" + kmsPort + "/kms");
        site.put("dfs.namenode.http-address", "localhost:" + webHdfsPort);
        site.put("hadoop.proxyuser.yarn.hosts", "*");
        site.put("hadoop.proxyuser.yarn.users", "ann");
        for (String server : List.of("dfs.namenode", "dfs.datanode")) {
            site.put(server + ".kerberos.principal", "hdfs/localhost@" + Kdc.REALM);
            site.put(server + ".keytab.file", keytab.toString());
        }
        for (String web : List.of("hadoop.http.authentication", "yarn.timeline-service.http-authentication")) {
            site.put(web + ".type", "kerberos");
            site.put(web + ".kerberos.principal", HTTP);
            site.put(web + ".kerberos.keytab", keytab.toString());
        }
        site.put("dfs.web.authentication.kerberos.principal", HTTP);
        site.put("dfs.block.access.token.enable", "true");
        site.put("dfs.data.transfer.protection", "authentication");
        site.put("ignore.secure.ports.for.testing", "true");
        site.put("yarn.nodemanager.remote-app-log-dir", "/zone/logs");
        site.put("yarn.resourcemanager.proxy-user-privileges.enabled", "true");
        // Every token is then near the end of its week.
        site.put(
                "yarn.resourcemanager.system-credentials.valid-time-remaining",
                "" + Duration.ofDays(8).toMillis());
        site.put("yarn.system-metrics-publisher.enabled", "true");
        site.put("yarn.timeline-service.enabled", "true");
        site.put("yarn.timeline-service.generic-application-history.enabled", "true");
        site.put("yarn.timeline-service.webapp.https.address", "localhost:" + timelinePort);
        site.put("yarn.timeline-service.address", "localhost:" + (timelinePort + 1));
        site.put("yarn.timeline-service.principal", "yarn/localhost@" + Kdc.REALM);
        site.put("yarn.timeline-service.keytab", keytab.toString());
        return site;
    }

    private void startStorage(SecureCluster cluster, Path keytab) {
        String kms = "hadoop.kms.";
        Disk.writeSettings(folder.resolve("core-site.xml"), Map.of());
        Disk.writeSettings(
                folder.resolve("kms-acls.xml"),
                Map.of(
                        "default.key.acl.MANAGEMENT",
                        "hdfs",
                        "default.key.acl.READ",
                        "*",
                        "default.key.acl.GENERATE_EEK",
                        "hdfs",
                        "default.key.acl.DECRYPT_EEK",
                        "ann,hdfs"));
        Disk.writeSettings(
                folder.resolve("kms-site.xml"),
                Map.of(
                        kms + "http.host",
                        "127.0.0.1",
                        kms + "http.port",
                        "" + kmsPort,
                        kms + "key.provider.uri",
                        "jceks://file" + folder + "/keys.jceks",
                        kms + "authentication.type",
                        "kerberos",
                        kms + "authentication.kerberos.principal",
                        HTTP,
                        kms + "authentication.kerberos.keytab",
                        keytab.toString(),
                        kms + "proxyuser.yarn.hosts",
                        "*",
                        kms + "proxyuser.yarn.users",
                        "ann"));
        Program keys = server(cluster, "kms", Stock.KMS.classPath(folder))
                .args("-Dkms.config.dir=" + folder, "-Dkms.log.dir=" + folder, "-Dlog4j.configuration=log4j.properties")
                .args("org.apache.hadoop.crypto.key.kms.server.KMSWebServer")
                .start();
        Path ready = folder.resolve("ready.json");
        server(cluster, "hdfs", Stock.HDFS.classPath(cluster.conf()))
                .args("-Dtest.build.data=" + folder, "org.apache.hadoop.test.MiniDFSClusterManager")
                .args("-format", "-nnport", hdfsPort, "-httpport", webHdfsPort, "-writeDetails", ready)
                .start()
                .awaitWhileAlive("HDFS to start", () -> Files.exists(ready));
        keys.awaitWhileAlive("the KMS to start", () -> keys.stderr().contains("Started ServerConnector"));
        cluster.with(folder.resolve("no-ticket"), tour(cluster).args("prepare", keytab))
                .succeeds();
    }

    private void startTimelineServer(SecureCluster cluster) {
        Program server = server(cluster, "timeline", Stock.SERVER.classPath(cluster.conf()))
                .args("org.apache.hadoop.yarn.server.applicationhistoryservice.ApplicationHistoryServer")
                .start();
        server.awaitWhileAlive(
                "the timeline server to start", () -> server.stderr().contains("Started ServerConnector"));
    }

    private Command server(SecureCluster cluster, String name, List<String> classPath) {
        return cluster.with(folder.resolve("no-ticket"), Stock.java(name, classPath));
    }

    private static Command tour(SecureCluster cluster) {
        List<String> classPath = Stock.CLIENT.classPath(cluster.conf());
        classPath.add(Clients.jarOf(SecureSiteTour.class).toString());
        return Stock.java("tour", classPath).args(SecureSiteTour.class.getName());
    }
}
