package dev.bobbin.web.metrics;

import dev.bobbin.api.queue.User;
import dev.bobbin.api.settings.Settings;
import dev.bobbin.daemon.security.Identities;
import dev.bobbin.web.http.Caller;
import dev.bobbin.web.http.HttpError;
import dev.bobbin.web.http.Reply;
import dev.bobbin.web.http.Route;
import java.util.function.Predicate;
import java.util.function.Supplier;

/** Keeps {@code /metrics} for administrators, where Hadoop's settings do so with its own. */
public final class MetricsAccess {
    private static final String REQUIRES_ADMIN = "hadoop.security.instrumentation.requires.admin";

    private MetricsAccess() {}

    /** A route that serves a daemon's figures. {@code isListed} says whether {@code yarn.admin.acl} has a user. */
    public static Route route(
            String path, Supplier<Reply> scrape, Settings settings, Identities identities, Predicate<User> isListed) {
        boolean isRestricted =
                settings.flag(REQUIRES_ADMIN, false) && settings.flag("hadoop.security.authorization", false);
        return Route.get(path, call -> {
            Caller caller = call.caller();
            if (isRestricted
                    && caller.proof() != Caller.Proof.ADMINISTRATOR
                    && !caller.name().equals(identities.daemonUser())
                    && !isListed.test(identities.user(caller.name()))) {
                throw HttpError.forbidden(
                        "User " + caller.name() + " is no administrator, and " + REQUIRES_ADMIN + " is set.");
            }
            return scrape.get();
        });
    }
}
