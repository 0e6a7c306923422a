package dev.bobbin.cluster.protocol;

import dev.bobbin.api.cluster.ApplicationId;
import dev.bobbin.cluster.report.Charge;
import java.util.List;
import java.util.Optional;

/** Hands out what the live applications hold as charges, each moment of it once. */
public interface ChargeProtocol {
    /** Says until when earlier kernels have charged for containers that are yet to be adopted. Call it before the cluster resumes. */
    void resumeFrom(long chargedUntil);

    /** By the clock that the charges go by. */
    long now();

    List<ApplicationId> liveApplications();

    /** What {@link #take} would give. */
    Optional<Charge> peek(ApplicationId id);

    /** What an application has held since the last time. It is empty once it has ended, and a listener has been told the rest. */
    Optional<Charge> take(ApplicationId id);
}
