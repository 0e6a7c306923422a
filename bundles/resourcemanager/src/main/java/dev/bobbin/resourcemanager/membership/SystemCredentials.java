package dev.bobbin.resourcemanager.membership;

import dev.bobbin.api.cluster.ApplicationId;
import dev.bobbin.cluster.protocol.Payload;
import java.util.Map;

/**
 * The tokens that the ResourceManager has obtained for applications, with which nodes fetch their files and upload their logs.
 *
 * @param version changes whenever there is something new for the nodes
 * @param files a token file for each application, which is empty if none could be had
 */
public record SystemCredentials(long version, Map<ApplicationId, Payload> files) {
    public static final SystemCredentials NONE = new SystemCredentials(0, Map.of());

    public SystemCredentials {
        files = Map.copyOf(files);
    }
}
