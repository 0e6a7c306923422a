package dev.bobbin.web.rm.hadoop;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.bobbin.api.cluster.ApplicationId;
import dev.bobbin.api.cluster.ContainerId;
import dev.bobbin.cluster.protocol.AccessControl;
import dev.bobbin.cluster.report.ApplicationReport;
import dev.bobbin.cluster.report.AttemptReport;
import dev.bobbin.cluster.report.Blacklists;
import dev.bobbin.config.Links;
import dev.bobbin.kernel.protocol.KernelException;
import dev.bobbin.resourcemanager.client.AccessChecks;
import dev.bobbin.resourcemanager.client.ApplicationReports;
import dev.bobbin.resourcemanager.client.ClusterReports;
import dev.bobbin.resourcemanager.client.VisibleApplication;
import dev.bobbin.web.http.HttpCall;
import dev.bobbin.web.http.HttpError;
import dev.bobbin.web.http.Json;
import dev.bobbin.web.http.Reply;
import dev.bobbin.web.http.Route;
import dev.bobbin.web.rm.access.Requesters;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Reports on applications, their attempts and their containers. */
record HadoopApplicationRoutes(ApplicationReports reports, AccessChecks access, ClusterReports cluster, Links links) {
    private static final int MOST_ROWS_OF_ASKS = 10_000;

    List<Route> routes() {
        String attempt = "/apps/{id}/appattempts/{attempt}";
        return List.of(
                Route.get("/apps", this::applications),
                Route.get("/appstatistics", this::statistics),
                Route.get("/apps/{id}", this::application),
                Route.get("/apps/{id}/state", call -> state(visible(call).application())),
                Route.get("/apps/{id}/queue", call -> queue(visible(call).application())),
                Route.get("/apps/{id}/priority", call -> priority(visible(call).application())),
                Route.get(
                        "/apps/{id}/timeouts",
                        call -> new Reply.Document(
                                "timeouts", Json.listed("timeout", Stream.of(format().lifetime(viewed(call)))))),
                Route.get("/apps/{id}/timeouts/LIFETIME", call -> lifetime(viewed(call))),
                Route.get("/apps/{id}/appattempts", this::attempts),
                Route.get(attempt, call -> new Reply.Document("appAttempt", format().describeAlone(attempt(call)))),
                Route.get(
                        attempt + "/containers",
                        call -> Reply.Document.bare("containers", Json.listed("container", containers(call)))),
                Route.get(attempt + "/containers/{container}", this::container));
    }

    static Reply state(ApplicationReport application) {
        return Reply.Document.bare(
                "appstate", Json.object().put("state", application.state().name()));
    }

    static Reply queue(ApplicationReport application) {
        return Reply.Document.bare("appqueue", Json.object().put("queue", application.queue()));
    }

    static Reply priority(ApplicationReport application) {
        return Reply.Document.bare("applicationpriority", Json.object().put("priority", application.priority()));
    }

    Reply lifetime(ApplicationReport application) {
        return new Reply.Document("timeout", format().lifetime(application));
    }

    private Reply applications(HttpCall call) {
        Stream<VisibleApplication> wanted = reports.list(Requesters.of(call), QueryParameters.filter(call));
        return new Reply.Document("apps", Json.listed("app", describe(wanted, call)));
    }

    private Reply application(HttpCall call) {
        return new Reply.Document(
                "app", describe(Stream.of(visible(call)), call).findFirst().orElseThrow());
    }

    private Stream<ObjectNode> describe(Stream<VisibleApplication> applications, HttpCall call) {
        List<String> unwanted = QueryParameters.deselected(call);
        HadoopApplications format = format();
        return reports.detailed(applications, unwanted.contains(QueryParameters.REQUESTS) ? 0 : MOST_ROWS_OF_ASKS)
                .map(each -> format.describe(each).remove(unwanted));
    }

    private Reply statistics(HttpCall call) {
        List<String> types = call.list("applicationTypes");
        if (types.size() > 1) {
            throw HttpError.badRequest(
                    "# of applicationTypes = " + types.size() + ", we temporarily support at most one applicationType");
        }
        List<String> named = QueryParameters.among(QueryParameters.STATES, call.list("states"), "application-state");
        String type = types.isEmpty() ? "*" : types.get(0).toLowerCase(Locale.ROOT);
        Map<String, Long> counts = reports.all()
                .filter(application -> type.equals("*") || application.type().equalsIgnoreCase(type))
                .collect(
                        Collectors.groupingBy(application -> application.state().name(), Collectors.counting()));
        List<String> states = named.isEmpty() ? QueryParameters.STATES : named;
        Stream<ObjectNode> items = states.stream()
                .distinct()
                .map(state -> Json.object()
                        .put("state", state)
                        .put("type", type)
                        .put("count", counts.getOrDefault(state, 0L)));
        return new Reply.Document("appStatInfo", Json.listed("statItem", items));
    }

    private Reply attempts(HttpCall call) {
        ApplicationReport application = viewed(call);
        HadoopApplications format = format();
        Blacklists blacklists = reports.blacklists(Requesters.of(call), id(call));
        return new Reply.Document(
                "appAttempts",
                Json.listed(
                        "appAttempt",
                        attemptsOf(call).map(attempt -> format.describe(attempt, application.user(), blacklists))));
    }

    private Stream<AttemptReport> attemptsOf(HttpCall call) {
        return reports.attempts(Requesters.of(call), id(call)).stream();
    }

    private AttemptReport attempt(HttpCall call) {
        return attemptsOf(call)
                .filter(attempt -> attempt.id().toString().equals(call.path("attempt")))
                .findFirst()
                .orElseThrow(() -> HttpError.notFound("app attempt with id: " + call.path("attempt") + " not found"));
    }

    private Stream<ObjectNode> containers(HttpCall call) {
        String owner = viewed(call).user();
        HadoopApplications format = format();
        return reports.containers(Requesters.of(call), attempt(call).id()).stream()
                .map(container -> format.describe(container.grant(), owner));
    }

    private Reply container(HttpCall call) {
        String id = call.path("container", ContainerId::parse).toString();
        return new Reply.Document(
                "container",
                containers(call)
                        .filter(container ->
                                container.get("containerId").asText().equals(id))
                        .findFirst()
                        .orElseThrow(() -> HttpError.notFound("container with id: " + id + " not found")));
    }

    private HadoopApplications format() {
        return new HadoopApplications(links, cluster.cluster());
    }

    private VisibleApplication visible(HttpCall call) {
        return reports.application(Requesters.of(call), id(call));
    }

    private ApplicationReport viewed(HttpCall call) {
        return access.require(Requesters.of(call), AccessControl.Right.VIEW, id(call));
    }

    /** Has an action say in Hadoop's words that an application is unknown. */
    static Route.Action inHadoopsWords(Route.Action action) {
        return call -> {
            try {
                return action.answer(call);
            } catch (KernelException refusal) {
                throw refusal.fault() == KernelException.Fault.UNKNOWN_APPLICATION
                        ? HttpError.notFound("app with id: " + call.path("id") + " not found")
                        : refusal;
            }
        };
    }

    static ApplicationId id(HttpCall call) {
        String text = call.path("id");
        if (!text.startsWith("application_")) {
            throw HttpError.badRequest("Invalid ApplicationId prefix: " + text
                    + ". The valid ApplicationId should start with prefix application");
        }
        try {
            return ApplicationId.parse(text);
        } catch (IllegalArgumentException e) {
            throw HttpError.badRequest("Invalid ApplicationId: " + text);
        }
    }
}
