package dev.bobbin.resourcemanager.policy;

import dev.bobbin.api.plugin.Harm;
import dev.bobbin.api.plugin.PluginKind;
import dev.bobbin.api.settings.ConfigurationException;
import dev.bobbin.cluster.ClusterLoop;
import dev.bobbin.cluster.protocol.ClusterSettings;
import dev.bobbin.cluster.protocol.Submission;
import dev.bobbin.config.Configuration;
import dev.bobbin.host.AvailablePlugin;
import dev.bobbin.host.PluginCatalog;
import dev.bobbin.host.PluginException;
import dev.bobbin.host.PluginFolders;
import dev.bobbin.host.PluginHost;
import dev.bobbin.kernel.policy.PolicyMetrics;
import dev.bobbin.kernel.policy.PolicyReport;
import dev.bobbin.resourcemanager.history.ChangeRequest;
import dev.bobbin.resourcemanager.history.PolicyEvent;
import dev.bobbin.resourcemanager.history.PolicyEvent.Action;
import dev.bobbin.resourcemanager.history.PolicyEvent.Subject;
import dev.bobbin.resourcemanager.history.PolicyHistory;
import dev.bobbin.resourcemanager.policy.RollbackChain.Target;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.BinaryOperator;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The policies and plugins of an active ResourceManager. Changes are made one at a time. Each is rehearsed first, and enters
 * the history whether it is made or refused; the call returns once it is stored.
 *
 * <p>A policy that refuses its configuration or fails its rehearsal gives a {@link ConfigurationException}; any other
 * refusal is a {@link PluginException}. Names are as for {@link PluginCatalog#find}. Thread-safe.
 */
public final class PolicyManager implements RefreshService, AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(PolicyManager.class);
    private static final String DAEMON = "resourcemanager";

    private final PluginHost host;
    private final ClusterLoop cluster;
    private final Runnable awaitStored;
    private final PolicyHistory history;
    private final PolicyStore store;
    private final PolicySwapper swapper;
    private final ChangeLock lock;
    private final PolicyTrials trials;
    private final PluginInstaller installer;
    private final AdmissionControl admission;
    private final PolicyWatch watch;

    /**
     * Reads the state directory, and leaves the kernel alone until {@link #start}.
     *
     * @param awaitStored returns once all that has changed would outlast a crash or a failover, and otherwise throws
     */
    public PolicyManager(PluginHost host, ClusterLoop cluster, Configuration configuration, Runnable awaitStored)
            throws IOException {
        this.awaitStored = awaitStored;
        this.host = host;
        this.cluster = cluster;
        history = new PolicyHistory(configuration.stateDirectory(), host);
        store = new PolicyStore(host, configuration);
        swapper = new PolicySwapper(host, cluster, store, history, new ConcurrentLinkedQueue<>());
        lock = new ChangeLock(swapper);
        trials = new PolicyTrials(cluster, store, swapper);
        installer = new PluginInstaller(swapper, lock, trials);
        admission = new AdmissionControl(swapper);
        watch = new PolicyWatch(swapper, lock, admission, awaitStored);
    }

    /** For the plugin folders, which may be watched before the start. */
    public PluginFolders.Installer installer() {
        return installer;
    }

    /**
     * Adopts the configuration's settings and, for each kind, the later of two choices: the last one in force, and the
     * configuration's.
     *
     * @throws ConfigurationException with every fault
     */
    public void start(Consumer<String> warnings) throws IOException {
        cluster.run(kernel -> kernel.listen(lock));
        ChangeRequest request = ChangeRequest.by(DAEMON);
        lock.call(Action.START, Subject.NONE, request, () -> {
            FailedChoices failed = new FailedChoices(host, store, history, warnings);
            failed.dropLeftOut();
            host.addUse(new PoliciesInUse(store, trials, history));
            while (true) {
                PendingChange change = PendingChange.forStart(
                        new PolicyLoader(host, host.executor(), PolicyLoader.STARTUP_TIMEOUT), store.state());
                change.warnings().forEach(warnings);
                try {
                    swapper.apply(change, Action.START, request);
                    break;
                } catch (ConfigurationException e) {
                    failed.dropFaulty(change.failedEarlierChoice().orElseThrow(() -> e), e);
                }
            }
            installer.start(warnings);
            return true;
        });
    }

    /** Returns once the policies in force would outlast a crash. A change does not wait for a full disk, so they may not yet. */
    public void save() throws IOException {
        store.save();
    }

    /** Catches up after a full disk. */
    public void trySave() {
        try {
            save();
        } catch (IOException e) {
            LOG.debug("Will try again: {}", e.getMessage());
        }
    }

    /**
     * Reads the queues again if a file that their scheduler asked for has changed, and then stayed as it is from one call
     * to the next. The site files are not read. A refusal is logged, and not tried again before the next change.
     */
    public void reloadChangedQueues() {
        List<Path> changed = lock.call(() -> store.queueFiles().takeChanges());
        if (changed.isEmpty()) {
            return;
        }
        ChangeRequest request = new ChangeRequest(DAEMON, changed.get(0) + " changed");
        try {
            List<String> warnings = lock.call(Action.RELOAD, Subject.NONE, request, () -> {
                PolicyChoices choices = store.state().choices();
                PendingChange change = swapper.newChange();
                choices.of(PluginKind.SCHEDULER).ifPresent(change::add);
                change.inheritQueues(choices.queueOwner());
                swapper.apply(change, Action.RELOAD, request);
                return change.warnings();
            });
            LOG.info("Reloaded the queues from {}", changed);
            warnings.forEach(LOG::warn);
        } catch (ConfigurationException e) {
            LOG.warn("Refused the change to {}, and kept the running queues:\n{}", changed, e.getMessage());
        }
    }

    @Override
    public RefreshResult refresh(ChangeRequest request) {
        try {
            return stored(lock.call(Action.REFRESH, Subject.NONE, request, () -> {
                PendingChange change = PendingChange.forRefresh(swapper.loader(), store.state());
                List<PolicySwap> swaps = swapper.apply(change, Action.REFRESH, request).stream()
                        .filter(swap -> !swap.previous().equals(swap.name())
                                || !swap.previousVersion().equals(swap.version()))
                        .toList();
                List<String> warnings = change.allWarnings();
                LOG.info(
                        "Refreshed the configuration from {}",
                        change.configuration().directory());
                warnings.forEach(LOG::warn);
                return new RefreshResult(swaps, warnings);
            }));
        } catch (ConfigurationException e) {
            LOG.warn("Refused a refresh, and kept the running configuration:\n{}", e.getMessage());
            throw e;
        }
    }

    @Override
    public void refreshAdministrators() {
        refreshSettings(ClusterSettings::withAdministratorsOf);
    }

    @Override
    public void refreshMaxPriority() {
        refreshSettings(ClusterSettings::withMaxPriorityOf);
    }

    /** Given the settings in force and those on disk, {@code merge} returns those to put in force. */
    private void refreshSettings(BinaryOperator<ClusterSettings> merge) {
        lock.call(() -> {
            Configuration configuration = store.state().configuration();
            ClusterSettings onDisk =
                    ClusterSettings.from(configuration.reloaded().settings(), configuration.resourceTypes());
            cluster.run(kernel ->
                    kernel.policies().refresh(merge.apply(kernel.policies().settings(), onDisk)));
            return true;
        });
    }

    /** Swaps to a plugin. Naming the one in force makes it read its file again. Admission takes a whole list. */
    public PolicySwap use(PluginKind kind, String name, ChangeRequest request) {
        return use(kind, name, Set.of(), request);
    }

    /** The same, and accepts some harms from it. */
    public PolicySwap use(PluginKind kind, String name, Set<Harm> accepted, ChangeRequest request) {
        Subject subject =
                swapper.resolve(kind, name, warning -> {}).map(Subject::of).orElse(new Subject(kind.label(), name, ""));
        return stored(lock.call(Action.USE, subject, request, () -> {
            PendingChange change = swapper.newChange();
            change.accept(kind, accepted);
            if (kind == PluginKind.SCHEDULER && watch.seesHarm(store.state())) {
                change.flee();
            }
            Function<String, AvailablePlugin> find = each -> swapper.find(kind, each, change::warn);
            if (kind == PluginKind.ADMISSION) {
                admission.use(AdmissionChain.namesIn(name).stream().map(find).toList(), change);
            } else {
                change.add(find.apply(name), configuredNow(kind));
            }
            return swapper.apply(change, Action.USE, request).get(0);
        }));
    }

    /**
     * Swaps to the policy before the one in force, with the queues that it had. Doing it again undoes it.
     *
     * @param kind empty for the kinds that were changed last
     */
    public List<PolicySwap> rollback(Optional<PluginKind> kind, ChangeRequest request) {
        Subject subject = new Subject(kind.map(PluginKind::label).orElse(""), "", "");
        return stored(lock.call(Action.ROLLBACK, subject, request, () -> {
            PolicyState state = store.state();
            PendingChange change = swapper.newChange();
            change.flee();
            List<PluginKind> kinds = kind.map(List::of).orElse(state.rollbacks().lastChanged());
            boolean isOfAdmission = kinds.contains(PluginKind.ADMISSION) && admission.rollBack(change);
            List<Target> targets = kinds.stream()
                    .flatMap(each -> state.rollbacks().next(each).stream())
                    .toList();
            if (targets.isEmpty() && !isOfAdmission) {
                throw new PluginException(
                        PluginException.Fault.CONFLICT,
                        "There is no earlier " + kind.map(PluginKind::label).orElse("policy")
                                + " to go back to: it has failed or been removed, or the guard has gone back already."
                                + " See: bobbin policy history");
            }
            for (Target target : targets) {
                change.add(new PolicyChoices.Choice(
                        target.policy(), configuredNow(target.policy().kind())));
                if (!target.queueOwner().equals(state.choices().queueOwner())) {
                    change.inheritQueues(target.queueOwner());
                }
            }
            return swapper.apply(change, Action.ROLLBACK, request);
        }));
    }

    /** What the files ask for now, which tells an edit made before a swap from one made after it. */
    private String configuredNow(PluginKind kind) {
        PolicyState state = store.state();
        try {
            return state.configured(kind, state.configuration().reloaded().settings());
        } catch (ConfigurationException e) {
            // A site file in the middle of an edit must not stand in the way of a swap.
            return state.configured(kind, state.configuration().settings());
        }
    }

    /** Outside the lock, so that a slow store holds up no rollback. */
    private <T> T stored(T result) {
        awaitStored.run();
        return result;
    }

    /** As {@link AdmissionChain#review}, under the policies in force. It waits for no change. */
    public Submission admit(Submission submission) {
        return admission.review(submission);
    }

    public PolicyStatus status() {
        String revision = store.revision();
        PolicyReport report = cluster.call(kernel -> kernel.policies().current());
        PolicyState state = store.state();
        PolicyChoices choices = state.choices();
        Set<Subject> inUse = Stream.concat(
                        PolicyKinds.OF_KERNEL.stream()
                                .map(choices::plugin)
                                .filter(id -> id.name().equals(report.policies().get(id.kind()))),
                        choices.queueOwner().filter(id -> id.name().equals(report.queuePlan())).stream())
                .map(PluginId::subject)
                .collect(Collectors.toUnmodifiableSet());
        return new PolicyStatus(
                report,
                inUse,
                choices.admission().chain().stream().map(PluginId::subject).toList(),
                state.admission().failures(),
                cluster.load().abandonedThreads() + host.executor().abandoned(),
                PolicyVersions.of(state, report, revision));
    }

    public PolicyWatch watch() {
        return watch;
    }

    /** What the policies in force publish. */
    public List<PolicyMetrics> metrics() {
        return cluster.call(kernel -> kernel.policies().metrics());
    }

    /** The latest events, oldest first. */
    public List<PolicyEvent> history(long limit) {
        return history.latest(limit);
    }

    /** For what happens to device plugins, which share the history. */
    public void record(PolicyEvent event) {
        history.add(event);
    }

    /** Tells of each event from now on. The listener must be quick. */
    public void addListener(Consumer<PolicyEvent> listener) {
        history.addListener(listener);
    }

    /** As {@link PluginCatalog#offers}. */
    public List<AvailablePlugin> plugins() {
        return host.offers();
    }

    /**
     * As {@link PluginHost#install}. A higher version of a policy in force takes over from it, or else is refused, and the
     * versions before the last retire.
     */
    public List<AvailablePlugin> install(InputStream jar, ChangeRequest request) throws IOException {
        return stored(installer.install(jar, request));
    }

    /** What {@link #install} would do. */
    public InstallPreview previewInstall(InputStream jar) throws IOException {
        return installer.preview(jar);
    }

    public PluginCatalog catalog() {
        return host;
    }

    /** As {@link PluginHost#reinstate}. It puts no policy in force. */
    public List<AvailablePlugin> reinstate(String name, ChangeRequest request) throws IOException {
        return stored(installer.reinstate(name, request));
    }

    /** As {@link PluginHost#remove}, but never a plugin whose code is in use. */
    public List<AvailablePlugin> remove(String name, ChangeRequest request) throws IOException {
        return stored(installer.remove(name, request));
    }

    public QueueEditor queues() {
        return new QueueEditor(swapper, lock, trials, awaitStored);
    }

    public PolicyTrials trials() {
        return trials;
    }

    @Override
    public void close() {
        trials.close();
        lock.close();
    }
}
