package dev.bobbin.kernel.guard;

import dev.bobbin.api.calculator.Calculator;
import dev.bobbin.api.placement.PlacementHandler;
import dev.bobbin.api.queue.Applicant;
import dev.bobbin.api.queue.LocalityDelay;
import dev.bobbin.api.queue.QueueCatalogue;
import dev.bobbin.api.queue.QueueChoice;
import dev.bobbin.api.queue.QueuePlan;
import dev.bobbin.api.queue.QueueRules;
import dev.bobbin.api.queue.QueueSpec;
import dev.bobbin.api.ranker.Ranker;
import dev.bobbin.api.resource.ResourceType;
import dev.bobbin.api.resource.ResourceTypes;
import dev.bobbin.api.resource.Resources;
import dev.bobbin.api.scheduler.Scheduler;
import dev.bobbin.api.view.Entitlement;
import dev.bobbin.api.view.QueueView;
import dev.bobbin.kernel.policy.PolicyReport;
import dev.bobbin.kernel.policy.PreparedPolicy.OfCalculator;
import dev.bobbin.kernel.policy.PreparedPolicy.OfPlacement;
import dev.bobbin.kernel.policy.PreparedPolicy.OfRanker;
import dev.bobbin.kernel.policy.PreparedPolicy.OfScheduler;
import java.util.Collections;
import java.util.List;
import java.util.Optional;

/** The kernel's own policies: one queue, first come first served, every resource enforced, the first node that fits. */
public final class Fallback {
    public static final OfScheduler SCHEDULER =
            new OfScheduler(PolicyReport.FALLBACK, new Scheduler() {}, Optional.empty());

    public static final OfPlacement HANDLER = new OfPlacement(PolicyReport.FALLBACK, new PlacementHandler() {});

    public static final OfRanker RANKER = new OfRanker(PolicyReport.FALLBACK, Ranker.byNode(node -> 0));

    public static final OfCalculator CALCULATOR = new OfCalculator(PolicyReport.FALLBACK, new Calculator() {
        @Override
        public boolean enforces(ResourceType type) {
            return true;
        }

        @Override
        public double share(Resources part, Resources whole) {
            return part.dominantShareOf(whole);
        }
    });

    static final QueueRules RULES = new QueueRules() {
        @Override
        public QueueChoice choose(Applicant applicant, QueueCatalogue queues) {
            return new QueueChoice.Existing(applicant.queue());
        }

        @Override
        public List<Entitlement> divide(QueueView parent, List<String> children) {
            Entitlement whole = parent.entitlement();
            return Collections.nCopies(
                    children.size(),
                    new Entitlement(whole.guarantee().scale(1.0 / children.size()), whole.maximum(), 1));
        }
    };

    private Fallback() {}

    static QueuePlan plan(ResourceTypes types) {
        QueueSpec root = QueueSpec.parent(
                QueueSpec.ROOT, List.of(QueueSpec.leaf(QueueSpec.ROOT + "." + Applicant.DEFAULT_QUEUE)));
        return new QueuePlan(root, RULES, types.minimum(), LocalityDelay.NONE, Optional.empty());
    }
}
