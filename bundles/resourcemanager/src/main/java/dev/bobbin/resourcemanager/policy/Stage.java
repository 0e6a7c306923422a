package dev.bobbin.resourcemanager.policy;

import dev.bobbin.api.plugin.PluginKind;
import dev.bobbin.api.settings.ConfigurationException;
import dev.bobbin.cluster.Cluster;
import dev.bobbin.cluster.ClusterLoop;
import dev.bobbin.config.Configuration;
import dev.bobbin.daemon.state.StateFile;
import dev.bobbin.host.PluginHost;
import dev.bobbin.kernel.LoopReport;
import dev.bobbin.kernel.policy.PolicyChange;
import dev.bobbin.kernel.policy.PolicyRefusedException;
import dev.bobbin.kernel.policy.Snapshot;
import dev.bobbin.kernel.protocol.KernelException;
import dev.bobbin.resourcemanager.history.ChangeRequest;
import dev.bobbin.resourcemanager.history.Event;
import dev.bobbin.resourcemanager.history.Event.Action;
import dev.bobbin.resourcemanager.history.Event.Subject;
import dev.bobbin.resourcemanager.history.History;
import dev.bobbin.resourcemanager.policy.WayBack.Step;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Changes the policies in a kernel, and keeps the record of them in memory and on disk. Changes must take turns. */
final class Stage {
    private static final Logger LOG = LoggerFactory.getLogger(Stage.class);
    private static final int MAX_ABANDONED_ERRANDS = 16;

    private final PluginHost host;
    private final ClusterLoop kernel;
    private final History history;
    private final StateFile file;
    private volatile Cast cast;
    private Properties saved;
    private QueueFiles queueFiles = new QueueFiles(Map.of());

    /** Begins with the choices of the last run, none of which is in the kernel yet. */
    Stage(PluginHost host, ClusterLoop kernel, History history, Configuration configuration) throws IOException {
        this.host = host;
        this.kernel = kernel;
        this.history = history;
        file = new StateFile(
                configuration.stateDirectory().resolve("policies.properties"),
                "The policies in force. Change them with: bobbin policy use",
                "start with the configured policies");
        saved = file.read();
        cast = new Cast(configuration, Choices.read(saved), WayBack.read(saved), Map.of());
    }

    Cast cast() {
        return cast;
    }

    Path file() {
        return file.path();
    }

    Workshop workshop() {
        return new Workshop(
                host, host.executor(), Workshop.patience(cast.configuration().settings()));
    }

    /** Throws {@link ConfigurationException} once so many threads are stuck that no unproven code should run. */
    void requireThreadsToLose() {
        int writers = kernel.load().abandonedThreads();
        int errands = host.executor().abandoned();
        if (writers >= LoopReport.MAX_ABANDONED || errands >= MAX_ABANDONED_ERRANDS) {
            throw new ConfigurationException((writers + errands) + " threads are stuck in plugins, so no installed"
                    + " plugin is tried before the ResourceManager restarts. Built-in ones and rollbacks still work.");
        }
    }

    /** An empty lineup, on top of the policies in force. */
    Lineup lineup() {
        Cast now = cast;
        return new Lineup(workshop(), now.configuration(), now.choices());
    }

    /**
     * Rehearses a lineup, and puts it in force between two scheduling rounds.
     *
     * @param lastCheck runs on the kernel's thread just before, and may throw to call it off
     * @return a swap for each kind that was lined up
     * @throws ConfigurationException with every fault; the kernel is then as it was
     */
    List<Swap> put(Lineup lineup, Action action, ChangeRequest request, Runnable lastCheck) {
        List<Candidate> candidates = lineup.candidates();
        List<Snapshot> snapshot = new ArrayList<>();
        Duration copying = kernel.longestStallDuring(() -> snapshot.add(kernel.snapshot()));
        Audition.of(lineup, cast, snapshot.get(0)).test();
        Duration pause = Collections.max(List.of(copying, flip(lineup, candidates, lastCheck)));

        Cast before = cast;
        Choices choices = lineup.choices();
        Cast next = before.with(choices, before.wayBack().after(before.choices(), choices), candidates);
        List<String> unsaved = enter(
                lineup.settings().isPresent() ? next.with(lineup.configuration()) : next.keepingCalculatorOf(before));
        List<String> warnings =
                Stream.concat(lineup.warnings().stream(), unsaved.stream()).toList();

        Map<PluginKind, Swap> swaps = new EnumMap<>(PluginKind.class);
        for (Candidate candidate : candidates) {
            PluginKind kind = candidate.recipe().pick().kind();
            swaps.put(
                    kind,
                    new Swap(
                            candidate.recipe().offer(),
                            before.choices().pick(kind).name(),
                            pause,
                            warnings));
        }
        note(before.choices(), List.copyOf(swaps.keySet()), action, request, pause);
        return List.copyOf(swaps.values());
    }

    /** A policy may pass its rehearsal and still fail here. */
    private Duration flip(Lineup lineup, List<Candidate> candidates, Runnable lastCheck) {
        return onKernel(k -> {
            lastCheck.run();
            try {
                k.policies()
                        .apply(new PolicyChange(
                                candidates.stream().map(Candidate::policy).toList(), lineup.settings()));
            } catch (PolicyRefusedException e) {
                candidates.stream()
                        .map(Candidate::recipe)
                        .filter(recipe -> recipe.pick().kind() == e.kind()
                                && recipe.pick().name().equals(e.name()))
                        .forEach(lineup::blame);
                throw e;
            }
        });
    }

    /** Returns the pause, or throws {@link ConfigurationException} if a policy fails when it is first asked. */
    private Duration onKernel(Consumer<Cluster> change) {
        try {
            return kernel.longestStallDuring(() -> kernel.run(change));
        } catch (KernelException e) {
            if (e.fault() == KernelException.Fault.UNAVAILABLE) {
                throw e;
            }
            throw new ConfigurationException(String.valueOf(e.getMessage()));
        }
    }

    /** A refresh or a reload gets one line, unless it replaces policies. */
    private void note(Choices before, List<PluginKind> kinds, Action action, ChangeRequest request, Duration pause) {
        Choices now = cast.choices();
        List<PluginKind> shown = kinds.stream()
                .filter(kind -> action != Action.REFRESH || !before.pick(kind).equals(now.pick(kind)))
                .toList();
        if (shown.isEmpty()) {
            history.add(Event.replacement(action, Subject.NONE, Subject.NONE, request, pause));
        }
        for (PluginKind kind : shown) {
            // With the same scheduler on another's queues, it is their owner that has changed.
            boolean isOfQueues = kind == PluginKind.SCHEDULER
                    && before.pick(kind).equals(now.pick(kind))
                    && (action == Action.RELOAD || action == Action.UPGRADE);
            Pick pick = now.queues().filter(owner -> isOfQueues).orElse(now.pick(kind));
            Pick previous = before.queues().filter(owner -> isOfQueues).orElse(before.pick(kind));
            history.add(Event.replacement(
                    action,
                    pick.subject(),
                    action == Action.START ? Subject.NONE : previous.subject(),
                    request,
                    pause));
            LOG.info(
                    "The {} is now {} ({})",
                    kind.label(),
                    now.pick(kind).name(),
                    now.pick(kind).origin());
        }
    }

    /**
     * Returns to earlier policies without a rehearsal, since the kernel has nothing better meanwhile.
     *
     * @return the pause
     * @throws ConfigurationException if they cannot be had
     */
    Duration restore(Step step) {
        List<Candidate> candidates = step.picks()
                .filter(pick ->
                        pick.equals(step.policy()) || !cast.choices().queues().equals(step.queues()))
                .map(this::revive)
                .toList();
        Duration pause =
                onKernel(k -> candidates.forEach(candidate -> k.policies().adopt(candidate.policy())));
        Choices choices =
                cast.choices().with(step.policy()).withQueuesOf(step.queues().or(cast.choices()::queues));
        enter(cast.with(choices, cast.wayBack().without(step::equals), candidates)
                .keepingCalculatorOf(cast));
        return pause;
    }

    /** A new instance, from the files as they were last read if that was since the last refresh; else the old instance. */
    private Candidate revive(Pick pick) {
        Optional<Candidate> earlier = cast.of(pick);
        Recipe recipe = earlier.map(Candidate::recipe)
                .filter(last -> last.isFrom(cast.configuration()))
                .or(() -> pick.in(host).map(offer -> new Recipe(offer, cast.configuration())))
                .orElseThrow(() -> new ConfigurationException(pick.name() + " is no longer installed"));
        try {
            return new Candidate(recipe, recipe.create(workshop()));
        } catch (ConfigurationException e) {
            return earlier.orElseThrow(() -> e);
        }
    }

    /** Takes note of what has changed by other means: a policy that the kernel dropped, or a plugin that has gone. */
    void amend(Choices choices, WayBack wayBack) {
        enter(cast.with(choices, wayBack, List.of()));
    }

    /** Before the start, makes the last step that does without a plugin the choice of its kind; or, lacking one, drops the choice. */
    void forsake(Pick failed) {
        WayBack sound = cast.wayBack().without(step -> step.picks().anyMatch(failed::equals));
        Optional<Step> last = sound.of(failed.kind()).stream().findFirst();
        Choices choices = last.map(step -> cast.choices().with(step.policy()))
                .orElse(cast.choices().without(failed.kind()));
        amend(
                failed.kind() == PluginKind.SCHEDULER ? choices.withQueuesOf(last.flatMap(Step::queues)) : choices,
                sound.without(step -> last.equals(Optional.of(step))));
    }

    /** Returns a warning if the choices could not be saved. */
    private List<String> enter(Cast next) {
        Optional<Recipe> planner = next.planner().map(Candidate::recipe);
        if (!planner.equals(cast.planner().map(Candidate::recipe))) {
            queueFiles = new QueueFiles(planner.map(Recipe::files).orElse(Map.of()));
        }
        cast = next.among(host);
        try {
            save();
            return List.of();
        } catch (IOException e) {
            LOG.warn("{}", e.getMessage());
            return List.of(String.valueOf(e.getMessage()));
        }
    }

    /** Writes the choices, unless the file has them. It need not wait for a turn. */
    synchronized void save() throws IOException {
        Cast now = cast;
        Properties stored = new Properties();
        now.choices().write(stored);
        now.wayBack().write(stored);
        if (!stored.equals(saved)) {
            try {
                file.write(stored);
            } catch (IOException e) {
                throw new IOException(
                        "Cannot save the choice of policies in " + file.path() + ": " + e.getMessage(), e);
            }
            saved = stored;
        }
    }

    /** As {@link QueueFiles#takeChanges}, for the queues in force. */
    List<Path> takeChangedQueueFiles() {
        return queueFiles.takeChanges();
    }
}
