package dev.bobbin.cluster.query;

import dev.bobbin.api.resource.GpuUnits;
import dev.bobbin.api.resource.Resources;
import dev.bobbin.api.view.Headcount;
import dev.bobbin.api.view.WaitKind;
import dev.bobbin.kernel.ledger.Account;
import dev.bobbin.kernel.ledger.Application;
import dev.bobbin.kernel.ledger.ApplicationAccount;
import dev.bobbin.kernel.ledger.Ask;
import dev.bobbin.kernel.ledger.Container;
import dev.bobbin.kernel.ledger.Ledger;
import dev.bobbin.kernel.ledger.Load;
import dev.bobbin.kernel.ledger.Node;
import dev.bobbin.kernel.ledger.Partition;
import dev.bobbin.kernel.ledger.QueueAccount;
import dev.bobbin.kernel.ledger.UserAccount;
import dev.bobbin.kernel.protocol.Usage;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Recounts a ledger from its containers and asks, and compares the result with its running totals. */
public final class LedgerAudit {
    private final List<String> findings = new ArrayList<>();
    private final Map<Account, Usage> recounted = new HashMap<>();
    private final Map<Account, Resources> recountedMasters = new HashMap<>();
    private final Map<Account, Resources> recountedWarned = new HashMap<>();

    private LedgerAudit() {}

    /** Describes each discrepancy. */
    public static List<String> of(Ledger ledger) {
        LedgerAudit audit = new LedgerAudit();
        ledger.applications().forEach(audit::recount);
        for (Partition partition : ledger.partitions()) {
            audit.checkNodes(partition);
            partition.root().subtree().forEach(queue -> audit.checkQueue(queue, ledger));
        }
        audit.expect(
                () -> "nodes",
                ledger.nodeCount(),
                ledger.partitions().stream()
                        .mapToInt(each -> each.nodes().size())
                        .sum());
        audit.expect(() -> "accounts outside the tree in force", audit.recounted.size(), 0);
        return audit.findings;
    }

    private void recount(Application application) {
        for (Container victim : application.warned()) {
            expect(
                    () -> victim.id() + " warned for a reservation",
                    victim.node().warned().contains(victim)
                            && (victim.isBorrowed()
                                    ? !victim.node().reservations().isEmpty()
                                    : victim.node().isClaimed()),
                    true);
            for (Account account = victim.application(); account != null; account = account.above()) {
                recountedWarned.merge(account, victim.isBorrowed() ? Resources.NONE : victim.shape(), Resources::plus);
            }
        }
        for (Container container : application.containers()) {
            expect(() -> container.id() + " on its node", container.node().container(container.id()), container);
            expect(() -> container.id() + " on a usable node", container.node().isUsable(), true);
            expect(
                    () -> container.id() + " in its partition",
                    container.application().partition(),
                    container.node().partition());
            post(
                    container.application(),
                    new Usage(container.shape(), 1, Resources.NONE, 0, Resources.NONE, 0),
                    container.isMaster());
        }
        for (Ask ask : application.asks()) {
            int reservations = ask.reservations();
            post(
                    ask.application(),
                    new Usage(
                            Resources.NONE,
                            0,
                            Resources.NONE.plusTimes(ask.shape(), ask.count()),
                            ask.count(),
                            Resources.NONE.plusTimes(ask.shape(), reservations),
                            reservations),
                    false);
            expect(
                    () -> "an ask of " + application.id() + " in line",
                    ask.isInLine(),
                    ask.count() > 0 && !ask.isSetAside());
            expect(
                    () -> "reservations of " + application.id() + " within the count",
                    reservations <= ask.count(),
                    true);
            expect(
                    () -> "the claims of " + application.id(),
                    (long) ask.claims(),
                    ask.reservedNodes().stream().filter(Node::isClaimed).count());
            ask.reservedNodes()
                    .forEach(node -> expect(
                            () -> "the reservations of " + node.id(),
                            Collections.frequency(node.reservations(), ask),
                            Collections.frequency(ask.reservedNodes(), node)));
        }
    }

    private void post(Account start, Usage usage, boolean master) {
        for (Account account = start; account != null; account = account.above()) {
            recounted.merge(account, usage, Usage::plus);
            recountedMasters.merge(account, master ? usage.used() : Resources.NONE, Resources::plus);
        }
    }

    private void checkNodes(Partition partition) {
        Resources total = Resources.NONE;
        for (Node node : partition.nodes()) {
            total = total.plus(node.offered());
            Resources used = Resources.NONE;
            for (Container container : node.containers()) {
                used = used.plus(container.shape());
                expect(
                        () -> container.id() + " in its application",
                        container.owner().container(container.id()),
                        container);
                for (String tag : container.tags()) {
                    expect(
                            () -> "the tag " + tag + " on " + node.id(),
                            (long) node.tagCount(tag, any -> true),
                            node.containers().stream()
                                    .filter(other -> other.tags().contains(tag))
                                    .count());
                }
            }
            expect(() -> "the usage of " + node.id(), node.used(), used);
            expect(
                    () -> "the commitments of " + node.id(),
                    node.committedLoad().used(),
                    used.plus(node.reservations().stream()
                            .map(Node::keptFor)
                            .reduce(Resources.NONE, Resources::plus)
                            .minusOrZero(node.comingInTime())));
            expect(
                    () -> node.id() + " within its capacity",
                    node.hasShrunk() || used.with(Resources.VCORES, 0).fitsIn(node.capacity()),
                    true);
            checkGpus(node);
            expect(
                    () -> "the loans of " + node.id(),
                    (long) partition.loansOn(node),
                    node.containers().stream().filter(Container::isBorrowed).count());
            expect(() -> "the slot of " + node.id(), partition.nodeTable().nodeIn(node.slot()), node);
        }
        expect(
                () -> "the total of partition '" + partition.name() + "'",
                partition.total(),
                total.plus(partition.awaited()));
    }

    private void checkGpus(Node node) {
        GpuUnits gpus = node.gpus();
        List<Integer> shared = Load.of(node.containers().stream(), node).sharedGpus().stream()
                .sorted()
                .toList();
        expect(
                () -> "the shared GPUs of " + node.id(),
                node.sharedGpus().stream().sorted().toList(),
                shared);
        expect(
                () -> "the GPUs of " + node.id() + " within their capacity",
                shared.stream().allMatch(taken -> taken <= GpuUnits.WHOLE)
                        && (node.hasShrunk()
                                || gpus.devices(node.used()) + shared.size() <= gpus.devices(node.capacity())),
                true);
    }

    private void checkQueue(QueueAccount queue, Ledger ledger) {
        checkAccount(queue::path, queue);
        checkUsers(queue);
        queue.users().forEach(user -> checkAccount(() -> user.name() + " in " + queue.path(), user));
        queue.applications().forEach(application -> checkAccount(application.id()::toString, application));
        List<Application> below = ledger.applications().stream()
                .filter(each -> each.queue().lineage().anyMatch(queue.queue()::equals))
                .toList();
        expect(() -> "the headcount of " + queue.path(), queue.headcount(), new Headcount(below.size(), (int)
                below.stream().filter(each -> each.progress().hasStarted()).count()));
    }

    private void checkUsers(QueueAccount leaf) {
        Map<WaitKind, Set<UserAccount>> waits = new HashMap<>();
        for (ApplicationAccount application : leaf.applications()) {
            if (application.isWaiting()) {
                Optional<Resources> master = application.asks().stream()
                        .filter(Ask::isMaster)
                        .map(Ask::shape)
                        .findAny();
                waits.computeIfAbsent(new WaitKind(master, application.hasStarted()), unused -> new HashSet<>())
                        .add(application.user());
            }
        }
        expect(() -> "the waits in " + leaf.path(), leaf.waits(), waits);
        expect(
                () -> "the waiting users of " + leaf.path(),
                (long) leaf.waitingUsers(),
                leaf.users().stream().filter(Account::isWaiting).count());
        expect(
                () -> "the holders in " + leaf.path(),
                Set.copyOf(leaf.holders()),
                leaf.users().stream().filter(user -> !user.used().isNone()).collect(Collectors.toSet()));
    }

    private void checkAccount(Supplier<String> name, Account account) {
        expect(
                () -> "the usage of " + name.get(),
                account.usage(),
                Objects.requireNonNullElse(recounted.remove(account), Usage.NONE));
        expect(
                () -> "the warnings of " + name.get(),
                account.warned(),
                recountedWarned.getOrDefault(account, Resources.NONE));
        expect(
                () -> "the masters of " + name.get(),
                account.usedByMasters(),
                recountedMasters.getOrDefault(account, Resources.NONE));
    }

    /** Tests recount at every step, and to word what is in order would take most of their time. */
    private void expect(Supplier<String> what, @Nullable Object recorded, Object counted) {
        if (!counted.equals(recorded)) {
            findings.add(what.get() + ": the ledger says " + recorded + ", the recount " + counted);
        }
    }
}
