package dev.bobbin.timeline;

import dev.bobbin.api.queue.AccessList;
import dev.bobbin.cluster.report.ApplicationReport;
import dev.bobbin.kernel.protocol.Completion;
import dev.bobbin.kernel.protocol.Grant;
import dev.bobbin.resourcemanager.port.ApplicationPublishers;
import dev.bobbin.timeline.Outbox.Rank;
import java.util.function.Supplier;

/** Queues each event. Its entity is made later, on the sender's thread. */
record TimelinePublisher(Entities entities, Outbox outbox, boolean hasAllContainers)
        implements ApplicationPublishers.Publisher {
    private static final int REPORT_BYTES = 2048;
    private static final int GRANT_BYTES = 512;

    @Override
    public void attemptStarted(ApplicationReport application, AccessList viewers) {
        add(application, () -> entities.accepted(application, viewers));
    }

    @Override
    public void masterRegistered(ApplicationReport application) {
        add(application, () -> entities.running(application));
        application.attempt().ifPresent(attempt -> add(application, () -> entities.registered(attempt)));
    }

    @Override
    public void attemptEnded(ApplicationReport application) {
        application.attempt().ifPresent(attempt -> add(application, () -> entities.ended(attempt, application)));
    }

    @Override
    public void applicationEnded(ApplicationReport application) {
        add(application, () -> entities.ended(application));
    }

    private void add(ApplicationReport application, Supplier<Entity> entity) {
        int texts = application.diagnostics().length()
                + application.attempt().map(it -> it.diagnostics().length()).orElse(0);
        outbox.add(entity, REPORT_BYTES + texts, Rank.ESSENTIAL);
    }

    @Override
    public void containerGranted(Grant container) {
        add(container, 0, () -> entities.granted(container));
    }

    @Override
    public void containerEnded(Grant container, Completion completion) {
        long now = System.currentTimeMillis();
        add(container, completion.diagnostics().length(), () -> entities.ended(container, completion, now));
    }

    private void add(Grant container, int texts, Supplier<Entity> entity) {
        if (container.isMaster() || hasAllContainers) {
            outbox.add(entity, GRANT_BYTES + texts, container.isMaster() ? Rank.ESSENTIAL : Rank.DETAIL);
        }
    }

    @Override
    public void close() {
        outbox.close();
    }
}
