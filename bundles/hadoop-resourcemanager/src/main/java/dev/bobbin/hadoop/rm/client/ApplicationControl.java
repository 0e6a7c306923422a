package dev.bobbin.hadoop.rm.client;

import dev.bobbin.api.cluster.ApplicationId;
import dev.bobbin.api.cluster.AttemptId;
import dev.bobbin.api.resource.Resources;
import dev.bobbin.cluster.ClusterLoop;
import dev.bobbin.cluster.protocol.AccessControl;
import dev.bobbin.cluster.protocol.ContainerSignal;
import dev.bobbin.cluster.report.ApplicationReport;
import dev.bobbin.hadoop.rm.calls.Messages;
import dev.bobbin.hadoop.wire.Ids;
import dev.bobbin.hadoop.wire.ResourceCodec;
import dev.bobbin.hadoop.wire.RpcServer;
import dev.bobbin.resourcemanager.recovery.ApplicationStore;
import java.io.IOException;
import java.text.ParseException;
import org.apache.hadoop.ipc.Server;
import org.apache.hadoop.yarn.exceptions.YarnException;
import org.apache.hadoop.yarn.proto.YarnProtos.ApplicationUpdateTimeoutMapProto;
import org.apache.hadoop.yarn.proto.YarnServiceProtos.FailApplicationAttemptRequestProto;
import org.apache.hadoop.yarn.proto.YarnServiceProtos.FailApplicationAttemptResponseProto;
import org.apache.hadoop.yarn.proto.YarnServiceProtos.GetNewApplicationResponseProto;
import org.apache.hadoop.yarn.proto.YarnServiceProtos.KillApplicationRequestProto;
import org.apache.hadoop.yarn.proto.YarnServiceProtos.KillApplicationResponseProto;
import org.apache.hadoop.yarn.proto.YarnServiceProtos.MoveApplicationAcrossQueuesRequestProto;
import org.apache.hadoop.yarn.proto.YarnServiceProtos.MoveApplicationAcrossQueuesResponseProto;
import org.apache.hadoop.yarn.proto.YarnServiceProtos.SignalContainerRequestProto;
import org.apache.hadoop.yarn.proto.YarnServiceProtos.SignalContainerResponseProto;
import org.apache.hadoop.yarn.proto.YarnServiceProtos.SubmitApplicationRequestProto;
import org.apache.hadoop.yarn.proto.YarnServiceProtos.SubmitApplicationResponseProto;
import org.apache.hadoop.yarn.proto.YarnServiceProtos.UpdateApplicationPriorityRequestProto;
import org.apache.hadoop.yarn.proto.YarnServiceProtos.UpdateApplicationPriorityResponseProto;
import org.apache.hadoop.yarn.proto.YarnServiceProtos.UpdateApplicationTimeoutsRequestProto;
import org.apache.hadoop.yarn.proto.YarnServiceProtos.UpdateApplicationTimeoutsResponseProto;
import org.apache.hadoop.yarn.util.Times;

/** The calls that create and change applications. Each change is durable before it is answered. */
record ApplicationControl(
        ClusterLoop kernel, ApplicationStore archive, Guard guard, ResourceCodec resources, Intake intake) {
    GetNewApplicationResponseProto create() {
        record Offer(ApplicationId id, Resources maximum) {}
        Offer offer = kernel.call(k ->
                new Offer(k.clients().newApplication(), k.reports().cluster().maximumAllocation()));
        return GetNewApplicationResponseProto.newBuilder()
                .setApplicationId(Ids.proto(offer.id()))
                .setMaximumCapability(resources.proto(offer.maximum()))
                .build();
    }

    SubmitApplicationResponseProto submit(SubmitApplicationRequestProto request) throws YarnException, IOException {
        intake.submit(request.getApplicationSubmissionContext(), guard.callers().withGroups());
        return SubmitApplicationResponseProto.getDefaultInstance();
    }

    KillApplicationResponseProto kill(KillApplicationRequestProto request) {
        ApplicationId id = Ids.of(request.getApplicationId());
        String diagnostics = "Killed by " + caller()
                + (request.getDiagnostics().isBlank()
                        ? ""
                        : ": " + request.getDiagnostics().strip());
        guard.modify(id, (k, caller) -> k.clients().kill(id, diagnostics));
        archive.sync();
        return KillApplicationResponseProto.newBuilder()
                .setIsKillCompleted(true)
                .build();
    }

    FailApplicationAttemptResponseProto failAttempt(FailApplicationAttemptRequestProto request) {
        AttemptId id = Ids.of(request.getApplicationAttemptId());
        String diagnostics = "Failed by " + caller();
        guard.modify(id.application(), (k, caller) -> k.clients().failAttempt(id, diagnostics));
        archive.sync();
        return FailApplicationAttemptResponseProto.getDefaultInstance();
    }

    MoveApplicationAcrossQueuesResponseProto move(MoveApplicationAcrossQueuesRequestProto request) {
        ApplicationId id = Ids.of(request.getApplicationId());
        guard.modify(
                id, (k, caller) -> k.clients().move(id, request.getTargetQueue().strip(), caller));
        archive.sync();
        return MoveApplicationAcrossQueuesResponseProto.getDefaultInstance();
    }

    SignalContainerResponseProto signal(SignalContainerRequestProto request) {
        ContainerSignal signal = new ContainerSignal(
                Ids.of(request.getContainerId()),
                ContainerSignal.Command.valueOf(request.getCommand().name()));
        guard.modify(
                signal.container().application(), (k, caller) -> k.clients().signal(signal));
        return SignalContainerResponseProto.getDefaultInstance();
    }

    /** An application that has ended keeps its priority. */
    UpdateApplicationPriorityResponseProto prioritise(UpdateApplicationPriorityRequestProto request) {
        ApplicationId id = Ids.of(request.getApplicationId());
        int priority = guard.call(AccessControl.Right.MODIFY, id, (k, caller) -> {
            ApplicationReport application = Lookups.application(k, id);
            return application.state().isFinal()
                    ? application.priority()
                    : k.clients()
                            .prioritise(id, request.getApplicationPriority().getPriority());
        });
        archive.sync();
        return UpdateApplicationPriorityResponseProto.newBuilder()
                .setApplicationPriority(Messages.priority(priority))
                .build();
    }

    /** An application that has ended is left alone. */
    UpdateApplicationTimeoutsResponseProto setTimeouts(UpdateApplicationTimeoutsRequestProto request)
            throws YarnException {
        if (request.getApplicationTimeoutsCount() == 0) {
            throw new YarnException("The request names no timeout");
        }
        ApplicationId id = Ids.of(request.getApplicationId());
        ApplicationUpdateTimeoutMapProto timeout = request.getApplicationTimeouts(0);
        long wanted = deadline(timeout.getExpireTime());
        long granted = guard.call(
                AccessControl.Right.MODIFY,
                id,
                (k, caller) -> Lookups.application(k, id).state().isFinal()
                        ? wanted
                        : k.clients().expireAt(id, wanted));
        archive.sync();
        // Clients compare the texts, which would differ between time zones even for the same instant.
        String answer = granted == wanted ? timeout.getExpireTime() : Times.formatISO8601(granted);
        return UpdateApplicationTimeoutsResponseProto.newBuilder()
                .addApplicationTimeouts(timeout.toBuilder().setExpireTime(answer))
                .build();
    }

    private static long deadline(String text) throws YarnException {
        try {
            return Times.parseISO8601ToLocalTimeInMillis(text);
        } catch (ParseException | RuntimeException e) {
            throw new YarnException("'" + text + "' is not a time of the form 2030-01-31T23:59:59.000+0000");
        }
    }

    private static String caller() {
        return "user " + RpcServer.caller().getShortUserName() + " at " + Server.getRemoteAddress();
    }
}
