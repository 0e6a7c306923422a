package dev.bobbin.web.rm.api;

import dev.bobbin.api.plugin.PluginKind;
import dev.bobbin.client.model.NoticeInfo;
import dev.bobbin.client.model.PolicyNames;
import dev.bobbin.kernel.policy.PolicyReport;
import dev.bobbin.resourcemanager.history.PolicyEvent;
import dev.bobbin.resourcemanager.history.PolicyEvent.Action;
import dev.bobbin.resourcemanager.history.PolicyEvent.Subject;
import dev.bobbin.resourcemanager.policy.PolicyManager;
import dev.bobbin.resourcemanager.policy.PolicyStatus;
import dev.bobbin.web.http.PluginInfos;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/** Says what has gone wrong with policies and plugins. A failure is told until an administrator has acted on it, for a week at most. */
final class Notices {
    private static final Duration KEPT = Duration.ofDays(7);
    private static final int MOST_FAILURES = 5;
    private static final String POLICIES = "policies";
    private static final String PLUGINS = "plugins";

    private static final Set<Action> CHOICES = EnumSet.of(Action.USE, Action.UPGRADE, Action.ROLLBACK, Action.REFRESH);
    private static final Set<Action> READINGS = EnumSet.of(Action.START, Action.REFRESH, Action.RELOAD, Action.EDIT);

    private Notices() {}

    static List<NoticeInfo> of(PolicyManager policies) {
        List<String> incidents = PluginInfos.incidents(policies.catalog()).notices();
        return Stream.of(
                        ofFailures(policies.history(Long.MAX_VALUE), System.currentTimeMillis()).stream()
                                .filter(failure -> incidents.stream().noneMatch(failure.text()::contains)),
                        ofStates(policies.status()),
                        incidents.stream().map(text -> new NoticeInfo(0, PLUGINS, text)))
                .flatMap(Function.identity())
                .toList();
    }

    private static Stream<NoticeInfo> ofStates(PolicyStatus status) {
        Stream<NoticeInfo> fallbacks = status.versions().inForce().stream()
                .filter(policy -> policy.name().equals(PolicyReport.FALLBACK))
                .map(policy -> new NoticeInfo(
                        0, POLICIES, "The kernel's own " + policy.kind() + " stands in, until another is chosen."));
        Optional<NoticeInfo> stuck = Optional.of(status.abandonedThreads())
                .filter(threads -> threads > 0)
                .map(threads -> new NoticeInfo(
                        0,
                        PLUGINS,
                        "Threads stuck in plugins: " + threads
                                + ". Only a restart of the ResourceManager is sure to end them."));
        return Stream.concat(fallbacks, stuck.stream());
    }

    /** The latest first. */
    static List<NoticeInfo> ofFailures(List<PolicyEvent> history, long now) {
        List<PolicyEvent> open = new ArrayList<>();
        for (PolicyEvent event : history) {
            if (isFailure(event) && event.at() > now - KEPT.toMillis()) {
                open.removeIf(earlier ->
                        earlier.action() == event.action() && failed(earlier).equals(failed(event)));
                open.add(event);
            } else if (!event.isRefused() && (event.cause().isEmpty() || event.action() == Action.ACCEPT)) {
                open.removeIf(failure -> answers(event, failure));
            }
        }
        Collections.reverse(open);
        return open.stream()
                .limit(MOST_FAILURES)
                .map(failure ->
                        new NoticeInfo(failure.at(), isOfDevices(failure) ? PLUGINS : POLICIES, textOf(failure)))
                .toList();
    }

    /** Other refusals were told to whoever asked. What concerns a whole bundle is an incident, and is told while it lasts. */
    private static boolean isFailure(PolicyEvent event) {
        if (event.subject().kind().isEmpty() && event.action() != Action.RELOAD) {
            return false;
        }
        return event.isRefused()
                ? event.action() == Action.RELOAD || event.action() == Action.START
                : event.action() == Action.FAULT
                        || (event.action() == Action.ROLLBACK && !event.cause().isEmpty());
    }

    private static Subject failed(PolicyEvent failure) {
        return failure.action() == Action.ROLLBACK ? failure.previous() : failure.subject();
    }

    private static boolean isOfDevices(PolicyEvent event) {
        return event.subject().kind().equals(PluginKind.DEVICE.label());
    }

    private static boolean answers(PolicyEvent change, PolicyEvent failure) {
        Subject failed = failed(failure);
        if (failure.action() == Action.RELOAD) {
            return READINGS.contains(change.action());
        }
        if (change.action() == Action.ACCEPT) {
            return failure.action() == Action.FAULT && change.subject().equals(failed);
        }
        if (isOfDevices(failure)) {
            return isOfDevices(change)
                    && change.subject().name().equals(failed.name())
                    && change.action() != Action.ROLLOUT;
        }
        return CHOICES.contains(change.action())
                ? change.subject().kind().equals(failed.kind())
                : (change.action() == Action.REMOVE || change.action() == Action.INSTALL)
                        && change.subject().origin().equals(failed.origin());
    }

    private static String textOf(PolicyEvent failure) {
        String cause = failure.cause().endsWith(".") ? failure.cause() : failure.cause() + ".";
        if (failure.action() == Action.RELOAD) {
            return "A changed queue file was refused, and the queues are as they were. " + cause;
        }
        String subject = "The "
                + (isOfDevices(failure) ? "device plugin" : failed(failure).kind()) + " " + title(failed(failure));
        if (failure.action() == Action.START) {
            return subject + " did not start, so the one before it took over. " + cause;
        }
        if (failure.action() == Action.FAULT) {
            return subject + " has a fault, and stays in use. " + cause;
        }
        boolean hasSuccessor =
                !isOfDevices(failure) || !failure.subject().version().isEmpty();
        return subject + " has failed, and " + (hasSuccessor ? title(failure.subject()) : "nothing")
                + " has taken over. " + cause;
    }

    private static String title(Subject plugin) {
        return PolicyNames.exact(plugin.name(), plugin.version()).replace('@', ' ');
    }
}
