package dev.bobbin.resourcemanager.policy;

import dev.bobbin.host.AvailablePlugin;
import dev.bobbin.kernel.policy.PolicyReport;
import dev.bobbin.resourcemanager.history.PolicyEvent.Subject;
import java.util.List;
import java.util.Set;

/**
 * What is in force at one moment.
 *
 * @param inUse the versions whose policies or queues are in force; not one that the kernel has dropped for failing
 * @param admission in their order
 * @param admissionFailures the last of each of them that has had one
 * @param abandonedThreads those that were given up inside a plugin, and still run
 */
public record PolicyStatus(
        PolicyReport report,
        Set<Subject> inUse,
        List<Subject> admission,
        List<PolicyReport.Failure> admissionFailures,
        int abandonedThreads,
        PolicyVersions versions) {
    public boolean uses(AvailablePlugin plugin) {
        return inUse.contains(Subject.of(plugin)) || admission.contains(Subject.of(plugin));
    }
}
