package dev.bobbin.resourcemanager.client;

import dev.bobbin.api.cluster.ApplicationId;
import dev.bobbin.api.queue.AccessList;
import dev.bobbin.api.queue.User;
import dev.bobbin.cluster.Cluster;
import dev.bobbin.cluster.ClusterLoop;
import dev.bobbin.cluster.protocol.AccessControl.Right;
import dev.bobbin.cluster.protocol.ClusterSettings;
import dev.bobbin.cluster.report.ApplicationReport;
import dev.bobbin.daemon.security.AuditLog;
import dev.bobbin.daemon.security.Identities;
import dev.bobbin.kernel.protocol.KernelException;
import dev.bobbin.kernel.protocol.KernelException.Fault;
import dev.bobbin.kernel.protocol.QueueReport;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiPredicate;
import java.util.function.Function;

/**
 * Applies the access lists to requesters. The other services make their own checks through it. Groups are looked up on the
 * requester's thread, since that may be slow. Thread-safe.
 */
public final class AccessChecks {
    /** What a user may do with a queue. */
    public record QueueRights(String path, boolean maySubmit, boolean mayAdminister) {}

    private static final String ENTITLED =
            ": that is for its owner, those that its access list names, and the administrators of its queue and of the cluster.";

    private final ClusterLoop loop;
    private final Identities identities;
    private final AuditLog audit;

    AccessChecks(ClusterLoop loop, Identities identities, AuditLog audit) {
        this.loop = loop;
        this.identities = identities;
        this.audit = audit;
    }

    /** Makes a request about an application, in one turn with the check. */
    <T> T call(Requester requester, Right right, ApplicationId id, Function<Cluster, T> request) {
        BiPredicate<Cluster, ApplicationId> rule = rule(requester, right);
        return loop.call(cluster -> {
            if (!rule.test(cluster, id)) {
                throw cluster.reports().outline(id).isEmpty() ? unknown(requester, id) : denied(requester, right, id);
            }
            return request.apply(cluster);
        });
    }

    /** Tells, on the scheduling thread, whether a requester has a right to an application. */
    BiPredicate<Cluster, ApplicationId> rule(Requester requester, Right right) {
        if (isExempt(requester)) {
            return (cluster, id) -> true;
        }
        if (right == Right.MODIFY && requester.channel() == Requester.Channel.HTTP) {
            User user = identities.user(requester.name());
            return (cluster, id) -> cluster.access().isNamedToModify(user, id) || isNamed(loop.settings(), user);
        }
        User user = user(requester.name());
        return (cluster, id) -> cluster.access().may(user, right, id);
    }

    private boolean isExempt(Requester requester) {
        return requester.channel() == Requester.Channel.ADMIN_TOKEN
                || requester.name().equals(identities.daemonUser());
    }

    /** Whether an access list can keep a requester from viewing anything. */
    boolean restricts(Requester requester) {
        return !isExempt(requester) && loop.settings().aclsEnabled();
    }

    /** What a job would get tells of its user's queues and limits. */
    void requireMayTryAs(Requester requester, String name) {
        if (restricts(requester)
                && !requester.name().equals(name)
                && !loop.settings().administrators().allows(user(requester.name()))) {
            throw new KernelException(
                    Fault.ACCESS_DENIED, "User " + requester.name() + " may try jobs only under that name.");
        }
    }

    /** A user as far as access lists need one: while those are off, the groups are not looked up. */
    User user(String name) {
        return loop.settings().aclsEnabled() ? identities.user(name) : User.named(name);
    }

    /** A user with the groups in any case, for rules that choose a queue by them. */
    User withGroups(String name) {
        return identities.user(name);
    }

    /**
     * An application to which the requester has a right.
     *
     * @throws KernelException if it has none, or the id is unknown
     */
    public ApplicationReport require(Requester requester, Right right, ApplicationId id) {
        return call(requester, right, id, cluster -> cluster.reports().application(id))
                .orElseThrow(() -> unknown(requester, id));
    }

    /**
     * Whose aggregated logs a requester may read for an application. For one that is forgotten, only the owner and the cluster's
     * administrators are known to have the right.
     *
     * @param claimedOwner what the requester says, which counts only for one that is forgotten
     */
    public String requireLogsOf(Requester requester, ApplicationId id, String claimedOwner) {
        if (loop.call(cluster -> cluster.reports().outline(id)).isPresent()) {
            return require(requester, Right.VIEW, id).user();
        }
        if (restricts(requester) && !requester.name().equals(claimedOwner) && !isAdministrator(requester.name())) {
            throw new KernelException(
                    Fault.ACCESS_DENIED,
                    "User " + requester.name() + " may not view " + id
                            + ", which ended so long ago that its logs are for its owner and the cluster's administrators.");
        }
        return claimedOwner;
    }

    public boolean may(Requester requester, Right right, ApplicationId id) {
        BiPredicate<Cluster, ApplicationId> rule = rule(requester, right);
        return loop.call(cluster -> rule.test(cluster, id));
    }

    /**
     * Whether a requester may see what a user has used in a queue: its own, and all in the queues that it administers. A queue that has
     * gone counts as the nearest one above it. Empty if it may see everything.
     */
    public Optional<BiPredicate<String, String>> usageRestriction(Requester requester) {
        if (!restricts(requester) || isAdministrator(requester.name())) {
            return Optional.empty();
        }
        Map<String, Boolean> administers = new HashMap<>();
        queueRights(requester).forEach(rights -> administers.put(rights.path(), rights.mayAdminister()));
        return Optional.of((user, queue) -> user.equals(requester.name()) || nearest(administers, queue));
    }

    private static boolean nearest(Map<String, Boolean> byPath, String path) {
        Boolean own = byPath.get(path);
        return own != null ? own : path.contains(".") && nearest(byPath, path.substring(0, path.lastIndexOf('.')));
    }

    /** For every queue, in tree order. */
    public List<QueueRights> queueRights(Requester requester) {
        User user = user(requester.name());
        return loop.call(cluster -> cluster.reports()
                .queues()
                .flatten()
                .map(QueueReport::path)
                .map(path -> new QueueRights(
                        path,
                        cluster.access().maySubmit(user, path),
                        cluster.access().mayAdminister(user, path)))
                .toList());
    }

    /**
     * True for the daemon's user, and for those that {@code yarn.admin.acl} names other than by {@code *}. That is Hadoop's default,
     * and must not be enough to run code in the ResourceManager.
     */
    public boolean isNamedAdministrator(String name) {
        // By way of the loop, which a leader that has lost its store cannot pass.
        ClusterSettings settings = loop.call(cluster -> cluster.policies().settings());
        return name.equals(identities.daemonUser()) || isNamed(settings, identities.user(name));
    }

    /**
     * Makes a change on the caller's thread, and enters the outcome in the audit log.
     *
     * @param operation completes "User ann may not ..."
     * @throws KernelException unless the requester is in {@code yarn.admin.acl} or is the daemon's user, who can always undo a
     *     slip in that list
     */
    public <T, E extends Exception> T asAdministrator(Requester requester, String operation, AuditLog.Work<T, E> change)
            throws E {
        return audit.record(requester.event(operation, ""), () -> {
            if (!isAdministrator(requester.name())) {
                throw new KernelException(
                        Fault.ACCESS_DENIED,
                        "User " + requester.name() + " may not " + operation
                                + ": that is for those in yarn.admin.acl.");
            }
            return change.run();
        });
    }

    private boolean isAdministrator(String name) {
        boolean isDaemon = name.equals(identities.daemonUser());
        User user = isDaemon ? User.named(name) : identities.user(name);
        return loop.call(cluster -> isDaemon || cluster.access().isAdministrator(user));
    }

    private static boolean isNamed(ClusterSettings settings, User user) {
        return !settings.administrators().equals(AccessList.EVERYONE)
                && settings.administrators().allows(user);
    }

    static KernelException unknown(Requester requester, ApplicationId id) {
        return new KernelException(
                Fault.UNKNOWN_APPLICATION,
                requester.channel() == Requester.Channel.RPC
                        ? "The application " + id + " is unknown: it was not submitted here, or ended too long ago"
                        : "The ResourceManager knows no " + id + ". See: bobbin apps");
    }

    /** Over RPC it begins with the words that Hadoop's users know. */
    private static KernelException denied(Requester requester, Right right, ApplicationId id) {
        String refusal = requester.channel() == Requester.Channel.RPC
                ? " cannot perform operation " + right + "_APP on "
                : " may not " + right.name().toLowerCase(Locale.ROOT) + " ";
        return new KernelException(Fault.ACCESS_DENIED, "User " + requester.name() + refusal + id + ENTITLED);
    }
}
