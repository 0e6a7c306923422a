package dev.bobbin.web.rm.api;

import dev.bobbin.api.cluster.ApplicationId;
import dev.bobbin.api.cluster.NodeId;
import dev.bobbin.api.resource.ResourceTypes;
import dev.bobbin.api.resource.Resources;
import dev.bobbin.api.view.Refusal;
import dev.bobbin.client.model.ApplicationInfo;
import dev.bobbin.client.model.ApplicationPage;
import dev.bobbin.client.model.AttemptInfo;
import dev.bobbin.client.model.ContainerInfo;
import dev.bobbin.client.model.EndedContainersInfo;
import dev.bobbin.client.model.ExplanationInfo;
import dev.bobbin.client.model.RightsInfo;
import dev.bobbin.cluster.protocol.AccessControl;
import dev.bobbin.cluster.report.ApplicationReport;
import dev.bobbin.cluster.report.ApplicationStatus;
import dev.bobbin.cluster.report.ContainerReport;
import dev.bobbin.cluster.report.EndedContainer;
import dev.bobbin.cluster.report.EndedContainers;
import dev.bobbin.cluster.report.HeldRoom;
import dev.bobbin.cluster.report.Wait;
import dev.bobbin.kernel.protocol.Grant;
import dev.bobbin.kernel.protocol.NodeSpec;
import dev.bobbin.kernel.protocol.Usage;
import dev.bobbin.resourcemanager.client.AccessChecks;
import dev.bobbin.resourcemanager.client.ApplicationControl;
import dev.bobbin.resourcemanager.client.ApplicationFilter;
import dev.bobbin.resourcemanager.client.ApplicationReports;
import dev.bobbin.resourcemanager.client.ClusterReports;
import dev.bobbin.resourcemanager.client.Requester;
import dev.bobbin.resourcemanager.client.VisibleApplication;
import dev.bobbin.web.http.HttpCall;
import dev.bobbin.web.http.HttpError;
import dev.bobbin.web.http.Reply;
import dev.bobbin.web.http.Route;
import dev.bobbin.web.rm.access.Requesters;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.OptionalLong;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Our own views of applications. */
record ApplicationApi(
        ApplicationReports reports, ApplicationControl control, AccessChecks access, ClusterReports cluster) {
    private static final int LARGEST_PAGE = 1000;

    List<Route> routes() {
        return List.of(
                Route.get("/api/v1/apps", this::applications),
                Route.get("/api/v1/search", this::search),
                Route.get("/api/v1/apps/{id}", this::application),
                Route.get("/api/v1/apps/{id}/attempts", this::attempts),
                Route.get("/api/v1/apps/{id}/containers", this::containers),
                Route.get("/api/v1/apps/{id}/ended-containers", this::endedContainers),
                Route.get("/api/v1/apps/{id}/rights", this::rights),
                Route.get("/api/v1/apps/{id}/nodes", this::nodesUsed),
                Route.get("/api/v1/apps/{id}/waits", this::waits),
                Route.forUsers("POST", "/api/v1/apps/{id}/kill", this::kill));
    }

    static ApplicationId id(HttpCall call) {
        return call.path("id", ApplicationId::parse);
    }

    private Reply applications(HttpCall call) {
        return new Reply.Value(reports.list(Requesters.of(call), ApplicationFilter.ALL)
                .map(this::describe)
                .iterator());
    }

    private Reply search(HttpCall call) {
        ApplicationReports.SearchResult found = reports.search(
                Requesters.of(call),
                ApplicationFilter.ALL
                        .states(call.list("states"))
                        .anyOf(
                                statuses(call),
                                (application, status) ->
                                        ApplicationStatus.of(application).name().equals(status))
                        .containing(call.text("text").orElse("")),
                call.number("offset", 0, 0),
                Math.min(call.number("limit", 50, 1), LARGEST_PAGE));
        return new Reply.Value(new ApplicationPage(
                found.total(), found.page().stream().map(this::describe).toList()));
    }

    private static List<String> statuses(HttpCall call) {
        List<String> known =
                Stream.of(ApplicationStatus.values()).map(Enum::name).toList();
        List<String> wanted = call.list("status").stream()
                .map(status -> status.toUpperCase(Locale.ROOT))
                .toList();
        if (!known.containsAll(wanted)) {
            throw HttpError.badRequest("status must be among " + known + ", not " + wanted);
        }
        return wanted;
    }

    private Reply rights(HttpCall call) {
        Requester requester = Requesters.of(call);
        return new Reply.Value(new RightsInfo(
                reports.application(requester, id(call)).isViewable(),
                access.may(requester, AccessControl.Right.MODIFY, id(call))));
    }

    private Reply application(HttpCall call) {
        return new Reply.Value(describe(reports.application(Requesters.of(call), id(call))));
    }

    private Reply waits(HttpCall call) {
        VisibleApplication application = reports.application(Requesters.of(call), id(call));
        List<Wait> waits = reports.waits(Requesters.of(call), id(call));
        return new Reply.Value(new ExplanationInfo(
                describe(application), waits.stream().map(this::describe).toList()));
    }

    private Reply attempts(HttpCall call) {
        return new Reply.Value(reports.attempts(Requesters.of(call), id(call)).stream()
                .map(attempt -> new AttemptInfo(
                        attempt.id().toString(),
                        attempt.state().name(),
                        attempt.master().map(master -> master.id().toString()).orElse(""),
                        attempt.master().map(master -> master.node().toString()).orElse(""),
                        attempt.startedAt(),
                        attempt.finishedAt(),
                        attempt.diagnostics()))
                .toList());
    }

    private Reply containers(HttpCall call) {
        List<ContainerReport> containers = reports.containers(Requesters.of(call), id(call));
        ResourceTypes types = cluster.resourceTypes();
        return new Reply.Value(containers.stream()
                .limit(call.number("limit", Long.MAX_VALUE, 1))
                .map(container -> {
                    Grant grant = container.grant();
                    return new ContainerInfo(
                            grant.id().toString(),
                            grant.node().toString(),
                            types.named(grant.size()),
                            grant.isMaster(),
                            container.isRunning(),
                            grant.grantedAt());
                })
                .iterator());
    }

    private Reply endedContainers(HttpCall call) {
        EndedContainers ended = reports.endedContainers(Requesters.of(call), id(call));
        return new Reply.Value(new EndedContainersInfo(
                ended.kept().stream().map(this::describe).toList(),
                ClusterApi.byName(ended.counts()),
                ended.isPartial()));
    }

    private EndedContainersInfo.Ended describe(EndedContainer container) {
        return new EndedContainersInfo.Ended(
                container.id().toString(),
                container.node().toString(),
                cluster.resourceTypes().named(container.size()),
                container.isMaster(),
                container.grantedAt(),
                container.endedAt(),
                container.outcome().name(),
                container.exitStatus(),
                container.cause(),
                container.preemptedFor().map(ApplicationId::toString).orElse(""));
    }

    private Reply nodesUsed(HttpCall call) {
        return new Reply.Value(reports.nodesUsed(Requesters.of(call), id(call)).stream()
                .map(NodeSpec::httpAddress)
                .toList());
    }

    private Reply kill(HttpCall call) {
        Requester requester = Requesters.of(call);
        String who =
                requester.channel() == Requester.Channel.ADMIN_TOKEN ? "the administrator" : "user " + requester.name();
        control.kill(requester, id(call), "Killed by " + who + ", from " + requester.address() + ".");
        return application(call);
    }

    /** Whoever may not view it learns its name, owner, queue, state and times. */
    private ApplicationInfo describe(VisibleApplication visible) {
        ResourceTypes types = cluster.resourceTypes();
        ApplicationReport application = visible.application();
        Usage usage = visible.isViewable() ? application.usage() : Usage.NONE;
        return new ApplicationInfo(
                application.id().toString(),
                application.name(),
                application.user(),
                application.queue(),
                application.type(),
                application.state().name(),
                application.finalStatus().name(),
                visible.isViewable() ? application.progress() : 0,
                usage.containers(),
                types.named(usage.used()),
                types.named(usage.pending()),
                application.submittedAt(),
                application.finishedAt(),
                visible.isViewable() ? application.diagnostics() : "",
                ApplicationStatus.of(application).name(),
                !visible.isViewable());
    }

    private ExplanationInfo.Wait describe(Wait wait) {
        ResourceTypes types = cluster.resourceTypes();
        Refusal refusal = wait.refusal();
        Function<Resources, Map<String, Long>> figures = switch (refusal.reason()) {
            case NO_ROOM, NODE_FULL, QUEUE_MAXIMUM, USER_LIMIT, QUEUE_MASTER_LIMIT, USER_MASTER_LIMIT -> types::named;
            case QUEUE_APPLICATION_LIMIT, USER_APPLICATION_LIMIT -> count -> Map.of("applications", count.get(0));
            default -> none -> Map.of();
        };
        return new ExplanationInfo.Wait(
                refusal.outlook().name(),
                refusal.reason().name(),
                wait.isMaster(),
                wait.priority(),
                wait.partition(),
                types.named(wait.shape()),
                wait.count(),
                wait.reserved(),
                refusal.subject(),
                figures.apply(refusal.used()),
                figures.apply(refusal.limit()),
                refusal.setting(),
                orNull(wait.expectedStart()),
                wait.hold().map(this::describe).orElse(null),
                wait.text());
    }

    private ExplanationInfo.HeldFor describe(HeldRoom hold) {
        return new ExplanationInfo.HeldFor(
                hold.holder().toString(),
                cluster.resourceTypes().named(hold.room()),
                hold.nodeCount(),
                hold.nodes().stream().map(NodeId::toString).toList(),
                orNull(hold.until()));
    }

    private static @Nullable Long orNull(OptionalLong time) {
        return time.isPresent() ? time.getAsLong() : null;
    }
}
