package dev.bobbin.itests.traffic;

import java.io.IOException;
import org.apache.hadoop.yarn.proto.YarnProtos.ApplicationIdProto;
import org.apache.hadoop.yarn.proto.YarnProtos.ApplicationReportProto;
import org.apache.hadoop.yarn.proto.YarnProtos.ApplicationSubmissionContextProto;
import org.apache.hadoop.yarn.proto.YarnProtos.ContainerLaunchContextProto;
import org.apache.hadoop.yarn.proto.YarnServiceProtos.GetApplicationReportRequestProto;
import org.apache.hadoop.yarn.proto.YarnServiceProtos.GetApplicationReportResponseProto;
import org.apache.hadoop.yarn.proto.YarnServiceProtos.GetNewApplicationRequestProto;
import org.apache.hadoop.yarn.proto.YarnServiceProtos.GetNewApplicationResponseProto;
import org.apache.hadoop.yarn.proto.YarnServiceProtos.KillApplicationRequestProto;
import org.apache.hadoop.yarn.proto.YarnServiceProtos.KillApplicationResponseProto;
import org.apache.hadoop.yarn.proto.YarnServiceProtos.SubmitApplicationRequestProto;
import org.apache.hadoop.yarn.proto.YarnServiceProtos.SubmitApplicationResponseProto;

/** A user who submits and kills applications, for one thread at a time. */
public final class Submitter implements AutoCloseable {
    private static final int POLL_MILLIS = 5;

    private final Managers.Link manager;

    Submitter(Managers managers, String user) {
        manager = managers.new Link(Managers.Protocol.CLIENT, RpcConnection.Identity.of(user));
    }

    /** Returns once its report has the master's token. */
    ApplicationReportProto submitUnmanaged(String queue) throws IOException, InterruptedException {
        ApplicationIdProto id = submit(queue, true);
        ApplicationReportProto report = report(id);
        for (; !report.hasAmRmToken(); report = report(id)) {
            if (report.getFinishTime() > 0) {
                throw new IOException(report.getDiagnostics());
            }
            Thread.sleep(POLL_MILLIS);
        }
        return report;
    }

    /** No master can be started on a simulated node, so a managed one is for a cluster that is full. */
    public ApplicationIdProto submit(String queue, boolean isUnmanaged) throws IOException, InterruptedException {
        ApplicationIdProto id = manager.call(
                        "getNewApplication",
                        GetNewApplicationRequestProto.getDefaultInstance(),
                        GetNewApplicationResponseProto.parser())
                .getApplicationId();
        manager.call(
                "submitApplication",
                SubmitApplicationRequestProto.newBuilder()
                        .setApplicationSubmissionContext(ApplicationSubmissionContextProto.newBuilder()
                                .setApplicationId(id)
                                .setQueue(queue)
                                .setUnmanagedAm(isUnmanaged)
                                .setResource(new Size(1024, 1, 0).toProto())
                                .setAmContainerSpec(
                                        ContainerLaunchContextProto.newBuilder().addCommand("true")))
                        .build(),
                SubmitApplicationResponseProto.parser());
        return id;
    }

    public ApplicationReportProto report(ApplicationIdProto id) throws IOException, InterruptedException {
        return manager.call(
                        "getApplicationReport",
                        GetApplicationReportRequestProto.newBuilder()
                                .setApplicationId(id)
                                .build(),
                        GetApplicationReportResponseProto.parser())
                .getApplicationReport();
    }

    /** It may take the ResourceManager a while longer. */
    public void kill(ApplicationIdProto id) throws IOException, InterruptedException {
        manager.call(
                "forceKillApplication",
                KillApplicationRequestProto.newBuilder().setApplicationId(id).build(),
                KillApplicationResponseProto.parser());
    }

    @Override
    public void close() throws IOException {
        manager.close();
    }
}
