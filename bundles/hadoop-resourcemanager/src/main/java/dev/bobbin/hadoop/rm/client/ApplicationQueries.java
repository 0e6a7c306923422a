package dev.bobbin.hadoop.rm.client;

import dev.bobbin.cluster.report.ApplicationReport;
import dev.bobbin.cluster.report.AttemptReport;
import dev.bobbin.cluster.report.ContainerReport;
import dev.bobbin.hadoop.rm.calls.CallTable;
import dev.bobbin.hadoop.rm.calls.RpcCaller;
import dev.bobbin.hadoop.wire.Ids;
import dev.bobbin.resourcemanager.client.ApplicationFilter;
import dev.bobbin.resourcemanager.client.ApplicationReports;
import dev.bobbin.resourcemanager.client.Requester;
import dev.bobbin.resourcemanager.client.VisibleApplication;
import java.util.List;
import org.apache.hadoop.yarn.proto.YarnProtos.YarnApplicationStateProto;
import org.apache.hadoop.yarn.proto.YarnServiceProtos.GetApplicationAttemptReportRequestProto;
import org.apache.hadoop.yarn.proto.YarnServiceProtos.GetApplicationAttemptReportResponseProto;
import org.apache.hadoop.yarn.proto.YarnServiceProtos.GetApplicationAttemptsRequestProto;
import org.apache.hadoop.yarn.proto.YarnServiceProtos.GetApplicationAttemptsResponseProto;
import org.apache.hadoop.yarn.proto.YarnServiceProtos.GetApplicationReportRequestProto;
import org.apache.hadoop.yarn.proto.YarnServiceProtos.GetApplicationReportResponseProto;
import org.apache.hadoop.yarn.proto.YarnServiceProtos.GetApplicationsRequestProto;
import org.apache.hadoop.yarn.proto.YarnServiceProtos.GetApplicationsResponseProto;
import org.apache.hadoop.yarn.proto.YarnServiceProtos.GetContainerReportRequestProto;
import org.apache.hadoop.yarn.proto.YarnServiceProtos.GetContainerReportResponseProto;
import org.apache.hadoop.yarn.proto.YarnServiceProtos.GetContainersRequestProto;
import org.apache.hadoop.yarn.proto.YarnServiceProtos.GetContainersResponseProto;

/** The calls that report on applications, attempts and containers. */
record ApplicationQueries(ApplicationReports reports, ApplicationMessages messages) {
    void addTo(CallTable table) {
        table.on(GetApplicationReportRequestProto.class, this::application)
                .onList(GetApplicationsRequestProto.class, this::applications)
                .on(GetApplicationAttemptReportRequestProto.class, this::attempt)
                .on(GetApplicationAttemptsRequestProto.class, this::attempts)
                .on(GetContainerReportRequestProto.class, this::container)
                .onList(GetContainersRequestProto.class, this::containers);
    }

    private GetApplicationReportResponseProto application(GetApplicationReportRequestProto request) {
        Requester requester = RpcCaller.requester();
        VisibleApplication application = reports.application(requester, Ids.of(request.getApplicationId()));
        return GetApplicationReportResponseProto.newBuilder()
                .setApplicationReport(messages.application(application, requester))
                .build();
    }

    private GetApplicationsResponseProto applications(GetApplicationsRequestProto request) {
        Requester requester = RpcCaller.requester();
        return GetApplicationsResponseProto.newBuilder()
                .addAllApplications(reports.list(requester, filter(request, requester))
                        .map(application -> messages.application(application, requester))
                        .toList())
                .build();
    }

    private static ApplicationFilter filter(GetApplicationsRequestProto request, Requester requester) {
        ApplicationFilter scope = switch (request.getScope()) {
            case ALL -> ApplicationFilter.ALL;
            case VIEWABLE -> ApplicationFilter.ALL.onlyViewable();
            case OWN -> ApplicationFilter.ALL.users(List.of(requester.name()));
        };
        return scope.types(request.getApplicationTypesList())
                .states(request.getApplicationStatesList().stream()
                        .map(YarnApplicationStateProto::name)
                        .toList())
                .users(request.getUsersList())
                .names(request.hasName() ? List.of(request.getName()) : List.of())
                .anyOf(
                        request.getQueuesList(),
                        (application, queue) -> QueueQueries.isNamed(application.queue(), queue))
                .anyOf(
                        request.getApplicationTagsList(),
                        (application, tag) -> application.tags().contains(tag))
                .between(
                        ApplicationReport::submittedAt,
                        request.getStartBegin(),
                        request.hasStartEnd() ? request.getStartEnd() : Long.MAX_VALUE)
                .between(
                        ApplicationReport::finishedAt,
                        request.getFinishBegin(),
                        request.hasFinishEnd() ? request.getFinishEnd() : Long.MAX_VALUE)
                .first(request.hasLimit() ? Math.max(0, request.getLimit()) : Long.MAX_VALUE);
    }

    private GetApplicationAttemptReportResponseProto attempt(GetApplicationAttemptReportRequestProto request) {
        AttemptReport attempt = reports.attempt(RpcCaller.requester(), Ids.of(request.getApplicationAttemptId()));
        return GetApplicationAttemptReportResponseProto.newBuilder()
                .setApplicationAttemptReport(messages.attempt(attempt))
                .build();
    }

    private GetApplicationAttemptsResponseProto attempts(GetApplicationAttemptsRequestProto request) {
        List<AttemptReport> attempts = reports.attempts(RpcCaller.requester(), Ids.of(request.getApplicationId()));
        return GetApplicationAttemptsResponseProto.newBuilder()
                .addAllApplicationAttempts(
                        attempts.stream().map(messages::attempt).toList())
                .build();
    }

    private GetContainerReportResponseProto container(GetContainerReportRequestProto request) {
        ContainerReport container = reports.container(RpcCaller.requester(), Ids.of(request.getContainerId()));
        return GetContainerReportResponseProto.newBuilder()
                .setContainerReport(messages.container(container))
                .build();
    }

    private GetContainersResponseProto containers(GetContainersRequestProto request) {
        List<ContainerReport> containers =
                reports.containers(RpcCaller.requester(), Ids.of(request.getApplicationAttemptId()));
        return GetContainersResponseProto.newBuilder()
                .addAllContainers(containers.stream().map(messages::container).toList())
                .build();
    }
}
