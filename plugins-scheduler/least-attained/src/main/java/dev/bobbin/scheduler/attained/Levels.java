package dev.bobbin.scheduler.attained;

import dev.bobbin.api.cluster.ApplicationId;
import dev.bobbin.api.plugin.PolicyHost;
import dev.bobbin.api.resource.GpuUnits;
import dev.bobbin.api.resource.Resources;
import dev.bobbin.api.scheduler.Rank;
import dev.bobbin.api.view.ApplicationView;
import dev.bobbin.api.view.AskView;
import dev.bobbin.api.view.PartitionView;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Sorts applications into levels by their service, of which level 0 has had the least. A promotion forgives what an application
 * has had so far, and the policy's state keeps that amount.
 */
final class Levels {
    private static final String FORGIVEN = "forgiven ";
    private static final long SWEEP_INTERVAL_MILLIS = 60_000;

    /** Left free in the state, for one more entry and for the budgets. */
    private static final int SPARE_ROOM = PolicyHost.MAX_STATE / 4;

    private final LevelSettings settings;
    private final GpuUnits gpus;
    private final PolicyHost host;
    private final Map<String, Long> sweptAt = new HashMap<>();
    private long promotions;

    Levels(LevelSettings settings, GpuUnits gpus, PolicyHost host) {
        this.settings = settings;
        this.gpus = gpus;
        this.host = host;
    }

    int count() {
        return settings.thresholds().size() + 1;
    }

    long promotions() {
        return promotions;
    }

    /**
     * An amount in GPUs, or in vcores where the partition has no GPU. Work that takes more of another type counts for the same part
     * of those, or it would be served first for ever.
     */
    private double units(Resources amount, PartitionView partition) {
        Resources total = partition.total();
        long devices = gpus.devices(total);
        return amount.dominantShareOf(total) * (devices > 0 ? devices : total.vcores());
    }

    private double attained(ApplicationView application) {
        return units(application.attainedService(), application.queue().partition());
    }

    private double sincePromotion(ApplicationView application) {
        String forgiven = host.state().get(key(application));
        return attained(application) - (forgiven == null ? 0 : Double.parseDouble(forgiven));
    }

    private static String key(ApplicationView application) {
        ApplicationId id = application.id();
        return prefix(application.queue().partition()) + id.cluster() + "_" + id.sequence();
    }

    private static String prefix(PartitionView partition) {
        return FORGIVEN + partition.name() + " ";
    }

    int of(ApplicationView application) {
        return levelAt(sincePromotion(application));
    }

    private int levelAt(double service) {
        int level = 0;
        while (level < count() - 1
                && service >= settings.thresholds().get(level).toSeconds()) {
            level++;
        }
        return level;
    }

    /** The level of an application that waits, after the promotion that may be due. */
    int promoted(ApplicationView application) {
        int level = of(application);
        if (level == 0 || application.queue().partition().now() < promotionAt(application)) {
            return level;
        }
        while (host.roomInState() < SPARE_ROOM) {
            host.state().remove(host.state().keySet().iterator().next());
        }
        host.state().put(key(application), Double.toString(attained(application)));
        promotions++;
        return 0;
    }

    private long promotionAt(ApplicationView application) {
        long now = application.queue().partition().now();
        long askedAt =
                application.asks().stream().mapToLong(AskView::askedAt).min().orElse(now);
        return Math.max(askedAt, application.lastHeldAt()) + settings.patience().toMillis();
    }

    /** The earliest that an application changes its level, if it goes on holding and wanting what it does. */
    long nextChange(ApplicationView application) {
        PartitionView partition = application.queue().partition();
        double service = sincePromotion(application);
        double rate = units(application.used(), partition);
        int level = levelAt(service);
        long promotion = level == 0 ? Rank.NEVER_STALE : promotionAt(application);
        if (level == count() - 1 || rate == 0) {
            return promotion;
        }
        // Service is counted in whole seconds.
        double seconds = Math.ceil((settings.thresholds().get(level).toSeconds() - service) / rate);
        return Math.min(promotion, (long) ((Math.floorDiv(partition.now(), 1000) + seconds) * 1000));
    }

    /** Now and then, forgets the applications that have ended. */
    void sweep(PartitionView partition) {
        if (partition.now() - sweptAt.getOrDefault(partition.name(), 0L) < SWEEP_INTERVAL_MILLIS
                || host.state().isEmpty()) {
            return;
        }
        sweptAt.put(partition.name(), partition.now());
        Set<String> live = partition.leaves().stream()
                .flatMap(leaf -> leaf.applications().stream())
                .map(Levels::key)
                .collect(Collectors.toSet());
        String prefix = prefix(partition);
        host.state().keySet().removeIf(key -> key.startsWith(prefix) && !live.contains(key));
    }
}
