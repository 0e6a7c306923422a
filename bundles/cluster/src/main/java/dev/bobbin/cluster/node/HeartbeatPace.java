package dev.bobbin.cluster.node;

import dev.bobbin.cluster.protocol.ClusterSettings;
import dev.bobbin.kernel.time.Expiry;
import dev.bobbin.kernel.time.Timers;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Supplier;

/**
 * Tells each node when to report again, and notices one that is late. A node is judged by the interval that it was last told, so a
 * change of the interval makes none look late.
 */
final class HeartbeatPace {
    private final Timers timers;
    private final Supplier<ClusterSettings> settings;
    private final Consumer<NodeRecord> onLate;

    /** By how long a node may go unheard. There are few, since intervals grow by whole seconds. */
    private final Map<Duration, Expiry<NodeRecord>> lateNodes = new HashMap<>();

    HeartbeatPace(Timers timers, Supplier<ClusterSettings> settings, Consumer<NodeRecord> onLate) {
        this.timers = timers;
        this.settings = settings;
        this.onLate = onLate;
    }

    /** Sets the interval of a node that has just reported, in a cluster of so many. */
    void heardFrom(NodeRecord node, int members) {
        Duration interval = settings.get().kernel().heartbeatInterval().at(members);
        if (!interval.equals(node.interval)) {
            node.interval = interval;
            node.lateness.cancel();
            node.lateness = lateNodes
                    .computeIfAbsent(
                            interval.multipliedBy(settings.get().missedHeartbeats()),
                            limit -> timers.expiry(limit, onLate))
                    .watch(node);
        }
        node.lateness.renew();
    }
}
