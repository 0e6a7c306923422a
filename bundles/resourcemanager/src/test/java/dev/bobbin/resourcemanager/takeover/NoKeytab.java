package dev.bobbin.resourcemanager.takeover;

import dev.bobbin.config.Configuration;
import dev.bobbin.config.Endpoint;
import dev.bobbin.daemon.StartCheck;
import dev.bobbin.daemon.security.Identities;
import dev.bobbin.daemon.security.LoginService;
import java.io.IOException;

/** The login of one who checks a configuration, and is not the daemon's user. */
public final class NoKeytab implements LoginService {
    @Override
    public Identities logIn(Configuration configuration, Endpoint web) throws IOException {
        throw new IOException("No keytab");
    }

    @Override
    public void check(StartCheck check, Endpoint web) {}
}
