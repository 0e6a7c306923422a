package dev.bobbin.hadoop.rm.client;

import dev.bobbin.cluster.protocol.ContainerSignal;
import dev.bobbin.cluster.report.ApplicationReport;
import dev.bobbin.hadoop.rm.calls.CallTable;
import dev.bobbin.hadoop.rm.calls.Messages;
import dev.bobbin.hadoop.rm.calls.RpcCaller;
import dev.bobbin.hadoop.wire.Ids;
import dev.bobbin.hadoop.wire.ResourceCodec;
import dev.bobbin.resourcemanager.client.ApplicationControl;
import dev.bobbin.resourcemanager.client.Requester;
import java.text.ParseException;
import org.apache.hadoop.yarn.exceptions.YarnException;
import org.apache.hadoop.yarn.proto.YarnProtos.ApplicationSubmissionContextProto;
import org.apache.hadoop.yarn.proto.YarnProtos.ApplicationUpdateTimeoutMapProto;
import org.apache.hadoop.yarn.proto.YarnServiceProtos.FailApplicationAttemptRequestProto;
import org.apache.hadoop.yarn.proto.YarnServiceProtos.GetNewApplicationRequestProto;
import org.apache.hadoop.yarn.proto.YarnServiceProtos.GetNewApplicationResponseProto;
import org.apache.hadoop.yarn.proto.YarnServiceProtos.KillApplicationRequestProto;
import org.apache.hadoop.yarn.proto.YarnServiceProtos.KillApplicationResponseProto;
import org.apache.hadoop.yarn.proto.YarnServiceProtos.MoveApplicationAcrossQueuesRequestProto;
import org.apache.hadoop.yarn.proto.YarnServiceProtos.SignalContainerRequestProto;
import org.apache.hadoop.yarn.proto.YarnServiceProtos.SubmitApplicationRequestProto;
import org.apache.hadoop.yarn.proto.YarnServiceProtos.UpdateApplicationPriorityRequestProto;
import org.apache.hadoop.yarn.proto.YarnServiceProtos.UpdateApplicationPriorityResponseProto;
import org.apache.hadoop.yarn.proto.YarnServiceProtos.UpdateApplicationTimeoutsRequestProto;
import org.apache.hadoop.yarn.proto.YarnServiceProtos.UpdateApplicationTimeoutsResponseProto;
import org.apache.hadoop.yarn.util.Times;

/** The calls that create and change applications. */
record ApplicationChanges(ApplicationControl control, SubmissionReader reader, ResourceCodec resources) {
    void addTo(CallTable table) {
        table.on(GetNewApplicationRequestProto.class, request -> create())
                .onCommand(SubmitApplicationRequestProto.class, this::submit)
                .on(KillApplicationRequestProto.class, this::kill)
                .onCommand(FailApplicationAttemptRequestProto.class, this::failAttempt)
                .onCommand(MoveApplicationAcrossQueuesRequestProto.class, this::move)
                .onCommand(SignalContainerRequestProto.class, this::signal)
                .on(UpdateApplicationPriorityRequestProto.class, this::prioritise)
                .on(UpdateApplicationTimeoutsRequestProto.class, this::setTimeouts);
    }

    private GetNewApplicationResponseProto create() {
        ApplicationControl.NewApplication application = control.create();
        return GetNewApplicationResponseProto.newBuilder()
                .setApplicationId(Ids.proto(application.id()))
                .setMaximumCapability(resources.proto(application.maximumAllocation()))
                .build();
    }

    private void submit(SubmitApplicationRequestProto request) throws YarnException {
        ApplicationSubmissionContextProto context = request.getApplicationSubmissionContext();
        control.submit(RpcCaller.requester(), Ids.of(context.getApplicationId()), owner -> reader.read(context, owner));
    }

    private KillApplicationResponseProto kill(KillApplicationRequestProto request) {
        Requester requester = RpcCaller.requester();
        String reason = request.getDiagnostics().strip();
        control.kill(
                requester,
                Ids.of(request.getApplicationId()),
                "Killed by " + requester.describe() + (reason.isEmpty() ? "" : ": " + reason));
        return KillApplicationResponseProto.newBuilder()
                .setIsKillCompleted(true)
                .build();
    }

    private void failAttempt(FailApplicationAttemptRequestProto request) {
        control.failAttempt(RpcCaller.requester(), Ids.of(request.getApplicationAttemptId()));
    }

    private void move(MoveApplicationAcrossQueuesRequestProto request) {
        control.move(RpcCaller.requester(), Ids.of(request.getApplicationId()), request.getTargetQueue());
    }

    private void signal(SignalContainerRequestProto request) {
        control.signal(
                RpcCaller.requester(),
                new ContainerSignal(
                        Ids.of(request.getContainerId()),
                        ContainerSignal.Command.valueOf(request.getCommand().name())));
    }

    private UpdateApplicationPriorityResponseProto prioritise(UpdateApplicationPriorityRequestProto request) {
        ApplicationReport application = control.prioritise(
                RpcCaller.requester(),
                Ids.of(request.getApplicationId()),
                request.getApplicationPriority().getPriority());
        return UpdateApplicationPriorityResponseProto.newBuilder()
                .setApplicationPriority(Messages.priority(application.priority()))
                .build();
    }

    private UpdateApplicationTimeoutsResponseProto setTimeouts(UpdateApplicationTimeoutsRequestProto request)
            throws YarnException {
        if (request.getApplicationTimeoutsCount() == 0) {
            throw new YarnException("The request names no timeout");
        }
        ApplicationUpdateTimeoutMapProto timeout = request.getApplicationTimeouts(0);
        long wanted = deadline(timeout.getExpireTime());
        ApplicationReport application =
                control.expireAt(RpcCaller.requester(), Ids.of(request.getApplicationId()), wanted);
        // Clients compare the texts, which would differ between time zones even for the same instant.
        String answer = application.state().isFinal() || application.expiresAt() == wanted
                ? timeout.getExpireTime()
                : Times.formatISO8601(application.expiresAt());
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
}
