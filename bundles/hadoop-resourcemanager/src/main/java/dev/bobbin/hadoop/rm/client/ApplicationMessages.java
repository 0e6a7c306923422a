package dev.bobbin.hadoop.rm.client;

import dev.bobbin.cluster.report.ApplicationReport;
import dev.bobbin.cluster.report.AttemptReport;
import dev.bobbin.cluster.report.ContainerReport;
import dev.bobbin.cluster.report.MasterAddress;
import dev.bobbin.config.Links;
import dev.bobbin.hadoop.rm.calls.Messages;
import dev.bobbin.hadoop.rm.tokens.ClientTokens;
import dev.bobbin.hadoop.rm.tokens.MasterSecrets;
import dev.bobbin.hadoop.wire.Ids;
import dev.bobbin.hadoop.wire.ResourceCodec;
import dev.bobbin.hadoop.wire.RpcServer;
import dev.bobbin.kernel.protocol.Grant;
import dev.bobbin.kernel.protocol.Usage;
import dev.bobbin.resourcemanager.client.Requester;
import dev.bobbin.resourcemanager.client.TrackingUrls;
import dev.bobbin.resourcemanager.client.VisibleApplication;
import java.time.InstantSource;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import org.apache.hadoop.yarn.api.records.NodeLabel;
import org.apache.hadoop.yarn.proto.YarnProtos.AppTimeoutsMapProto;
import org.apache.hadoop.yarn.proto.YarnProtos.ApplicationAttemptIdProto;
import org.apache.hadoop.yarn.proto.YarnProtos.ApplicationAttemptReportProto;
import org.apache.hadoop.yarn.proto.YarnProtos.ApplicationReportProto;
import org.apache.hadoop.yarn.proto.YarnProtos.ApplicationResourceUsageReportProto;
import org.apache.hadoop.yarn.proto.YarnProtos.ApplicationTimeoutProto;
import org.apache.hadoop.yarn.proto.YarnProtos.ApplicationTimeoutTypeProto;
import org.apache.hadoop.yarn.proto.YarnProtos.ContainerReportProto;
import org.apache.hadoop.yarn.proto.YarnProtos.ContainerStateProto;
import org.apache.hadoop.yarn.proto.YarnProtos.FinalApplicationStatusProto;
import org.apache.hadoop.yarn.proto.YarnProtos.LogAggregationStatusProto;
import org.apache.hadoop.yarn.proto.YarnProtos.ResourceProto;
import org.apache.hadoop.yarn.proto.YarnProtos.StringLongMapProto;
import org.apache.hadoop.yarn.proto.YarnProtos.YarnApplicationAttemptStateProto;
import org.apache.hadoop.yarn.proto.YarnProtos.YarnApplicationStateProto;
import org.apache.hadoop.yarn.util.Times;

/** Writes the reports on applications, attempts and containers. */
public record ApplicationMessages(
        ResourceCodec resources,
        MasterSecrets secrets,
        Optional<ClientTokens> clientTokens,
        Links links,
        InstantSource clock) {
    private static final String UNAVAILABLE = "N/A";

    ApplicationReportProto application(VisibleApplication visible, Requester caller) {
        ApplicationReport application = visible.application();
        ApplicationReportProto whole = application(application, caller.name());
        if (!visible.isViewable()) {
            return masked(whole);
        }
        return clientTokens
                .flatMap(tokens -> application
                        .attempt()
                        .filter(attempt -> attempt.state() == AttemptReport.State.RUNNING)
                        .map(attempt ->
                                tokens.issue(attempt.id(), RpcServer.caller().getUserName())))
                .map(token -> whole.toBuilder().setClientToAmToken(token).build())
                .orElse(whole);
    }

    /** With Hadoop's stand-ins, since its clients expect every field. */
    private static ApplicationReportProto masked(ApplicationReportProto whole) {
        ResourceProto unknown =
                ResourceProto.newBuilder().setMemory(-1).setVirtualCores(-1).build();
        return whole.toBuilder()
                .clearLogAggregationStatus()
                .clearAmRmToken()
                .setCurrentApplicationAttemptId(ApplicationAttemptIdProto.newBuilder()
                        .setApplicationId(whole.getApplicationId())
                        .setAttemptId(-1))
                .setHost(UNAVAILABLE)
                .setRpcPort(-1)
                .setTrackingUrl(UNAVAILABLE)
                .setOriginalTrackingUrl(UNAVAILABLE)
                .setDiagnostics(UNAVAILABLE)
                .setProgress(0)
                .setAppResourceUsage(ApplicationResourceUsageReportProto.newBuilder()
                        .setNumUsedContainers(-1)
                        .setNumReservedContainers(-1)
                        .setUsedResources(unknown)
                        .setReservedResources(unknown)
                        .setNeededResources(unknown))
                .build();
    }

    private ApplicationReportProto application(ApplicationReport application, String caller) {
        MasterAddress address =
                application.attempt().map(ApplicationMessages::address).orElse(MasterAddress.NONE);
        ApplicationReportProto.Builder proto = ApplicationReportProto.newBuilder()
                .setApplicationId(Ids.proto(application.id()))
                .setUser(application.user())
                .setQueue(application.queue())
                .setName(application.name())
                .setApplicationType(application.type())
                .addAllApplicationTags(application.tags())
                .setPriority(Messages.priority(application.priority()))
                .setUnmanagedApplication(application.isUnmanaged())
                .setYarnApplicationState(
                        YarnApplicationStateProto.valueOf(application.state().name()))
                .setFinalApplicationStatus(FinalApplicationStatusProto.valueOf("APP_" + application.finalStatus()))
                .setProgress(application.progress())
                .setDiagnostics(application.diagnostics())
                .setHost(host(address))
                .setRpcPort(address.rpcPort())
                .setTrackingUrl(TrackingUrls.shown(application, links).orElse(UNAVAILABLE))
                .setOriginalTrackingUrl(
                        TrackingUrls.original(application, links).orElse(UNAVAILABLE))
                .setSubmitTime(application.submittedAt())
                .setStartTime(application.submittedAt())
                .setLaunchTime(application.launchedAt())
                .setFinishTime(application.finishedAt())
                .setAppResourceUsage(usage(application))
                .setLogAggregationStatus(LogAggregationStatusProto.valueOf("LOG_" + application.logStatus()))
                .setAppNodeLabelExpression(label(application.partition()))
                .addAppTimeouts(lifetime(application));
        if (!application.isUnmanaged()) {
            proto.setAmNodeLabelExpression(label(application.masterPartition()));
        }
        application.attempt().ifPresent(attempt -> {
            proto.setCurrentApplicationAttemptId(Ids.proto(attempt.id()));
            if (application.isUnmanaged()
                    && attempt.state() == AttemptReport.State.LAUNCHED
                    && caller.equals(application.user())) {
                proto.setAmRmToken(secrets.issue(attempt.id()));
            }
        });
        return proto.build();
    }

    ApplicationAttemptReportProto attempt(AttemptReport attempt) {
        MasterAddress address = address(attempt);
        ApplicationAttemptReportProto.Builder proto = ApplicationAttemptReportProto.newBuilder()
                .setApplicationAttemptId(Ids.proto(attempt.id()))
                .setYarnApplicationAttemptState(
                        YarnApplicationAttemptStateProto.valueOf("APP_ATTEMPT_" + attempt.state()))
                .setHost(host(address))
                .setRpcPort(address.rpcPort())
                .setTrackingUrl(links.tracking(attempt.id().application()))
                .setOriginalTrackingUrl(originalTrackingUrl(address))
                .setDiagnostics(attempt.diagnostics())
                .setStartTime(attempt.startedAt())
                .setFinishTime(attempt.finishedAt());
        attempt.master().ifPresent(master -> proto.setAmContainerId(Ids.proto(master.id())));
        return proto.build();
    }

    ContainerReportProto container(ContainerReport container) {
        Grant grant = container.grant();
        String node = links.node(grant.nodeHttpAddress());
        return ContainerReportProto.newBuilder()
                .setContainerId(Ids.proto(grant.id()))
                .setResource(resources.proto(grant.size()))
                .setNodeId(Ids.proto(grant.node()))
                .setNodeHttpAddress(node)
                .setLogUrl(node + "/ws/v1/node/containers/" + grant.id() + "/logs")
                .setPriority(Messages.priority(grant.priority()))
                .setCreationTime(grant.grantedAt())
                // As in Hadoop, whose readers of logs look for this state: whatever has not completed is running.
                .setContainerState(ContainerStateProto.C_RUNNING)
                .build();
    }

    /** Nothing answers at the address of a master that failed or was killed. */
    private static MasterAddress address(AttemptReport attempt) {
        boolean gone = attempt.state() == AttemptReport.State.FAILED || attempt.state() == AttemptReport.State.KILLED;
        return gone ? MasterAddress.NONE : attempt.address();
    }

    private static String host(MasterAddress address) {
        return address.equals(MasterAddress.NONE) ? UNAVAILABLE : address.host();
    }

    private static String originalTrackingUrl(MasterAddress address) {
        return address.trackingUrl().isBlank()
                ? UNAVAILABLE
                : address.trackingUrl().strip();
    }

    private static String label(Optional<String> partition) {
        return partition
                .map(name -> name.isEmpty() ? NodeLabel.DEFAULT_NODE_LABEL_PARTITION : name)
                .orElse(NodeLabel.NODE_LABEL_EXPRESSION_NOT_SET);
    }

    private ApplicationResourceUsageReportProto usage(ApplicationReport application) {
        Usage usage = application.usage();
        ApplicationResourceUsageReportProto.Builder proto = ApplicationResourceUsageReportProto.newBuilder()
                .setNumUsedContainers(usage.containers())
                .setNumReservedContainers(usage.reservedContainers())
                .setUsedResources(resources.proto(usage.used()))
                .setReservedResources(resources.proto(usage.reserved()))
                .setNeededResources(resources.proto(usage.used().plus(usage.reserved())))
                .setMemorySeconds(application.resourceSeconds().memory())
                .setVcoreSeconds(application.resourceSeconds().vcores())
                .setPreemptedMemorySeconds(application.preemptedSeconds().memory())
                .setPreemptedVcoreSeconds(application.preemptedSeconds().vcores())
                .setQueueUsagePercentage((float) (application.queueShare() * 100))
                .setClusterUsagePercentage((float) (application.clusterShare() * 100));
        resources
                .types()
                .named(application.resourceSeconds())
                .forEach((type, seconds) -> proto.addApplicationResourceUsageMap(
                        StringLongMapProto.newBuilder().setKey(type).setValue(seconds)));
        resources
                .types()
                .named(application.preemptedSeconds())
                .forEach((type, seconds) -> proto.addApplicationPreemptedResourceUsageMap(
                        StringLongMapProto.newBuilder().setKey(type).setValue(seconds)));
        return proto.build();
    }

    private AppTimeoutsMapProto lifetime(ApplicationReport application) {
        ApplicationTimeoutProto.Builder timeout = ApplicationTimeoutProto.newBuilder()
                .setApplicationTimeoutType(ApplicationTimeoutTypeProto.APP_TIMEOUT_LIFETIME);
        if (application.expiresAt() == 0) {
            timeout.setExpireTime("UNLIMITED").setRemainingTime(-1);
        } else {
            long remainingMillis =
                    application.state().isFinal() ? 0 : Math.max(0, application.expiresAt() - clock.millis());
            timeout.setExpireTime(Times.formatISO8601(application.expiresAt()))
                    .setRemainingTime(TimeUnit.MILLISECONDS.toSeconds(remainingMillis));
        }
        return AppTimeoutsMapProto.newBuilder()
                .setApplicationTimeoutType(timeout.getApplicationTimeoutType())
                .setApplicationTimeout(timeout)
                .build();
    }
}
