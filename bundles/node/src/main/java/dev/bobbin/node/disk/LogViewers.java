package dev.bobbin.node.disk;

import dev.bobbin.api.cluster.ApplicationId;
import dev.bobbin.api.queue.AccessList;
import dev.bobbin.api.queue.User;
import dev.bobbin.config.AtomicFiles;
import dev.bobbin.node.port.Launch;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Who may read an application's logs. It is kept in a file beside them, which outlasts all else that the node knows of it. */
public final class LogViewers {
    private static final Logger LOG = LoggerFactory.getLogger(LogViewers.class);

    private LogViewers() {}

    public static void write(Path root, Launch launch) throws IOException {
        Path file = root.resolve(DiskLayout.viewers(launch.id().application()));
        if (!Files.exists(file)) {
            AtomicFiles.writeUnsynced(
                    file, launch.user() + "\0" + launch.logRules().acls().getOrDefault("VIEW_APP", ""));
        }
    }

    /** Whether a user is an application's owner, or on its list of viewers. */
    public static boolean include(DiskGroup logs, User user, ApplicationId application) {
        for (Path file : logs.everywhere(DiskLayout.viewers(application))) {
            try {
                String[] parts = Files.readString(file).split("\0", 2);
                return user.name().equals(parts[0])
                        || (parts.length == 2 && AccessList.parse(parts[1]).allows(user));
            } catch (IOException e) {
                LOG.debug("No viewers in {}", file);
            }
        }
        return false;
    }
}
