package dev.bobbin.resourcemanager.policy;

import dev.bobbin.host.LeakedThreads;
import dev.bobbin.host.PluginUse;
import dev.bobbin.resourcemanager.history.ChangeRequest;
import dev.bobbin.resourcemanager.history.PolicyEvent;
import dev.bobbin.resourcemanager.history.PolicyEvent.Action;
import dev.bobbin.resourcemanager.history.PolicyEvent.Subject;
import dev.bobbin.resourcemanager.history.PolicyHistory;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;

/** Tells the plugin host whose policies run, a shadow's too, and enters in the history the leaks that it finds. */
record PoliciesInUse(PolicyStore store, PolicyTrials trials, PolicyHistory history) implements PluginUse {
    /** A whole bundle. */
    static Subject subject(String origin) {
        return new Subject("", origin.split("@", 2)[0], origin);
    }

    @Override
    public Map<String, Boolean> inForce() {
        PolicyState state = store.state();
        PolicyChoices choices = state.choices();
        Map<String, Boolean> origins = new HashMap<>();
        Stream.of(
                        PolicyKinds.OF_KERNEL.stream().map(choices::plugin),
                        choices.queueOwner().stream(),
                        choices.admission().chain().stream())
                .flatMap(Function.identity())
                .forEach(id -> origins.put(id.origin(), true));
        Stream.concat(state.unproven().stream(), trials.shadowed().stream())
                .forEach(id -> origins.put(id.origin(), false));
        return origins;
    }

    @Override
    public void leaked(LeakedThreads threads) {
        history.add(new PolicyEvent(
                System.currentTimeMillis(),
                Action.FAULT,
                false,
                subject(threads.origin()),
                Subject.NONE,
                ChangeRequest.by("guard"),
                threads.notice(),
                Duration.ZERO));
    }
}
