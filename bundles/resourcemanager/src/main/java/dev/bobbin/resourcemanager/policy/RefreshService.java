package dev.bobbin.resourcemanager.policy;

import dev.bobbin.api.settings.ConfigurationException;
import dev.bobbin.resourcemanager.history.ChangeRequest;

/** Reads the configuration again. A fault is a {@link ConfigurationException}, after which nothing has changed. */
public interface RefreshService {
    /** Puts all of it in force. Where its choice of a policy has been edited since the last swap or refresh, that is a swap. */
    RefreshResult refresh(ChangeRequest request);

    /** Takes only the cluster's administrators from it. */
    void refreshAdministrators();

    /** Takes only the highest priority of an application from it. */
    void refreshMaxPriority();
}
