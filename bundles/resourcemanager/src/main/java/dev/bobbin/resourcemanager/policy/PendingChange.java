package dev.bobbin.resourcemanager.policy;

import dev.bobbin.api.plugin.Harm;
import dev.bobbin.api.plugin.PluginContext;
import dev.bobbin.api.plugin.PluginKind;
import dev.bobbin.api.queue.AccessList;
import dev.bobbin.api.queue.QueueSpec;
import dev.bobbin.api.resource.ResourceTypes;
import dev.bobbin.api.scheduler.Scheduler;
import dev.bobbin.api.scheduler.SchedulerPlugin;
import dev.bobbin.api.settings.ConfigurationException;
import dev.bobbin.api.settings.Faults;
import dev.bobbin.api.settings.Settings;
import dev.bobbin.cluster.protocol.ClusterSettings;
import dev.bobbin.cluster.protocol.PolicyChange;
import dev.bobbin.config.Configuration;
import dev.bobbin.host.AvailablePlugin;
import dev.bobbin.kernel.policy.PolicyReport;
import dev.bobbin.resourcemanager.policy.PolicyChoices.Choice;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * Loads the policies and settings of one change. This is the one validator: a start, a refresh, a swap and a check differ
 * only in what they add. Faults are gathered until {@link #policies}.
 */
final class PendingChange {
    private final PolicyLoader loader;
    private final Configuration configuration;
    private final boolean isStart;
    private final Faults faults = new Faults();
    private final Set<String> warnings = new LinkedHashSet<>();
    private final List<LoadedPolicy> policies = new ArrayList<>();
    private final List<AvailablePlugin> failed = new ArrayList<>();
    private Optional<ClusterSettings> settings = Optional.empty();
    private Optional<AdmissionChain> admission = Optional.empty();
    private Map<PluginKind, Set<Harm>> accepted = Map.of();
    private boolean isFlight;
    private PolicyChoices choices;

    /** Schedules as the kernel's own does, for when queues must go in and their scheduler must not. */
    private record FallbackScheduler() implements SchedulerPlugin, Scheduler {
        static final AvailablePlugin PLUGIN = new AvailablePlugin(
                PluginKind.SCHEDULER, PolicyReport.FALLBACK, Set.of(), "", "", true, new FallbackScheduler());

        @Override
        public String name() {
            return PolicyReport.FALLBACK;
        }

        @Override
        public Scheduler create(PluginContext context) {
            return this;
        }
    }

    /** An empty change, on top of the policies in force. */
    PendingChange(PolicyLoader loader, PolicyState state) {
        this(loader, state.configuration(), state.choices());
    }

    private PendingChange(PolicyLoader loader, Configuration configuration, PolicyChoices choices) {
        this.loader = loader;
        this.configuration = configuration;
        this.choices = choices;
        isStart = choices.equals(PolicyChoices.NONE);
    }

    /** The settings and, for each kind, the later of two choices: the last run's, and the configuration's. */
    static PendingChange forStart(PolicyLoader loader, PolicyState stored) {
        return new PendingChange(loader, stored.configuration(), PolicyChoices.NONE).addAll(stored.choices());
    }

    /** Likewise from the files as they are now, on top of the policies in force. */
    static PendingChange forRefresh(PolicyLoader loader, PolicyState state) {
        PendingChange change = new PendingChange(loader, state.configuration().reloaded(), state.choices());
        return change.addAll(state.choices());
    }

    /** The queues in force, read again from a configuration that differs only in them, and the calculator if they name another. */
    static PendingChange forQueues(PolicyLoader loader, PolicyState state, Configuration edited) {
        PendingChange change = new PendingChange(loader, edited, state.choices());
        state.choices().of(PluginKind.SCHEDULER).ifPresent(change::add);
        change.inheritQueues(state.choices().queueOwner());
        change.warnOfOpenQueues();
        ConfiguredPolicy calculator = change.configured(PluginKind.CALCULATOR);
        if (change.queueOwner().isPresent()
                && !calculator.asWritten().equals(state.configured(PluginKind.CALCULATOR, edited.settings()))) {
            change.add(PluginKind.CALCULATOR, calculator);
        }
        return change;
    }

    private PendingChange addAll(PolicyChoices earlier) {

        ResourceTypes types = configuration.resourceTypes();
        faults.check(configuration::requireSupported);
        faults.check(() -> QueueSource.of(configuration.settings()));
        QueueEditRights.warning(configuration.settings()).ifPresent(this::warn);
        if (configuration.isReplaced(QueueSource.FILE_NAME)) {
            warn(QueueSource.FILE_NAME + " is not read, because the queues have been edited since (" + QueueSource.KEY
                    + "). To go back to it: yarn schedulerconf -format");
        }
        faults.check(() -> PolicyLoader.timeout(configuration.settings()));
        faults.check(() -> ProbationSettings.from(configuration.settings()));
        settings = Optional.of(faults.read(
                () -> ClusterSettings.from(configuration.settings(), types),
                ClusterSettings.from(Settings.EMPTY, types)));
        for (PluginKind kind : PolicyKinds.OF_KERNEL) {
            ConfiguredPolicy configured = configured(kind);
            boolean isKept = earlier.of(kind)
                    .filter(choice -> choice.configured().equals(configured.asWritten()))
                    .filter(this::add)
                    .isPresent();
            if (!isKept) {
                add(kind, configured);
            }
            if (kind == PluginKind.SCHEDULER) {
                inheritQueues((isKept ? earlier : choices).queueOwner());
                warnOfOpenQueues();
            }
        }
        addAdmission(earlier.admission());
        return this;
    }

    private void addAdmission(AdmissionChoice earlier) {
        String configured = AdmissionChoice.configuredIn(configuration.settings());
        choices = choices.with(earlier);
        setAdmission(
                from -> earlier.configured().equals(configured)
                        ? from.loadAgain(earlier.chain(), isStart)
                        : from.loadConfigured(isStart),
                configured);
    }

    /** Replaces the admission policies; {@code configured} is as in {@link Choice}. */
    void setAdmission(Function<AdmissionLoader, AdmissionChain> load, String configured) {
        AdmissionChain chain = load.apply(new AdmissionLoader(loader, configuration, faults, warnings::add));
        admission = Optional.of(chain);
        choices = choices.with(choices.admission().followedBy(chain.plugins(), configured));
    }

    /** Empty if they stay as they are. */
    Optional<AdmissionChain> admission() {
        return admission;
    }

    private ConfiguredPolicy configured(PluginKind kind) {
        return ConfiguredPolicy.of(kind, configuration.settings(), queueOwner().flatMap(LoadedPolicy::calculatorHint));
    }

    private void warnOfOpenQueues() {
        queueOwner()
                .flatMap(owner -> owner.policy().plan())
                .filter(plan -> configuration.protection().appliesAcls())
                .ifPresent(plan -> warnOfOpenQueues(plan.root()));
    }

    private void warnOfOpenQueues(QueueSpec queue) {
        if (queue.terms().administer().equals(AccessList.EVERYONE)) {
            warn("Every user administers the queue " + queue.path()
                    + ", and so may see and kill every application in it; name its administrators in the queue file");
        } else {
            queue.children().forEach(this::warnOfOpenQueues);
        }
    }

    private void add(PluginKind kind, ConfiguredPolicy configured) {
        Optional<AvailablePlugin> plugin = loader.catalog().find(kind, configured.name());
        if (plugin.isPresent()) {
            add(plugin.get(), configured.asWritten());
        } else if (isStart
                && configured.setting().isPresent()
                && !loader.catalog().leftOut().isEmpty()) {
            // A bundle that died as it was activated has never said what it offers.
            warn("The " + kind.label() + " " + configured.name()
                    + " is configured, and may be in a plugin that is left out, so " + configured.defaultName()
                    + " takes its place.");
            loader.catalog()
                    .find(kind, configured.defaultName())
                    .ifPresent(found -> add(found, configured.asWritten()));
        } else {
            String cause = loader.catalog().unknown(kind, configured.name());
            faults.add(configured.setting().map(named -> named.fault(cause)).orElse(cause));
        }
    }

    /** Adds an earlier choice again, and returns false if its plugin has gone. */
    boolean add(Choice choice) {
        PluginId id = choice.plugin();
        if (!id.isFallback()) {
            Optional<AvailablePlugin> plugin = findAgain(id);
            plugin.ifPresent(found -> add(found, choice.configured()));
            return plugin.isPresent();
        }
        String kind = id.kind().label();
        warn("The kernel's own " + kind + " stands in for one that failed, which is not tried again by itself."
                + " See: bobbin policy history. To replace it: bobbin policy use " + kind + " NAME");
        if (id.kind() == PluginKind.SCHEDULER) {
            load(FallbackScheduler.PLUGIN).ifPresent(policies::add);
        }
        choices = choices.with(id, choice.configured());
        return true;
    }

    /** Adds one policy; {@code configured} is as in {@link Choice}. */
    void add(AvailablePlugin plugin, String configured) {
        load(plugin).ifPresent(policies::add);
        choices = choices.with(PluginId.of(plugin), configured);
    }

    /** A scheduler without a file runs on the queues of an earlier one, which must go in with it. */
    void inheritQueues(Optional<PluginId> owner) {
        if (!policies.isEmpty() && queueOwner().isEmpty()) {
            owner.flatMap(this::findAgain)
                    .flatMap(this::load)
                    .filter(LoadedPolicy::bringsQueues)
                    .ifPresent(policy -> policies.add(0, policy));
        }
    }

    private Optional<LoadedPolicy> load(AvailablePlugin plugin) {
        PolicyContext context = new PolicyContext(configuration);
        try {
            return Optional.of(loader.load(plugin, context));
        } catch (ConfigurationException e) {
            e.faults().forEach(faults::add);
            failed.add(plugin);
            return Optional.empty();
        } finally {
            warnings.addAll(context.warnings());
        }
    }

    /** The very version that was in force, or else the newest of its name. */
    private Optional<AvailablePlugin> findAgain(PluginId id) {
        Optional<AvailablePlugin> plugin =
                id.in(loader.catalog()).or(() -> loader.catalog().find(id.kind(), id.name()));
        if (plugin.isEmpty()) {
            warn("The " + id.title() + " was chosen earlier, and is no longer installed.");
        }
        return plugin;
    }

    /**
     * The policies that have been added.
     *
     * @throws ConfigurationException with every fault
     */
    List<LoadedPolicy> policies() {
        faults.throwIfAny();
        return List.copyOf(policies);
    }

    /** As {@link PluginCatalog#beginTrial}, for those policies. */
    Runnable beginTrial() {
        return loader.catalog()
                .beginTrial(
                        policies().stream().map(policy -> policy.id().origin()).toList());
    }

    /** The policies, with the settings if they go in too, as the kernel takes them. */
    PolicyChange forKernel() {
        return new PolicyChange(policies().stream().map(LoadedPolicy::policy).toList(), settings);
    }

    /** Accepts harms from the policies that this brings in. */
    void accept(PluginKind kind, Set<Harm> harms) {
        AcceptedHarms.requireOf(kind, harms);
        accepted = Map.of(kind, Set.copyOf(harms));
    }

    Map<PluginKind, Set<Harm>> accepted() {
        return accepted;
    }

    /** Says that the operator is getting away from the policies that this replaces, so that the guard never returns to them. */
    void flee() {
        isFlight = true;
    }

    boolean isFlight() {
        return isFlight;
    }

    boolean isStart() {
        return isStart;
    }

    /** The harms that the policies may do once this is in force. */
    Set<Harm> excused(PolicyState state) {
        return state.after(this).excused();
    }

    Configuration configuration() {
        return configuration;
    }

    PolicyLoader loader() {
        return loader;
    }

    /** The scheduler that brings the queues, if one does. */
    Optional<LoadedPolicy> queueOwner() {
        return policies.stream().filter(LoadedPolicy::bringsQueues).findFirst();
    }

    /** The choices as they stand once this is in force. */
    PolicyChoices choices() {
        return choices.withQueuesOf(queueOwner().map(LoadedPolicy::id).or(choices::queueOwner));
    }

    /** Notes that a policy has failed since it was loaded, and returns whether it is one of this change. */
    boolean blame(PluginKind kind, String name) {
        return failed.addAll(policies.stream()
                .filter(policy -> policy.is(kind, name))
                .map(LoadedPolicy::plugin)
                .toList());
    }

    /** A policy that has failed, and that only an earlier choice brought in: the configuration does not ask for it. */
    Optional<AvailablePlugin> failedEarlierChoice() {
        return failed.stream()
                .filter(plugin -> !configured(plugin.kind()).names(plugin))
                .findFirst();
    }

    void warn(String message) {
        warnings.add(message);
    }

    List<String> warnings() {
        return List.copyOf(warnings);
    }

    /** With the configuration's own. */
    List<String> allWarnings() {
        return Stream.concat(configuration.warnings().stream(), warnings.stream())
                .toList();
    }
}
