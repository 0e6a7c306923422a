package dev.bobbin.kernel.ledger;

import dev.bobbin.api.cluster.ApplicationId;
import dev.bobbin.api.resource.Resources;
import dev.bobbin.kernel.policy.ServiceRecord;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The attained service of applications, users and queues. It goes by names and not by accounts, so a swap does not touch it, and
 * a user's or a queue's outlasts their applications.
 */
public final class ServiceTable {
    /** So many users and queues are remembered that have no application. The one that has had none for longest goes first. */
    public static final int MAX_IDLE = 20_000;

    private static final class Shard {
        final Map<ServiceRecord.Key, ServiceMeter> meters = new HashMap<>();
        boolean hasShrunk;
    }

    private final LedgerContext context;
    private final List<Shard> shards =
            Stream.generate(Shard::new).limit(ServiceRecord.SHARDS).toList();
    private final Set<ServiceMeter> idle = new LinkedHashSet<>();

    ServiceTable(LedgerContext context) {
        this.context = context;
    }

    /** Takes up what another kernel had, before any application is admitted. It leaves out those that are no longer live. */
    public void restore(List<ServiceRecord> records, Stream<ApplicationId> live) {
        Set<String> ids = live.map(ApplicationId::toString).collect(Collectors.toSet());
        for (ServiceRecord record : records.stream()
                .sorted(Comparator.comparingLong(ServiceRecord::second))
                .toList()) {
            ServiceRecord.Key key = record.key();
            boolean isOfApplication = key.subject() == ServiceRecord.Subject.APPLICATION;
            if (isOfApplication && !ids.contains(key.name())) {
                shardOf(key).hasShrunk = true;
                continue;
            }
            ServiceMeter meter = new ServiceMeter(record, context);
            shardOf(key).meters.put(key, meter);
            if (!isOfApplication) {
                idle.add(meter);
            }
        }
    }

    private Shard shardOf(ServiceRecord.Key key) {
        return shards.get(key.shard());
    }

    Optional<ServiceMeter> find(ServiceRecord.Key key) {
        return Optional.ofNullable(shardOf(key).meters.get(key));
    }

    private ServiceMeter meter(ServiceRecord.Key key) {
        return shardOf(key).meters.computeIfAbsent(key, unused -> new ServiceMeter(key, context));
    }

    /** The meter of an application in its user's partition. */
    ServiceMeter open(ApplicationId application, ServiceRecord.Key user) {
        ServiceMeter meter = meter(ServiceRecord.Key.ofApplication(user.partition(), application));
        link(meter, user);
        return meter;
    }

    /** Has what an application holds count for another leaf from now on. */
    void move(ServiceMeter application, ServiceRecord.Key user, Resources held) {
        long now = context.now();
        application.post(held, -1, now);
        unlink(application);
        link(application, user);
        application.post(held, 1, now);
        trim();
    }

    /** Forgets an application that holds nothing. */
    void close(ApplicationId application, String partition) {
        find(ServiceRecord.Key.ofApplication(partition, application)).ifPresent(meter -> {
            unlink(meter);
            drop(meter);
            trim();
        });
    }

    /** Only meters that lead down to an application are linked. */
    private void link(ServiceMeter meter, ServiceRecord.Key upper) {
        ServiceMeter above = meter(upper);
        meter.above = above;
        if (above.below++ == 0) {
            idle.remove(above);
            upper.above().ifPresent(next -> link(above, next));
        }
    }

    private void unlink(ServiceMeter meter) {
        ServiceMeter above = meter.above;
        meter.above = null;
        if (above != null && --above.below == 0) {
            if (above.hasServed()) {
                idle.add(above);
            } else {
                drop(above);
            }
            unlink(above);
        }
    }

    private void trim() {
        while (idle.size() > MAX_IDLE) {
            drop(idle.iterator().next());
        }
    }

    private void drop(ServiceMeter meter) {
        Shard shard = shardOf(meter.key);
        shard.meters.remove(meter.key);
        shard.hasShrunk |= meter.hasServed();
        idle.remove(meter);
    }

    public List<ServiceRecord> records(int shard) {
        return shards.get(shard).meters.values().stream()
                .filter(ServiceMeter::hasServed)
                .map(ServiceMeter::record)
                .toList();
    }

    /** Whether the {@link #records} of a shard may have changed since the last call. */
    public boolean takeChange(int index) {
        Shard shard = shards.get(index);
        boolean hasChanged = shard.hasShrunk;
        shard.hasShrunk = false;
        for (ServiceMeter meter : shard.meters.values()) {
            hasChanged |= meter.hasChanged || meter.isHolding();
            meter.hasChanged = false;
        }
        return hasChanged;
    }
}
