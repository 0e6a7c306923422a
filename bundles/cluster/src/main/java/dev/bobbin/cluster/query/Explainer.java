package dev.bobbin.cluster.query;

import dev.bobbin.api.resource.Resources;
import dev.bobbin.api.settings.Durations;
import dev.bobbin.api.view.Refusal;
import dev.bobbin.api.view.Refusal.Outlook;
import dev.bobbin.api.view.Refusal.Reason;
import dev.bobbin.cluster.admission.AskValidator;
import dev.bobbin.cluster.report.HeldRoom;
import dev.bobbin.cluster.report.Wait;
import dev.bobbin.kernel.ledger.Ask;
import dev.bobbin.kernel.ledger.Enforcement;
import dev.bobbin.kernel.ledger.Gang;
import dev.bobbin.kernel.ledger.Hold;
import dev.bobbin.kernel.ledger.Ledger;
import dev.bobbin.kernel.ledger.Node;
import dev.bobbin.kernel.ledger.Partition;
import dev.bobbin.kernel.ledger.QueueAccount;
import dev.bobbin.kernel.ledger.Topology;
import dev.bobbin.kernel.scheduling.Kernel;
import dev.bobbin.kernel.scheduling.PlacementProbe;
import dev.bobbin.kernel.scheduling.RefusalText;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Function;
import java.util.stream.Collectors;

/** Says why an ask waits, by putting it to the same checks as a placement. */
final class Explainer {
    private record Obstacle(Refusal refusal, String cause) {}

    private final PlacementProbe probe;
    private final Ledger ledger;
    private final Kernel kernel;

    /** The probe may be of a copy of the kernel's ledger. */
    Explainer(PlacementProbe probe, Kernel kernel) {
        this.probe = probe;
        this.ledger = probe.ledger();
        this.kernel = kernel;
    }

    Wait explain(Ask ask) {
        probe.limits().refresh(ask.partition());
        Gang gang = ask.gangOrNull();
        Obstacle obstacle = gang == null ? obstacle(ask) : ledger.drafts().tentatively(() -> obstacle(gang));
        return explain(
                ask,
                obstacle.refusal,
                obstacle.cause + lackOfGuarantee(ask.application().queue()));
    }

    /** For a cause that has been found already. */
    Wait explain(Ask ask, Refusal refusal, String cause) {
        Optional<Hold> hold = Optional.ofNullable(ask.partition().holdOrNull())
                .filter(held -> held.isFor(ask) || isPartOf(refusal, held, ask));
        String text = sentence(ask, refusal, cause)
                + hold.map(held -> describe(held, ask)).orElseGet(() -> pause(ask.partition(), refusal));
        return new Wait(
                ask.priority(),
                ask.isMaster(),
                ask.partition().name(),
                ask.shape(),
                ask.count(),
                ask.reservations(),
                refusal,
                hold.filter(held -> held.isFor(ask)).map(Hold::until).orElse(OptionalLong.empty()),
                hold.map(Explainer::report),
                text);
    }

    /** Held room also counts as in use within the limits of its gang's user and queues. */
    private static boolean isPartOf(Refusal refusal, Hold hold, Ask ask) {
        Ask holder = hold.ask();
        boolean limits = hold.gang() != null && refusal.outlook() == Outlook.NOT_NOW;
        return switch (refusal.reason()) {
            case ROOM_HELD -> true;
            case USER_LIMIT ->
                limits && holder.application().user() == ask.application().user();
            case QUEUE_MAXIMUM ->
                limits
                        && holder.owner()
                                .queue()
                                .lineage()
                                .anyMatch(queue -> queue.path().equals(refusal.subject()));
            default -> false;
        };
    }

    private static HeldRoom report(Hold hold) {
        return new HeldRoom(
                hold.ask().owner().id(),
                hold.room(),
                hold.nodes().size(),
                hold.nodes().stream().limit(HeldRoom.MAX_LISTED).map(Node::id).toList(),
                hold.until());
    }

    private String describe(Hold hold, Ask ask) {
        if (!hold.isProposed()) {
            return "";
        }
        int nodes = hold.nodes().size();
        String room = ledger.types().format(hold.room()) + " on " + nodes + (nodes == 1 ? " node" : " nodes");
        if (hold.until().isEmpty()) {
            return " The scheduler holds " + room + ", where work runs whose end is unknown.";
        }
        String until = time(hold.until().getAsLong());
        return hold.isFor(ask)
                ? " The scheduler holds " + room + ", and expects a start at " + until + "."
                : " The scheduler holds " + room + " until " + until
                        + ", and lends it only to work that it expects to end by then.";
    }

    /** A sentence for an ask that waits only because the scheduler does, or else nothing. */
    private String pause(Partition partition, Refusal refusal) {
        boolean hasRoom = refusal.reason() == Reason.NOT_PROPOSED || refusal.reason() == Reason.GANG;
        return hasRoom && partition.wakeAt() > partition.now()
                ? " The scheduler waits on purpose until " + time(partition.wakeAt()) + "."
                : "";
    }

    private String time(long at) {
        Duration left = Duration.ofMillis(Math.max(0, at - kernel.timers().now()));
        return Instant.ofEpochMilli(at).truncatedTo(ChronoUnit.SECONDS) + " (in " + Durations.format(left) + ")";
    }

    /** What waits, whether waiting helps, why, and what would change it. */
    private String sentence(Ask ask, Refusal refusal, String cause) {
        boolean isOne = ask.isMaster() || ask.count() == 1;
        String who = ask.isMaster() ? "The ApplicationMaster" : ask.count() + (isOne ? " container" : " containers");
        String where = ask.partition().name().isEmpty()
                ? ""
                : " in partition " + ask.partition().name();
        String waits = isOne ? " waits" : " wait";
        return who + " of " + size(ask) + where
                + (refusal.outlook() == Outlook.NEVER ? " can never run as configured" : waits) + ": "
                + cause + (ask.reservations() == 0 ? "" : " Room is reserved for " + ask.reservations() + ".");
    }

    /** With what it needs of its GPUs. */
    String size(Ask ask) {
        return ledger.types().format(ask.shape()) + (ask.gpuNeeds().isNone() ? "" : " on " + ask.gpuNeeds());
    }

    String cause(Ask ask, Refusal refusal) {
        RefusalText text = new RefusalText(ledger.enforcement());
        return text.clause(ask.shape(), refusal) + "."
                + (refusal.reason() == Refusal.Reason.NO_ROOM ? keptForOthers(ask, refusal.subject()) : "")
                + GpuRemarks.on(ask, refusal)
                + (refusal.reason() == Refusal.Reason.CONSTRAINT ? " " + text.exclusions(ask) : "")
                + (refusal.setting().isEmpty() ? "" : " To change that, raise " + refusal.setting() + ".");
    }

    /** Reserved room does not count as free, although reports of the node show it so. */
    private static String keptForOthers(Ask ask, String closest) {
        return ask.partition().nodeTable().nodesAt(closest.substring(0, Math.max(0, closest.lastIndexOf(':')))).stream()
                .filter(node -> node.id().toString().equals(closest))
                .flatMap(node -> node.reservations().stream())
                .filter(other -> other != ask)
                .findFirst()
                .map(other -> " Room there is kept for " + (other.gangOrNull() == null ? "" : "a gang of ")
                        + other.owner().id() + ".")
                .orElse("");
    }

    /** A sentence for a queue that is guaranteed nothing of a labelled partition, or else nothing. */
    private String lackOfGuarantee(QueueAccount queue) {
        return kernel.rules()
                .partitionSettings(queue)
                .filter(unused -> queue.entitlement().guarantee().isNone()
                        && !queue.partition().total().isNone())
                .map(settings -> " The queue " + queue.path() + " has no capacity in this partition; set "
                        + settings.guarantee() + ".")
                .orElse("");
    }

    private Obstacle obstacle(Ask ask) {
        Refusal refusal = refusal(ask).or(ask::obstacle).orElseGet(() -> Refusal.notNow(Reason.NOT_PROPOSED, ""));
        boolean isShortage = refusal.reason() == Reason.NO_ROOM && refusal.outlook() == Outlook.NOT_NOW;
        return (isShortage ? Overtaking.of(ask) : Optional.<Overtaking>empty())
                .map(found -> new Obstacle(found.refusal(), cause(ask, found.refusal()) + " " + found.circumstances()))
                .orElseGet(() -> new Obstacle(refusal, cause(ask, refusal)));
    }

    /** Drafts a gang's containers, each on its best node, up to the first that does not fit. */
    private Obstacle obstacle(Gang gang) {
        gang.members().forEach(member -> ledger.claims().suspend(member, ledger.drafts()));
        String opening = "the " + gang.containers() + " containers of a gang are granted all at once";
        Optional<Obstacle> forGood = tooLarge(gang, opening);
        if (forGood.isPresent()) {
            return forGood.get();
        }
        Optional<Refusal> scattered = probe.lackOfDomain(gang)
                .filter(unused -> !gang.application().partition().nodes().isEmpty());
        if (scattered.isPresent()) {
            return scattered(gang, scattered.get(), opening);
        }
        int placed = 0;
        for (Ask member : gang.members()) {
            for (int count = 0; count < member.count(); count++, placed++) {
                if (!probe.draft(member)) {
                    Refusal refusal = refusal(member).orElseThrow();
                    return new Obstacle(
                            refusal,
                            opening + ", and only " + placed + " would fit now. Counting those, the next meets this: "
                                    + cause(member, refusal));
                }
            }
        }
        return new Obstacle(
                Refusal.notNow(Reason.GANG, ""), opening + ". They would fit now, and wait for their turn.");
    }

    private Obstacle scattered(Gang gang, Refusal refusal, String opening) {
        String unknown = gang.topology().required().stream()
                .filter(level -> gang.application().partition().nodes().stream()
                        .allMatch(
                                node -> Topology.domainOf(node, List.of(level)).isEmpty()))
                .map(level -> " No node has the attribute " + level + ".")
                .collect(Collectors.joining());
        return new Obstacle(refusal, opening + "; " + cause(gang.members().get(0), refusal) + unknown);
    }

    /** A gang that its nodes or its queue could not hold if they were empty. */
    private Optional<Obstacle> tooLarge(Gang gang, String opening) {
        Partition partition = gang.application().partition();
        String together = opening + ", and together need " + ledger.types().format(gang.total()) + ", but ";
        if (partition.nodes().isEmpty()) {
            return Optional.empty();
        }
        if (!ledger.enforcement().fitsNode(Resources.NONE, gang.total(), partition.total())) {
            return Optional.of(new Obstacle(
                    new Refusal(Reason.NO_ROOM, Outlook.NEVER, "", Resources.NONE, partition.total(), ""),
                    together + "all nodes have " + ledger.types().format(partition.total()) + "."));
        }
        return probe.limits()
                .maximumBelow(gang)
                .map(refusal ->
                        new Obstacle(refusal, together + cause(gang.members().get(0), refusal)));
    }

    /** A limit comes before a shortage, since room would not help; but what can never be overcome comes first of all. */
    Optional<Refusal> refusal(Ask ask) {
        Optional<Refusal> limit = probe.limit(ask);
        Optional<Refusal> shortage = probe.shortage(ask);
        if (limit.isPresent()
                && shortage.filter(found -> found.outlook() == Outlook.NEVER).isEmpty()) {
            return limit;
        }
        return shortage.map(found -> found.reason() == Reason.NO_ROOM ? withClosestNode(ask) : found);
    }

    private Refusal withClosestNode(Ask ask) {
        Node closest = probe.closestNode(ask);
        if (closest != null && ledger.enforcement().shortfall(closest, ask.footprint()) == 0) {
            return Refusal.notNow(Reason.NODE_LATE, closest.id().toString());
        }
        if (closest != null) {
            return new Refusal(
                    Reason.NO_ROOM,
                    Outlook.NOT_NOW,
                    closest.id().toString(),
                    closest.committedAgainst(ask.footprint()),
                    closest.capacity(),
                    "");
        }
        Enforcement enforcement = ledger.enforcement();
        Function<Resources, Resources> missing = capacity -> enforcement.missing(Resources.NONE, ask.shape(), capacity);
        Resources largest = Collections.min(
                ask.partition().capacitiesFor(ask.shape()),
                Comparator.comparingDouble(capacity -> missing.apply(capacity).dominantShareOf(ask.shape())));
        int type = enforcement.types().gpus().plain(missing.apply(largest)).length() - 1;

        return new Refusal(
                Reason.NO_ROOM,
                Outlook.NEVER,
                "",
                Resources.NONE,
                largest,
                AskValidator.nodeSetting(enforcement.types(), type));
    }
}
