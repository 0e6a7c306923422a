package dev.bobbin.web.rm.api;

import dev.bobbin.api.cluster.ApplicationId;
import dev.bobbin.api.queue.User;
import dev.bobbin.api.resource.ResourceTypes;
import dev.bobbin.api.resource.Resources;
import dev.bobbin.api.settings.Settings;
import dev.bobbin.api.view.Refusal;
import dev.bobbin.client.model.ApplicationInfo;
import dev.bobbin.client.model.ApplicationPage;
import dev.bobbin.client.model.AttemptInfo;
import dev.bobbin.client.model.ContainerInfo;
import dev.bobbin.client.model.ExplanationInfo;
import dev.bobbin.cluster.ClusterLoop;
import dev.bobbin.cluster.protocol.AccessControl;
import dev.bobbin.cluster.report.ApplicationReport;
import dev.bobbin.cluster.report.ContainerReport;
import dev.bobbin.cluster.report.VisibleApplication;
import dev.bobbin.cluster.report.Wait;
import dev.bobbin.daemon.CachedAnswer;
import dev.bobbin.kernel.protocol.Grant;
import dev.bobbin.kernel.protocol.NodeSpec;
import dev.bobbin.kernel.protocol.Usage;
import dev.bobbin.resourcemanager.service.Listings;
import dev.bobbin.web.http.Caller;
import dev.bobbin.web.http.HttpCall;
import dev.bobbin.web.http.Reply;
import dev.bobbin.web.rm.access.Permissions;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;

/** Our own views of applications. The kernel's thread only copies; formatting happens here. */
final class ApplicationApi {
    private static final int LARGEST_PAGE = 1000;

    private final ClusterLoop loop;
    private final Listings listings;
    private final Permissions permissions;
    private final boolean listsOnlyViewable;
    private final CachedAnswer<List<VisibleApplication>> everything;

    ApplicationApi(ClusterLoop loop, Permissions permissions, Settings settings) {
        this.loop = loop;
        this.permissions = permissions;
        listings = new Listings(loop);
        listsOnlyViewable = settings.flag(Permissions.FILTERS_LISTS, false);
        everything =
                new CachedAnswer<>(() -> listings.applications(Optional.empty()).toList());
    }

    Reply applications(HttpCall call) {
        ResourceTypes types = ClusterApi.types(loop);
        return new Reply.Value(listings.explained(
                        listings.applications(permissions.subject(call)).filter(this::isListed))
                .map(each -> describe(each, types))
                .iterator());
    }

    private boolean isListed(VisibleApplication sighting) {
        return sighting.isViewable() || !listsOnlyViewable;
    }

    Reply search(HttpCall call) {
        long offset = call.number("offset", 0, 0);
        long limit = Math.min(call.number("limit", 50, 1), LARGEST_PAGE);
        List<String> words =
                List.of(call.text("text").orElse("").toLowerCase(Locale.ROOT).split("\\s+"));
        List<String> states = call.list("states").stream()
                .map(state -> state.toUpperCase(Locale.ROOT))
                .toList();
        Optional<User> subject = permissions.subject(call);
        List<ApplicationId> found = (subject.isPresent() && listsOnlyViewable
                        ? listings.applications(subject).filter(this::isListed)
                        : everything.get().stream())
                .map(VisibleApplication::application)
                .filter(application ->
                        (states.isEmpty() || states.contains(application.state().name()))
                                && matches(application, words))
                .map(ApplicationReport::id)
                .collect(Collectors.toCollection(ArrayList::new));
        Collections.reverse(found);
        ResourceTypes types = ClusterApi.types(loop);
        return new Reply.Value(new ApplicationPage(
                found.size(),
                found.stream()
                        .skip(offset)
                        .limit(limit)
                        .flatMap(id -> listings.application(id, subject).stream())
                        .map(each -> describe(each, types))
                        .toList()));
    }

    private static boolean matches(ApplicationReport application, List<String> words) {
        String text = String.join(
                        " ",
                        application.id().toString(),
                        application.name(),
                        application.user(),
                        application.queue(),
                        application.type(),
                        String.join(" ", application.tags()))
                .toLowerCase(Locale.ROOT);
        return words.stream().allMatch(text::contains);
    }

    Reply application(HttpCall call) {
        ApplicationId id = call.path("id", ApplicationId::parse);
        return new Reply.Value(describe(
                listings.application(id, permissions.subject(call)).orElseThrow(() -> Permissions.unknown(id)),
                ClusterApi.types(loop)));
    }

    Reply waits(HttpCall call) {
        ApplicationReport application = viewed(call);
        List<Wait> waits = loop.call(kernel -> kernel.reports().waits(application.id()));
        ResourceTypes types = ClusterApi.types(loop);
        return new Reply.Value(new ExplanationInfo(
                describe(new VisibleApplication(application, true), types),
                waits.stream().map(wait -> describe(wait, types)).toList()));
    }

    Reply attempts(HttpCall call) {
        ApplicationId id = viewed(call).id();
        return new Reply.Value(loop.call(kernel -> kernel.reports().attempts(id)).stream()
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

    Reply containers(HttpCall call) {
        ApplicationId id = viewed(call).id();
        List<ContainerReport> containers = loop.call(kernel -> kernel.reports().containers(id));
        ResourceTypes types = ClusterApi.types(loop);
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

    Reply nodesUsed(HttpCall call) {
        ApplicationId id = viewed(call).id();
        return new Reply.Value(loop.call(kernel -> kernel.reports().nodesUsedBy(id)).stream()
                .map(NodeSpec::httpAddress)
                .toList());
    }

    Reply kill(HttpCall call) {
        ApplicationId id = permissions.require(call, AccessControl.Right.MODIFY).id();
        String who = call.caller().proof() == Caller.Proof.AUTHORITY
                ? "the administrator"
                : "user " + call.caller().name();
        String diagnostics = "Killed by " + who + ", from " + call.remoteAddress() + ".";
        loop.run(kernel -> kernel.clients().kill(id, diagnostics));
        return application(call);
    }

    private ApplicationReport viewed(HttpCall call) {
        return permissions.require(call, AccessControl.Right.VIEW);
    }

    /** Whoever may not view it learns its name, owner, queue, state and times. */
    private static ApplicationInfo describe(VisibleApplication sighting, ResourceTypes types) {
        ApplicationReport application = sighting.application();
        Usage usage = sighting.isViewable() ? application.usage() : Usage.NONE;
        return new ApplicationInfo(
                application.id().toString(),
                application.name(),
                application.user(),
                application.queue(),
                application.type(),
                application.state().name(),
                application.finalStatus().name(),
                sighting.isViewable() ? application.progress() : 0,
                usage.containers(),
                types.named(usage.used()),
                types.named(usage.pending()),
                application.submittedAt(),
                application.finishedAt(),
                sighting.isViewable() ? application.diagnostics() : "");
    }

    private static ExplanationInfo.Wait describe(Wait wait, ResourceTypes types) {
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
                wait.text());
    }
}
