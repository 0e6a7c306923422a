package dev.bobbin.itests.product;

import static dev.bobbin.itests.rig.Patience.await;
import static org.assertj.core.api.Assertions.assertThat;

import dev.bobbin.itests.rig.Cluster;
import dev.bobbin.itests.rig.Command;
import dev.bobbin.itests.rig.Disk;
import dev.bobbin.itests.rig.Ports;
import dev.bobbin.itests.rig.Program;
import dev.bobbin.itests.rig.Rig;
import dev.bobbin.itests.rig.SiteInstallation;
import dev.bobbin.itests.rig.Soak;
import dev.bobbin.itests.rig.Stock;
import dev.bobbin.itests.rig.Workspace;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import org.apache.hadoop.yarn.api.records.ApplicationId;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** A site with an older Hadoop and Java 8's options, whose files and logs are on a real S3 server. */
@ExtendWith(Rig.class)
class ObjectStoreIT {
    private static final String ACCESS_KEY = "tests";
    private static final String SECRET_KEY = "for-tests-only";

    private final int port = Ports.block();

    @Test
    @Soak
    void aJobHasTheSitesEnvironmentAndItsFilesAndLogsAreInS3() throws Exception {
        startS3(Command.require("weed"));
        Path home = SiteInstallation.unpack();
        Map<String, String> site = new HashMap<>(Map.of(
                "fs.s3a.endpoint", "http://127.0.0.1:" + port,
                "fs.s3a.endpoint.region", "us-east-1",
                "fs.s3a.path.style.access", "true",
                // The default chain would go on to ask a cloud's metadata address.
                "fs.s3a.aws.credentials.provider", "org.apache.hadoop.fs.s3a.SimpleAWSCredentialsProvider",
                "hadoop.security.credential.provider.path",
                        Disk.credentialProvider(
                                Map.of("fs.s3a.access.key", ACCESS_KEY, "fs.s3a.secret.key", SECRET_KEY)),
                "fs.viewfs.mounttable.all.link./data", "s3a://site/data",
                "yarn.nodemanager.remote-app-log-dir", "s3a://site/logs"));
        site.put("hadoop-env.sh", """
                export HADOOP_HOME='%s' HADOOP_OPTIONAL_TOOLS=hadoop-aws AWS_EC2_METADATA_DISABLED=true
                export HADOOP_OPTS="-XX:+UseConcMarkSweepGC -Xmx400m"
                """.formatted(home));
        Cluster cluster = Cluster.ofOneNode(site);

        Program job = cluster.bobbin("run")
                .args("--file", "s3a://site/data/direct", "--file", "viewfs://all/data/mounted")
                .args("--", "sh", "-c", "cat direct mounted; echo \"in $HADOOP_YARN_HOME\"")
                .succeeds();

        ApplicationId application = cluster.newestApplication();
        String output = "data/direct from S3\ndata/mounted from S3\nin " + home + "\n";
        assertThat(job.stdout()).contains(output);
        Program node = cluster.daemons().get(1);
        assertThat(node.stderr()).contains("-XX:+UseConcMarkSweepGC of Hadoop's daemon is left out");
        assertThat(node.handle().info().arguments().orElseThrow()).contains("-Xmx400m");
        await("the upload of the logs")
                .until(() -> cluster.rest("apps/" + application)
                        .at("/app/logAggregationStatus")
                        .asText()
                        .equals("SUCCEEDED"));
        assertThat(Stock.java("yarn-logs", Stock.SITE.classPath(cluster.conf()))
                        .env("AWS_EC2_METADATA_DISABLED", true)
                        .args("org.apache.hadoop.yarn.client.cli.LogsCLI", "-applicationId", application)
                        .succeeds()
                        .stdout())
                .contains("LogAggregationType: AGGREGATED", output);
        node.terminate();
        node.status();
        assertThat(cluster.bobbin("logs").args(application).succeeds().stdout()).contains(output);
    }

    /** Starts SeaweedFS, with two files in the bucket "site". */
    private void startS3(Path weed) throws InterruptedException {
        Path folder = Workspace.folder("s3");
        Path users = Disk.write(folder.resolve("users.json"), """
                {"identities": [{"name": "site", "actions": ["Admin", "Read", "List", "Write"],
                                 "credentials": [{"accessKey": "%s", "secretKey": "%s"}]}]}
                """.formatted(ACCESS_KEY, SECRET_KEY));
        Command command = new Command("seaweedfs", weed)
                .args("server", "-s3", "-s3.config=" + users, "-dir=" + folder, "-ip=127.0.0.1", "-ip.bind=127.0.0.1")
                .args("-master.telemetry=false", "-master.volumeSizeLimitMB=16", "-volume.max=32")
                .args("-volume.minFreeSpace=0", "-s3.port.iceberg=0");
        int next = port;
        for (String server : new String[] {"s3", "filer", "master", "volume"}) {
            command.args("-" + server + ".port=" + next++, "-" + server + ".port.grpc=" + next++);
        }
        Program server = command.start();
        for (String file : new String[] {"data/direct", "data/mounted"}) {
            server.awaitWhileAlive("SeaweedFS to take " + file, () -> put(file));
        }
    }

    /** Through the file server's own interface, which needs no signature. */
    private boolean put(String file) throws InterruptedException {
        HttpRequest request = HttpRequest.newBuilder(
                        URI.create("http://127.0.0.1:" + (port + 2) + "/buckets/site/" + file))
                .PUT(HttpRequest.BodyPublishers.ofString(file + " from S3\n"))
                .version(HttpClient.Version.HTTP_1_1)
                .build();
        try {
            new Socket(InetAddress.getLoopbackAddress(), port).close();
            return HttpClient.newHttpClient()
                            .send(request, HttpResponse.BodyHandlers.discarding())
                            .statusCode()
                    == 201;
        } catch (IOException notUpYet) {
            return false;
        }
    }
}
