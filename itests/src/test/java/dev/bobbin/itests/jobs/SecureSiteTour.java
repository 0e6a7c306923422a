package dev.bobbin.itests.jobs;

import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.util.List;
import java.util.TreeSet;
import java.util.concurrent.Callable;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.crypto.key.KeyProvider;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.permission.FsPermission;
import org.apache.hadoop.hdfs.DistributedFileSystem;
import org.apache.hadoop.io.DataInputByteBuffer;
import org.apache.hadoop.io.DataOutputBuffer;
import org.apache.hadoop.security.Credentials;
import org.apache.hadoop.security.UserGroupInformation;
import org.apache.hadoop.security.token.Token;
import org.apache.hadoop.yarn.api.records.ApplicationId;
import org.apache.hadoop.yarn.api.records.ApplicationReport;
import org.apache.hadoop.yarn.api.records.ApplicationSubmissionContext;
import org.apache.hadoop.yarn.api.records.ContainerLaunchContext;
import org.apache.hadoop.yarn.api.records.ContainerReport;
import org.apache.hadoop.yarn.api.records.LogAggregationStatus;
import org.apache.hadoop.yarn.api.records.Resource;
import org.apache.hadoop.yarn.api.records.YarnApplicationState;
import org.apache.hadoop.yarn.client.api.AHSClient;
import org.apache.hadoop.yarn.client.api.YarnClient;
import org.apache.hadoop.yarn.conf.YarnConfiguration;

/** A stock client of a site under Kerberos, with HDFS, a KMS and a timeline server. The test that starts it has a time limit. */
public final class SecureSiteTour {
    private static final Configuration CONFIGURATION = new YarnConfiguration();
    private static final long POLL_MILLIS = 250;

    private SecureSiteTour() {}

    /** {@code prepare KEYTAB}, or {@code outlive GATE EARLIER_APPLICATION}. */
    public static void main(String[] args) throws Exception {
        if (args[0].equals("prepare")) {
            UserGroupInformation.loginUserFromKeytab("hdfs/localhost", args[1]);
            prepare((DistributedFileSystem) FileSystem.get(CONFIGURATION));
        } else {
            printHistory(outliveTokens(java.nio.file.Path.of(args[1])), ApplicationId.fromString(args[2]));
        }
    }

    /** Makes an encryption zone, and three files that only ann may read. */
    private static void prepare(DistributedFileSystem hdfs) throws Exception {
        hdfs.getKeyProvider().createKey("key", KeyProvider.options(CONFIGURATION));
        hdfs.mkdirs(new Path("/zone"));
        hdfs.createEncryptionZone(new Path("/zone"), "key");
        FileSystem.mkdirs(hdfs, new Path("/zone/logs"), new FsPermission((short) 01777));
        for (String name : List.of("/zone/encrypted", "/plain/web", "/plain/mounted")) {
            try (OutputStream out = FileSystem.create(hdfs, new Path(name), new FsPermission("600"))) {
                out.write((name + " from HDFS\n").getBytes(StandardCharsets.UTF_8));
            }
            hdfs.setOwner(new Path(name), "ann", null);
        }
    }

    /** Runs a master that waits for a file, and takes its tokens for HDFS and the KMS away meanwhile. */
    private static ApplicationId outliveTokens(java.nio.file.Path gate) throws Exception {
        Credentials credentials = new Credentials();
        Token<?>[] own = FileSystem.get(CONFIGURATION).addDelegationTokens("yarn", credentials);
        DataOutputBuffer bytes = new DataOutputBuffer();
        credentials.writeTokenStorageToStream(bytes);
        String command = "until [ -e " + gate + " ]; do sleep 0.2; done; echo outlived ><LOG_DIR>/stdout; exit 7";
        ContainerLaunchContext master = ContainerLaunchContext.newInstance(
                null, null, List.of(command), null, ByteBuffer.wrap(bytes.getData(), 0, bytes.getLength()), null);
        try (YarnClient client = YarnClient.createYarnClient()) {
            client.init(CONFIGURATION);
            client.start();
            ApplicationSubmissionContext submission = client.createApplication().getApplicationSubmissionContext();
            submission.setResource(Resource.newInstance(128, 1));
            submission.setMaxAppAttempts(1);
            submission.setAMContainerSpec(master);
            ApplicationId id = client.submitApplication(submission);
            System.out.println("tokens: " + kindsIn(master));
            for (Token<?> token : own) {
                token.cancel(CONFIGURATION);
            }
            System.out.println("cancelled those of " + id);
            await(() -> Files.exists(gate));
            List<LogAggregationStatus> ends = List.of(LogAggregationStatus.SUCCEEDED, LogAggregationStatus.FAILED);
            await(() -> ends.contains(client.getApplicationReport(id).getLogAggregationStatus()));
            System.out.println("upload: " + client.getApplicationReport(id).getLogAggregationStatus());
            return id;
        }
    }

    /** The client adds the timeline's at submission. */
    private static TreeSet<String> kindsIn(ContainerLaunchContext master) throws Exception {
        DataInputByteBuffer in = new DataInputByteBuffer();
        in.reset(master.getTokens().duplicate().rewind());
        Credentials sent = new Credentials();
        sent.readTokenStorageStream(in);
        TreeSet<String> kinds = new TreeSet<>();
        sent.getAllTokens().forEach(token -> kinds.add(token.getKind().toString()));
        return kinds;
    }

    /** Asks the timeline server alone. Events come in order, so it has the earlier application's once it has the last's. */
    private static void printHistory(ApplicationId last, ApplicationId earlier) throws Exception {
        try (AHSClient history = AHSClient.createAHSClient()) {
            history.init(CONFIGURATION);
            history.start();
            await(() -> history.getApplications().stream()
                    .anyMatch(report -> report.getApplicationId().equals(last)
                            && report.getYarnApplicationState() == YarnApplicationState.FAILED));
            for (ApplicationId id : List.of(earlier, last)) {
                ApplicationReport report = history.getApplicationReport(id);
                List<ContainerReport> containers = history.getContainers(report.getCurrentApplicationAttemptId());
                System.out.printf(
                        "history: %s of %s in %s is %s with %s, attempt %s, exits %s, has used memory: %s%n",
                        id,
                        report.getUser(),
                        report.getQueue(),
                        report.getYarnApplicationState(),
                        report.getFinalApplicationStatus(),
                        history.getApplicationAttemptReport(report.getCurrentApplicationAttemptId())
                                .getYarnApplicationAttemptState(),
                        containers.stream()
                                .map(ContainerReport::getContainerExitStatus)
                                .toList(),
                        report.getApplicationResourceUsageReport().getMemorySeconds() > 0);
            }
        }
    }

    private static void await(Callable<Boolean> condition) throws Exception {
        while (!condition.call()) {
            Thread.sleep(POLL_MILLIS);
        }
    }
}
