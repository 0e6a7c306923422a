package dev.bobbin.resourcemanager.policy;

import dev.bobbin.api.plugin.PluginContext;
import dev.bobbin.api.plugin.PluginKind;
import dev.bobbin.api.queue.AccessList;
import dev.bobbin.api.queue.QueuePlan;
import dev.bobbin.api.queue.QueueSpec;
import dev.bobbin.api.resource.ResourceTypes;
import dev.bobbin.api.scheduler.Scheduler;
import dev.bobbin.api.scheduler.SchedulerPlugin;
import dev.bobbin.api.settings.ConfigurationException;
import dev.bobbin.api.settings.Faults;
import dev.bobbin.api.settings.Settings;
import dev.bobbin.config.Configuration;
import dev.bobbin.host.AvailablePlugin;
import dev.bobbin.host.PluginCatalog;
import dev.bobbin.kernel.KernelSettings;
import dev.bobbin.kernel.policy.PolicyReport;
import dev.bobbin.resourcemanager.policy.Choices.Choice;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * Policies on their way into a kernel, all or none. This is the one validator: a start, a refresh, a swap and a check
 * differ only in what they line up. Faults are gathered until {@link #candidates}.
 */
final class Lineup {
    /** The kinds that the kernel runs, in the order in which they are chosen: a queue plan may name the calculator. */
    static final List<PluginKind> KINDS =
            List.of(PluginKind.SCHEDULER, PluginKind.CALCULATOR, PluginKind.PLACEMENT, PluginKind.RANKER);

    private final Workshop workshop;
    private final PluginCatalog catalogue;
    private final Configuration configuration;
    private final Faults faults = new Faults();
    private final Set<String> warnings = new LinkedHashSet<>();
    private final List<Candidate> candidates = new ArrayList<>();
    private final List<AvailablePlugin> refused = new ArrayList<>();
    private Optional<KernelSettings> settings = Optional.empty();
    private Choices choices;

    /** Schedules as the kernel's own does, for when queues must go in and their scheduler must not. */
    private record FirstCome() implements SchedulerPlugin, Scheduler {
        static final AvailablePlugin OFFER = new AvailablePlugin(
                PluginKind.SCHEDULER, PolicyReport.FALLBACK, Set.of(), "", "", true, new FirstCome());

        @Override
        public String name() {
            return PolicyReport.FALLBACK;
        }

        @Override
        public Scheduler create(PluginContext context) {
            return this;
        }
    }

    /** Starts empty, from the choices that stand unless another is lined up. */
    Lineup(Workshop workshop, Configuration configuration, Choices choices) {
        this.workshop = workshop;
        this.catalogue = workshop.catalogue();
        this.configuration = configuration;
        this.choices = choices;
    }

    /** Lines up the kernel's settings and, for each kind, the later of two choices: the earlier one, and the configuration's. */
    void addAll(Choices earlier) {
        ResourceTypes types = configuration.resourceTypes();
        faults.check(configuration::requireSupported);
        faults.check(() -> Workshop.patience(configuration.settings()));
        settings = Optional.of(faults.read(
                () -> KernelSettings.from(configuration.settings(), types),
                KernelSettings.from(Settings.EMPTY, types)));
        for (PluginKind kind : KINDS) {
            Wish wish = Wish.of(kind, configuration.settings(), calculatorHint());
            boolean isKept = earlier.of(kind)
                    .filter(choice -> choice.configured().equals(wish.asWritten()))
                    .filter(this::add)
                    .isPresent();
            if (!isKept) {
                configured(kind, wish).ifPresent(offer -> add(offer, wish.asWritten()));
            }
            if (kind == PluginKind.SCHEDULER) {
                inheritQueues((isKept ? earlier : choices).queues());
                planner()
                        .flatMap(Candidate::plan)
                        .filter(plan -> configuration.protection().appliesAcls())
                        .ifPresent(plan -> warnOfOpenQueues(plan.root()));
            }
        }
    }

    private void warnOfOpenQueues(QueueSpec queue) {
        if (queue.terms().administer().equals(AccessList.EVERYONE)) {
            warnings.add("Every user administers the queue " + queue.path()
                    + ", and so may see and kill every application in it; name its administrators in the queue file");
        } else {
            queue.children().forEach(this::warnOfOpenQueues);
        }
    }

    /** Lines up a choice again, unless its plugin has gone. */
    boolean add(Choice choice) {
        Pick pick = choice.pick();
        if (!pick.isFallback()) {
            Optional<AvailablePlugin> offer = recall(pick);
            offer.ifPresent(found -> add(found, choice.configured()));
            return offer.isPresent();
        }
        String kind = pick.kind().label();
        warnings.add("The kernel's own " + kind + " stands in for one that failed, which is not tried again by itself."
                + " See: bobbin policy history. To replace it: bobbin policy use " + kind + " NAME");
        if (pick.kind() == PluginKind.SCHEDULER) {
            prepare(FirstCome.OFFER).ifPresent(candidates::add);
        }
        choices = choices.with(pick, choice.configured());
        return true;
    }

    /**
     * Lines up one policy.
     *
     * @param configured as in {@link Choice}
     */
    void add(AvailablePlugin offer, String configured) {
        prepare(offer).ifPresent(candidates::add);
        choices = choices.with(Pick.of(offer), configured);
    }

    /** A scheduler without a file runs on the queues of an earlier one, which must go in first. */
    void inheritQueues(Optional<Pick> owner) {
        if (!candidates.isEmpty() && planner().isEmpty()) {
            owner.flatMap(this::recall)
                    .flatMap(this::prepare)
                    .filter(candidate -> candidate.plan().isPresent())
                    .ifPresent(candidate -> candidates.add(0, candidate));
        }
    }

    private Optional<Candidate> prepare(AvailablePlugin offer) {
        Recipe recipe = new Recipe(offer, configuration);
        try {
            return Optional.of(new Candidate(recipe, recipe.create(workshop)));
        } catch (ConfigurationException e) {
            e.faults().forEach(faults::add);
            refused.add(offer);
            return Optional.empty();
        } finally {
            warnings.addAll(recipe.warnings());
        }
    }

    /** The very version that was in force, or else the newest of its name. */
    private Optional<AvailablePlugin> recall(Pick pick) {
        Optional<AvailablePlugin> offer = pick.in(catalogue).or(() -> catalogue.find(pick.kind(), pick.name()));
        if (offer.isEmpty()) {
            warnings.add("The " + pick.kind().label() + " " + pick.name()
                    + " was chosen earlier, and is no longer installed.");
        }
        return offer;
    }

    private Optional<AvailablePlugin> configured(PluginKind kind, Wish wish) {
        Optional<AvailablePlugin> offer = catalogue.find(kind, wish.name());
        if (offer.isEmpty()) {
            String cause = catalogue.unknown(kind, wish.name());
            faults.add(wish.explicit().map(setting -> setting.fault(cause)).orElse(cause));
        }
        return offer;
    }

    /**
     * The policies, in the order in which they must go in.
     *
     * @throws ConfigurationException with every fault
     */
    List<Candidate> candidates() {
        faults.throwIfAny();
        return List.copyOf(candidates);
    }

    /** The kernel's settings, if they go in too. */
    Optional<KernelSettings> settings() {
        return settings;
    }

    Configuration configuration() {
        return configuration;
    }

    Workshop workshop() {
        return workshop;
    }

    /** The candidate that brings the queues, if one does. */
    Optional<Candidate> planner() {
        return candidates.stream()
                .filter(candidate -> candidate.plan().isPresent())
                .findFirst();
    }

    Optional<String> calculatorHint() {
        return planner().flatMap(Candidate::plan).flatMap(QueuePlan::calculator);
    }

    /** The choices as they stand once these policies are in force. */
    Choices choices() {
        return choices.withQueuesOf(
                planner().map(planner -> planner.recipe().pick()).or(choices::queues));
    }

    /** Notes that a policy was made, and then failed. */
    void blame(Recipe recipe) {
        refused.add(recipe.offer());
    }

    /** A policy at fault that the configuration does not ask for, and that only an earlier choice brought in. */
    Optional<AvailablePlugin> refusedLeftover() {
        return refused.stream()
                .filter(offer -> !Wish.of(offer.kind(), configuration.settings(), calculatorHint())
                        .names(offer))
                .findFirst();
    }

    void warn(String message) {
        warnings.add(message);
    }

    List<String> warnings() {
        return List.copyOf(warnings);
    }
}
