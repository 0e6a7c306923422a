package dev.bobbin.kernel.scheduling;

import dev.bobbin.api.resource.Resources;
import dev.bobbin.api.view.AskView;
import dev.bobbin.kernel.ledger.Ask;
import dev.bobbin.kernel.ledger.Enforcement;
import dev.bobbin.kernel.ledger.QueueAccount;
import dev.bobbin.kernel.policy.OutcomeFigures.Starved;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Follows the queues that are passed over below their guarantee. A scheduler that ranks by any measure of use against guarantee
 * passes over none: the ask of such a queue has its turn first, and is granted or leaves the line.
 */
final class StarvedQueues {
    /** The most siblings that are looked into for one grant, and the most queues that are followed. */
    private static final int MAX_QUEUES = 16;

    /** In fewer seconds than these, it may have been chance. */
    private static final int LEAST_PASSES = 3;

    /** Guarantees are rounded, so of two queues that are nearly level either may rightly be first. */
    private static final double CLEARLY_LESS = 0.9;

    /** A time in which a queue has gained nothing. */
    private static final class Spell {
        final long since;
        final double held;
        Resources wanted = Resources.NONE;
        long lastPassAt;
        long reportedPassAt;
        int passes = 1;

        Spell(long since, double held) {
            this.since = since;
            this.held = held;
            lastPassAt = since;
        }
    }

    /** A queue, and an ask in it that could have had the room. */
    record Owed(QueueAccount queue, Ask ask) {}

    private final PlacementProbe probe;
    private final Map<QueueAccount, Spell> spells = new LinkedHashMap<>();

    StarvedQueues(PlacementProbe probe) {
        this.probe = probe;
    }

    /** The queues that a grant to an ask would pass over. */
    List<Owed> owedBefore(Ask chosen) {
        List<Owed> owed = new ArrayList<>();
        QueueAccount served = chosen.application().queue();
        for (QueueAccount parent = served.above(); parent != null; served = parent, parent = parent.above()) {
            if (held(served) > 1) {
                QueueAccount beyond = served;
                parent.children().stream()
                        .filter(sibling -> sibling.isWaiting() && held(sibling) < 1 && isBehind(sibling, beyond))
                        .limit(MAX_QUEUES)
                        .forEach(sibling ->
                                deserving(sibling, beyond).ifPresent(ask -> owed.add(new Owed(sibling, ask))));
            }
        }
        return owed;
    }

    /**
     * One that fits now, or else one for which no room is being kept although smaller ones go by. Reservations are few, and any
     * scheduler leaves some asks without, so that counts only where it ranks the queue behind.
     */
    private Optional<Ask> deserving(QueueAccount queue, QueueAccount served) {
        boolean isNeglected = queue.reserved().isNone() && queue.ranksBehind(served);
        return admissible(queue, queue.nextAsk())
                .filter(ask -> probe.shortage(ask).isEmpty())
                .or(() -> admissible(queue, isNeglected ? queue.overtakenAsk() : Optional.empty()));
    }

    private Optional<Ask> admissible(QueueAccount queue, Optional<AskView> found) {
        return found.map(Ask.class::cast)
                .filter(ask -> ask.gangOrNull() == null
                        && isOwed(queue, ask.shape())
                        && probe.limit(ask).isEmpty());
    }

    void passedOver(Owed owed, long now) {
        Spell spell = spells.get(owed.queue);
        if (spell == null && spells.size() < MAX_QUEUES) {
            spell = new Spell(now, held(owed.queue));
            spells.put(owed.queue, spell);
        }
        if (spell != null) {
            spell.wanted = owed.ask.shape();
            if (now - spell.lastPassAt >= Rounds.REVIEW_INTERVAL_MILLIS) {
                spell.lastPassAt = now;
                spell.passes++;
            }
        }
    }

    /** Ends the spells of those that have gained or wait no more, and returns the longest of those that have been passed over again. */
    Starved look() {
        spells.entrySet().removeIf(entry -> {
            QueueAccount queue = entry.getKey();
            return !queue.partition().root().includes(queue)
                    || !queue.isWaiting()
                    || !isOwed(queue, entry.getValue().wanted)
                    || held(queue) > entry.getValue().held;
        });
        Starved longest = Starved.NONE;
        for (Map.Entry<QueueAccount, Spell> entry : spells.entrySet()) {
            QueueAccount queue = entry.getKey();
            Spell spell = entry.getValue();
            if (spell.passes >= LEAST_PASSES && spell.lastPassAt > spell.reportedPassAt) {
                spell.reportedPassAt = spell.lastPassAt;
                Duration time = Duration.ofMillis(spell.lastPassAt - spell.since);
                longest = longest.longer(
                        new Starved(queue.path(), queue.partition().name(), time, held(queue)));
            }
        }
        return longest;
    }

    void forget() {
        spells.clear();
    }

    /** Whether one more container is within its guarantee. Its first always is. */
    private static boolean isOwed(QueueAccount queue, Resources shape) {
        Enforcement enforcement = queue.partition().enforcement();
        return !queue.isDraining()
                && (queue.used().isNone()
                        || enforcement.share(
                                        queue.used().plus(shape),
                                        queue.entitlement().guarantee())
                                <= 1);
    }

    /** The part of its guarantee that it has. No calculator is asked, since that may be what is at fault. */
    private static double held(QueueAccount queue) {
        Resources guarantee = queue.entitlement().guarantee();
        return guarantee.memory() == 0
                ? Double.POSITIVE_INFINITY
                : queue.partition().enforcement().share(queue.used(), guarantee);
    }

    /** Whether it has clearly less of its guarantee than the other in every type, enforced or not, so that the choice of measure does not matter. */
    private static boolean isBehind(QueueAccount queue, QueueAccount other) {
        Resources guarantee = queue.entitlement().guarantee();
        Resources others = other.entitlement().guarantee();
        for (int type = 0; type < guarantee.length(); type++) {
            if ((double) queue.used().get(type) * others.get(type)
                    > CLEARLY_LESS * other.used().get(type) * guarantee.get(type)) {
                return false;
            }
        }
        return true;
    }
}
