package dev.bobbin.scheduler.fair;

import dev.bobbin.api.resource.Resources;
import dev.bobbin.api.scheduler.Proposal;
import dev.bobbin.api.view.AccountView;
import dev.bobbin.api.view.ApplicationView;
import dev.bobbin.api.view.AskView;
import dev.bobbin.api.view.PartitionView;
import dev.bobbin.api.view.QueueView;
import dev.bobbin.api.view.Refusal;
import dev.bobbin.api.view.Refusal.Reason;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Reclaims room for those who have been starved for too long. A claimant gets no more than its fair share and a donor
 * keeps at least its own, so no preemption gives cause for another.
 */
final class FairSharePreemption {
    /** The kernel searches the donors' containers for each claim, so one review makes only so many. */
    private static final int MOST_CLAIMS = 32;

    private static final Set<Reason> SHORTAGES =
            EnumSet.of(Reason.NO_ROOM, Reason.NO_ELIGIBLE_NODE, Reason.QUEUE_MAXIMUM);

    /** A count of containers that is owed. Only a fair share can be made up from the claimant's own leaf. */
    private record Claim(AskView ask, int count, LeafShare leaf, boolean isForFairShare) {}

    /** Who gives way in a leaf, for a claim of its own and for that of another leaf, against which it keeps its share too. */
    private record Loser(QueueView queue, List<Proposal.Donor> toItself, List<Proposal.Donor> toOthers) {
        List<Proposal.Donor> donorsTo(Claim claim) {
            if (!queue.equals(claim.leaf().queue())) {
                return toOthers;
            }
            return claim.isForFairShare() ? toItself : List.of();
        }
    }

    private final Allocations allocations;
    private final SiteSettings.Preempting settings;
    private final InstantaneousShares shares;
    private final Map<String, Starvation> starvation = new HashMap<>();
    private int claimsMade;

    FairSharePreemption(Allocations allocations, SiteSettings.Preempting settings, InstantaneousShares shares) {
        this.allocations = allocations;
        this.settings = settings;
        this.shares = shares;
    }

    List<Proposal> review(PartitionView partition) {
        starvationIn(partition).advanceTo(partition.now());
        List<LeafShare> leaves = shares.of(partition);
        List<Claim> claims = new ArrayList<>();
        leaves.forEach(leaf -> claims.addAll(claimsOf(leaf)));
        if (claims.isEmpty() || !isBusy(partition)) {
            return List.of();
        }
        List<Loser> losers = leaves.stream()
                .filter(leaf -> leaf.queue().isDraining()
                        || allocations.nearest(leaf.queue().path()).preemption().mayLose())
                .sorted(Comparator.comparingDouble(leaf -> -leaf.surplus(leaf.queue(), leaf.share())))
                .map(FairSharePreemption::loser)
                .toList();
        List<Proposal> proposals = new ArrayList<>();
        for (Claim claim : nextTurn(claims)) {
            List<Proposal.Donor> donors = losers.stream()
                    .flatMap(loser -> loser.donorsTo(claim).stream())
                    .toList();
            if (!donors.isEmpty()) {
                proposals.add(new Proposal.Reclaim(claim.ask(), claim.count(), donors, settings.grace()));
            }
        }
        return proposals;
    }

    private Starvation starvationIn(PartitionView partition) {
        return starvation.computeIfAbsent(partition.name(), name -> new Starvation());
    }

    private boolean isBusy(PartitionView partition) {
        Resources used = partition.root().used();
        return Resources.of(used.memory(), used.vcores()).dominantShareOf(partition.total()) > settings.utilisation();
    }

    /** Claims that cannot be met come again in each review, and must not keep the others from their turn. */
    private List<Claim> nextTurn(List<Claim> claims) {
        if (claims.size() <= MOST_CLAIMS) {
            return claims;
        }
        Collections.rotate(claims, -claimsMade);
        claimsMade = (claimsMade + MOST_CLAIMS) % claims.size();
        return claims.subList(0, MOST_CLAIMS);
    }

    /** What the leaf's applications are owed of their fair shares, or the leaf of its minimum. */
    private List<Claim> claimsOf(LeafShare leaf) {
        QueueView queue = leaf.queue();
        PreemptionTerms terms = allocations.nearest(queue.path()).preemption();
        List<Claim> claims = new ArrayList<>();
        if (!terms.mayTake()) {
            return claims;
        }
        for (LeafShare.Member member : leaf.members()) {
            ApplicationView application = member.application();
            Resources due = member.share().scale(terms.threshold());
            if (isOverdue(leaf, application, due, terms.fairShareTimeout())) {
                claims.addAll(claimsUpTo(due, application, Stream.of(application), leaf));
            }
        }
        Resources minimum = allocations
                .of(queue.path())
                .minimum()
                .of(queue.partition().total())
                .min(leaf.share());
        if (isOverdue(leaf, queue, minimum, terms.minShareTimeout())) {
            Stream<ApplicationView> neediestFirst = leaf.members().stream()
                    .sorted(Comparator.comparingDouble(member -> leaf.surplus(member.application(), member.share())))
                    .map(LeafShare.Member::application);
            List<Claim> forMinimum = claimsUpTo(minimum, queue, neediestFirst, leaf);
            // One kind at a time, lest a container be counted twice; a later review claims what fair shares still lack.
            return forMinimum.isEmpty() ? claims : forMinimum;
        }
        return claims;
    }

    private boolean isOverdue(LeafShare leaf, AccountView account, Resources due, Duration timeout) {
        Resources wanted = due.min(account.used().plus(account.pending()));
        return leaf.measure(account.used()) < leaf.measure(wanted)
                && starvationIn(leaf.queue().partition()).outlasts(account, timeout);
    }

    /** As many whole containers of the applications' asks as keep an account within what it is due. */
    private static List<Claim> claimsUpTo(
            Resources due, AccountView account, Stream<ApplicationView> applications, LeafShare leaf) {
        List<Claim> claims = new ArrayList<>();
        double ceiling = leaf.measure(due);
        Resources held = account.expected();
        for (AskView ask : applications
                .flatMap(application -> application.asks().stream())
                .filter(FairSharePreemption::lacksRoom)
                .toList()) {
            int count = 0;
            while (count < ask.count() - ask.claims() && leaf.measure(held.plus(ask.shape())) <= ceiling) {
                held = held.plus(ask.shape());
                count++;
            }
            if (count > 0) {
                claims.add(new Claim(ask, count, leaf, account instanceof ApplicationView));
            }
        }
        return claims;
    }

    private static boolean lacksRoom(AskView ask) {
        return ask.obstacle()
                .filter(refusal -> SHORTAGES.contains(refusal.reason()) && refusal.outlook() == Refusal.Outlook.NOT_NOW)
                .isPresent();
    }

    /** Only applications that hold anything are donors, the furthest above their share first. */
    private static Loser loser(LeafShare leaf) {
        List<LeafShare.Member> holders = leaf.members().stream()
                .filter(member -> !member.application().used().isNone())
                .sorted(Comparator.comparingDouble(member -> -leaf.surplus(member.application(), member.share())))
                .toList();
        List<Proposal.Donor> toItself = new ArrayList<>();
        List<Proposal.Donor> toOthers = new ArrayList<>();
        for (LeafShare.Member member : holders) {
            Proposal.Donor donor = leaf.donor(member.application(), member.share());
            // A donor leaf offers all its applications, so even those without a surplus need their floor stated.
            toOthers.add(donor);
            if (leaf.surplus(member.application(), member.share()) > 0) {
                toItself.add(donor);
            }
        }
        toOthers.add(leaf.donor(leaf.queue(), leaf.share()));
        return new Loser(leaf.queue(), toItself, leaf.surplus(leaf.queue(), leaf.share()) > 0 ? toOthers : List.of());
    }
}
