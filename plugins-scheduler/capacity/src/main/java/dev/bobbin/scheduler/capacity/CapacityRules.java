package dev.bobbin.scheduler.capacity;

import dev.bobbin.api.queue.Applicant;
import dev.bobbin.api.queue.QueueCatalogue;
import dev.bobbin.api.queue.QueueChoice;
import dev.bobbin.api.queue.QueueLimits;
import dev.bobbin.api.queue.QueueRules;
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

/** Applications go to the queue that they name or are mapped to, and are held to its limits. */
final class CapacityRules implements QueueRules {
    private static final double ROUNDING_SLACK = 1e-6;

    private final Blueprints blueprints;
    private final Mappings mappings;
    private final Description description;
    private final Optional<Duration> recallGrace;

    CapacityRules(Blueprints blueprints, Mappings mappings, ResourceTypes types, Optional<Duration> recallGrace) {
        this.recallGrace = recallGrace;
        this.blueprints = blueprints;
        this.mappings = mappings;
        description = new Description(blueprints, types, recallGrace.isPresent());
    }

    @Override
    public QueueChoice choose(Applicant applicant, QueueCatalogue queues) {
        return mappings.choose(applicant, new Destinations(blueprints, queues));
    }

    @Override
    public Optional<String> crowding(Applicant applicant, QueueView leaf) {
        return tooManyQueues(leaf)
                .or(() -> blueprints
                        .leaf(leaf)
                        .submissions()
                        .check(applicant.user().name(), leaf, () -> fraction(leaf)));
    }

    /** A created queue that holds nothing is new, and goes again if its application is rejected. */
    private Optional<String> tooManyQueues(QueueView queue) {
        if (blueprints.isDeclared(queue.path()) || queue.headcount().submitted() > 0) {
            return Optional.empty();
        }
        QueueView parent = queue.parent().orElseThrow();
        Quota quota = blueprints.of(parent).creation().orElseThrow().children();
        int others = Blueprints.plannedChildren(parent).size() - 1;
        return others >= quota.most()
                ? Optional.of(parent.path() + " already has " + others + " queues" + quota.advice())
                : tooManyQueues(parent);
    }

    /** A leaf's largest part of any partition. Its entitlement will not do: a new leaf has none yet. */
    private double fraction(QueueView leaf) {
        double total = (double) leaf.partition().total().memory();
        return total == 0
                ? 1
                : blueprints.of(leaf).portions().byPartition().keySet().stream()
                        .mapToDouble(partition -> memory(leaf, partition, total) / total)
                        .max()
                        .orElseThrow();
    }

    private double memory(QueueView queue, String partition, double total) {
        if (queue.parent().isEmpty()) {
            return total;
        }
        QueueView parent = queue.parent().get();
        List<? extends QueueView> siblings = Blueprints.plannedChildren(parent);
        List<Claim> claims = Capacities.claims(capacities(siblings, partition), Resources.MEMORY);
        return Claim.divide(memory(parent, partition, total), claims)[siblings.indexOf(queue)];
    }

    @Override
    public List<Entitlement> divide(QueueView parent, List<String> children) {
        List<Capacities> claims = capacities(
                Blueprints.plannedChildren(parent), parent.partition().name());
        boolean isManaged = blueprints
                .of(parent)
                .creation()
                .filter(Blueprint.Creation::isManaged)
                .isPresent();
        return Capacities.divide(parent.entitlement(), isManaged ? firstComeFirstServed(parent, claims) : claims);
    }

    private List<Capacities> capacities(List<? extends QueueView> queues, String partition) {
        return queues.stream()
                .map(queue -> blueprints.of(queue).portions().in(partition))
                .toList();
    }

    /** Each child has all of its guarantee or, if the older ones leave too little, none. */
    private static List<Capacities> firstComeFirstServed(QueueView parent, List<Capacities> children) {
        double whole = (double) parent.entitlement().guarantee().memory();
        double taken = 0;
        List<Capacities> served = new ArrayList<>();
        for (Capacities child : children) {
            Claim claim = child.guaranteed().get(Resources.MEMORY);
            taken += switch (claim.form()) {
                case ABSOLUTE -> claim.amount();
                case PERCENT -> whole * claim.amount() / 100;
                case WEIGHT -> 0;
            };
            served.add(taken <= whole + ROUNDING_SLACK ? child : child.unguaranteed());
        }
        return served;
    }

    @Override
    public Optional<Refusal> limit(AskView ask) {
        ApplicationView application = ask.application();
        Leaf leaf = blueprints.leaf(application.queue());
        Optional<Refusal> refusal = leaf.parallel().check(application, Pledges.NONE);
        if (refusal.isEmpty() && ask.isMaster()) {
            refusal = leaf.masters().in(application.queue()).check(ask, Pledges.NONE);
        }
        return refusal.isPresent() ? refusal : leaf.users().check(application);
    }

    @Override
    public Optional<Resources> headroom(ApplicationView application) {
        return Optional.of(blueprints.leaf(application.queue()).users().headroom(application));
    }

    @Override
    public Optional<QueueLimits> limits(QueueView queue) {
        Blueprint blueprint = blueprints.of(queue);
        Optional<Leaf> leaf = blueprint.leaf();
        return Optional.of(new QueueLimits(
                Claim.absolute(blueprint.portions().in(queue.partition().name()).maximum()),
                blueprint.isPreemptable(),
                leaf.map(own -> own.parallel().stated()).orElse(QueueLimits.Running.UNLIMITED),
                leaf.map(own -> own.masters().assured(queue)),
                leaf.map(own -> own.users().stated(queue))));
    }

    @Override
    public Map<String, Object> describe(QueueView queue) {
        return description.of(queue, () -> fraction(queue));
    }

    @Override
    public Map<String, Object> describe(QueueView leaf, UserView user) {
        return description.of(leaf, user);
    }

    @Override
    public Optional<PartitionSettings> partitionSettings(QueueView queue) {
        String prefix =
                Keys.of(queue.path(), Keys.LABELS + "." + queue.partition().name() + ".");
        return Optional.of(new PartitionSettings(prefix + Keys.CAPACITY, prefix + Keys.MAXIMUM_CAPACITY));
    }

    @Override
    public Optional<Duration> recallGrace() {
        return recallGrace;
    }
}
