package dev.bobbin.resourcemanager.policy;

import dev.bobbin.kernel.policy.PolicyReport;
import dev.bobbin.resourcemanager.history.PolicyEvent.Subject;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Exactly which plugins are in force, and where rollbacks lead. Admission has one subject for its whole chain.
 *
 * @param inForce one of each kind; the fallback in the place of a policy that the kernel has dropped
 * @param queueOwner the scheduler whose queues are in force
 * @param rollbacks one of each kind that has any
 * @param revision for a change that must be refused once any of this, or the configuration, is outdated
 */
public record PolicyVersions(
        List<Subject> inForce, Optional<Subject> queueOwner, List<Subject> rollbacks, String revision) {
    static PolicyVersions of(PolicyState state, PolicyReport report, String revision) {
        PolicyChoices choices = state.choices();
        Stream<Subject> running = PolicyKinds.OF_KERNEL.stream()
                .map(choices::plugin)
                .map(id -> id.name().equals(report.policies().get(id.kind())) ? id : PluginId.fallback(id.kind()))
                .map(PluginId::subject);
        Stream<Subject> former = PolicyKinds.OF_KERNEL.stream()
                .flatMap(kind -> state.rollbacks().next(kind).stream())
                .map(target -> target.policy().subject());
        Optional<Subject> formerAdmission =
                choices.admission().former().map(chain -> new AdmissionChoice(chain, "", Optional.empty()).subject());
        return new PolicyVersions(
                Stream.concat(running, Stream.of(choices.admission().subject())).toList(),
                choices.queueOwner().map(PluginId::subject),
                Stream.concat(former, formerAdmission.stream()).toList(),
                revision);
    }
}
