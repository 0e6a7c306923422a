package dev.bobbin.kernel.scheduling;

import dev.bobbin.api.resource.Resources;
import dev.bobbin.api.scheduler.Proposal;
import dev.bobbin.api.view.AccountView;
import dev.bobbin.kernel.guard.GuardedScheduler;
import dev.bobbin.kernel.ledger.Account;
import dev.bobbin.kernel.ledger.ApplicationAccount;
import dev.bobbin.kernel.ledger.Container;
import dev.bobbin.kernel.ledger.Node;
import dev.bobbin.kernel.ledger.Partition;
import dev.bobbin.kernel.ledger.QueueAccount;
import dev.bobbin.kernel.ledger.UserAccount;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** Those who may lose containers in one {@link Proposal.Reclaim}, and how much each must keep. */
final class Donors {
    private final Map<AccountView, Proposal.Donor> floors = new LinkedHashMap<>();
    private final Partition partition;

    Donors(List<Proposal.Donor> donors, Partition partition) {
        this.partition = partition;
        donors.forEach(donor -> floors.put(donor.account(), donor));
    }

    /** The nodes of the containers that could be spared: in the scheduler's order, or else donor by donor and newest first, which is found lazily. */
    Iterator<Node> nodes(GuardedScheduler scheduler) {
        Stream<List<Container>> holdings =
                floors.keySet().stream().flatMap(Donors::newestFirst).distinct().map(Donors::containersOf);
        Iterator<List<Container>> lots = scheduler.ordersVictims()
                ? List.of(scheduler.inVictimOrder(holdings.flatMap(List::stream).toList()))
                        .iterator()
                : holdings.iterator();
        return new Iterator<>() {
            private final Set<Node> seen = new HashSet<>();
            private final Deque<Container> containers = new ArrayDeque<>();

            @Override
            public boolean hasNext() {
                while (true) {
                    Container next = containers.peek();
                    if (next == null && !lots.hasNext()) {
                        return false;
                    }
                    if (next == null) {
                        containers.addAll(lots.next());
                    } else if (!seen.contains(next.node()) && (next.isWarned() || canSpare(next))) {
                        return true;
                    } else {
                        containers.remove();
                    }
                }
            }

            @Override
            public Node next() {
                Node node = containers.remove().node();
                seen.add(node);
                return node;
            }
        };
    }

    private static List<Container> containersOf(ApplicationAccount application) {
        List<Container> containers = new ArrayList<>(application.containers());
        Collections.reverse(containers);
        return containers;
    }

    private static Stream<ApplicationAccount> newestFirst(AccountView donor) {
        if (donor instanceof ApplicationAccount application) {
            return Stream.of(application);
        }
        Stream<ApplicationAccount> applications = donor instanceof UserAccount user
                ? user.applications().stream()
                : donor instanceof QueueAccount queue
                        ? queue.subtree().flatMap(below -> below.applications().stream())
                        : Stream.empty();
        return applications
                .filter(Account::holdsContainers)
                .sorted(Comparator.comparingLong(ApplicationAccount::arrival).reversed());
    }

    /** Whether a container is a loan; or belongs to a donor, and every donor that it belongs to would stay at its floor without it. */
    boolean canSpare(Container container) {
        if (container.isBorrowed()) {
            return true;
        }
        boolean hasDonor = false;
        for (Account account = container.application(); account != null; account = account.above()) {
            Proposal.Donor donor = floors.get(account);
            if (donor != null) {
                Resources left = account.used().minus(account.warned()).minus(container.shape());
                if (!donor.least().fitsIn(left)
                        || partition.share(left, partition.total())
                                < partition.share(donor.floor(), partition.total())) {
                    return false;
                }
                hasDonor = true;
            }
        }
        return hasDonor;
    }
}
