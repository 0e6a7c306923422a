package dev.bobbin.node.port;

import dev.bobbin.api.cluster.ApplicationId;
import dev.bobbin.api.resource.Resources;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a node tells the ResourceManager.
 *
 * @param takesContainers false while the node would refuse every start
 * @param containers those that run, and those whose end has not been acknowledged
 * @param applications those that have files on the node
 * @param uploads those that ended since the last report
 */
public record StatusReport(
        Health health,
        boolean takesContainers,
        List<ContainerStatus> containers,
        List<ApplicationId> applications,
        List<Upload> uploads,
        Utilisation utilisation,
        ReportedLabels labels) {
    /** Whether the node is fit for containers, and what is wrong with it, which may be something even if it is. */
    public record Health(boolean healthy, String report, Instant checked) {}

    /** An upload of an application's logs, of which the last follows its end. The failure is null if it succeeded. */
    public record Upload(
            ApplicationId application,
            boolean isLast,
            @Nullable String failure) {}

    /**
     * What was in use at the latest sample.
     *
     * @param machine with the processor time in processors
     * @param containers with the processor time in vcores
     * @param hardware the machine's memory and processors
     */
    public record Utilisation(Load machine, Load containers, Resources hardware) {}

    /** Memory in mebibytes, and processor time. */
    public record Load(long physicalMemory, long virtualMemory, float cpu) {}
}
