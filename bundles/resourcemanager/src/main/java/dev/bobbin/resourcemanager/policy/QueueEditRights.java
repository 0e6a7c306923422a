package dev.bobbin.resourcemanager.policy;

import dev.bobbin.api.settings.ConfigurationException;
import dev.bobbin.api.settings.Settings;
import java.util.Optional;

/** Holds edits of queues to no more than the site's policy allows. Under both of Hadoop's, the cluster's administrators may set anything. */
final class QueueEditRights {
    private static final String KEY = "yarn.scheduler.configuration.mutation.acl-policy.class";
    private static final String PACKAGE = "org.apache.hadoop.yarn.server.resourcemanager.scheduler.";
    private static final String DEFAULT = PACKAGE + "DefaultConfigurationMutationACLPolicy";
    private static final String BY_QUEUE = PACKAGE + "capacity.conf.QueueAdminConfigurationMutationACLPolicy";

    private QueueEditRights() {}

    /** Empty where Bobbin allows as much as the policy does. */
    static Optional<String> warning(Settings settings) {
        String policy = settings.text(KEY).orElse(DEFAULT);
        return settings.find(KEY)
                .filter(unused -> !policy.equals(DEFAULT))
                .map(setting -> setting.fault(
                        policy.equals(BY_QUEUE)
                                ? "only the cluster's administrators may edit queues, and not a queue's own"
                                : "Bobbin cannot ask " + policy + " who may edit queues, so nobody may."
                                        + " Unset it to let the cluster's administrators do so"));
    }

    /** Throws {@link ConfigurationException} under a policy of the site's own. */
    static void requireAny(Settings settings) {
        if (!settings.text(KEY).equals(Optional.of(BY_QUEUE))) {
            warning(settings).ifPresent(cause -> {
                throw new ConfigurationException(cause);
            });
        }
    }
}
