package dev.bobbin.resourcemanager.policy;

import dev.bobbin.api.plugin.PluginKind;
import dev.bobbin.api.settings.ConfigurationException;
import dev.bobbin.host.AvailablePlugin;
import dev.bobbin.host.LeftOutPlugin;
import dev.bobbin.host.PluginCatalog;
import dev.bobbin.resourcemanager.history.ChangeRequest;
import dev.bobbin.resourcemanager.history.PolicyEvent;
import dev.bobbin.resourcemanager.history.PolicyEvent.Action;
import dev.bobbin.resourcemanager.history.PolicyEvent.Subject;
import dev.bobbin.resourcemanager.history.PolicyHistory;
import dev.bobbin.resourcemanager.policy.RollbackChain.Target;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** At a start, replaces the stored choices that cannot be had. Each gives way to the last proven one that does without it, or else to the configured one. */
record FailedChoices(PluginCatalog catalog, PolicyStore store, PolicyHistory history, Consumer<String> warnings) {
    private static final ChangeRequest REQUEST = ChangeRequest.by("resourcemanager");

    /** For the plugins that the daemon has died with. */
    void dropLeftOut() {
        for (LeftOutPlugin plugin : catalog.leftOut()) {
            PolicyChoices choices = store.state().choices();
            List<PluginId> chosen = Stream.concat(
                            PolicyKinds.OF_KERNEL.stream().map(choices::plugin), choices.queueOwner().stream())
                    .filter(id -> id.origin().equals(plugin.origin()))
                    .distinct()
                    .toList();
            record(
                    plugin,
                    chosen.stream().findFirst().map(PluginId::subject).orElse(PoliciesInUse.subject(plugin.origin())));
            chosen.forEach(this::drop);
        }
    }

    /** Once, however many starts follow. */
    private void record(LeftOutPlugin plugin, Subject subject) {
        if (history.latest(Long.MAX_VALUE).stream()
                .noneMatch(event ->
                        event.at() == plugin.since() && event.subject().origin().equals(plugin.origin()))) {
            history.add(new PolicyEvent(
                    plugin.since(),
                    Action.START,
                    true,
                    subject,
                    Subject.NONE,
                    REQUEST,
                    plugin.notice(),
                    Duration.ZERO));
        }
    }

    /** For a plugin that no longer starts. */
    void dropFaulty(AvailablePlugin plugin, ConfigurationException cause) {
        PluginId failed = PluginId.of(plugin);
        if (plugin.isBuiltIn()) {
            String remedy = "The " + failed.title()
                    + " is needed because of an earlier 'bobbin policy use'. To start with the configured policies instead, delete "
                    + store.path();
            throw new ConfigurationException(
                    Stream.concat(cause.faults().stream(), Stream.of(remedy)).toList());
        }
        history.add(PolicyEvent.refusal(Action.START, failed.subject(), REQUEST, cause));
        warnings.accept(
                "The " + failed.title() + " does not start, so the one before it takes over. " + cause.getMessage());
        drop(failed);
    }

    private void drop(PluginId failed) {
        PolicyChoices before = store.state().choices();
        store.ruleOut(target -> target.needs(failed));
        Optional<Target> next = store.state().proven().wayBack(failed.kind());
        PolicyChoices choices = next.map(target -> before.with(target.policy())).orElse(before.without(failed.kind()));
        store.set(
                failed.kind() == PluginKind.SCHEDULER
                        ? choices.withQueuesOf(next.flatMap(Target::queueOwner))
                        : choices,
                store.state().rollbacks().without(target -> next.equals(Optional.of(target))));
    }
}
