package dev.bobbin.cluster.report;

import dev.bobbin.api.cluster.ApplicationId;
import dev.bobbin.api.resource.Resources;

/**
 * What an application has held between two times, in epoch milliseconds.
 *
 * @param preemptedSeconds all that the containers which were preempted in that time had held since their grants
 */
public record Charge(
        ApplicationId application,
        String user,
        String queue,
        long from,
        long to,
        Resources seconds,
        Resources preemptedSeconds) {}
