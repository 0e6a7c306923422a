package dev.bobbin.itests.rig;

import java.io.IOException;
import java.security.PrivilegedExceptionAction;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.apache.hadoop.security.UserGroupInformation;
import org.apache.hadoop.yarn.api.ApplicationMasterProtocol;
import org.apache.hadoop.yarn.api.protocolrecords.RegisterApplicationMasterRequest;
import org.apache.hadoop.yarn.api.records.ApplicationId;
import org.apache.hadoop.yarn.api.records.ApplicationSubmissionContext;
import org.apache.hadoop.yarn.api.records.ContainerLaunchContext;
import org.apache.hadoop.yarn.api.records.Resource;
import org.apache.hadoop.yarn.client.ClientRMProxy;
import org.apache.hadoop.yarn.exceptions.YarnException;

/** The means to press a ResourceManager with large calls, or with many. */
public final class Strain {
    private Strain() {}

    /** Its ResourceManager has a heap of 256 MB, and ends if that runs out. */
    public static Cluster smallHeapCluster(Map<String, String> settings) {
        Cluster cluster = Cluster.ofOneNode(settings);
        cluster.crash(
                0, command -> command.env("BOBBIN_OPTS", Distribution.JVM + " -Xmx256m -XX:+ExitOnOutOfMemoryError"));
        cluster.awaitNodes();
        return cluster;
    }

    /** A submission with so many bytes of padding. */
    public static ApplicationSubmissionContext padded(Cluster cluster, int bytes) throws IOException, YarnException {
        ApplicationSubmissionContext submission =
                cluster.client().createApplication().getApplicationSubmissionContext();
        submission.setResource(Resource.newInstance(128, 1));
        submission.setAMContainerSpec(ContainerLaunchContext.newInstance(
                null, Map.of("PADDING", "x".repeat(bytes)), List.of("true"), null, null, null));
        return submission;
    }

    /** Like {@link #padded}, but no master is launched. */
    public static ApplicationSubmissionContext unmanaged(Cluster cluster, int bytes) throws IOException, YarnException {
        ApplicationSubmissionContext submission = padded(cluster, bytes);
        submission.setUnmanagedAM(true);
        return submission;
    }

    /** A registered master on the bare protocol, which sends whatever it is given. */
    public static ApplicationMasterProtocol bareMaster(Cluster cluster)
            throws IOException, YarnException, InterruptedException {
        ApplicationId id = cluster.client().submitApplication(unmanaged(cluster, 1));
        ApplicationMasterProtocol master =
                proxy(cluster, UnmanagedMaster.bearerOf(id, cluster), ApplicationMasterProtocol.class);
        master.registerApplicationMaster(RegisterApplicationMasterRequest.newInstance("localhost", -1, ""));
        return master;
    }

    /** Each caller gets a connection of its own. */
    public static <T> T proxy(Cluster cluster, UserGroupInformation caller, Class<T> protocol)
            throws IOException, InterruptedException {
        return caller.doAs(
                (PrivilegedExceptionAction<T>) () -> ClientRMProxy.createRMProxy(cluster.configuration(), protocol));
    }

    /** Makes the calls from so many threads, and waits for all. */
    public static <T> List<Future<T>> atOnce(int threads, List<Callable<T>> calls) throws InterruptedException {
        ExecutorService callers = Executors.newFixedThreadPool(threads);
        try {
            return callers.invokeAll(calls);
        } finally {
            callers.shutdown();
        }
    }
}
