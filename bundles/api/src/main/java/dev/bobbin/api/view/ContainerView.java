package dev.bobbin.api.view;

import dev.bobbin.api.cluster.ContainerId;
import dev.bobbin.api.resource.Resources;
import java.util.OptionalLong;
import java.util.Set;
import org.osgi.annotation.versioning.ProviderType;

/** Room on a node that an application holds, whether or not its process has started. */
@ProviderType
public interface ContainerView {
    /** Its name, which unlike the view may be kept between calls. */
    ContainerId id();

    /** Who holds it. */
    ApplicationView application();

    /** Where it is. */
    NodeView node();

    /** What the ledger charges for it. */
    Resources shape();

    /** When it was granted, in the time of {@link PartitionView#now}. A restart does not change it. */
    long startedAt();

    /**
     * Its start plus its application's {@linkplain ApplicationView#estimate estimate}, or the end of the application's lifetime if
     * that is sooner. Where the master runs in a container, all count from the start of the first other one, since they end with
     * the application. It lies in the past if the container has overrun, and is empty if there is no estimate.
     */
    OptionalLong expectedEnd();

    /** The priority of the ask that it answered. */
    int priority();

    /** Whether it runs the ApplicationMaster, whose loss ends the attempt. */
    boolean isMaster();

    /** Whether it was granted as part of a gang, which is probably of no use without it. */
    boolean isOfGang();

    /** Its allocation tags, which placement constraints count. */
    Set<String> tags();

    /** Whether its application has been told that it will be preempted. */
    boolean isWarned();
}
