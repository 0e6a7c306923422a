package dev.bobbin.kernel.scheduling;

import dev.bobbin.api.resource.GpuUnits;
import dev.bobbin.api.resource.Resources;
import dev.bobbin.api.scheduler.Proposal.Placement;
import dev.bobbin.api.view.AskView;
import dev.bobbin.api.view.Refusal;
import dev.bobbin.api.view.Refusal.Reason;
import dev.bobbin.kernel.guard.Policies;
import dev.bobbin.kernel.ledger.Ask;
import dev.bobbin.kernel.ledger.GpuBooking;
import dev.bobbin.kernel.ledger.Ledger;
import dev.bobbin.kernel.ledger.Node;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Puts placements to every check, and grants those that pass. */
record Granter(Ledger ledger, Policies policies, QueueLimiter limits, NodeChooser chooser, KernelOwner owner) {
    private static final PlacementResult.Refused NOT_ASKED =
            new PlacementResult.Refused(Refusal.notNow(Reason.NOT_ASKED, ""), () -> false);
    private static final Set<Reason> FORESEEABLE = Set.of(Reason.NODE_FULL, Reason.NODE_FORBIDDEN, Reason.NOT_ASKED);

    /** One of a group. The calculator is asked for all sizes first, so that its hanging cannot split the group. */
    private record Entry(Ask ask, Node node, Resources size, GpuBooking booking) {}

    /** The first of a group that was refused, by its index. */
    record Failure(int index, Refusal refusal) {}

    /** Whether the views would have shown a policy that a placement is impossible. */
    static boolean isForeseeable(Refusal refusal) {
        return FORESEEABLE.contains(refusal.reason());
    }

    PlacementResult judge(Placement placement) {
        return judge(placement, 0);
    }

    private PlacementResult judge(Placement placement, int alreadyPlaced) {
        if (!(placement.ask() instanceof Ask ask) || ask.count() <= alreadyPlaced) {
            return NOT_ASKED;
        }
        Optional<PlacementResult.Refused> overLimit = limits.check(ask);
        if (overLimit.isPresent()) {
            return overLimit.get();
        }
        if (placement.node().isEmpty()) {
            return chooser.choose(ask);
        }
        return placement.node().get() instanceof Node node ? chooser.check(ask, node) : NOT_ASKED;
    }

    /** Grants a container that has passed the checks. */
    void grant(Ask ask, Node node) {
        owner.granted(ledger.containers().grant(ask, node, size(ask)));
    }

    /** Grants all of a group or, with a failure, none. */
    Optional<Failure> grantTogether(List<Placement> placements) {
        List<Entry> entries = new ArrayList<>();
        Optional<Failure> failure = ledger.drafts().tentatively(() -> draft(placements, entries));
        if (failure.isEmpty()) {
            entries.forEach(entry ->
                    owner.granted(ledger.containers().grant(entry.ask, entry.node, entry.size, entry.booking)));
        }
        return failure;
    }

    /** Enters a group as a draft, up to the first that is refused. */
    Optional<Failure> draft(List<Placement> placements) {
        return draft(placements, new ArrayList<>());
    }

    /** Drafts one placement after another, so that each is judged with the earlier ones in place. */
    private Optional<Failure> draft(List<Placement> placements, List<Entry> entries) {
        IdentityHashMap<AskView, Integer> counts = new IdentityHashMap<>();
        for (Placement placement : placements) {
            PlacementResult result = judge(placement, counts.merge(placement.ask(), 1, Integer::sum) - 1);
            if (result instanceof PlacementResult.Refused refused) {
                return Optional.of(new Failure(entries.size(), refused.refusal()));
            }
            Ask ask = (Ask) placement.ask();
            Node node = ((PlacementResult.Fits) result).node();
            entries.add(new Entry(ask, node, size(ask), ledger.containers().draft(ask, node)));
        }
        return Optional.empty();
    }

    /** GPUs are granted as asked, whatever the calculator says. */
    private Resources size(Ask ask) {
        Resources shape = ask.shape();
        Resources size = policies.calculator().granted(shape);
        GpuUnits gpus = ledger.types().gpus();
        if (gpus.thousandths(shape) > 0) {
            size = gpus.with(size, gpus.devices(shape), gpus.fraction(shape));
        }
        return ask.owner().countsVcores() && size.vcores() != shape.vcores()
                ? size.with(Resources.VCORES, shape.vcores())
                : size;
    }
}
