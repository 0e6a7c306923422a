package dev.bobbin.client.yarn;

import dev.bobbin.api.cluster.ApplicationId;
import dev.bobbin.config.Configuration;
import java.io.IOException;

/** The service through which commands use any YARN cluster. Every {@link IOException} has a message for the user. */
public interface YarnClients {
    /** Asks the ResourceManager for an id, and for what it has to offer. Nothing is submitted yet. */
    UnmanagedApplication newApplication(Configuration configuration) throws IOException;

    /** Shows a reader every aggregated log of an application, node by node. There may be none. */
    void readAggregatedLogs(Configuration configuration, ApplicationId application, String owner, LogReader reader)
            throws IOException;
}
