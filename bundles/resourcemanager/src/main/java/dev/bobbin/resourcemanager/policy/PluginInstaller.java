package dev.bobbin.resourcemanager.policy;

import dev.bobbin.api.plugin.PluginKind;
import dev.bobbin.api.settings.ConfigurationException;
import dev.bobbin.host.AvailablePlugin;
import dev.bobbin.host.PluginCatalog;
import dev.bobbin.host.PluginException;
import dev.bobbin.host.PluginException.Fault;
import dev.bobbin.host.PluginFolders;
import dev.bobbin.host.PluginHost;
import dev.bobbin.resourcemanager.history.ChangeRequest;
import dev.bobbin.resourcemanager.history.PolicyEvent;
import dev.bobbin.resourcemanager.history.PolicyEvent.Action;
import dev.bobbin.resourcemanager.history.PolicyEvent.Subject;
import dev.bobbin.resourcemanager.history.PolicyHistory;
import dev.bobbin.resourcemanager.policy.PolicyChoices.Choice;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Installs and removes a ResourceManager's plugins, with regard for the policies in force. */
final class PluginInstaller implements PluginFolders.Installer {
    private record Installation(List<AvailablePlugin> plugins, ChangeRequest request) {}

    private final PluginHost host;
    private final PolicyStore store;
    private final PolicySwapper swapper;
    private final ChangeLock lock;
    private final PolicyTrials trials;
    private final PolicyHistory history;

    /** What was put into a folder while the daemon was down, until there are policies in force to upgrade. */
    private final List<Installation> deferred = new ArrayList<>();

    private boolean isStarted;

    PluginInstaller(PolicySwapper swapper, ChangeLock lock, PolicyTrials trials) {
        this.swapper = swapper;
        this.lock = lock;
        this.trials = trials;
        host = swapper.host();
        store = swapper.store();
        history = swapper.history();
    }

    /** The caller holds the lock, and has put the first policies in force. */
    void start(Consumer<String> warnings) throws IOException {
        isStarted = true;
        for (Installation installation : deferred) {
            try {
                lock.call(() -> accept(installation));
            } catch (PluginException e) {
                warnings.accept(String.valueOf(e.getMessage()));
            }
        }
        deferred.clear();
    }

    @Override
    public List<AvailablePlugin> install(InputStream jar, Path file) throws IOException {
        return install(jar, new ChangeRequest("folder", "found " + file));
    }

    List<AvailablePlugin> install(InputStream jar, ChangeRequest request) throws IOException {
        Set<String> known = host.offers().stream().map(AvailablePlugin::origin).collect(Collectors.toSet());
        List<AvailablePlugin> plugins;
        try {
            store.requireCurrent(request);
            // Without the lock, so that a slow upload holds up no rollback.
            plugins = host.install(jar);
        } catch (PluginException e) {
            history.add(PolicyEvent.refusal(Action.INSTALL, Subject.NONE, request, e));
            throw e;
        }
        if (known.contains(plugins.get(0).origin())) {
            // A tool that repeats an installation must not undo a rollback.
            return plugins;
        }
        return lock.call(() -> accept(new Installation(plugins, request)));
    }

    private List<AvailablePlugin> accept(Installation installation) throws IOException {
        List<AvailablePlugin> plugins = installation.plugins();
        ChangeRequest request = installation.request();
        AvailablePlugin first = plugins.get(0);
        if (!isStarted) {
            deferred.add(installation);
            return plugins;
        }
        if (PluginId.of(first).in(host).isEmpty()) {
            throw new PluginException(Fault.CONFLICT, first.origin() + " was removed or retired as it arrived.");
        }
        try {
            store.requireCurrent(request);
            if (!upgrade(plugins, request)) {
                record(Action.INSTALL, plugins, request);
            }
        } catch (ConfigurationException | PluginException e) {
            history.add(PolicyEvent.refusal(Action.UPGRADE, Subject.of(first), request, e));
            forget(host.remove(first.origin(), this::veto));
            throw new PluginException(
                    e instanceof PluginException refusal ? refusal.fault() : Fault.INVALID,
                    e.getMessage() + "\nThe upgrade to " + first.origin() + " was refused, and nothing has changed.");
        }
        record(Action.RETIRE, forget(host.retireOlderVersions(first, this::isNextRollback, this::veto)), request);
        return plugins;
    }

    /** Returns whether any of the plugins succeeds one in force. */
    private boolean upgrade(List<AvailablePlugin> plugins, ChangeRequest request) {
        PendingChange change = swapper.newChange();
        if (!addUpgrades(plugins, change)) {
            return false;
        }
        swapper.refuseIfThreadsAreStuck();
        swapper.apply(change, Action.UPGRADE, request);
        return true;
    }

    /** The jar's plugins run, but nobody else can find them, and they are not stored. */
    InstallPreview preview(InputStream jar) throws IOException {
        return host.tryOut(jar, plugins -> {
            List<AvailablePlugin> offers = host.offers();
            if (offers.stream()
                    .anyMatch(offer -> offer.origin().equals(plugins.get(0).origin()))) {
                return new InstallPreview(plugins, true, List.of(), Optional.empty());
            }
            PolicyState state = store.state();
            List<AvailablePlugin> replaced = offers.stream()
                    .filter(offer -> state.choices().include(PluginId.of(offer))
                            || state.choices().admission().chain().contains(PluginId.of(offer)))
                    .filter(offer -> successor(PluginId.of(offer), plugins).isPresent())
                    .toList();
            if (replaced.isEmpty()) {
                return new InstallPreview(plugins, false, replaced, Optional.empty());
            }
            swapper.refuseIfThreadsAreStuck();
            PluginCatalog withJar =
                    () -> Stream.concat(plugins.stream(), offers.stream()).toList();
            PendingChange change = new PendingChange(
                    new PolicyLoader(withJar, host.executor(), swapper.loader().timeout()), state);
            addUpgrades(plugins, change);
            return new InstallPreview(plugins, false, replaced, Optional.of(trials.dryRun(run -> run.of(change))));
        });
    }

    /** Returns whether there are any. */
    private boolean addUpgrades(List<AvailablePlugin> plugins, PendingChange change) {
        PolicyChoices choices = store.state().choices();
        Optional<PluginId> queueOwner =
                choices.queueOwner().flatMap(id -> successor(id, plugins)).map(PluginId::of);
        for (Choice choice : choices.policies().values()) {
            Optional<AvailablePlugin> successor = successor(choice.plugin(), plugins);
            boolean hasNewQueues = choice.plugin().kind() == PluginKind.SCHEDULER && queueOwner.isPresent();
            if (successor.isPresent()) {
                change.add(successor.get(), choice.configured());
            } else if (hasNewQueues) {
                change.add(choice);
            }
            if (hasNewQueues) {
                change.inheritQueues(queueOwner);
            }
        }
        List<PluginId> chain = choices.admission().chain();
        List<PluginId> upgraded = chain.stream()
                .map(id -> successor(id, plugins).map(PluginId::of).orElse(id))
                .toList();
        if (!upgraded.equals(chain)) {
            change.setAdmission(
                    loader -> loader.loadAgain(upgraded, false),
                    choices.admission().configured());
        }
        return !change.policies().isEmpty() || change.admission().isPresent();
    }

    private Optional<AvailablePlugin> successor(PluginId id, List<AvailablePlugin> plugins) {
        return id.in(host)
                .flatMap(current -> plugins.stream()
                        .filter(plugin -> plugin.kind() == id.kind()
                                && plugin.name().equals(id.name())
                                && current.isOlderThan(plugin))
                        .findFirst());
    }

    private boolean isNextRollback(AvailablePlugin plugin) {
        List<PluginId> formerAdmission =
                store.state().choices().admission().former().orElse(List.of());
        return formerAdmission.contains(PluginId.of(plugin))
                || store.state().proven().isNextWayBack(PluginId.of(plugin))
                || store.state()
                        .rollbacks()
                        .next(plugin.kind())
                        .filter(target -> target.needs(PluginId.of(plugin)))
                        .isPresent();
    }

    @Override
    public void remove(String origin, Path file) throws IOException {
        remove(origin, new ChangeRequest("folder", file + " was deleted"));
    }

    List<AvailablePlugin> remove(String name, ChangeRequest request) throws IOException {
        return lock.call(Action.REMOVE, new Subject("", name, ""), request, () -> {
            List<AvailablePlugin> gone = forget(host.remove(name, this::veto));
            record(Action.REMOVE, gone, request);
            return gone;
        });
    }

    List<AvailablePlugin> reinstate(String name, ChangeRequest request) throws IOException {
        return lock.call(Action.INSTALL, new Subject("", name, ""), request, () -> {
            List<AvailablePlugin> plugins = host.reinstate(name);
            record(Action.INSTALL, plugins, request);
            return plugins;
        });
    }

    private Optional<String> veto(AvailablePlugin plugin) {
        PolicyChoices choices = store.state().choices();
        PluginId id = PluginId.of(plugin);
        String kind = id.kind().label();
        if (choices.plugin(id.kind()).equals(id)) {
            return Optional.of(
                    id.name() + " is the " + kind + " in force. First run: bobbin policy use " + kind + " NAME.");
        }
        if (choices.admission().chain().contains(id)) {
            return Optional.of(id.name() + " is an admission policy in force. First run 'bobbin policy use admission'"
                    + " with the others, or with " + AdmissionChain.NO_POLICY + ".");
        }
        if (choices.include(id)) {
            return Optional.of(
                    "the queues in force are " + id.name() + "'s. First use a scheduler that brings its own.");
        }
        return Optional.of(id.name() + " runs as a shadow. First run: bobbin policy shadow --stop.")
                .filter(cause -> trials.shadowed().equals(Optional.of(id)));
    }

    /** Drops the rollbacks that need plugins which have gone, and returns those plugins. */
    private List<AvailablePlugin> forget(List<AvailablePlugin> gone) {
        if (isStarted && !gone.isEmpty()) {
            store.set(store.state());
        }
        return gone;
    }

    private void record(Action action, List<AvailablePlugin> plugins, ChangeRequest request) {
        plugins.forEach(plugin -> history.add(
                PolicyEvent.done(action, Subject.of(plugin), request).withJar(plugin.jar())));
    }
}
