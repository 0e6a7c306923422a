package dev.bobbin.resourcemanager.port;

import dev.bobbin.config.Configuration;
import dev.bobbin.daemon.StartCheck;
import dev.bobbin.daemon.security.Identities;
import java.io.IOException;

/** The service that serves a ResourceManager over HTTP. Every {@link IOException} is worded for the operator. */
public interface ManagerWeb {
    /** Reads the settings that the other methods do, and opens nothing. */
    void check(StartCheck check);

    /** Takes the web port. */
    Server bind(Configuration configuration, Identities identities) throws IOException;

    /** Lasts through all of a ResourceManager's terms. */
    interface Server extends AutoCloseable {
        int port();

        /** Serves an active ResourceManager's routes, in the place of any others. */
        void serve(ActiveManager manager, HaStatus status) throws IOException;

        /** Serves a standby's routes, in the place of any others. */
        void standBy(HaStatus status) throws IOException;

        @Override
        void close();
    }
}
