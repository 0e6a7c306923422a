package dev.bobbin.itests.scenario;

import dev.bobbin.api.scheduler.Proposal;
import dev.bobbin.api.scheduler.Rank;
import dev.bobbin.api.scheduler.Scheduler;
import dev.bobbin.api.view.ApplicationView;
import dev.bobbin.api.view.AskView;
import dev.bobbin.api.view.ContainerView;
import dev.bobbin.api.view.NodeView;
import dev.bobbin.api.view.PartitionView;
import dev.bobbin.api.view.QueueView;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Random;

/** Makes every kind of proposal at random, with no regard for room, limits or what is still wanted. */
final class ErraticScheduler implements Scheduler {
    private final Random random;
    private final List<AskView> everSeen = new ArrayList<>();

    ErraticScheduler(Random random) {
        this.random = random;
    }

    @Override
    public Rank rank(QueueView queue) {
        return Rank.of(random.nextInt(3));
    }

    @Override
    public Rank rank(ApplicationView application) {
        return Rank.of(random.nextInt(3));
    }

    @Override
    public Optional<Proposal> propose(PartitionView partition) {
        AskView next = partition.root().nextAsk().orElseThrow();
        everSeen.add(next);
        if (random.nextInt(3) == 0) {
            return Optional.of(
                    aboutTime(random.nextInt(4) == 0 ? pick(everSeen).orElseThrow() : next, partition.now()));
        }
        List<Proposal.Placement> placements = new ArrayList<>();
        for (int count = 1 + random.nextInt(3); count > 0; count--) {
            placements.add(new Proposal.Placement(
                    random.nextInt(4) == 0 ? pick(everSeen).orElseThrow() : next,
                    random.nextBoolean() ? Optional.empty() : pick(partition.nodes())));
        }
        return Optional.of(new Proposal.Place(placements));
    }

    private Proposal aboutTime(AskView ask, long now) {
        long time = now + random.nextInt(-2000, 5000);
        return switch (random.nextInt(6)) {
            case 0, 1 -> Proposal.hold(ask);
            case 2 -> Proposal.holdUntil(ask, time);
            case 3 -> Proposal.wakeAt(time);
            default -> Proposal.backfill(ask);
        };
    }

    @Override
    public OptionalLong expectedEnd(ContainerView container) {
        return random.nextInt(5) == 0
                ? OptionalLong.empty()
                : OptionalLong.of(container.startedAt() + random.nextInt(9000));
    }

    @Override
    public List<Proposal> review(PartitionView partition) {
        Optional<AskView> ask = pick(everSeen);
        Optional<NodeView> node = pick(partition.nodes());
        if (ask.isEmpty() || node.isEmpty()) {
            return List.of();
        }
        Proposal.Donor anyone =
                new Proposal.Donor(partition.root(), partition.total().scale(random.nextDouble() / 2));
        return List.of(
                new Proposal.Reclaim(
                        pick(everSeen).orElseThrow(),
                        random.nextInt(4),
                        List.of(anyone),
                        Duration.ofMillis(random.nextInt(4000))),
                random.nextBoolean()
                        ? new Proposal.Reserve(ask.get(), random.nextBoolean() ? node : Optional.empty())
                        : new Proposal.Preempt(
                                List.copyOf(node.get().containers()),
                                ask.get(),
                                Duration.ofMillis(random.nextInt(2000))));
    }

    private <T> Optional<T> pick(Collection<? extends T> options) {
        return options.isEmpty()
                ? Optional.empty()
                : Optional.of(List.<T>copyOf(options).get(random.nextInt(options.size())));
    }
}
