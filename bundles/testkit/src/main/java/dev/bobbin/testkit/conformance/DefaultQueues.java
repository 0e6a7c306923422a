package dev.bobbin.testkit.conformance;

import dev.bobbin.api.queue.Applicant;
import dev.bobbin.api.queue.LocalityDelay;
import dev.bobbin.api.queue.QueueCatalogue;
import dev.bobbin.api.queue.QueueChoice;
import dev.bobbin.api.queue.QueuePlan;
import dev.bobbin.api.queue.QueueRules;
import dev.bobbin.api.queue.QueueSpec;
import dev.bobbin.api.resource.Resources;
import dev.bobbin.api.scheduler.Scheduler;
import dev.bobbin.api.view.Entitlement;
import dev.bobbin.api.view.QueueView;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** The queues that a scheduler without a file inherits: three equal ones, of which the first may use only a quarter. */
record DefaultQueues(Resources step) implements Scheduler, QueueRules {
    private static final String CAPPED = "root.capped";

    @Override
    public Optional<QueuePlan> queuePlan() {
        List<QueueSpec> leaves = Stream.of(CAPPED, "root.default", "root.other")
                .map(QueueSpec::leaf)
                .toList();
        return Optional.of(new QueuePlan(
                QueueSpec.parent(QueueSpec.ROOT, leaves), this, step, LocalityDelay.NONE, Optional.empty()));
    }

    @Override
    public QueueChoice choose(Applicant applicant, QueueCatalogue queues) {
        return new QueueChoice.Existing(applicant.queue());
    }

    @Override
    public List<Entitlement> divide(QueueView parent, List<String> children) {
        Resources whole = parent.entitlement().maximum();
        Resources quarter = whole.scale(0.25);
        return children.stream()
                .map(child -> new Entitlement(quarter, child.equals(CAPPED) ? quarter : whole, 1))
                .toList();
    }
}
