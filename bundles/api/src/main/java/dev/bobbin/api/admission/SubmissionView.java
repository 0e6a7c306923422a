package dev.bobbin.api.admission;

import dev.bobbin.api.cluster.ApplicationId;
import dev.bobbin.api.queue.User;
import dev.bobbin.api.resource.Resources;
import java.time.Duration;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import org.osgi.annotation.versioning.ProviderType;

/** An application as it is submitted. Immutable. All but the id and the user is the submitter's own word. */
@ProviderType
public interface SubmissionView {
    /** The id that it will have. */
    ApplicationId id();

    /** Who submits it, with their groups. */
    User user();

    /** What its submitter calls it. */
    String name();

    /** Such as {@code SPARK}. */
    String type();

    /** The queue that it asks for, as written, or {@code default}. The queue rules may yet choose another. */
    String queue();

    /** Empty for its queue's default. */
    OptionalInt priority();

    /** Its application tags. */
    Set<String> tags();

    /** The size of its master's container, as asked; empty for an unmanaged master. */
    Optional<Resources> master();

    /** The label for those of its asks that have none. */
    Optional<String> partition();

    /** How long after its submission it is killed; empty for its queue's default. */
    Optional<Duration> lifetime();
}
