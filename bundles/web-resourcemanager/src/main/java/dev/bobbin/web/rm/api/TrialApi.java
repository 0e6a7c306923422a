package dev.bobbin.web.rm.api;

import dev.bobbin.api.resource.ResourceTypes;
import dev.bobbin.api.settings.ConfigurationException;
import dev.bobbin.api.view.Entitlement;
import dev.bobbin.client.model.PreviewInfo;
import dev.bobbin.client.model.RefreshPreviewInfo;
import dev.bobbin.client.model.ShadowInfo;
import dev.bobbin.host.AvailablePlugin;
import dev.bobbin.resourcemanager.policy.Impact;
import dev.bobbin.resourcemanager.policy.PolicyTrials;
import dev.bobbin.resourcemanager.policy.RefreshPreview;
import dev.bobbin.resourcemanager.policy.ShadowReport;
import dev.bobbin.resourcemanager.policy.SwapPreview;
import dev.bobbin.web.http.HttpCall;
import dev.bobbin.web.http.HttpError;
import dev.bobbin.web.http.Reply;
import dev.bobbin.web.http.Route;
import java.util.List;
import java.util.function.Function;

/** Dry runs and shadows. */
record TrialApi(PolicyTrials trials) {
    List<Route> routes() {
        return List.of(
                Route.get("/api/v1/policies/shadow", call -> describe(trials.shadowReport())),
                Route.forAdministrators("POST", "/api/v1/refresh/dry-run", call -> dryRunOfRefresh()),
                Route.forAdministrators("POST", "/api/v1/policies/{kind}/{name}/dry-run", this::dryRun),
                Route.forAdministrators("POST", "/api/v1/policies/{kind}/{name}/shadow", this::startShadow),
                Route.forAdministrators("DELETE", "/api/v1/policies/shadow", call -> describe(trials.stopShadow())));
    }

    private Reply dryRun(HttpCall call) {
        SwapPreview preview = trials.previewUse(PolicyApi.kind(call), call.path("name"), ProbationApi.accepted(call));
        AvailablePlugin offer = preview.candidate();
        Impact impact = preview.impact();
        return new Reply.Value(new PreviewInfo(
                offer.kind().label(),
                offer.name(),
                offer.version(),
                preview.previous().name(),
                preview.previous().version(),
                preview.revision(),
                impact.queues().stream()
                        .map(queue -> describe(queue, impact.types()))
                        .toList(),
                impact.applications().stream()
                        .map(move -> new PreviewInfo.Application(
                                move.application().toString(),
                                move.from(),
                                move.to().queue(),
                                move.to().isDraining()))
                        .toList(),
                preview.lostSettings().stream()
                        .map(setting -> new PreviewInfo.LostSetting(
                                setting.key(), setting.value().strip(), setting.source()))
                        .toList(),
                victims(impact),
                impact.horizon().toMillis(),
                ProbationApi.describe(impact.declared()),
                harms(impact),
                preview.warnings()));
    }

    private Reply dryRunOfRefresh() {
        try {
            return new Reply.Value(describe(trials.previewRefresh()));
        } catch (ConfigurationException e) {
            throw HttpError.badRequest(e.getMessage() + "\nA refresh would be refused.");
        }
    }

    static RefreshPreviewInfo describe(RefreshPreview preview) {
        Impact impact = preview.impact();
        return new RefreshPreviewInfo(
                preview.swaps().stream()
                        .map(swap -> new RefreshPreviewInfo.Replacement(
                                swap.policy().kind(),
                                swap.policy().name(),
                                swap.policy().version(),
                                swap.previous().name(),
                                swap.previous().version()))
                        .toList(),
                impact.queues().stream()
                        .filter(Impact.QueueChange::changesBounds)
                        .map(queue -> describe(queue, impact.types()))
                        .toList(),
                impact.draining().entrySet().stream()
                        .map(queue -> new RefreshPreviewInfo.Draining(queue.getKey(), queue.getValue()))
                        .toList(),
                preview.settings().stream()
                        .map(change -> new RefreshPreviewInfo.ChangedSetting(
                                change.key(),
                                change.before().orElse(null),
                                change.after().orElse(null)))
                        .toList(),
                victims(impact),
                impact.horizon().toMillis(),
                ProbationApi.describe(impact.declared()),
                harms(impact),
                preview.warnings());
    }

    private static PreviewInfo.Queue describe(Impact.QueueChange queue, ResourceTypes types) {
        Function<Entitlement, PreviewInfo.Share> share = entitlement ->
                new PreviewInfo.Share(types.named(entitlement.guarantee()), types.named(entitlement.maximum()));
        return new PreviewInfo.Queue(
                queue.partition(),
                queue.path(),
                queue.before().map(share).orElse(null),
                queue.after().map(share).orElse(null));
    }

    private static List<PreviewInfo.ShownHarm> harms(Impact impact) {
        return impact.harms().stream()
                .map(finding -> new PreviewInfo.ShownHarm(finding.harm().label(), finding.evidence()))
                .toList();
    }

    private static List<PreviewInfo.Victim> victims(Impact impact) {
        return impact.preempted().stream()
                .map(victim -> new PreviewInfo.Victim(
                        victim.id().toString(),
                        victim.id().application().toString(),
                        victim.node().toString(),
                        impact.types().named(victim.size())))
                .toList();
    }

    private Reply startShadow(HttpCall call) {
        return describe(trials.startShadow(PolicyApi.kind(call), call.path("name")));
    }

    private static Reply describe(ShadowReport report) {
        ShadowReport.Difference difference = report.difference();
        return new Reply.Value(new ShadowInfo(
                report.candidate().kind(),
                report.candidate().name(),
                report.candidate().origin(),
                report.startedAt(),
                report.isRunning(),
                report.failure().orElse(""),
                report.work().toMillis(),
                difference.snapshots(),
                difference.otherWork(),
                difference.otherNode(),
                difference.queues().entrySet().stream()
                        .map(queue -> describe(queue.getKey(), queue.getValue()))
                        .toList()));
    }

    private static ShadowInfo.Queue describe(String path, ShadowReport.Counts counts) {
        return new ShadowInfo.Queue(
                path,
                counts.grantedInForce(),
                counts.grantedByCandidate(),
                counts.preemptedInForce(),
                counts.preemptedByCandidate());
    }
}
