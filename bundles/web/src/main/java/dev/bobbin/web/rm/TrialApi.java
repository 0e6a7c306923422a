package dev.bobbin.web.rm;

import dev.bobbin.api.resource.ResourceTypes;
import dev.bobbin.api.resource.Resources;
import dev.bobbin.api.settings.ConfigurationException;
import dev.bobbin.api.view.Entitlement;
import dev.bobbin.client.model.PreviewInfo;
import dev.bobbin.client.model.RefreshPreviewInfo;
import dev.bobbin.client.model.ShadowInfo;
import dev.bobbin.host.AvailablePlugin;
import dev.bobbin.kernel.protocol.Grant;
import dev.bobbin.resourcemanager.policy.PolicyManager;
import dev.bobbin.resourcemanager.policy.Preview;
import dev.bobbin.resourcemanager.policy.RefreshPreview;
import dev.bobbin.resourcemanager.policy.ShadowReport;
import dev.bobbin.resourcemanager.policy.Trials;
import dev.bobbin.web.http.Call;
import dev.bobbin.web.http.HttpError;
import dev.bobbin.web.http.Reply;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;

/** Dry runs and shadows. */
record TrialApi(Trials trials) {
    Reply dryRun(Call call) {
        Preview preview = trials.dryRun(call.path("kind", PolicyManager::kind), call.path("name"));
        AvailablePlugin offer = preview.candidate();
        return new Reply.Value(new PreviewInfo(
                offer.kind().label(),
                offer.name(),
                offer.version(),
                preview.previous(),
                preview.queues().stream()
                        .map(queue -> describe(queue, preview.types()))
                        .toList(),
                preview.applications().stream()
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
                preview.preempted().stream()
                        .map(victim -> describe(victim, preview.types()))
                        .toList(),
                preview.horizon().toMillis(),
                preview.warnings()));
    }

    Reply dryRunOfRefresh() {
        RefreshPreview preview;
        try {
            preview = trials.dryRunOfRefresh();
        } catch (ConfigurationException e) {
            throw HttpError.badRequest(e.getMessage() + "\nA refresh would be refused.");
        }
        Map<String, Long> draining = preview.applications().stream()
                .filter(move -> move.to().isDraining())
                .collect(Collectors.groupingBy(move -> move.to().queue(), TreeMap::new, Collectors.counting()));
        return new Reply.Value(new RefreshPreviewInfo(
                preview.swaps().stream()
                        .map(swap ->
                                new RefreshPreviewInfo.Replacement(swap.kind().label(), swap.name(), swap.previous()))
                        .toList(),
                preview.queues().stream()
                        .filter(TrialApi::differs)
                        .map(queue -> describe(queue, preview.types()))
                        .toList(),
                draining.entrySet().stream()
                        .map(queue -> new RefreshPreviewInfo.Draining(queue.getKey(), queue.getValue()))
                        .toList(),
                preview.settings().stream()
                        .map(change -> new RefreshPreviewInfo.ChangedSetting(
                                change.key(),
                                change.before().orElse(null),
                                change.after().orElse(null)))
                        .toList(),
                preview.preempted().stream()
                        .map(victim -> describe(victim, preview.types()))
                        .toList(),
                preview.horizon().toMillis(),
                preview.warnings()));
    }

    private static boolean differs(Preview.QueueChange queue) {
        Function<Entitlement, List<Resources>> bounds = share -> List.of(share.guarantee(), share.maximum());
        return !queue.before().map(bounds).equals(queue.after().map(bounds));
    }

    private static PreviewInfo.Queue describe(Preview.QueueChange queue, ResourceTypes types) {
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

    Reply startShadow(Call call) {
        return describe(trials.startShadow(call.path("kind", PolicyManager::kind), call.path("name")));
    }

    Reply shadow() {
        return describe(trials.shadowReport());
    }

    Reply stopShadow() {
        return describe(trials.stopShadow());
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
