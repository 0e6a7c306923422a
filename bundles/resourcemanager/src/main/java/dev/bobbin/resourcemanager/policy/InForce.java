package dev.bobbin.resourcemanager.policy;

import dev.bobbin.api.plugin.PluginKind;
import dev.bobbin.host.AvailablePlugin;
import dev.bobbin.kernel.policy.PolicyReport;

/** What a kernel runs at one moment, down to the version. A policy that the kernel dropped for failing is not in force. */
public final class InForce {
    private final PolicyReport report;
    private final Choices choices;
    private final int abandonedThreads;

    InForce(PolicyReport report, Choices choices, int abandonedThreads) {
        this.abandonedThreads = abandonedThreads;
        this.report = report;
        this.choices = choices;
    }

    public PolicyReport report() {
        return report;
    }

    /** The threads that were given up inside a plugin, and still run. */
    public int abandonedThreads() {
        return abandonedThreads;
    }

    /** Whether a plugin is the policy of its kind. */
    public boolean runs(AvailablePlugin offer) {
        return offer.name().equals(report.policies().get(offer.kind()))
                && choices.of(offer.kind())
                        .filter(choice -> choice.pick().is(offer))
                        .isPresent();
    }

    /** Whether the queue plan is a plugin's, whoever is scheduling. */
    public boolean hasQueuesOf(AvailablePlugin offer) {
        return offer.kind() == PluginKind.SCHEDULER
                && offer.name().equals(report.queuePlan())
                && choices.queues().filter(owner -> owner.is(offer)).isPresent();
    }
}
