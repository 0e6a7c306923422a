package dev.bobbin.node.port;

import dev.bobbin.api.cluster.ApplicationId;
import dev.bobbin.api.cluster.ContainerId;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** Where {@code yarn logs} looks for aggregated logs. Thread-safe. */
public interface LogStore {
    /** Adds log files to what the store has from this node. Readers see all of them or none. */
    void upload(
            ApplicationId application,
            Submitter submitter,
            Map<String, String> acls,
            Map<ContainerId, List<Path>> files)
            throws IOException;

    /** The same store, which uploads with each application's current credentials. */
    default LogStore with(Submitters submitters) {
        return (application, submitter, acls, files) ->
                upload(application, submitters.current(application, submitter), acls, files);
    }
}
