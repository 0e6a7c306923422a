package dev.bobbin.resourcemanager.policy;

import dev.bobbin.api.plugin.PluginKind;
import dev.bobbin.api.settings.ConfigurationException;
import dev.bobbin.host.AvailablePlugin;
import dev.bobbin.host.PluginException;
import dev.bobbin.host.PluginException.Fault;
import dev.bobbin.host.PluginFolders;
import dev.bobbin.host.PluginHost;
import dev.bobbin.resourcemanager.history.ChangeRequest;
import dev.bobbin.resourcemanager.history.Event;
import dev.bobbin.resourcemanager.history.Event.Action;
import dev.bobbin.resourcemanager.history.Event.Subject;
import dev.bobbin.resourcemanager.history.History;
import dev.bobbin.resourcemanager.policy.WayBack.Step;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/** Installs and removes a ResourceManager's plugins, with regard for the policies in force. */
public final class Installs implements PluginFolders.Installer {
    private final PluginHost host;
    private final Stage stage;
    private final Turns turns;
    private final Trials trials;
    private final History history;

    /** What was dropped into a folder while the daemon was down, until there are policies in force to upgrade. */
    private final List<Runnable> deferred = new ArrayList<>();

    private boolean isStarted;

    Installs(PluginHost host, Stage stage, Turns turns, Trials trials, History history) {
        this.host = host;
        this.stage = stage;
        this.turns = turns;
        this.trials = trials;
        this.history = history;
    }

    /** Called within the start's turn. */
    void start(Consumer<String> warnings) {
        isStarted = true;
        for (Runnable admission : deferred) {
            try {
                admission.run();
            } catch (PluginException e) {
                warnings.accept(String.valueOf(e.getMessage()));
            }
        }
        deferred.clear();
    }

    /**
     * As {@link PluginHost#install}. A higher version of a policy in force takes over from it, or else is refused, and the
     * versions before the last retire.
     */
    public List<AvailablePlugin> install(InputStream jar, ChangeRequest request) throws IOException {
        Set<String> known = host.offers().stream().map(AvailablePlugin::origin).collect(Collectors.toSet());
        List<AvailablePlugin> offers = receive(jar, request);
        if (known.contains(offers.get(0).origin())) {
            // A tool that repeats an installation must not undo a rollback.
            return offers;
        }
        return turns.take(() -> {
            if (isStarted) {
                admit(offers, request);
            } else {
                deferred.add(() -> turns.take(() -> admit(offers, request)));
            }
            return offers;
        });
    }

    @Override
    public List<AvailablePlugin> install(InputStream jar, Path file) throws IOException {
        return install(jar, new ChangeRequest("folder", "found " + file));
    }

    /** Takes no turn, so that a slow upload holds up no rollback. */
    private List<AvailablePlugin> receive(InputStream jar, ChangeRequest request) throws IOException {
        try {
            return host.install(jar);
        } catch (PluginException e) {
            history.add(Event.refusal(Action.INSTALL, Subject.NONE, request, String.valueOf(e.getMessage())));
            throw e;
        }
    }

    private List<AvailablePlugin> admit(List<AvailablePlugin> offers, ChangeRequest request) {
        AvailablePlugin first = offers.get(0);
        if (Pick.of(first).in(host).isEmpty()) {
            throw new PluginException(Fault.CONFLICT, first.origin() + " was removed or retired as it arrived.");
        }
        try {
            if (!upgrade(offers, request)) {
                note(Action.INSTALL, offers, request);
            }
        } catch (ConfigurationException e) {
            history.add(Event.refusal(Action.UPGRADE, Subject.of(first), request, String.valueOf(e.getMessage())));
            change(() -> host.remove(first.origin(), this::veto));
            throw new PluginException(
                    Fault.INVALID,
                    e.getMessage() + "\nThe upgrade to " + first.origin() + " was refused, and nothing has changed.");
        }
        note(Action.RETIRE, change(() -> host.retireOlderVersions(first, this::isNextWayBack, this::veto)), request);
        return offers;
    }

    /** Returns whether any of the plugins succeeds one in force. */
    private boolean upgrade(List<AvailablePlugin> offers, ChangeRequest request) {
        Choices choices = stage.cast().choices();
        Optional<Pick> owner =
                choices.queues().flatMap(pick -> successor(pick, offers)).map(Pick::of);
        Lineup lineup = stage.lineup();
        for (Choices.Choice choice : choices.policies().values()) {
            Optional<AvailablePlugin> successor = successor(choice.pick(), offers);
            boolean hasNewQueues = choice.pick().kind() == PluginKind.SCHEDULER && owner.isPresent();
            if (successor.isPresent()) {
                lineup.add(successor.get(), choice.configured());
            } else if (hasNewQueues) {
                lineup.add(choice);
            }
            if (hasNewQueues) {
                lineup.inheritQueues(owner);
            }
        }
        if (lineup.candidates().isEmpty()) {
            return false;
        }
        stage.requireThreadsToLose();
        turns.put(lineup, Action.UPGRADE, request);
        return true;
    }

    private Optional<AvailablePlugin> successor(Pick pick, List<AvailablePlugin> offers) {
        return pick.in(host)
                .flatMap(current -> offers.stream()
                        .filter(offer -> offer.kind() == pick.kind()
                                && offer.name().equals(pick.name())
                                && current.isOlderThan(offer))
                        .findFirst());
    }

    private boolean isNextWayBack(AvailablePlugin offer) {
        return stage.cast().wayBack().of(offer.kind()).stream()
                .limit(1)
                .flatMap(Step::picks)
                .anyMatch(pick -> pick.is(offer));
    }

    /** As {@link PluginHost#remove}, but never a plugin whose code is in use. */
    public List<AvailablePlugin> remove(String name, ChangeRequest request) throws IOException {
        try {
            return turns.take(Action.REMOVE, new Subject("", name, ""), request, () -> {
                List<AvailablePlugin> gone = change(() -> host.remove(name, this::veto));
                note(Action.REMOVE, gone, request);
                return gone;
            });
        } catch (UncheckedIOException e) {
            throw new IOException(e.getMessage(), e);
        }
    }

    @Override
    public void remove(String origin, Path file) throws IOException {
        remove(origin, new ChangeRequest("folder", file + " was deleted"));
    }

    private Optional<String> veto(AvailablePlugin offer) {
        Choices choices = stage.cast().choices();
        String kind = offer.kind().label();
        if (choices.pick(offer.kind()).is(offer)) {
            return Optional.of(
                    offer.name() + " is the " + kind + " in force. First run: bobbin policy use " + kind + " NAME.");
        }
        if (choices.include(Pick.of(offer))) {
            return Optional.of(
                    "the queues in force are " + offer.name() + "'s. First use a scheduler that brings its own.");
        }
        return Optional.of(offer.name() + " runs as a shadow. First run: bobbin policy shadow --stop.")
                .filter(cause -> trials.shadows(offer));
    }

    /** Takes bundles away, and returns their plugins. */
    private interface Removal {
        List<AvailablePlugin> run() throws IOException;
    }

    private List<AvailablePlugin> change(Removal removal) {
        try {
            List<AvailablePlugin> gone = removal.run();
            if (isStarted && !gone.isEmpty()) {
                stage.amend(stage.cast().choices(), stage.cast().wayBack());
            }
            return gone;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private void note(Action action, List<AvailablePlugin> offers, ChangeRequest request) {
        offers.forEach(offer -> history.add(Event.done(action, Subject.of(offer), request)));
    }
}
