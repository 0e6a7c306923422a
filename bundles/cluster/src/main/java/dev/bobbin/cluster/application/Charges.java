package dev.bobbin.cluster.application;

import dev.bobbin.api.cluster.ApplicationId;
import dev.bobbin.api.resource.Resources;
import dev.bobbin.cluster.protocol.ChargeProtocol;
import dev.bobbin.cluster.report.Charge;
import dev.bobbin.kernel.ledger.Container;
import dev.bobbin.kernel.time.Timers;
import java.util.List;
import java.util.Optional;

/** Works out charges from the ledger's totals, and remembers how much of those it has handed out. */
public final class Charges implements ChargeProtocol {
    private final ApplicationRecords applications;
    private final Timers timers;
    private long resumedFrom;

    /** The part of one application's totals that has been handed out, or that was an earlier kernel's to hand out. */
    static final class Charged {
        private Resources seconds = Resources.NONE;
        private Resources preemptedSeconds = Resources.NONE;
        private long until;

        void add(Resources moreSeconds, Resources morePreemptedSeconds) {
            seconds = seconds.plus(moreSeconds);
            preemptedSeconds = preemptedSeconds.plus(morePreemptedSeconds);
        }
    }

    Charges(ApplicationRecords applications, Timers timers) {
        this.applications = applications;
        this.timers = timers;
    }

    @Override
    public void resumeFrom(long chargedUntil) {
        resumedFrom = chargedUntil;
    }

    /** The ledger counts an adopted container from its grant. */
    void adopted(ApplicationRecord application, Container container) {
        long millis = Math.max(0, resumedFrom - container.grant().grantedAt());
        application.charged.add(
                Resources.NONE.plusTimes(container.shape(), millis).scaleUp(1e-3), Resources.NONE);
    }

    @Override
    public long now() {
        return timers.now();
    }

    @Override
    public List<ApplicationId> liveApplications() {
        return applications.live().stream().map(ApplicationRecord::id).toList();
    }

    @Override
    public Optional<Charge> peek(ApplicationId id) {
        return applications.live(id).map(this::due);
    }

    @Override
    public Optional<Charge> take(ApplicationId id) {
        return applications.live(id).map(application -> {
            Charge charge = due(application);
            application.charged.add(charge.seconds(), charge.preemptedSeconds());
            application.charged.until = charge.to();
            return charge;
        });
    }

    private Charge due(ApplicationRecord application) {
        long now = timers.now();
        Charged charged = application.charged;
        return new Charge(
                application.id(),
                application.submission.user(),
                application.entry.queue().path(),
                Math.min(now, Math.max(Math.max(resumedFrom, application.submittedAt), charged.until)),
                now,
                application.entry.resourceSeconds(now).minusOrZero(charged.seconds),
                application.preemptedMillis.scale(1e-3).minusOrZero(charged.preemptedSeconds));
    }
}
