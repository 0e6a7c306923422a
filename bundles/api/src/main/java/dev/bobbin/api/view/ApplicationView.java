package dev.bobbin.api.view;

import dev.bobbin.api.cluster.ApplicationId;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.osgi.annotation.versioning.ProviderType;

/** A live application, as far as it concerns one partition. */
@ProviderType
public interface ApplicationView extends AccountView {
    /** The tag with which a submitter states an {@link #estimate}, as in {@code bobbin.estimate=30m}. */
    String ESTIMATE_TAG = "bobbin.estimate";

    /** The same in all its attempts. */
    ApplicationId id();

    /** What its submitter called it. */
    String name();

    /** Its framework, such as {@code SPARK} or {@code MAPREDUCE}. */
    String type();

    /** Its application tags. */
    Set<String> tags();

    /** When it was submitted, in the time of {@link PartitionView#now}. A restart does not change it. */
    long submittedAt();

    /**
     * How long it is expected to run once it has its containers: what its submitter stated, or its lifetime if that is shorter.
     * Empty if it has neither. Nothing is killed for running longer than was stated.
     */
    Optional<Duration> estimate();

    /** Its place in the order of submission. */
    long arrival();

    /** Larger is more urgent. */
    int priority();

    /** The account of its submitter, in its queue. */
    UserView user();

    /** Its leaf. A move or a swap can change it. */
    QueueView queue();

    /** Whether it has ever been granted a container, in any partition. Limits on running applications count these. */
    boolean hasStarted();

    /** When it last held a container here besides its master: now if it does, and its submission if it never has. */
    long lastHeldAt();

    /** What it is waiting for, most urgent first. */
    List<? extends AskView> asks();

    /** What it holds, oldest first. The cost grows with their number. */
    List<? extends ContainerView> containers();
}
