package dev.bobbin.resourcemanager.rollout;

import dev.bobbin.host.Provenance;
import dev.bobbin.resourcemanager.history.ChangeRequest;
import dev.bobbin.resourcemanager.history.PolicyEvent;
import dev.bobbin.resourcemanager.history.PolicyEvent.Action;
import dev.bobbin.resourcemanager.history.PolicyEvent.Subject;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/** Enters roll-outs in the history. What happens to many nodes at one time is one entry. Not thread-safe. */
final class RolloutHistory {
    static final ChangeRequest GUARD = ChangeRequest.by("guard");

    private static final int MOST_NAMED = 10;

    /** Nodes that have caught up with a version, or on which it has failed for one cause. */
    private record News(Subject subject, Optional<String> fault) {}

    private final Consumer<PolicyEvent> history;
    private final Map<News, List<String>> news = new LinkedHashMap<>();
    /** The version whose fault has been entered, by the plugin's name and the node. */
    private final Map<List<String>, String> faults = new HashMap<>();

    RolloutHistory(Consumer<PolicyEvent> history) {
        this.history = history;
    }

    void ordered(Action action, WantedBundle bundle, Rollout rollout, Optional<Provenance> jar) {
        ChangeRequest request = rollout.request();
        String scope =
                "on " + named(rollout.nodes()) + (rollout.allowsFewerDevices() ? ", even with fewer devices" : "");
        String reason = request.reason().isEmpty() ? scope : request.reason() + " (" + scope + ")";
        history.accept(
                PolicyEvent.done(action, bundle.subject(rollout.version()), new ChangeRequest(request.who(), reason))
                        .withJar(jar));
    }

    void reached(WantedBundle bundle, List<String> nodes) {
        progress(bundle.subject(bundle.latest().version()), "a wave to " + named(nodes));
    }

    void finished(WantedBundle bundle) {
        progress(bundle.subject(bundle.latest().version()), "done");
    }

    private void progress(Subject subject, String what) {
        history.accept(PolicyEvent.done(Action.ROLLOUT, subject, new ChangeRequest("resourcemanager", what)));
    }

    /** {@code to} is empty if the nodes had no version before, and the cause if an administrator has asked. */
    void rolledBack(WantedBundle bundle, String from, String to, ChangeRequest request, String cause) {
        add(Action.ROLLBACK, bundle.subject(to), bundle.subject(from), request, cause);
    }

    private void add(Action action, Subject subject, Subject previous, ChangeRequest request, String cause) {
        history.accept(new PolicyEvent(
                System.currentTimeMillis(), action, false, subject, previous, request, cause, Duration.ZERO));
    }

    /** Notes a visit to a node for a roll-out that is done, until the next {@link #flush}. */
    void seen(Subject subject, String node, boolean hasCaughtUp, Optional<String> fault) {
        List<String> key = List.of(subject.name(), node);
        String entered = fault.isPresent() ? faults.put(key, subject.origin()) : faults.remove(key);
        if (fault.isPresent() ? !subject.origin().equals(entered) : hasCaughtUp) {
            news.computeIfAbsent(new News(subject, fault), any -> new ArrayList<>())
                    .add(node);
        }
    }

    void flush() {
        news.forEach((what, nodes) -> what.fault()
                .ifPresentOrElse(
                        cause -> add(Action.FAULT, what.subject(), Subject.NONE, GUARD, named(nodes) + ": " + cause),
                        () -> progress(what.subject(), "caught up on " + named(nodes))));
        news.clear();
    }

    private static String named(List<String> nodes) {
        return nodes.stream().limit(MOST_NAMED).collect(Collectors.joining(", "))
                + (nodes.size() > MOST_NAMED ? " and " + (nodes.size() - MOST_NAMED) + " more" : "");
    }
}
