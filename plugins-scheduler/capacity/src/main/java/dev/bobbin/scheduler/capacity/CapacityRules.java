package dev.bobbin.scheduler.capacity;

import dev.bobbin.api.queue.Applicant;
import dev.bobbin.api.queue.QueueCatalogue;
import dev.bobbin.api.queue.QueueChoice;
import dev.bobbin.api.queue.QueueLimits;
import dev.bobbin.api.queue.QueueRules;
import dev.bobbin.api.queue.User;
import dev.bobbin.api.resource.ResourceTypes;
import dev.bobbin.api.resource.Resources;
import dev.bobbin.api.view.ApplicationView;
import dev.bobbin.api.view.AskView;
import dev.bobbin.api.view.Entitlement;
import dev.bobbin.api.view.QueueView;
import dev.bobbin.api.view.Refusal;
import dev.bobbin.api.view.UserView;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;

/** Applications go to the queue that they name or are mapped to, and are held to its limits. */
record CapacityRules(
        QueueConfigs configs,
        LeafFractions fractions,
        Mappings mappings,
        ResourceTypes types,
        Optional<Duration> recallGrace)
        implements QueueRules {

    @Override
    public QueueChoice choose(Applicant applicant, QueueCatalogue queues) {
        return mappings.choose(applicant, new LeafResolver(configs, queues::named));
    }

    @Override
    public boolean hasRuleFor(Applicant applicant, QueueCatalogue queues) {
        return mappings.mapped(applicant, new LeafResolver(configs, queues::named))
                .isPresent();
    }

    @Override
    public Optional<String> crowding(Applicant applicant, QueueView leaf) {
        return tooManyQueues(leaf)
                .or(() -> configs.leaf(leaf)
                        .submissions()
                        .check(applicant.user().name(), leaf, () -> fractions.of(leaf)));
    }

    @Override
    public OptionalInt defaultPriority(User user, QueueView leaf) {
        return configs.leaf(leaf).priorities().defaultOf(user);
    }

    @Override
    public Optional<String> objectionToPriority(User user, QueueView leaf, int priority) {
        return configs.leaf(leaf).priorities().objection(user, priority);
    }

    /** A created queue that holds nothing is new, and goes again if its application is rejected. */
    private Optional<String> tooManyQueues(QueueView queue) {
        if (configs.isDeclared(queue.path()) || queue.headcount().submitted() > 0) {
            return Optional.empty();
        }
        QueueView parent = queue.parent().orElseThrow();
        Quota quota = configs.of(parent).creation().orElseThrow().children();
        int others = QueueConfigs.plannedChildren(parent).size() - 1;
        return others >= quota.most()
                ? Optional.of(parent.path() + " already has " + others + " queues" + quota.advice())
                : tooManyQueues(parent);
    }

    @Override
    public List<Entitlement> divide(QueueView parent, List<String> children) {
        List<Capacities> own = capacities(
                QueueConfigs.plannedChildren(parent), parent.partition().name());
        boolean isManaged = configs.of(parent)
                .creation()
                .filter(QueueConfig.Creation::isManaged)
                .isPresent();
        return Capacities.divide(parent.entitlement(), isManaged ? firstComeFirstServed(parent, own) : own);
    }

    private List<Capacities> capacities(List<? extends QueueView> queues, String partition) {
        return queues.stream()
                .map(queue -> configs.of(queue).partitions().in(partition))
                .toList();
    }

    /** Each child has all of its guarantee or, if the older ones leave too little, none. */
    private static List<Capacities> firstComeFirstServed(QueueView parent, List<Capacities> children) {
        double whole = (double) parent.entitlement().guarantee().memory();
        double taken = 0;
        List<Capacities> served = new ArrayList<>();
        for (Capacities child : children) {
            CapacityValue value = child.guaranteed().get(Resources.MEMORY);
            taken += switch (value.form()) {
                case ABSOLUTE -> value.amount();
                case PERCENT -> whole * value.amount() / 100;
                case WEIGHT -> 0;
            };
            served.add(taken <= whole + Capacities.ROUNDING_SLACK ? child : child.unguaranteed());
        }
        return served;
    }

    @Override
    public Optional<Refusal> limit(AskView ask) {
        ApplicationView application = ask.application();
        LeafSettings leaf = configs.leaf(application.queue());
        Optional<Refusal> refusal = leaf.parallel().check(application, PlannedStarts.NONE);
        if (refusal.isEmpty() && ask.isMaster()) {
            refusal = leaf.masters().in(application.queue()).check(ask, PlannedStarts.NONE);
        }
        return refusal.isPresent() ? refusal : leaf.users().check(application);
    }

    @Override
    public boolean limitsByKind() {
        return true;
    }

    @Override
    public Optional<Resources> headroom(ApplicationView application) {
        return Optional.of(configs.leaf(application.queue()).users().headroom(application));
    }

    @Override
    public Optional<QueueLimits> limits(QueueView queue) {
        QueueConfig config = configs.of(queue);
        Optional<LeafSettings> leaf = config.leaf();
        return Optional.of(new QueueLimits(
                CapacityValue.absolute(
                        config.partitions().in(queue.partition().name()).maximum()),
                config.isPreemptable(),
                leaf.map(own -> own.parallel().stated()).orElse(QueueLimits.Running.UNLIMITED),
                leaf.map(own -> own.masters().assured(queue)),
                leaf.map(own -> own.users().stated(queue))));
    }

    @Override
    public Map<String, Object> describe(QueueView queue) {
        return description().of(queue, () -> fractions.of(queue));
    }

    @Override
    public Map<String, Object> describe(QueueView leaf, UserView user) {
        return description().of(leaf, user);
    }

    private Description description() {
        return new Description(configs, types, recallGrace.isPresent());
    }

    @Override
    public Optional<PartitionSettings> partitionSettings(QueueView queue) {
        String prefix = CapacityKeys.of(
                queue.path(), CapacityKeys.LABELS + "." + queue.partition().name() + ".");
        return Optional.of(
                new PartitionSettings(prefix + CapacityKeys.CAPACITY, prefix + CapacityKeys.MAXIMUM_CAPACITY));
    }
}
