package dev.bobbin.web.access;

import dev.bobbin.api.queue.User;
import dev.bobbin.api.settings.Settings;
import dev.bobbin.daemon.security.Identities;
import dev.bobbin.web.http.Caller;
import dev.bobbin.web.http.HttpError;
import dev.bobbin.web.http.Route;
import java.util.List;
import java.util.function.Predicate;

/** Keeps {@code /metrics} for administrators, where Hadoop's settings do so with its own. */
public final class MetricsAccess {
    private static final String REQUIRES_ADMIN = "hadoop.security.instrumentation.requires.admin";

    private MetricsAccess() {}

    /** The same routes. {@code isListed} says whether {@code yarn.admin.acl} has a user. */
    public static List<Route> restrict(
            List<Route> routes, Settings settings, Identities identities, Predicate<User> isListed) {
        if (!settings.flag(REQUIRES_ADMIN, false) || !settings.flag("hadoop.security.authorization", false)) {
            return routes;
        }
        return routes.stream()
                .map(route -> !route.path().equals("/metrics")
                        ? route
                        : route.around(action -> call -> {
                            require(call.caller(), identities, isListed);
                            return action.answer(call);
                        }))
                .toList();
    }

    private static void require(Caller caller, Identities identities, Predicate<User> isListed) {
        if (caller.proof() != Caller.Proof.AUTHORITY
                && !caller.name().equals(identities.daemonUser())
                && !isListed.test(identities.user(caller.name()))) {
            throw HttpError.forbidden(
                    "User " + caller.name() + " is no administrator, and " + REQUIRES_ADMIN + " is set.");
        }
    }
}
