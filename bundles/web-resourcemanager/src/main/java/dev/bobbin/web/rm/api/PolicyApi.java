package dev.bobbin.web.rm.api;

import dev.bobbin.api.plugin.PluginKind;
import dev.bobbin.api.settings.ConfigurationException;
import dev.bobbin.client.model.HistoryInfo;
import dev.bobbin.client.model.InstallPreviewInfo;
import dev.bobbin.client.model.PluginInfo;
import dev.bobbin.client.model.PolicyInfo;
import dev.bobbin.client.model.PolicyNames;
import dev.bobbin.client.model.RefreshInfo;
import dev.bobbin.client.model.SwapInfo;
import dev.bobbin.host.AvailablePlugin;
import dev.bobbin.host.PluginException;
import dev.bobbin.host.PluginHost;
import dev.bobbin.kernel.policy.PolicyReport;
import dev.bobbin.resourcemanager.history.ChangeRequest;
import dev.bobbin.resourcemanager.history.PolicyEvent;
import dev.bobbin.resourcemanager.policy.InstallPreview;
import dev.bobbin.resourcemanager.policy.PolicyKinds;
import dev.bobbin.resourcemanager.policy.PolicyManager;
import dev.bobbin.resourcemanager.policy.PolicyStatus;
import dev.bobbin.resourcemanager.policy.PolicySwap;
import dev.bobbin.resourcemanager.policy.PolicyVersions;
import dev.bobbin.resourcemanager.policy.RefreshResult;
import dev.bobbin.resourcemanager.rollout.DeviceRollouts;
import dev.bobbin.web.http.HttpCall;
import dev.bobbin.web.http.HttpError;
import dev.bobbin.web.http.PluginInfos;
import dev.bobbin.web.http.Reply;
import dev.bobbin.web.http.Route;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Shows and changes policies and plugins. */
record PolicyApi(PolicyManager policies, DeviceRollouts rollouts) {
    List<Route> routes() {
        return List.of(
                Route.get("/api/v1/policies", call -> inForce()),
                Route.get("/api/v1/policies/history", this::history),
                Route.get("/api/v1/plugins", call -> describe(policies.plugins())),
                Route.get(
                        "/api/v1/plugins/incidents",
                        call -> new Reply.Value(PluginInfos.incidents(policies.catalog()))),
                Route.forAdministrators(
                        "POST",
                        "/api/v1/plugins/{name}/reinstate",
                        call -> describe(policies.reinstate(call.path("name"), request(call)))),
                Route.forAdministrators("POST", "/api/v1/refresh", this::refresh),
                Route.forAdministrators("PUT", "/api/v1/policies/{kind}", this::use),
                Route.forAdministrators("POST", "/api/v1/policies/rollback", call -> rollback(Optional.empty(), call)),
                Route.forAdministrators("POST", "/api/v1/policies/{kind}/rollback", this::rollbackOfKind),
                Route.forAdministrators("POST", "/api/v1/plugins", this::install),
                Route.forAdministrators("POST", "/api/v1/plugins/dry-run", this::previewInstall),
                Route.forAdministrators("DELETE", "/api/v1/plugins/{name}", this::remove));
    }

    static PluginKind kind(HttpCall call) {
        return call.path("kind", PolicyKinds::parse);
    }

    private Reply inForce() {
        PolicyStatus status = policies.status();
        PolicyReport report = status.report();
        Function<PluginKind, String> name = kind -> report.policies().getOrDefault(kind, PolicyReport.FALLBACK);
        return new Reply.Value(new PolicyInfo(
                name.apply(PluginKind.SCHEDULER),
                name.apply(PluginKind.CALCULATOR),
                name.apply(PluginKind.PLACEMENT),
                name.apply(PluginKind.RANKER),
                status.admission().stream().map(PolicyEvent.Subject::name).toList(),
                report.queuePlan(),
                Stream.concat(report.failures().stream(), status.admissionFailures().stream())
                        .map(this::describe)
                        .toList(),
                status.abandonedThreads(),
                describe(status.versions()),
                ProbationApi.describe(policies.watch().report())));
    }

    /** The kernel knows policies by name alone. The history enters a failure under the same time. */
    private PolicyInfo.Failure describe(PolicyReport.Failure failure) {
        Optional<PolicyEvent> rollback = policies.history(Long.MAX_VALUE).stream()
                .filter(event -> event.at() == failure.at()
                        && event.action() == PolicyEvent.Action.ROLLBACK
                        && event.previous().name().equals(failure.name()))
                .findFirst();
        return new PolicyInfo.Failure(
                failure.kind().label(),
                failure.name(),
                failure.cause(),
                failure.at(),
                rollback.map(event -> event.previous().version()).orElse(null),
                rollback.map(event -> PolicyNames.exact(
                                event.subject().name(), event.subject().version()))
                        .orElse(null));
    }

    private static PolicyInfo.Versions describe(PolicyVersions versions) {
        Function<PolicyEvent.Subject, String> exact = policy -> PolicyNames.exact(policy.name(), policy.version());
        Function<List<PolicyEvent.Subject>, Map<String, String>> byKind =
                all -> all.stream().collect(Collectors.toMap(PolicyEvent.Subject::kind, exact));
        return new PolicyInfo.Versions(
                byKind.apply(versions.inForce()),
                versions.queueOwner().map(exact).orElse(PolicyReport.FALLBACK),
                byKind.apply(versions.rollbacks()),
                versions.revision());
    }

    private Reply use(HttpCall call) throws IOException {
        return new Reply.Value(describe(
                policies.use(kind(call), call.field("name").strip(), ProbationApi.accepted(call), request(call))));
    }

    private Reply rollbackOfKind(HttpCall call) throws IOException {
        String device = PluginKind.DEVICE.label();
        if (!call.path("kind").equalsIgnoreCase(device)) {
            return rollback(Optional.of(kind(call)), call);
        }
        DeviceRollouts.Return back = rollouts.rollBack(request(call));
        return new Reply.Value(List.of(
                new SwapInfo(device, back.bundle(), back.to(), back.bundle() + "@" + back.from(), "", 0, List.of())));
    }

    private Reply rollback(Optional<PluginKind> kind, HttpCall call) {
        return new Reply.Value(policies.rollback(kind, request(call)).stream()
                .map(PolicyApi::describe)
                .toList());
    }

    private Reply history(HttpCall call) {
        List<PolicyEvent> all = policies.history(Long.MAX_VALUE);
        long end = Math.max(0, all.size() - call.number("offset", 0, 0));
        long start = Math.max(0, end - call.number("limit", Long.MAX_VALUE, 1));
        call.setReplyHeader("X-Total-Count", all.size());
        return new Reply.Value(all.subList((int) start, (int) end).stream()
                .map(PolicyApi::describe)
                .toList());
    }

    /** With the administrator's token, the name is the caller's own word. */
    static ChangeRequest request(HttpCall call) {
        return new ChangeRequest(
                call.caller().name() + "@" + call.remoteAddress(),
                call.text("reason").orElse(""),
                call.text("revision").orElse(""));
    }

    private Reply refresh(HttpCall call) {
        RefreshResult refresh;
        try {
            refresh = policies.refresh(request(call));
        } catch (ConfigurationException e) {
            throw HttpError.badRequest(e.getMessage() + "\nThe refresh was refused, and nothing has changed.");
        }
        return new Reply.Value(new RefreshInfo(
                refresh.swaps().stream().map(PolicyApi::describe).toList(), refresh.warnings()));
    }

    private static SwapInfo describe(PolicySwap swap) {
        return new SwapInfo(
                swap.kind().label(),
                swap.name(),
                swap.version(),
                swap.previous(),
                swap.previousVersion(),
                swap.pause().toNanos() / 1e6,
                swap.warnings());
    }

    private static HistoryInfo describe(PolicyEvent event) {
        return new HistoryInfo(
                event.at(),
                event.action().label(),
                event.isRefused() ? "refused" : "done",
                event.subject().kind(),
                event.subject().name(),
                event.subject().origin(),
                event.previous().name(),
                event.previous().origin(),
                event.request().who(),
                event.request().reason(),
                event.cause(),
                event.pause().toNanos() / 1e6,
                event.jar().map(PluginInfos::of).orElse(null));
    }

    static byte[] jarOf(HttpCall call) throws IOException {
        if (call.bodyLength() <= PluginHost.MAX_JAR_BYTES) {
            byte[] jar = call.body().readNBytes(PluginHost.MAX_JAR_BYTES + 1);
            if (jar.length <= PluginHost.MAX_JAR_BYTES) {
                return jar;
            }
        }
        throw PluginException.tooLarge();
    }

    /** A device plugin is of use only on nodes, so it goes on to all of them. */
    private Reply install(HttpCall call) throws IOException {
        byte[] jar = jarOf(call);
        List<AvailablePlugin> plugins = policies.install(new ByteArrayInputStream(jar), request(call));
        if (plugins.stream().anyMatch(plugin -> plugin.kind() == PluginKind.DEVICE)) {
            rollouts.install(jar, RolloutApi.EVERYWHERE, false, request(call));
        }
        return describe(plugins);
    }

    private Reply previewInstall(HttpCall call) throws IOException {
        PolicyStatus status = policies.status();
        InstallPreview preview = policies.previewInstall(new ByteArrayInputStream(jarOf(call)));
        return new Reply.Value(new InstallPreviewInfo(
                infos(preview.plugins(), status),
                preview.isInstalled(),
                infos(preview.replaced(), status),
                preview.effect().map(TrialApi::describe).orElse(null),
                status.versions().revision()));
    }

    private Reply remove(HttpCall call) throws IOException {
        String name = call.path("name");
        boolean isOnNodesAlone = rollouts.has(name)
                && policies.plugins().stream()
                        .noneMatch(plugin -> PluginInfos.of(plugin, false).isRemovedBy(name));
        List<AvailablePlugin> gone = isOnNodesAlone ? List.of() : policies.remove(name, request(call));
        rollouts.remove(name, RolloutApi.EVERYWHERE, request(call));
        return describe(gone);
    }

    private Reply describe(List<AvailablePlugin> offers) {
        return new Reply.Value(infos(offers, policies.status()));
    }

    private static List<PluginInfo> infos(List<AvailablePlugin> offers, PolicyStatus status) {
        return offers.stream()
                .map(offer -> PluginInfos.of(offer, status.uses(offer)))
                .toList();
    }
}
