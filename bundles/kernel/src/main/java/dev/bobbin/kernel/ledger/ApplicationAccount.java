package dev.bobbin.kernel.ledger;

import dev.bobbin.api.cluster.ApplicationId;
import dev.bobbin.api.resource.Resources;
import dev.bobbin.api.view.ApplicationView;
import dev.bobbin.api.view.WaitKind;
import dev.bobbin.kernel.policy.ServiceRecord;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** An application in one partition. */
public final class ApplicationAccount extends Account implements ApplicationView {
    private final Application application;
    private UserAccount user;

    final ServiceMeter service;
    final ApplicationLine line;

    /** How many of its asks are in an {@link AskGroup}. */
    int limitedAsks;

    long lastReleaseAt;
    boolean rankIsStale;

    /** The shape of its master, while it waits for that. */
    Optional<Resources> wantedMaster = Optional.empty();

    private @Nullable WaitKind counted;

    ApplicationAccount(Application application, QueueAccount queue) {
        this.application = application;
        this.user = queue.add(this, application.user());
        this.service = partition().service().open(application.id(), userKey());
        this.line = new ApplicationLine(this);
        line.joinLeaf();
    }

    void started() {
        recountWait();
        partition().line().limited.separate(this);
    }

    /** Leaves its leaf. None of its asks may be set aside there. */
    void detach() {
        countAs(null);
        carryUp(-1);
        queue().remove(this);
        partition().line().usageFell(queue(), true);
    }

    /** Joins a leaf, after {@link #detach} or when its old tree is being discarded. */
    void attach(QueueAccount queue) {
        user = queue.add(this, application.user());
        carryUp(1);
        line.joinLeaf();
        touch();
        counted = null;
        recountWait();
    }

    /** Call it when an ask begins or ceases to wait. */
    void recountWait() {
        countAs(isWaiting() ? new WaitKind(wantedMaster, application.hasStarted) : null);
    }

    private void countAs(@Nullable WaitKind kind) {
        if (Objects.equals(kind, counted)) {
            return;
        }
        if (counted != null) {
            queue().leafUsers.count(user, counted, -1);
        }
        if (kind != null) {
            queue().leafUsers.count(user, kind, 1);
        }
        counted = kind;
    }

    @Override
    public long lastHeldAt() {
        return used().equals(usedByMasters())
                ? Math.max(lastReleaseAt, submittedAt())
                : partition().now();
    }

    @Override
    public boolean hasStarted() {
        return application.hasStarted;
    }

    /** For the methods by which a policy tells one application from another. */
    private Application viewed() {
        partition().view(this);
        return application;
    }

    @Override
    public ApplicationId id() {
        return viewed().id();
    }

    @Override
    public String name() {
        return viewed().applicant().name();
    }

    @Override
    public String type() {
        return viewed().profile().type();
    }

    @Override
    public Set<String> tags() {
        return viewed().applicant().tags();
    }

    @Override
    public long submittedAt() {
        return application.profile().submittedAt();
    }

    @Override
    public Optional<Duration> estimate() {
        return viewed().estimate();
    }

    @Override
    public long arrival() {
        return application.arrival();
    }

    @Override
    public int priority() {
        return application.priority();
    }

    @Override
    public UserAccount user() {
        return user;
    }

    @Override
    public QueueAccount queue() {
        return user.above();
    }

    public Partition partition() {
        return queue().partition();
    }

    @Override
    public List<Ask> asks() {
        return viewed().asks().stream()
                .filter(ask -> ask.count() > 0 && ask.application() == this)
                .sorted(Ask.MOST_URGENT_FIRST)
                .toList();
    }

    @Override
    public List<Container> containers() {
        return viewed().containers().stream()
                .filter(container -> container.application() == this && !container.isBorrowed())
                .toList();
    }

    @Override
    public UserAccount above() {
        return user;
    }

    @Override
    void touch() {
        partition().staleRanks.touch(this);
    }

    @Override
    Optional<ServiceMeter> meter() {
        return Optional.of(service);
    }

    /** Names the meter of its user. */
    ServiceRecord.Key userKey() {
        return ServiceRecord.Key.ofUser(partition().name(), queue().path(), user.name());
    }
}
