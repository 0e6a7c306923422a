package dev.bobbin.kernel.scheduling;

import dev.bobbin.api.resource.Resources;
import dev.bobbin.kernel.ledger.Account;
import dev.bobbin.kernel.ledger.ApplicationAccount;
import dev.bobbin.kernel.ledger.Ask;
import dev.bobbin.kernel.ledger.Container;
import dev.bobbin.kernel.ledger.Hold;
import dev.bobbin.kernel.ledger.QueueAccount;
import java.util.List;

/**
 * The room of some victims, on its way to a claimant. Preemption that evens out what is held comes to an end by itself, and any
 * other can go back and forth for ever.
 *
 * @param victims they have been warned, and the claim is not yet booked
 */
record Transfer(Ask claimant, List<Container> victims) {
    long needlessVictims() {
        return victims.stream().filter(victim -> !isJustified(victim)).count();
    }

    private boolean isJustified(Container victim) {
        ApplicationAccount taker = claimant.application();
        ApplicationAccount giver = victim.application();
        if (victim.isBorrowed()) {
            return true;
        }
        if (taker.queue() == giver.queue()) {
            return taker.priority() > giver.priority()
                    || evensOut(taker, 1, giver, 1)
                    || (taker.user() != giver.user() && evensOut(taker.user(), 1, giver.user(), 1));
        }
        return evensOut(taker.queue(), giver.queue()) || evensOut(branch(taker, giver), branch(giver, taker));
    }

    /** The highest queue that holds one application and not the other. */
    private static QueueAccount branch(ApplicationAccount one, ApplicationAccount other) {
        QueueAccount branch = one.queue();
        for (QueueAccount above = branch; above != null && !above.includes(other); above = above.above()) {
            branch = above;
        }
        return branch;
    }

    /** A queue that has nothing is owed a container, even if its guarantee is smaller. */
    private boolean evensOut(QueueAccount taker, QueueAccount giver) {
        double owed = share(taker.entitlement().guarantee());
        double kept = share(giver.entitlement().guarantee());
        return (taker.expected().isNone() && share(before(giver)) > kept)
                || (owed + kept == 0 ? evensOut(taker, 1, giver, 1) : evensOut(taker, owed, giver, kept));
    }

    /** Whether the taker will have less for its weight than the giver had, in memory or in its dominant type. */
    private boolean evensOut(Account taker, double takersWeight, Account giver, double giversWeight) {
        Resources after = taker.expected().plus(claimant.shape());
        Resources before = before(giver);
        return share(after) * giversWeight < share(before) * takersWeight
                || after.memory() * giversWeight < before.memory() * takersWeight;
    }

    private Resources before(Account giver) {
        return giver.expected().plus(Hold.heldBy(giver, victims));
    }

    private double share(Resources amount) {
        return claimant.partition()
                .enforcement()
                .share(amount, claimant.partition().total());
    }
}
