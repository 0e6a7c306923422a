package dev.bobbin.scheduler.fair;

import dev.bobbin.api.resource.Resources;
import dev.bobbin.api.scheduler.Proposal;
import dev.bobbin.api.view.AccountView;
import dev.bobbin.api.view.ApplicationView;
import dev.bobbin.api.view.QueueView;
import java.util.List;

/**
 * The instantaneous fair share of a leaf and of each application in it. Only applications that may run have a share,
 * and only queues with such applications.
 */
record LeafShare(QueueView queue, SchedulingPolicy policy, Resources share, List<Member> members) {
    /** An application and its share. */
    record Member(ApplicationView application, Resources share) {}

    /** How much an amount is, as this leaf's policy sees it. */
    double measure(Resources amount) {
        return policy.measure(amount, queue.partition());
    }

    /** By how much of the partition an account will exceed a share once its warned containers have gone. */
    double surplus(AccountView account, Resources itsShare) {
        return measure(account.used().minus(account.warned())) - measure(itsShare);
    }

    /** Lets an account lose containers while it keeps a share. */
    Proposal.Donor donor(AccountView account, Resources itsShare) {
        return policy.isByMemory(queue.partition())
                ? new Proposal.Donor(account, Resources.NONE, Resources.of(itsShare.memory()))
                : new Proposal.Donor(account, itsShare);
    }
}
