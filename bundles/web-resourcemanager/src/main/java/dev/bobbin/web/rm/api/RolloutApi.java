package dev.bobbin.web.rm.api;

import dev.bobbin.client.model.RolloutInfo;
import dev.bobbin.resourcemanager.rollout.DeviceRollouts;
import dev.bobbin.resourcemanager.rollout.RolloutReport;
import dev.bobbin.resourcemanager.rollout.RolloutTarget;
import dev.bobbin.web.http.HttpCall;
import dev.bobbin.web.http.HttpError;
import dev.bobbin.web.http.Reply;
import dev.bobbin.web.http.Route;
import java.io.IOException;
import java.util.List;
import java.util.Locale;

/** Shows and changes the device plugins that the nodes should have. */
record RolloutApi(DeviceRollouts rollouts) {
    static final List<String> EVERYWHERE = List.of(RolloutTarget.ALL);

    List<Route> routes() {
        return List.of(
                Route.get("/api/v1/rollouts", call -> describe(rollouts.reports())),
                Route.forAdministrators("POST", "/api/v1/rollouts", this::install),
                Route.forAdministrators(
                        "DELETE",
                        "/api/v1/rollouts/{name}",
                        call -> describe(rollouts.remove(call.path("name"), nodes(call), PolicyApi.request(call)))));
    }

    private Reply install(HttpCall call) throws IOException {
        return new Reply.Value(describe(rollouts.install(
                PolicyApi.jarOf(call), nodes(call), call.flag("allow-fewer-devices", false), PolicyApi.request(call))));
    }

    private static List<String> nodes(HttpCall call) {
        List<String> names = call.list("nodes");
        if (names.isEmpty() && !call.all("nodes").isEmpty()) {
            throw HttpError.badRequest("'nodes' names no node. Write all, or leave it out.");
        }
        return names.isEmpty() ? EVERYWHERE : names;
    }

    private static Reply describe(List<RolloutReport> reports) {
        return new Reply.Value(reports.stream().map(RolloutApi::describe).toList());
    }

    private static RolloutInfo describe(RolloutReport report) {
        return new RolloutInfo(
                report.bundle(),
                report.plugins(),
                report.version(),
                report.state(),
                report.scope(),
                report.at(),
                report.request().who(),
                report.request().reason(),
                report.cause(),
                report.isSettled(),
                report.nodes().stream()
                        .map(row -> new RolloutInfo.Node(
                                row.node(),
                                row.stage().name().toLowerCase(Locale.ROOT),
                                row.wanted(),
                                row.running(),
                                row.devices(),
                                row.detail()))
                        .toList());
    }
}
