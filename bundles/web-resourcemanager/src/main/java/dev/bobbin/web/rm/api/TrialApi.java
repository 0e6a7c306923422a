package dev.bobbin.web.rm.api;

import dev.bobbin.api.resource.ResourceTypes;
import dev.bobbin.api.settings.ConfigurationException;
import dev.bobbin.api.view.Entitlement;
import dev.bobbin.client.model.PreviewInfo;
import dev.bobbin.client.model.RefreshPreviewInfo;
import dev.bobbin.client.model.ShadowInfo;
import dev.bobbin.host.AvailablePlugin;
import dev.bobbin.kernel.protocol.Grant;
import dev.bobbin.resourcemanager.service.Impact;
import dev.bobbin.resourcemanager.service.PolicyService;
import dev.bobbin.resourcemanager.service.RefreshPreview;
import dev.bobbin.resourcemanager.service.ShadowReport;
import dev.bobbin.resourcemanager.service.SwapPreview;
import dev.bobbin.web.http.HttpCall;
import dev.bobbin.web.http.HttpError;
import dev.bobbin.web.http.Reply;
import java.util.function.Function;

/** Dry runs and shadows. */
record TrialApi(PolicyService policies) {
    Reply dryRun(HttpCall call) {
        SwapPreview preview = policies.previewUse(call.path("kind", PolicyService::kind), call.path("name"));
        AvailablePlugin offer = preview.candidate();
        Impact impact = preview.impact();
        return new Reply.Value(new PreviewInfo(
                offer.kind().label(),
                offer.name(),
                offer.version(),
                preview.previous(),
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
                impact.preempted().stream()
                        .map(victim -> describe(victim, impact.types()))
                        .toList(),
                impact.horizon().toMillis(),
                preview.warnings()));
    }

    Reply dryRunOfRefresh() {
        RefreshPreview preview;
        try {
            preview = policies.previewRefresh();
        } catch (ConfigurationException e) {
            throw HttpError.badRequest(e.getMessage() + "\nA refresh would be refused.");
        }
        Impact impact = preview.impact();
        return new Reply.Value(new RefreshPreviewInfo(
                preview.swaps().stream()
                        .map(swap ->
                                new RefreshPreviewInfo.Replacement(swap.kind().label(), swap.name(), swap.previous()))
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
                impact.preempted().stream()
                        .map(victim -> describe(victim, impact.types()))
                        .toList(),
                impact.horizon().toMillis(),
                preview.warnings()));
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

    private static PreviewInfo.Victim describe(Grant victim, ResourceTypes types) {
        return new PreviewInfo.Victim(
                victim.id().toString(),
                victim.id().application().toString(),
                victim.node().toString(),
                types.named(victim.size()));
    }

    Reply startShadow(HttpCall call) {
        return describe(policies.startShadow(call.path("kind", PolicyService::kind), call.path("name")));
    }

    Reply shadow() {
        return describe(policies.shadowReport());
    }

    Reply stopShadow() {
        return describe(policies.stopShadow());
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
