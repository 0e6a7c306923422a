package dev.bobbin.web.metrics;

import dev.bobbin.api.queue.User;
import dev.bobbin.api.settings.Settings;
import dev.bobbin.config.Protection;
import dev.bobbin.daemon.security.Identities;
import dev.bobbin.web.http.Caller;
import dev.bobbin.web.http.HttpError;
import dev.bobbin.web.http.Route;
import java.util.function.Predicate;

/**
 * Keeps a daemon's figures for administrators and the token for metrics, where Hadoop's settings restrict its own.
 *
 * @param isListed whether {@code yarn.admin.acl} has a user
 */
public record MetricsAccess(Settings settings, Identities identities, Predicate<User> isListed) {
    private static final String REQUIRES_ADMIN = "hadoop.security.instrumentation.requires.admin";

    /** By the list as the settings have it. */
    public MetricsAccess(Settings settings, Identities identities) {
        this(settings, identities, Protection.administrators(settings)::allows);
    }

    /** A route that serves figures. */
    public Route route(String path, Route.Action scrape) {
        boolean isRestricted =
                settings.flag(REQUIRES_ADMIN, false) && settings.flag("hadoop.security.authorization", false);
        return new Route("GET", path, Route.Access.MONITOR, call -> {
            Caller caller = call.caller();
            if (isRestricted
                    && caller.proof() != Caller.Proof.ADMINISTRATOR
                    && caller.proof() != Caller.Proof.METRICS
                    && !caller.name().equals(identities.daemonUser())
                    && !isListed.test(identities.user(caller.name()))) {
                throw HttpError.forbidden(
                        "User " + caller.name() + " is no administrator, and " + REQUIRES_ADMIN + " is set.");
            }
            return scrape.answer(call);
        });
    }
}
