package dev.bobbin.kernel.ledger;

import dev.bobbin.api.resource.Resources;
import dev.bobbin.api.view.Refusal;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The asks for one footprint in one partition. They run out of room together, and so they wait together. */
public final class Lane {
    /** Small, and reused when the lane empties, so that sets of lanes are bit sets. */
    final int id;

    final Footprint footprint;
    /** If not, plain amounts tell whether a node has room. */
    final boolean hasDevices;

    /** In line or not, in the order in which they borrow and take back. */
    final Set<Ask> asks = new LinkedHashSet<>();

    /** How many containers the partition had been granted when the lane closed. */
    long closedAt;
    /** Why no node takes this shape, while none does. */
    @Nullable
    Refusal closure;

    Lane(int id, Footprint footprint) {
        this.id = id;
        this.footprint = footprint;
        this.hasDevices = footprint.shape().length() > Resources.VCORES + 1;
    }

    void close(Refusal refusal, long grants) {
        closure = refusal;
        closedAt = grants;
    }

    public Footprint footprint() {
        return footprint;
    }

    public Collection<Ask> asks() {
        return Collections.unmodifiableCollection(asks);
    }

    public int size() {
        return asks.size();
    }

    /** Takes the first ask, and sends it to the back. */
    public Ask rotate() {
        Ask first = asks.iterator().next();
        asks.remove(first);
        asks.add(first);
        return first;
    }
}
