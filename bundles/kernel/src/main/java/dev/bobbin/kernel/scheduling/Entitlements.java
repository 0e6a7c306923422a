package dev.bobbin.kernel.scheduling;

import dev.bobbin.api.queue.QueueLimits;
import dev.bobbin.api.resource.GpuUnits;
import dev.bobbin.api.resource.Resources;
import dev.bobbin.api.view.Entitlement;
import dev.bobbin.kernel.guard.GuardedPlan;
import dev.bobbin.kernel.guard.RecordedLimits;
import dev.bobbin.kernel.ledger.Partition;
import dev.bobbin.kernel.ledger.QueueAccount;
import dev.bobbin.kernel.policy.QueueRecord;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Divides a partition among a tree of accounts, and has each queue note what the rules gave it. */
final class Entitlements {
    private Entitlements() {}

    static void divide(QueueAccount root, GuardedPlan rules) {
        long failedBefore = rules.failedCalls();
        Resources most = rules.rootMaximum(root.partition());
        entitle(root, new Entitlement(most, most, 1));
        if (rules.failedCalls() == failedBefore) {
            note(root, rules);
        }
        divideBelow(root, rules);
    }

    private static void divideBelow(QueueAccount parent, GuardedPlan rules) {
        List<QueueAccount> planned = new ArrayList<>();
        for (QueueAccount child : parent.children()) {
            if (child.isDraining()) {
                entitle(child, new RecordedLimits(child).entitlement());
            } else {
                planned.add(child);
            }
        }
        if (!planned.isEmpty()) {
            long failedBefore = rules.failedCalls();
            List<Entitlement> shares = rules.divide(
                    parent, planned.stream().map(QueueAccount::path).toList());
            for (int index = 0; index < planned.size(); index++) {
                entitle(planned.get(index), shares.get(index));
            }
            // What the kernel has put in the place of an answer is not noted, or its rounding would add up.
            if (rules.failedCalls() == failedBefore) {
                planned.forEach(child -> note(child, rules));
            }
        }
        parent.children().forEach(child -> divideBelow(child, rules));
    }

    private static void note(QueueAccount queue, GuardedPlan rules) {
        long failedBefore = rules.failedCalls();
        Optional<QueueLimits> limits = rules.limits(queue);
        if (rules.failedCalls() == failedBefore) {
            Partition partition = queue.partition();
            queue.queue()
                    .noteShare(partition.name(), new QueueRecord.Share(partition.total(), queue.entitlement(), limits));
        }
    }

    private static void entitle(QueueAccount queue, Entitlement share) {
        GpuUnits gpus = queue.partition().types().gpus();
        queue.entitle(new Entitlement(
                withFractions(share.guarantee(), gpus), withFractions(share.maximum(), gpus), share.weight()));
    }

    /** Where a file names only whole GPUs, its plugin leaves the thousandths at nothing or at all of them. */
    private static Resources withFractions(Resources share, GpuUnits gpus) {
        long thousandths = gpus.thousandths(share);
        return thousandths == 0 || thousandths / GpuUnits.WHOLE > gpus.devices(share)
                ? gpus.withDevices(share, gpus.devices(share))
                : share;
    }
}
