package dev.bobbin.web.rm.access;

import dev.bobbin.api.cluster.ApplicationId;
import dev.bobbin.api.queue.AccessList;
import dev.bobbin.api.queue.User;
import dev.bobbin.cluster.ClusterLoop;
import dev.bobbin.cluster.protocol.AccessControl;
import dev.bobbin.cluster.report.ApplicationReport;
import dev.bobbin.config.AdminToken;
import dev.bobbin.daemon.security.Identities;
import dev.bobbin.web.http.Authenticator;
import dev.bobbin.web.http.Caller;
import dev.bobbin.web.http.HttpCall;
import dev.bobbin.web.http.HttpError;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Supplier;

/** Applies the cluster's access lists to the callers of its routes. Thread-safe. */
public final class Permissions implements Authenticator.Authority {
    /** Whether lists leave out the applications that a caller may not view. */
    public static final String FILTERS_LISTS = "yarn.webapp.filter-entity-list-by-user";

    private final ClusterLoop loop;
    private final Identities identities;
    private final AdminToken administrators;
    private final UserTokens users;

    public Permissions(ClusterLoop loop, Identities identities, AdminToken administrators) {
        this.loop = loop;
        this.identities = identities;
        this.administrators = administrators;
        users = new UserTokens(administrators, InstantSource.system());
    }

    public Identities identities() {
        return identities;
    }

    public UserTokens tokens() {
        return users;
    }

    @Override
    public Optional<Caller> bearerOf(String token, String claimed) {
        return administrators.matches(token)
                ? Optional.of(new Caller(claimed, Caller.Proof.AUTHORITY))
                : users.read(token)
                        .map(info -> new Caller(info.user(), Caller.Proof.CREDENTIAL)
                                .until(Instant.ofEpochMilli(info.expiresAt())));
    }

    /** Hadoop's default list is everyone, which must not be enough to run code in the ResourceManager. */
    @Override
    public boolean isAdministrator(String user) {
        AccessList list = loop.call(kernel -> kernel.policies().settings().administrators());
        return user.equals(identities.daemonUser())
                || (!list.equals(AccessList.EVERYONE) && list.allows(identities.user(user)));
    }

    @Override
    public String advice() {
        return "A token goes in the header 'Authorization: Bearer TOKEN'. The administrator's is in the file admin-token in the ResourceManager's bobbin.state-dir, and 'bobbin token USER' makes one for a user.";
    }

    /** The caller with its groups; empty if no access list keeps it from viewing. */
    public Optional<User> subject(HttpCall call) {
        Caller caller = call.caller();
        return caller.proof() == Caller.Proof.AUTHORITY ? Optional.empty() : subject(caller.name());
    }

    private Optional<User> subject(String name) {
        boolean isFree = name.equals(identities.daemonUser())
                || !loop.call(kernel -> kernel.policies().settings().aclsEnabled());
        return isFree ? Optional.empty() : Optional.of(identities.user(name));
    }

    /** An application that the caller has a right to. */
    public ApplicationReport require(
            HttpCall call, AccessControl.Right right, ApplicationId id, Supplier<HttpError> unknown) {
        ApplicationReport application =
                loop.call(kernel -> kernel.reports().application(id)).orElseThrow(unknown);
        Caller caller = call.caller();
        if (caller.proof() != Caller.Proof.AUTHORITY && !has(caller.name(), right, id)) {
            throw HttpError.forbidden(
                    "User " + caller.name() + " may not "
                            + right.name().toLowerCase(Locale.ROOT) + " " + id
                            + ": that is for its owner, those that its access list names, and the administrators of its queue and of the cluster.");
        }
        return application;
    }

    /** A change takes a right even where access lists are off, and a list of administrators that is {@code *} gives none. */
    public boolean has(String name, AccessControl.Right right, ApplicationId id) {
        if (right == AccessControl.Right.VIEW) {
            return subject(name)
                    .map(user -> loop.call(kernel -> kernel.access().may(user, right, id)))
                    .orElse(true);
        }
        User user = identities.user(name);
        return loop.call(kernel -> kernel.access().isNamedToModify(user, id)) || isAdministrator(name);
    }

    /** The one that a route of ours names. */
    public ApplicationReport require(HttpCall call, AccessControl.Right right) {
        ApplicationId id = call.path("id", ApplicationId::parse);
        return require(call, right, id, () -> unknown(id));
    }

    public static HttpError unknown(ApplicationId id) {
        return HttpError.notFound("The ResourceManager knows no " + id + ". See: bobbin apps");
    }
}
