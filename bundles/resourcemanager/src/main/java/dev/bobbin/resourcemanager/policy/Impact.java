package dev.bobbin.resourcemanager.policy;

import dev.bobbin.api.cluster.ApplicationId;
import dev.bobbin.api.resource.ResourceTypes;
import dev.bobbin.api.resource.Resources;
import dev.bobbin.api.view.Entitlement;
import dev.bobbin.cluster.harm.Finding;
import dev.bobbin.kernel.policy.Rehearsal.Assignment;
import dev.bobbin.kernel.protocol.Grant;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;

/**
 * What a change would do to a cluster, as found on a snapshot.
 *
 * @param preempted the containers that would be warned or killed within the horizon, if none ended by itself
 * @param declared by the policies that it would put in force
 * @param harms those that its rehearsal shows, other than the declared and the accepted
 */
public record Impact(
        ResourceTypes types,
        List<QueueChange> queues,
        List<Move> applications,
        List<Grant> preempted,
        Duration horizon,
        List<DeclaredHarm> declared,
        List<Finding> harms) {
    /** A queue in one partition. An entitlement is empty where the plan lacks the queue. */
    public record QueueChange(
            String partition, String path, Optional<Entitlement> before, Optional<Entitlement> after) {
        /** Whether the queue comes or goes, or gets another guarantee or maximum. */
        public boolean changesBounds() {
            Function<Entitlement, List<Resources>> bounds = share -> List.of(share.guarantee(), share.maximum());
            return !before.map(bounds).equals(after.map(bounds));
        }
    }

    /** The queue that a live application is in, and the one that it would be in. */
    public record Move(ApplicationId application, String from, Assignment to) {}

    /** How many applications each draining queue would have, by its path. */
    public SortedMap<String, Long> draining() {
        return applications.stream()
                .filter(move -> move.to().isDraining())
                .collect(Collectors.groupingBy(move -> move.to().queue(), TreeMap::new, Collectors.counting()));
    }
}
