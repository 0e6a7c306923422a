package dev.bobbin.kernel.ledger;

import dev.bobbin.api.cluster.ApplicationId;
import dev.bobbin.api.cluster.AttemptId;
import dev.bobbin.api.cluster.ContainerId;
import dev.bobbin.api.queue.Applicant;
import dev.bobbin.api.resource.GpuNeeds;
import dev.bobbin.api.resource.GpuUnits;
import dev.bobbin.api.resource.Resources;
import dev.bobbin.api.view.CompletedRun;
import dev.bobbin.kernel.protocol.AskRow;
import dev.bobbin.kernel.protocol.Usage;
import dev.bobbin.kernel.time.Timers;
import java.time.Duration;
import java.util.Collection;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What a live application holds and wants, across partitions. */
public final class Application {
    /** How far an application has come, beyond what its containers and asks tell. */
    public record Progress(AttemptId attempt, long lastContainerNumber, boolean hasStarted, boolean countsVcores) {}

    /**
     * What policies are told of an application beside its {@link Applicant}.
     *
     * @param estimate as its submitter stated it
     * @param expiresAt when its lifetime ends; zero for never
     */
    public record Profile(String type, long submittedAt, Optional<Duration> estimate, long expiresAt) {
        /** For an application that is only being tried out. */
        public static final Profile NONE = new Profile("", 0, Optional.empty(), 0);

        public Profile expiringAt(long deadline) {
            return new Profile(type, submittedAt, estimate, deadline);
        }
    }

    private final ApplicationId id;
    private final Applicant applicant;
    private final GpuNeeds gpuNeeds;
    private final long arrival;
    private final Set<String> blacklist = new HashSet<>();

    private Profile profile = Profile.NONE;
    private AttemptId attempt;
    private final long containerBase;
    private long lastContainerNumber;
    private long lastAskSerial;
    private boolean countsVcores;
    private FailedMasters failedMasters = FailedMasters.NONE;

    final Map<Partition, ApplicationAccount> accounts = new LinkedHashMap<>();
    final Map<Ask.Key, Ask> asks = new LinkedHashMap<>();
    final Map<ContainerId, Container> containers = new LinkedHashMap<>();
    final Set<Container> warned = new LinkedHashSet<>();
    final UsageMeter meter = new UsageMeter();

    /** Its scheduling requests that wait, oldest first. */
    final Set<Ask> requests = new LinkedHashSet<>(0);

    Queue queue;
    int priority;
    boolean hasStarted;
    boolean hasMaster;
    long requestServedAt;

    /** When its latest attempt was first granted a container that is no master. */
    long workingSince = Timers.NEVER;

    Application(ApplicationId id, Applicant applicant, long arrival, int priority, Queue queue, long epoch) {
        this.containerBase = epoch << ContainerId.EPOCH_SHIFT;
        this.id = id;
        this.applicant = applicant;
        this.gpuNeeds = gpuNeedsAmong(applicant.tags());
        this.arrival = arrival;
        this.priority = priority;
        this.queue = queue;
        this.attempt = new AttemptId(id, 0);
    }

    /** Malformed ones count as none, since an application may have been stored with any tags. */
    private static GpuNeeds gpuNeedsAmong(Set<String> tags) {
        try {
            return GpuNeeds.of(tags);
        } catch (IllegalArgumentException e) {
            return GpuNeeds.NONE;
        }
    }

    /** For a container with some allocation tags. What those need of GPUs takes the place of what the application does. */
    Footprint footprint(Resources shape, Set<String> tags, Partition partition) {
        GpuUnits gpus = partition.enforcement().types().gpus();
        GpuNeeds own = tags.isEmpty() || gpus.thousandths(shape) == 0 ? GpuNeeds.NONE : gpuNeedsAmong(tags);
        return Footprint.of(shape, own.isNone() ? gpuNeeds : own, gpus);
    }

    public ApplicationId id() {
        return id;
    }

    public Applicant applicant() {
        return applicant;
    }

    public Profile profile() {
        return profile;
    }

    public void profile(Profile next) {
        profile = next;
        accounts.values().forEach(ApplicationAccount::touch);
    }

    Optional<Duration> estimate() {
        if (profile.expiresAt == 0) {
            return profile.estimate;
        }
        Duration lifetime = Duration.ofMillis(profile.expiresAt - profile.submittedAt);
        return Optional.of(profile.estimate
                .filter(stated -> stated.compareTo(lifetime) < 0)
                .orElse(lifetime));
    }

    OptionalLong expectedEnd(long granted) {
        // Under a master, containers come and go until the whole ends.
        long start = (hasMaster && workingSince != Timers.NEVER) ? workingSince : granted;
        long expiry = profile.expiresAt == 0 ? Long.MAX_VALUE : profile.expiresAt;
        long end = profile.estimate.isEmpty()
                ? expiry
                : Math.min(expiry, start + profile.estimate.get().toMillis());
        return end == Long.MAX_VALUE ? OptionalLong.empty() : OptionalLong.of(end);
    }

    CompletedRun completedAt(long end, boolean hasSucceeded) {
        return new CompletedRun(
                user(),
                applicant.name(),
                profile.type,
                estimate(),
                Duration.ofMillis(Math.max(0, end - workingSince)),
                hasSucceeded);
    }

    String user() {
        return applicant.user().name();
    }

    long arrival() {
        return arrival;
    }

    public int priority() {
        return priority;
    }

    public Queue queue() {
        return queue;
    }

    public ApplicationAccount account(Partition partition) {
        ApplicationAccount account = accounts.get(partition);
        if (account == null) {
            account = new ApplicationAccount(this, queue.account(partition));
            accounts.put(partition, account);
        }
        return account;
    }

    /** The names of the partitions in which it holds or wants anything. What it has borrowed does not count. */
    public Stream<String> partitionsInUse() {
        return accounts.values().stream()
                .filter(account -> account.isWaiting() || !account.used().isNone())
                .map(account -> account.partition().name());
    }

    public Usage usage() {
        return accounts.values().stream().map(Account::usage).reduce(Usage.NONE, Usage::plus);
    }

    public Collection<ApplicationAccount> accounts() {
        return Collections.unmodifiableCollection(accounts.values());
    }

    public Resources resourceSeconds(long now) {
        return meter.resourceSeconds(now);
    }

    /** Counts what containers held that this ledger never had. */
    public void credit(Resources resourceSeconds) {
        meter.credit(resourceSeconds);
    }

    public Collection<Ask> asks() {
        return Collections.unmodifiableCollection(asks.values());
    }

    /** Whether writing a row of a task would only replace one. */
    public boolean hasRow(AskRow row) {
        Ask ask = asks.get(AskTable.keyOf(row, false));
        return ask != null
                && (row.location().equals(AskRow.ANYWHERE) || ask.locations().contains(row.location()));
    }

    /** Its scheduling requests that wait, oldest first. */
    public Collection<Ask> requests() {
        return Collections.unmodifiableCollection(requests);
    }

    long nextAskSerial() {
        return ++lastAskSerial;
    }

    public Collection<Container> containers() {
        return Collections.unmodifiableCollection(containers.values());
    }

    public @Nullable Container container(ContainerId containerId) {
        return containers.get(containerId);
    }

    /** Its containers that are about to be preempted. */
    public Set<Container> warned() {
        return Collections.unmodifiableSet(warned);
    }

    /** Whether its master was told that vcores count, and so would refuse a container with fewer than it asked for. */
    public boolean countsVcores() {
        return countsVcores;
    }

    public void countVcores(boolean counts) {
        countsVcores = counts;
    }

    /** Numbers the next attempt, to which later containers belong. */
    public AttemptId nextAttempt() {
        attempt = new AttemptId(id, attempt.number() + 1);
        lastContainerNumber = 0;
        workingSince = Timers.NEVER;
        return attempt;
    }

    public Progress progress() {
        return new Progress(attempt, lastContainerNumber, hasStarted, countsVcores);
    }

    /** Takes it up where it was in another ledger. */
    public void resume(Progress progress) {
        attempt = progress.attempt;
        lastContainerNumber = progress.lastContainerNumber;
        countsVcores = progress.countsVcores;
        if (progress.hasStarted) {
            start();
        }
    }

    void start() {
        if (!hasStarted) {
            hasStarted = true;
            queue.count(this, 0, 1);
            accounts.values().forEach(ApplicationAccount::started);
        }
    }

    ContainerId nextContainerId() {
        return new ContainerId(attempt, containerBase + ++lastContainerNumber);
    }

    /** The hosts and racks that it avoids. */
    public Set<String> blacklist() {
        return Collections.unmodifiableSet(blacklist);
    }

    /** Changes the blacklist. A name in both lists ends up off it. */
    public void avoid(Collection<String> added, Collection<String> removed) {
        blacklist.addAll(added);
        boolean shrank = false;
        for (String location : removed) {
            shrank |= blacklist.remove(location);
        }
        if (shrank) {
            asks.values().forEach(ask -> ask.partition().line().retry(ask));
        }
    }

    public FailedMasters failedMasters() {
        return failedMasters;
    }

    /** It is set before the next master is asked for. */
    public void failedMasters(FailedMasters where) {
        failedMasters = where;
    }

    boolean avoids(Node node) {
        return !blacklist.isEmpty() && (blacklist.contains(node.id().host()) || blacklist.contains(node.rack()));
    }
}
