package dev.bobbin.web.rm.api;

import dev.bobbin.api.queue.User;
import dev.bobbin.api.resource.GpuNeeds;
import dev.bobbin.api.resource.ResourceType;
import dev.bobbin.api.resource.ResourceTypes;
import dev.bobbin.api.resource.Resources;
import dev.bobbin.client.FitRequest;
import dev.bobbin.client.model.FitInfo;
import dev.bobbin.cluster.report.FitQuery;
import dev.bobbin.cluster.report.FitReport;
import dev.bobbin.resourcemanager.client.ApplicationReports;
import dev.bobbin.resourcemanager.client.ClusterReports;
import dev.bobbin.web.http.HttpCall;
import dev.bobbin.web.http.HttpError;
import dev.bobbin.web.http.Reply;
import dev.bobbin.web.http.Route;
import dev.bobbin.web.rm.access.Requesters;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Answers whether a job would fit. */
record FitApi(ApplicationReports reports, ClusterReports cluster) {
    private static final Pattern GROUP = Pattern.compile("(\\d{1,9})(?::(.*))?", Pattern.DOTALL);

    List<Route> routes() {
        return List.of(Route.get("/api/v1/fit", this::fit));
    }

    private Reply fit(HttpCall call) {
        ResourceTypes types = cluster.resourceTypes();
        String name = call.text("user")
                .map(String::strip)
                .filter(text -> !text.isEmpty())
                .orElseThrow(() -> HttpError.badRequest("Name the user who would submit the job: user=NAME"));
        Optional<Resources> master = call.text("master").map(size -> size(size, types));
        List<FitQuery.Group> groups = call.all("containers").stream()
                .map(group -> group(group, types))
                .toList();
        if (master.isEmpty() && groups.isEmpty()) {
            throw HttpError.badRequest("Describe the job, as in containers=10:memory-mb=2048,vcores=2");
        }
        GpuNeeds needs = gpuNeeds(call);
        if (!needs.isNone()
                && Stream.concat(master.stream(), groups.stream().map(FitQuery.Group::size))
                        .allMatch(size ->
                                types.gpus().devices(size) == 0 && types.gpus().thousandths(size) == 0)) {
            throw HttpError.badRequest(
                    "The job says which GPUs it needs, but none of its sizes has " + ResourceType.GPU + ".");
        }
        FitQuery query = new FitQuery(
                User.named(name), call.text("queue").orElse("").strip(), call.text("label"), master, groups, needs);
        FitReport report = reports.fit(Requesters.of(call), query);
        return new Reply.Value(describe(report, name, types));
    }

    private static GpuNeeds gpuNeeds(HttpCall call) {
        try {
            return GpuNeeds.of(call.all("tag"));
        } catch (IllegalArgumentException e) {
            throw HttpError.badRequest("In the job's tags, " + e.getMessage() + ".");
        }
    }

    private static FitQuery.Group group(String text, ResourceTypes types) {
        Matcher group = GROUP.matcher(text.strip());
        if (!group.matches()) {
            throw HttpError.badRequest(
                    "containers must be COUNT:SIZE, such as 10:memory-mb=2048,vcores=2, not '" + text + "'");
        }
        return new FitQuery.Group(
                size(Objects.requireNonNullElse(group.group(2), ""), types), Integer.parseInt(group.group(1)));
    }

    private static Resources size(String text, ResourceTypes types) {
        try {
            return types.parse(text, FitRequest.DEFAULT_SIZE.min(types.maximum()));
        } catch (IllegalArgumentException e) {
            throw HttpError.badRequest("In the size '" + text + "', " + e.getMessage() + ".");
        }
    }

    private static FitInfo describe(FitReport report, String user, ResourceTypes types) {
        return new FitInfo(
                report.outcome().name(),
                report.cause(),
                user,
                report.queue(),
                report.master().map(types::named).orElse(null),
                IntStream.range(0, report.groups().size())
                        .mapToObj(index -> new FitInfo.Group(
                                types.named(report.groups().get(index).size()),
                                report.groups().get(index).count(),
                                report.largestNow().get(index)))
                        .toList(),
                types.named(report.total()));
    }
}
