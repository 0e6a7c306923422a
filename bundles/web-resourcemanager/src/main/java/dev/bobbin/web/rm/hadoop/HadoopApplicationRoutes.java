package dev.bobbin.web.rm.hadoop;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.bobbin.api.cluster.ApplicationId;
import dev.bobbin.api.cluster.ContainerId;
import dev.bobbin.cluster.ClusterLoop;
import dev.bobbin.cluster.protocol.AccessControl;
import dev.bobbin.cluster.report.ApplicationReport;
import dev.bobbin.cluster.report.AttemptReport;
import dev.bobbin.cluster.report.VisibleApplication;
import dev.bobbin.config.Configuration;
import dev.bobbin.config.Links;
import dev.bobbin.resourcemanager.service.Listings;
import dev.bobbin.web.http.HttpCall;
import dev.bobbin.web.http.HttpError;
import dev.bobbin.web.http.Json;
import dev.bobbin.web.http.Reply;
import dev.bobbin.web.http.Route;
import dev.bobbin.web.rm.access.Permissions;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Reports on applications, their attempts and their containers. */
final class HadoopApplicationRoutes {
    private final ClusterLoop loop;
    private final Permissions permissions;
    private final Links links;
    private final boolean listsOnlyViewable;

    HadoopApplicationRoutes(ClusterLoop loop, Permissions permissions, Configuration configuration) {
        this.loop = loop;
        this.permissions = permissions;
        links = Links.of(configuration);
        listsOnlyViewable = configuration.settings().flag(Permissions.FILTERS_LISTS, false);
    }

    List<Route> routes() {
        String attempt = "/apps/{id}/appattempts/{attempt}";
        return List.of(
                Route.get("/apps", this::applications),
                Route.get("/appstatistics", this::statistics),
                Route.get("/apps/{id}", this::application),
                Route.get("/apps/{id}/state", call -> state(sighted(call).application())),
                Route.get("/apps/{id}/queue", call -> queue(sighted(call).application())),
                Route.get("/apps/{id}/priority", call -> priority(sighted(call).application())),
                Route.get(
                        "/apps/{id}/timeouts",
                        call -> new Reply.Document(
                                "timeouts", Json.listed("timeout", Stream.of(format().lifetime(viewed(call)))))),
                Route.get("/apps/{id}/timeouts/LIFETIME", call -> lifetime(viewed(call))),
                Route.get("/apps/{id}/appattempts", this::attempts),
                Route.get(
                        attempt,
                        call -> new Reply.Document("appAttempt", format().describeAlone(attempt(call, viewed(call))))),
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
        ApplicationFilter filter = new ApplicationFilter(call);
        HadoopSelection selection = new HadoopSelection(call);
        Listings listings = new Listings(loop);
        Stream<VisibleApplication> wanted = filter.select(listings.applications(permissions.subject(call))
                .filter(each -> each.isViewable() || !listsOnlyViewable));
        return new Reply.Document("apps", Json.listed("app", describe(listings.explained(wanted), selection)));
    }

    private Reply application(HttpCall call) {
        return new Reply.Document(
                "app",
                describe(Stream.of(sighted(call)), new HadoopSelection(call))
                        .findFirst()
                        .orElseThrow());
    }

    private Stream<ObjectNode> describe(Stream<VisibleApplication> applications, HadoopSelection selection) {
        HadoopApplications format = format();
        return new Listings(loop)
                .inSlices(applications, (kernel, each) -> Optional.of(selection.detail(each, kernel.reports())))
                .map(each -> format.describe(each).remove(selection.unwanted()));
    }

    private Reply statistics(HttpCall call) {
        List<String> types = call.list("applicationTypes");
        if (types.size() > 1) {
            throw HttpError.badRequest(
                    "# of applicationTypes = " + types.size() + ", we temporarily support at most one applicationType");
        }
        ApplicationFilter.requireAmong(ApplicationFilter.STATES, call.list("states"), "application-state");
        String type = types.isEmpty() ? "*" : types.get(0).toLowerCase(Locale.ROOT);
        Map<String, Long> counts = new Listings(loop)
                .applications(Optional.empty())
                .map(VisibleApplication::application)
                .filter(application -> type.equals("*") || application.type().equalsIgnoreCase(type))
                .collect(
                        Collectors.groupingBy(application -> application.state().name(), Collectors.counting()));
        List<String> states = call.list("states").isEmpty() ? ApplicationFilter.STATES : call.list("states");
        return new Reply.Document(
                "appStatInfo",
                Json.listed(
                        "statItem",
                        states.stream()
                                .map(state -> state.toUpperCase(Locale.ROOT))
                                .distinct()
                                .map(state -> Json.object()
                                        .put("state", state)
                                        .put("type", type)
                                        .put("count", counts.getOrDefault(state, 0L)))));
    }

    private Reply attempts(HttpCall call) {
        ApplicationReport application = viewed(call);
        HadoopApplications format = format();
        return new Reply.Document(
                "appAttempts",
                Json.listed(
                        "appAttempt",
                        attemptsOf(application).map(attempt -> format.describe(attempt, application.user()))));
    }

    private Stream<AttemptReport> attemptsOf(ApplicationReport application) {
        return loop.call(kernel -> kernel.reports().attempts(application.id())).stream();
    }

    private AttemptReport attempt(HttpCall call, ApplicationReport application) {
        return attemptsOf(application)
                .filter(attempt -> attempt.id().toString().equals(call.path("attempt")))
                .findFirst()
                .orElseThrow(() -> HttpError.notFound("app attempt with id: " + call.path("attempt") + " not found"));
    }

    /** The live attempt holds all of the application's containers, those that it inherited too. */
    private Stream<ObjectNode> containers(HttpCall call) {
        ApplicationReport application = viewed(call);
        HadoopApplications format = format();
        return attempt(call, application).state().isFinal()
                ? Stream.empty()
                : loop.call(kernel -> kernel.reports().containers(application.id())).stream()
                        .map(container -> format.describe(container.grant(), application.user()));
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
        return new HadoopApplications(
                links, loop.call(kernel -> kernel.reports().cluster()));
    }

    private VisibleApplication sighted(HttpCall call) {
        return new Listings(loop)
                .application(id(call), permissions.subject(call))
                .orElseThrow(() -> unknown(call));
    }

    private ApplicationReport viewed(HttpCall call) {
        return require(call, AccessControl.Right.VIEW);
    }

    ApplicationReport require(HttpCall call, AccessControl.Right right) {
        return permissions.require(call, right, id(call), () -> unknown(call));
    }

    private static HttpError unknown(HttpCall call) {
        return HttpError.notFound("app with id: " + call.path("id") + " not found");
    }

    private static ApplicationId id(HttpCall call) {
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
