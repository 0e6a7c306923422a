package dev.bobbin.web.http;

import dev.bobbin.api.queue.AccessList;
import dev.bobbin.api.settings.Settings;
import dev.bobbin.config.Protection;
import dev.bobbin.daemon.security.Identities;

/** The authority of a daemon that knows its administrators from its settings alone, and takes no token. */
public record SiteAdministrators(Identities identities, Settings settings, String tokenHelp)
        implements Authenticator.Authority {
    /** A list that is {@code *} names nobody. */
    @Override
    public boolean isAdministratorByName(String user) {
        AccessList listed = Protection.administrators(settings);
        return user.equals(identities.daemonUser())
                || (!listed.equals(AccessList.EVERYONE) && listed.allows(identities.user(user)));
    }
}
