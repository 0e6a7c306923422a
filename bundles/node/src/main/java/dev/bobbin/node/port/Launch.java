package dev.bobbin.node.port;

import dev.bobbin.api.cluster.ContainerId;
import dev.bobbin.api.resource.Resources;
import java.util.Map;

/**
 * An authorised request to run a container.
 *
 * @param token the identifier of its container token, from which a restarted ResourceManager learns it again
 * @param size its memory and vcores
 * @param master whether it runs the application's master
 * @param serviceData what the application tells each auxiliary service that it uses
 */
public record Launch(
        ContainerId id,
        Bytes token,
        Submitter submitter,
        Resources size,
        ExtendedResources extras,
        boolean master,
        Program program,
        Map<String, Bytes> serviceData,
        LogRules logRules) {
    public String user() {
        return submitter.user();
    }
}
