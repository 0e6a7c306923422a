package dev.bobbin.resourcemanager.membership;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;

/** What is found out about a node in Hadoop's own way. Any call may be slow. Thread-safe. */
public interface NodeLookups {
    /** The hosts of an include or exclude file, each with the time-out in seconds that a file in XML can give. */
    Map<String, Optional<Integer>> hostsIn(Path file) throws IOException;

    /** The IP address of a host, or its name if that does not resolve. */
    String addressOf(String host);

    boolean resolves(String host);

    /** Starts with a slash. */
    String rackOf(String host);

    /** The version of Hadoop that this ResourceManager speaks. */
    String ownVersion();

    int compareVersions(String one, String other);
}
