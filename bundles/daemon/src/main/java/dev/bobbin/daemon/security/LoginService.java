package dev.bobbin.daemon.security;

import dev.bobbin.config.Configuration;
import dev.bobbin.config.Endpoint;
import dev.bobbin.daemon.StartCheck;
import java.io.IOException;

/** The service that gives a daemon its identity. */
public interface LoginService {
    /**
     * Under Kerberos, logs this process in from the keytab of the daemon that a web server belongs to. Call it before anything else of the daemon starts.
     *
     * @throws IOException with a message for the operator
     */
    Identities logIn(Configuration configuration, Endpoint web) throws IOException;

    /** Reads the settings and the keytabs that {@link #logIn} does, and calls no KDC. */
    void check(StartCheck check, Endpoint web);
}
