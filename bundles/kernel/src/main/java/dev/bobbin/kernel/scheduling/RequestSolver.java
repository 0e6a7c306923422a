package dev.bobbin.kernel.scheduling;

import dev.bobbin.api.placement.PlacementHandler;
import dev.bobbin.api.placement.PlacementHandler.Solution;
import dev.bobbin.api.resource.Resources;
import dev.bobbin.api.scheduler.Proposal.Placement;
import dev.bobbin.api.view.AskView;
import dev.bobbin.api.view.Refusal;
import dev.bobbin.api.view.Refusal.Reason;
import dev.bobbin.kernel.guard.Policies;
import dev.bobbin.kernel.ledger.Ask;
import dev.bobbin.kernel.ledger.Gang;
import dev.bobbin.kernel.ledger.Ledger;
import dev.bobbin.kernel.ledger.Locality;
import dev.bobbin.kernel.ledger.Node;
import dev.bobbin.kernel.ledger.Partition;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;

/** Takes scheduling requests to the placement handler when their turn has come, and commits what it finds. */
record RequestSolver(
        Ledger ledger,
        Policies policies,
        QueueLimiter limits,
        NodeIndexes indexes,
        StallDetector stalls,
        Granter granter,
        KernelOwner owner) {
    /** The most requests in a problem that is no gang. */
    private static final int MAX_REQUESTS = 128;

    static final Refusal GANG = Refusal.notNow(Reason.GANG, "");

    /** Gives a request that is in line its turn, and returns whether that changed anything. */
    boolean solve(Ask first) {
        Gang gang = first.gangOrNull();
        return gang == null
                ? solveBatch(first)
                : solveGang(gang) || passOver(gang).setAside().getAsBoolean();
    }

    /** A gang waits as a whole, and closes no lane: its shapes may well fit one by one. */
    static PlacementResult.Refused passOver(Gang gang) {
        return new PlacementResult.Refused(GANG, () -> {
            gang.missTurn();
            Partition partition = gang.application().partition();
            // Under a proposed hold, each turn is the scheduler's chance to lend.
            boolean isShort = partition.hold().isEmpty() && !addsUp(gang);
            Resources total = gang.total();
            boolean changed = false;
            for (Ask member : gang.members()) {
                changed |= isShort
                        ? partition.line().awaitTotal(member, GANG, total)
                        : partition.line().awaitNode(member, GANG, Locality.ANYWHERE);
            }
            return changed;
        });
    }

    private FreeRoom freeRoom(Partition partition) {
        return new FreeRoom(partition, indexes, policies.ranker(), indexes.demand(partition));
    }

    private boolean solveBatch(Ask first) {
        List<Ask> asks = new ArrayList<>(List.of(first));
        first.owner().requests().stream()
                .limit(MAX_REQUESTS - 1)
                .filter(other -> other != first
                        && other.gangOrNull() == null
                        && other.partition() == first.partition()
                        && limits.check(other).isEmpty())
                .forEach(asks::add);
        HandlerProblem problem = new HandlerProblem(asks, freeRoom(first.partition()), owner);
        Solution solution = policies.handler().solve(problem);
        int granted = grantInOrder(solution.placements(), problem, first);
        boolean changed = granted > 0;
        if (changed) {
            // Their tags may be what the others were waiting for.
            asks.forEach(first.partition().line()::retry);
        }
        if (granted == solution.placements().size()) {
            changed |= reject(solution, problem::includes);
            solution.waiting().stream()
                    .filter(problem::includes)
                    .map(Ask.class::cast)
                    .filter(ask -> ask.count() > 0)
                    .forEach(RequestSolver::await);
        }
        if (changed) {
            stalls.handlerWorked();
        } else {
            if (granter.judge(new Placement(first, Optional.empty())) instanceof PlacementResult.Fits) {
                stalls.handlerDeclined(first);
            }
            await(first);
        }
        return true;
    }

    private static void await(Ask ask) {
        ask.partition().line().awaitNode(ask, NodeChooser.ineligibility(ask), Locality.ANYWHERE);
    }

    /** Returns how many were granted. */
    private int grantInOrder(List<Placement> placements, HandlerProblem problem, Ask first) {
        for (int index = 0; index < placements.size(); index++) {
            Placement placement = placements.get(index);
            if (!problem.includes(placement.ask())) {
                stalls.impossible(policies.handler(), first, Refusal.notNow(Reason.NOT_ASKED, ""));
                return index;
            }
            Ask ask = (Ask) placement.ask();
            PlacementResult result = granter.judge(placement);
            if (result instanceof PlacementResult.Refused refused) {
                noteIfForeseeable(ask, refused.refusal());
                return index;
            }
            granter.grant(ask, ((PlacementResult.Fits) result).node());
        }
        return placements.size();
    }

    private void noteIfForeseeable(Ask ask, Refusal refusal) {
        if (Granter.isForeseeable(refusal)) {
            stalls.impossible(policies.handler(), ask, refusal);
        }
    }

    /** Returns whether any request was given up. */
    private boolean reject(Solution solution, Predicate<AskView> wasPosed) {
        boolean any = false;
        for (PlacementHandler.Rejection rejection : solution.rejected()) {
            if (wasPosed.test(rejection.ask()) && rejection.ask().count() > 0) {
                Ask ask = (Ask) rejection.ask();
                String cause =
                        (rejection.cause() + " " + new RefusalText(ledger.enforcement()).exclusions(ask)).strip();
                Gang gang = ask.gangOrNull();
                for (Ask lost : gang == null ? List.of(ask) : gang.members()) {
                    owner.rejected(lost, cause);
                    ledger.asks().withdraw(lost);
                }
                any = true;
            }
        }
        return any;
    }

    /** Whether what is free in its partition adds up to enough for a gang. */
    static boolean addsUp(Gang gang) {
        Partition partition = gang.application().partition();
        return partition.enforcement().fitsNode(partition.taken(), gang.total(), partition.total());
    }

    /** The gang that holds room is granted on that, and not by the handler. */
    private Solution onFreeRoom(Gang gang) {
        Partition partition = gang.application().partition();
        boolean isWorthSolving = partition.holdingGang() != gang
                && addsUp(gang)
                && limits.check(gang).isEmpty();
        return isWorthSolving ? solve(gang, freeRoom(partition)) : Solution.NONE;
    }

    /** A node for each container of a gang, in room that is free; none if the handler finds no way. Nothing is granted. */
    List<Placement> search(Gang gang) {
        return onFreeRoom(gang).placements();
    }

    /** Returns whether the gang was granted or given up. */
    boolean solveGang(Gang gang) {
        Solution solution = onFreeRoom(gang);
        if (solution.placements().isEmpty()) {
            return reject(solution, ask -> ask instanceof Ask own && own.gangOrNull() == gang);
        }
        Optional<Granter.Failure> failure = granter.grantTogether(solution.placements());
        failure.ifPresent(failed -> noteIfForeseeable(
                (Ask) solution.placements().get(failed.index()).ask(), failed.refusal()));
        return failure.isEmpty();
    }

    /** A node for each container of a gang, in room that is yet to come; none if the handler finds no way. */
    List<Placement> plan(Gang gang, CandidateRoom room) {
        Partition partition = gang.application().partition();
        List<Placement> placements = solve(gang, room).placements();
        boolean isSound = placements.stream()
                .allMatch(placement -> placement.node().orElse(null) instanceof Node node
                        && node.isUsable()
                        && node.partition() == partition
                        && !node.isClaimed());
        return isSound ? placements : List.of();
    }

    /** Places the whole gang or none of it, in the first of its domains that will do. */
    private Solution solve(Gang gang, CandidateRoom room) {
        if (gang.topology().isNone()) {
            return solve(gang, room, placement -> true);
        }
        Partition partition = gang.application().partition();
        Domains domains = new Domains(
                gang, node -> node.isLate() ? node.capacity() : room.load(node).used());
        Solution solution = Solution.NONE;
        for (Set<Node> domain : domains.inOrder(room instanceof FreeRoom)) {
            solution = solve(
                    gang,
                    new DomainRoom(partition, room, domain),
                    placement -> placement.node().filter(domain::contains).isPresent());
            if (!solution.placements().isEmpty()) {
                break;
            }
        }
        return solution;
    }

    private Solution solve(Gang gang, CandidateRoom room, Predicate<Placement> isAllowed) {
        HandlerProblem problem = new HandlerProblem(gang.members(), room, owner);
        Solution solution = policies.handler().solve(problem);
        List<Placement> placements = solution.placements();
        if (placements.isEmpty()
                || (problem.isCoveredBy(placements) && placements.stream().allMatch(isAllowed))) {
            return solution;
        }
        stalls.impossible(policies.handler(), gang.members().get(0), GANG);
        return new Solution(List.of(), solution.rejected(), List.of());
    }
}
