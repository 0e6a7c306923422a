package dev.bobbin.kernel.ledger;

import dev.bobbin.api.cluster.ContainerId;
import dev.bobbin.api.resource.GpuPool;
import dev.bobbin.api.resource.Resources;
import dev.bobbin.api.view.ContainerView;
import dev.bobbin.kernel.protocol.GpuChoice;
import dev.bobbin.kernel.protocol.Grant;
import dev.bobbin.kernel.time.Expiry;
import dev.bobbin.kernel.time.Timers;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Room on a node that an application holds. */
public final class Container implements ContainerView {
    /** How far a container has come. */
    public enum Stage {
        /** Its application does not know of it yet. */
        GRANTED,
        /** Its token is out, and its node has not reported it. */
        FETCHED,
        RUNNING,
        ENDED
    }

    private final Node node;

    private Grant grant;
    private ApplicationAccount account;
    private boolean isBorrowed;
    private Stage stage = Stage.GRANTED;
    private Expiry.@Nullable Deadline startBy;
    private Timers.Timer grace = Timers.Timer.NONE;

    final Ask ask;
    final Footprint footprint;
    final Preferences.Taken taken;
    /** When it may be preempted; zero unless it is warned. */
    long killAt;

    Container(Grant grant, Ask ask, Node node, Preferences.Taken taken) {
        this.grant = grant;
        this.ask = ask;

        this.footprint = ask.footprint;
        this.account = ask.application();
        this.node = node;
        this.taken = taken;
    }

    /** Enters it in the accounts of its node's partition, as held since a time. */
    void post(long since) {
        Partition partition = node.partition();
        account = account.partition() == partition ? account : owner().account(partition);
        isBorrowed = isUnlabelled() && !partition.isExclusive() && !isMaster();
        post(1, since);
    }

    void unpost(long now) {
        post(-1, now);
        account.lastReleaseAt = isMaster() ? account.lastReleaseAt : now;
        account.partition().line().usageFell(account.queue(), isMaster());
        if (isBorrowed) {
            Partition home = account.partition().home();
            home.line().usageFell(owner().queue().account(home), false);
        }
    }

    private void post(int count, long time) {
        if (isBorrowed) {
            account.postLoan(shape(), count);
            Counts.add(account.partition().loans, node, count);
        } else {
            account.postUse(shape(), count, isMaster());
            account.service.post(shape(), count, time);
        }
    }

    /** Whether it was asked for in the default partition. */
    public boolean isUnlabelled() {
        return grant.isUnlabelled();
    }

    /** Whether it is unlabelled work on a non-exclusive partition, where it gives way to labelled work. */
    public boolean isBorrowed() {
        return isBorrowed;
    }

    public Grant grant() {
        return grant;
    }

    void rebook(Optional<GpuChoice> choice) {
        grant = grant.with(choice);
    }

    /** Whether it has GPUs, and none of them is of some pools. */
    public boolean hasGpusOutside(List<GpuPool> pools) {
        List<String> own = GpuBooking.of(grant).pools();
        return !own.isEmpty() && pools.stream().map(GpuPool::id).noneMatch(own::contains);
    }

    public Application owner() {
        return ask.owner();
    }

    public Stage stage() {
        return stage;
    }

    /** Moves to {@link Stage#FETCHED}, with a deadline that runs for as long as it stays there. */
    public void fetch(Expiry.Deadline deadline) {
        stage = Stage.FETCHED;
        startBy = deadline;
        deadline.renew();
    }

    public void reach(Stage next) {
        stage = next;
        if (startBy != null) {
            startBy.cancel();
            startBy = null;
        }
        if (next == Stage.ENDED) {
            grace.cancel();
        }
    }

    /** Keeps the timer of its latest warning until the next one, or its end. A withdrawn warning may be put back meanwhile. */
    public void killBy(Timers.Timer timer) {
        grace.cancel();
        grace = timer;
    }

    @Override
    public ContainerId id() {
        return grant.id();
    }

    @Override
    public ApplicationAccount application() {
        return account;
    }

    @Override
    public Node node() {
        return node;
    }

    @Override
    public Resources shape() {
        return footprint.shape();
    }

    @Override
    public long startedAt() {
        return grant.grantedAt();
    }

    @Override
    public OptionalLong expectedEnd() {
        return owner().expectedEnd(startedAt());
    }

    @Override
    public int priority() {
        return grant.priority();
    }

    @Override
    public boolean isMaster() {
        return grant.isMaster();
    }

    @Override
    public boolean isOfGang() {
        return tags().stream().anyMatch(Gang::isTag);
    }

    @Override
    public Set<String> tags() {
        return grant.tags();
    }

    @Override
    public boolean isWarned() {
        return killAt != 0;
    }

    public long killAt() {
        return killAt;
    }

    /** Since when its ask had been wanting containers without a break. */
    public long askedAt() {
        return ask.openedAt;
    }
}
