package dev.bobbin.hadoop.rm.client;

import dev.bobbin.api.cluster.ApplicationId;
import dev.bobbin.api.cluster.AttemptId;
import dev.bobbin.api.cluster.ContainerId;
import dev.bobbin.api.queue.User;
import dev.bobbin.cluster.ClusterLoop;
import dev.bobbin.cluster.report.AttemptReport;
import dev.bobbin.cluster.report.ContainerReport;
import dev.bobbin.cluster.report.VisibleApplication;
import dev.bobbin.hadoop.wire.Ids;
import dev.bobbin.resourcemanager.service.Listings;
import java.util.List;
import java.util.stream.Stream;
import org.apache.hadoop.yarn.exceptions.ContainerNotFoundException;
import org.apache.hadoop.yarn.exceptions.YarnException;
import org.apache.hadoop.yarn.proto.YarnServiceProtos.ApplicationsRequestScopeProto;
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

/**
 * The calls that report on applications, attempts and containers.
 *
 * @param listsOnlyViewable whether lists leave out what the caller may not view, whatever scope it asks for
 */
record ApplicationQueries(ClusterLoop kernel, Guard guard, ApplicationMessages messages, boolean listsOnlyViewable) {
    GetApplicationReportResponseProto application(GetApplicationReportRequestProto request) {
        ApplicationId id = Ids.of(request.getApplicationId());
        User caller = guard.callers().current();
        VisibleApplication sighting =
                new Listings(kernel).application(id, guard.callers().subject()).orElseThrow(() -> Lookups.unknown(id));
        return GetApplicationReportResponseProto.newBuilder()
                .setApplicationReport(messages.application(sighting, caller))
                .build();
    }

    GetApplicationsResponseProto applications(GetApplicationsRequestProto request) {
        User caller = guard.callers().current();
        ApplicationFilter filter = new ApplicationFilter(request, caller.name());
        boolean listsAll = !listsOnlyViewable && request.getScope() != ApplicationsRequestScopeProto.VIEWABLE;
        Listings listings = new Listings(kernel);
        Stream<VisibleApplication> wanted = listings.applications(
                        guard.callers().subject())
                .filter(sighting -> (listsAll || sighting.isViewable()) && filter.test(sighting.application()))
                .limit(filter.limit());
        return GetApplicationsResponseProto.newBuilder()
                .addAllApplications(listings.explained(wanted)
                        .map(sighting -> messages.application(sighting, caller))
                        .toList())
                .build();
    }

    GetApplicationAttemptReportResponseProto attempt(GetApplicationAttemptReportRequestProto request) {
        AttemptId id = Ids.of(request.getApplicationAttemptId());
        return GetApplicationAttemptReportResponseProto.newBuilder()
                .setApplicationAttemptReport(
                        messages.attempt(guard.view(id.application(), k -> Lookups.attempt(k, id))))
                .build();
    }

    GetApplicationAttemptsResponseProto attempts(GetApplicationAttemptsRequestProto request) {
        ApplicationId id = Ids.of(request.getApplicationId());
        List<AttemptReport> attempts = guard.view(
                id, k -> k.reports().attempts(Lookups.application(k, id).id()));
        return GetApplicationAttemptsResponseProto.newBuilder()
                .addAllApplicationAttempts(
                        attempts.stream().map(messages::attempt).toList())
                .build();
    }

    GetContainerReportResponseProto container(GetContainerReportRequestProto request) throws YarnException {
        ContainerId id = Ids.of(request.getContainerId());
        List<ContainerReport> containers = guard.view(id.application(), k -> {
            Lookups.attempt(k, id.attempt());
            return k.reports().containers(id.application());
        });
        ContainerReport container = containers.stream()
                .filter(candidate -> candidate.grant().id().equals(id))
                .findFirst()
                .orElseThrow(() -> new ContainerNotFoundException("The container " + id + " is unknown, or has ended"));
        return GetContainerReportResponseProto.newBuilder()
                .setContainerReport(messages.container(container))
                .build();
    }

    /** The live attempt holds all of the application's containers, those that it inherited too. */
    GetContainersResponseProto containers(GetContainersRequestProto request) {
        AttemptId id = Ids.of(request.getApplicationAttemptId());
        List<ContainerReport> containers = guard.view(
                id.application(),
                k -> Lookups.attempt(k, id).state().isFinal()
                        ? List.of()
                        : k.reports().containers(id.application()));
        return GetContainersResponseProto.newBuilder()
                .addAllContainers(containers.stream().map(messages::container).toList())
                .build();
    }
}
