package dev.bobbin.scheduler.fair;

import dev.bobbin.api.resource.Resources;
import dev.bobbin.api.view.ApplicationView;
import dev.bobbin.api.view.PartitionView;
import dev.bobbin.api.view.QueueView;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.ToDoubleFunction;

/** Divides a partition down to its applications. The cost grows with queues and applications, not with containers. */
record InstantaneousShares(Allocations allocations, RunningLimits running, ToDoubleFunction<ApplicationView> weight) {
    List<LeafShare> of(PartitionView partition) {
        List<LeafShare> leaves = new ArrayList<>();
        divide(partition.root(), partition.root().entitlement().maximum(), leaves);
        return leaves;
    }

    private void divide(QueueView parent, Resources share, List<LeafShare> leaves) {
        List<? extends QueueView> active =
                parent.children().stream().filter(this::isActive).toList();
        List<Resources> shares = allocations.divide(share, parent, active);
        for (int index = 0; index < active.size(); index++) {
            QueueView child = active.get(index);
            if (child.children().isEmpty()) {
                leaves.add(leaf(child, shares.get(index)));
            } else {
                divide(child, shares.get(index), leaves);
            }
        }
    }

    private boolean isActive(QueueView queue) {
        return queue.applications().stream().anyMatch(this::mayRun)
                || queue.children().stream().anyMatch(this::isActive);
    }

    private boolean mayRun(ApplicationView application) {
        return !(application.used().isNone() && application.pending().isNone())
                && running.check(application).isEmpty();
    }

    private LeafShare leaf(QueueView queue, Resources share) {
        SchedulingPolicy policy = allocations.of(queue.path()).policy();
        List<? extends ApplicationView> applications = queue.applications().stream()
                .filter(this::mayRun)
                .sorted(Comparator.comparingLong(ApplicationView::arrival))
                .toList();
        double weights = applications.stream().mapToDouble(weight).sum();
        List<LeafShare.Member> members = new ArrayList<>();
        for (ApplicationView application : applications) {
            double firstTakesAll = members.isEmpty() ? 1 : 0;
            double part = policy == SchedulingPolicy.FIFO ? firstTakesAll : weight.applyAsDouble(application) / weights;
            members.add(new LeafShare.Member(application, share.scale(part)));
        }
        return new LeafShare(queue, policy, share, members);
    }
}
