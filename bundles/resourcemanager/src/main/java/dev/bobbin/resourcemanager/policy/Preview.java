package dev.bobbin.resourcemanager.policy;

import dev.bobbin.api.cluster.ApplicationId;
import dev.bobbin.api.resource.ResourceTypes;
import dev.bobbin.api.scheduler.AppliedSettings;
import dev.bobbin.api.settings.Setting;
import dev.bobbin.api.view.Entitlement;
import dev.bobbin.host.AvailablePlugin;
import dev.bobbin.kernel.policy.Rehearsal.Assignment;
import dev.bobbin.kernel.protocol.Grant;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/**
 * What a swap would do, as found on a snapshot.
 *
 * @param previous the name of the policy that it would replace
 * @param lostSettings those that apply now and would no longer, as far as schedulers name their {@link AppliedSettings}
 * @param preempted the containers that would be warned or killed within the horizon, if none ended by itself
 */
public record Preview(
        AvailablePlugin candidate,
        String previous,
        ResourceTypes types,
        List<QueueChange> queues,
        List<Move> applications,
        List<Setting> lostSettings,
        List<Grant> preempted,
        Duration horizon,
        List<String> warnings) {

    /** A queue in one partition. An entitlement is empty where the plan lacks the queue. */
    public record QueueChange(
            String partition, String path, Optional<Entitlement> before, Optional<Entitlement> after) {}

    /** Where a live application is, and where it would land. */
    public record Move(ApplicationId application, String from, Assignment to) {}
}
