package dev.bobbin.resourcemanager.policy;

import dev.bobbin.api.plugin.PluginKind;
import dev.bobbin.api.settings.ConfigurationException;
import dev.bobbin.api.settings.Settings;
import dev.bobbin.cluster.Cluster;
import dev.bobbin.cluster.ClusterLoop;
import dev.bobbin.config.Configuration;
import dev.bobbin.host.AvailablePlugin;
import dev.bobbin.host.PluginCatalog;
import dev.bobbin.host.PluginException;
import dev.bobbin.host.PluginException.Fault;
import dev.bobbin.host.PluginExecutor;
import dev.bobbin.host.PluginHost;
import dev.bobbin.kernel.KernelClock;
import dev.bobbin.kernel.KernelSettings;
import dev.bobbin.kernel.policy.Snapshot;
import dev.bobbin.resourcemanager.history.ChangeRequest;
import dev.bobbin.resourcemanager.history.Event;
import dev.bobbin.resourcemanager.history.Event.Action;
import dev.bobbin.resourcemanager.history.Event.Subject;
import dev.bobbin.resourcemanager.history.History;
import dev.bobbin.resourcemanager.policy.WayBack.Step;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BinaryOperator;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Puts plugins and settings in force in a kernel, and goes back to the last good policy when one fails. Changes take
 * turns. Each is rehearsed first, and is entered in the history whether it is made or refused. Thread-safe.
 */
public final class PolicyManager implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(PolicyManager.class);

    private final PluginHost host;
    private final ClusterLoop kernel;
    private final History history;
    private final Stage stage;
    private final Turns turns;
    private final Trials trials;
    private final Installs installs;

    /** Reads the state directory, and leaves the kernel alone until {@link #start}. */
    public PolicyManager(PluginHost host, ClusterLoop kernel, Configuration configuration) throws IOException {
        this.host = host;
        this.kernel = kernel;
        history = new History(configuration.stateDirectory());
        stage = new Stage(host, kernel, history, configuration);
        turns = new Turns(stage, history);
        trials = new Trials(stage, kernel, this::find);
        installs = new Installs(host, stage, turns, trials, history);
    }

    /** Returns once the policies in force would outlast a crash. A change does not wait for a full disk, so they may not yet. */
    public void save() throws IOException {
        stage.save();
    }

    /** Catches up after a full disk. */
    public void trySave() {
        try {
            save();
        } catch (IOException e) {
            LOG.debug("Will try again: {}", e.getMessage());
        }
    }

    /** Tells of each event from now on, as {@link History#follow} does. */
    public void follow(Consumer<Event> follower) {
        history.follow(follower);
    }

    /**
     * Reads the label of a kind that the kernel runs.
     *
     * @throws IllegalArgumentException with a message for the user
     */
    public static PluginKind kind(String label) {
        return Lineup.KINDS.stream()
                .filter(kind -> kind.label().equalsIgnoreCase(label))
                .findFirst()
                .orElseThrow(() -> new IllegalArgumentException(
                        "'" + label + "' is not a kind of policy that the ResourceManager runs; those are "
                                + Lineup.KINDS.stream().map(PluginKind::label).collect(Collectors.joining(", "))));
    }

    /**
     * Makes a kernel as a first start would, without a thread or a state directory.
     *
     * @param warnings hears the policies' warnings, even if there are faults; not {@link Configuration#warnings}
     * @return a kernel without nodes, with the configured policies in force
     * @throws ConfigurationException with every fault for which a start or a refresh would be refused
     */
    public static Cluster check(
            PluginCatalog plugins, Configuration configuration, KernelClock clock, Consumer<String> warnings) {
        Lineup lineup = new Lineup(
                new Workshop(plugins, new PluginExecutor(), Workshop.UNHURRIED), configuration, Choices.NONE);
        lineup.addAll(Choices.NONE);
        lineup.warnings().forEach(warnings);
        List<Candidate> candidates = lineup.candidates();
        Cluster scratch = new Cluster(lineup.settings().orElseThrow(), clock);
        Cast nobody = new Cast(configuration, Choices.NONE, new WayBack(List.of(), List.of()), Map.of());
        Audition.of(lineup, nobody, Snapshot.from(scratch.beginSnapshot())).test();
        candidates.forEach(candidate -> scratch.policies().adopt(candidate.policy()));
        return scratch;
    }

    /**
     * Adopts the configuration's settings and, for each kind, the later of two choices: the last one in force, and the
     * configuration's.
     *
     * @throws ConfigurationException with every fault
     */
    public void start(Consumer<String> warnings) {
        kernel.run(k -> k.listen(turns));
        ChangeRequest request = ChangeRequest.by("resourcemanager");
        turns.take(Action.START, Subject.NONE, request, () -> {
            boolean isStarted;
            do {
                isStarted = tryToStart(request, warnings);
            } while (!isStarted);
            installs.start(warnings);
            return true;
        });
    }

    /** Returns false if an installed plugin that was chosen earlier has failed, and the choice before it is next. */
    private boolean tryToStart(ChangeRequest request, Consumer<String> warnings) {
        Workshop workshop = new Workshop(host, host.executor(), Workshop.UNHURRIED);
        Lineup lineup = new Lineup(workshop, stage.cast().configuration(), Choices.NONE);
        lineup.addAll(stage.cast().choices());
        lineup.warnings().forEach(warnings);
        try {
            turns.put(lineup, Action.START, request);
            return true;
        } catch (ConfigurationException e) {
            AvailablePlugin leftover = lineup.refusedLeftover().orElseThrow(() -> e);
            String policy = "The " + leftover.kind().label() + " " + leftover.name();
            if (leftover.isBuiltIn()) {
                String remedy = policy
                        + " is needed because of an earlier 'bobbin policy use'. To start with the configured policies instead, delete "
                        + stage.file();
                throw new ConfigurationException(
                        Stream.concat(e.faults().stream(), Stream.of(remedy)).toList());
            }
            history.add(Event.refusal(Action.START, Subject.of(leftover), request, String.valueOf(e.getMessage())));
            warnings.accept(policy + " does not start, so the one before it takes over. " + e.getMessage());
            stage.forsake(Pick.of(leftover));
            return false;
        }
    }

    /**
     * Reads the whole configuration again, and puts it in force. Where its choice of a policy has been edited since the
     * last swap or refresh, that is a swap.
     *
     * @throws ConfigurationException with every fault; nothing has then changed
     */
    public Refresh refresh(ChangeRequest request) {
        try {
            return turns.take(Action.REFRESH, Subject.NONE, request, () -> {
                Cast cast = stage.cast();
                Configuration next = cast.configuration().reloaded();
                Lineup lineup = new Lineup(stage.workshop(), next, cast.choices());
                lineup.addAll(cast.choices());
                List<Swap> all = turns.put(lineup, Action.REFRESH, request);
                List<String> warnings = Stream.concat(next.warnings().stream(), all.get(0).warnings().stream())
                        .toList();
                LOG.info("Refreshed the configuration from {}", next.directory());
                warnings.forEach(LOG::warn);
                return new Refresh(
                        all.stream()
                                .filter(swap ->
                                        !swap.previous().equals(swap.adopted().name()))
                                .toList(),
                        warnings);
            });
        } catch (ConfigurationException e) {
            LOG.warn("Refused a refresh, and kept the running configuration:\n{}", e.getMessage());
            throw e;
        }
    }

    /**
     * Reads the site files again for a part of the kernel's settings, and leaves the queues and the policies alone.
     *
     * @param merge given the settings in force and those on disk, returns those to put in force
     * @throws ConfigurationException if the site files have a fault
     */
    public void refreshSettings(BinaryOperator<KernelSettings> merge) {
        turns.take(() -> {
            Configuration configuration = stage.cast().configuration();
            KernelSettings onDisk =
                    KernelSettings.from(configuration.reloaded().settings(), configuration.resourceTypes());
            kernel.run(k -> k.policies().refresh(merge.apply(k.policies().settings(), onDisk)));
            return true;
        });
    }

    /**
     * Reads the queues again if a file that their scheduler asked for has changed, and then stayed as it is from one call
     * to the next. The site files are not read. A refusal is logged, and not tried again before the next change.
     */
    public void reloadChangedQueues() {
        List<Path> changed = turns.take(stage::takeChangedQueueFiles);
        if (changed.isEmpty()) {
            return;
        }
        ChangeRequest request = new ChangeRequest("resourcemanager", changed.get(0) + " changed");
        try {
            turns.take(Action.RELOAD, Subject.NONE, request, () -> {
                Choices choices = stage.cast().choices();
                Lineup lineup = stage.lineup();
                choices.of(PluginKind.SCHEDULER).ifPresent(lineup::add);
                lineup.inheritQueues(choices.queues());
                turns.put(lineup, Action.RELOAD, request);
                LOG.info("Reloaded the queues from {}", changed);
                lineup.warnings().forEach(LOG::warn);
                return true;
            });
        } catch (ConfigurationException e) {
            LOG.warn("Refused the change to {}, and kept the running queues:\n{}", changed, e.getMessage());
        }
    }

    /**
     * Swaps to a plugin. Naming the one in force makes it read its file again.
     *
     * @param kind one that {@link #kind} returns
     * @param name as for {@link PluginCatalog#find}
     * @throws PluginException if there is no such plugin
     * @throws ConfigurationException if it refuses its configuration, or fails its rehearsal
     */
    public Swap use(PluginKind kind, String name, ChangeRequest request) {
        Subject subject = host.find(kind, name).map(Subject::of).orElse(new Subject(kind.label(), name, ""));
        return turns.take(Action.USE, subject, request, () -> {
            Lineup lineup = stage.lineup();
            lineup.add(unlessRolledBack(find(kind, name), name, lineup), configured(kind));
            return turns.put(lineup, Action.USE, request).get(0);
        });
    }

    /** A plain name stands for the highest version that has not been rolled back, if there is one. */
    private AvailablePlugin unlessRolledBack(AvailablePlugin found, String name, Lineup lineup) {
        if (name.contains("@") || !history.isRolledBack(Subject.of(found))) {
            return found;
        }
        Optional<AvailablePlugin> earlier = host.offers().stream()
                .filter(offer -> offer.kind() == found.kind()
                        && offer.name().equals(found.name())
                        && !history.isRolledBack(Subject.of(offer)))
                .findFirst();
        earlier.ifPresent(offer -> lineup.warn("Version " + found.version() + " was rolled back, so this is "
                + offer.version() + ". To use it all the same, name " + found.name() + "@" + found.version() + "."));
        return earlier.orElse(found);
    }

    private AvailablePlugin find(PluginKind kind, String name) {
        AvailablePlugin offer =
                host.find(kind, name).orElseThrow(() -> new PluginException(Fault.UNKNOWN, host.unknown(kind, name)));
        if (!offer.isBuiltIn()) {
            stage.requireThreadsToLose();
        }
        return offer;
    }

    /**
     * Swaps to the policy before the one in force, with the queues that it had. Doing it again undoes it.
     *
     * @param kind empty for the kinds that were changed last
     * @throws PluginException if there is none to go back to
     * @throws ConfigurationException as {@link #use} does
     */
    public List<Swap> rollback(Optional<PluginKind> kind, ChangeRequest request) {
        return turns.take(
                Action.ROLLBACK, new Subject(kind.map(PluginKind::label).orElse(""), "", ""), request, () -> {
                    Cast cast = stage.cast();
                    List<Step> steps = kind.map(List::of).orElse(cast.wayBack().latest()).stream()
                            .flatMap(each -> cast.wayBack().of(each).stream().limit(1))
                            .toList();
                    if (steps.isEmpty()) {
                        throw new PluginException(
                                Fault.CONFLICT,
                                "There is no earlier "
                                        + kind.map(PluginKind::label).orElse("policy")
                                        + " to go back to: it has failed or been removed, or the guard has gone back already."
                                        + " See: bobbin policy history");
                    }
                    Lineup lineup = stage.lineup();
                    for (Step step : steps) {
                        lineup.add(new Choices.Choice(
                                step.policy(), configured(step.policy().kind())));
                        lineup.inheritQueues(step.queues()
                                .filter(owner ->
                                        !step.queues().equals(cast.choices().queues())));
                    }
                    return turns.put(lineup, Action.ROLLBACK, request);
                });
    }

    /** What the files ask for now, which tells an edit made before a swap from one made after it. */
    private String configured(PluginKind kind) {
        Cast cast = stage.cast();
        Settings settings;
        try {
            settings = cast.configuration().reloaded().settings();
        } catch (ConfigurationException e) {
            // A site file in the middle of an edit must not stand in the way of a swap.
            settings = cast.configuration().settings();
        }
        return Wish.of(kind, settings, cast.calculatorHint()).asWritten();
    }

    public InForce inForce() {
        return new InForce(
                kernel.call(ledger -> ledger.policies().current()),
                stage.cast().choices(),
                kernel.load().abandonedThreads() + host.executor().abandoned());
    }

    /** The latest events, oldest first. */
    public List<Event> history(int limit) {
        return history.latest(limit);
    }

    public Trials trials() {
        return trials;
    }

    public Installs installs() {
        return installs;
    }

    @Override
    public void close() {
        trials.close();
        turns.close();
    }
}
