package dev.bobbin.kernel.ledger;

import dev.bobbin.api.resource.Resources;
import dev.bobbin.api.view.GangView;
import dev.bobbin.kernel.protocol.AskRow;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Waiting asks of one application and partition whose containers are granted all at once. */
public final class Gang implements GangView {
    final Set<Ask> members = new LinkedHashSet<>();
    private final ApplicationAccount account;
    private boolean hasHadTurn;
    private long backsOffUntil;
    private long firstHeldAt = Long.MAX_VALUE;

    Gang(ApplicationAccount account) {
        this.account = account;
    }

    /** The tag that makes a request part of a gang: one with a name, if there is any. */
    public static Optional<String> tagAmong(Set<String> tags) {
        return tags.stream().filter(Gang::isTag).max(Comparator.naturalOrder());
    }

    public static boolean isTag(String tag) {
        return tag.equals(AskRow.GANG) || tag.startsWith(AskRow.GANG + "=");
    }

    @Override
    public ApplicationAccount application() {
        return account;
    }

    /** None once it has been granted or withdrawn. */
    @Override
    public List<Ask> members() {
        return List.copyOf(members);
    }

    @Override
    public int containers() {
        return members.stream().mapToInt(Ask::count).sum();
    }

    @Override
    public Resources total() {
        Resources total = Resources.NONE;
        for (Ask member : members) {
            total = total.plusTimes(member.shape(), member.count());
        }
        return total;
    }

    public Topology topology() {
        return Topology.of(
                members.stream().flatMap(member -> member.tags().stream()).toList());
    }

    /** The node of a container that its application already has of this gang, if these asks replace lost ones or add to it. */
    public Optional<Node> grantedNode() {
        Ask first = members.iterator().next();
        Optional<String> name = tagAmong(first.tags()).filter(tag -> !tag.equals(AskRow.GANG));
        return first.owner().containers.values().stream()
                .filter(container -> members.contains(container.ask)
                        || name.filter(container.tags()::contains).isPresent())
                .map(Container::node)
                .findFirst();
    }

    /** Notes that it was first in line, and could not be granted. */
    public void missTurn() {
        hasHadTurn = true;
    }

    /** Whether it has missed a turn, and has not lately been found too large for the room that can come. */
    public boolean mayHoldRoom(long now) {
        return hasHadTurn && now >= backsOffUntil;
    }

    /** Notes that it could hold room now, and returns when it first could. */
    public long holdSince(long now) {
        firstHeldAt = Math.min(firstHeldAt, now);
        return firstHeldAt;
    }

    public void backOffUntil(long time) {
        backsOffUntil = time;
    }
}
