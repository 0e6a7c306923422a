package dev.bobbin.kernel.scheduling;

import dev.bobbin.api.resource.ResourceTypes;
import dev.bobbin.api.resource.Resources;
import dev.bobbin.api.view.Refusal;
import dev.bobbin.api.view.Refusal.Outlook;
import dev.bobbin.kernel.ledger.Ask;
import dev.bobbin.kernel.ledger.ConstraintEvaluator;
import dev.bobbin.kernel.ledger.Enforcement;
import dev.bobbin.kernel.ledger.Node;
import java.util.Collection;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Puts refusals into words. */
public final class RefusalText {
    private final Enforcement enforcement;
    private final ResourceTypes types;

    public RefusalText(Enforcement enforcement) {
        this.enforcement = enforcement;
        this.types = enforcement.types();
    }

    /** How many nodes each condition of an ask's constraint rules out, as a sentence; nothing if it has none. */
    public String exclusions(Ask ask) {
        Collection<Node> nodes = ask.partition().nodes();
        String conditions = ask.constraint()
                .conditions()
                .distinct()
                .map(part -> part + rulesOut(nodes, node -> ConstraintEvaluator.ACTUAL.hold(part, ask.owner(), node)))
                .collect(Collectors.joining("; "));
        String room = "; lack of room" + rulesOut(nodes, node -> enforcement.hasRoom(node, ask.footprint())) + ".";
        String all = nodes.size() + (nodes.size() == 1 ? " node: " : " nodes: ");
        return conditions.isEmpty() ? "" : "Of " + all + conditions + room;
    }

    private static String rulesOut(Collection<Node> nodes, Predicate<Node> test) {
        return " rules out " + nodes.stream().filter(test.negate()).count();
    }

    public String clause(Resources shape, Refusal refusal) {
        String subject = refusal.subject();
        return switch (refusal.reason()) {
            case NO_NODES -> "no node is registered and healthy";
            case NODES_AWAITED -> "the ResourceManager has restarted, and some nodes have yet to report what they run";
            case NO_ROOM -> noRoom(shape, refusal);
            case NODE_LATE ->
                "the only room is on nodes that are being decommissioned, cannot start containers or have missed their heartbeats, such as "
                        + subject;
            case NO_SHARING_NODE -> "no node shares its GPUs, which takes Bobbin's NodeManager and a GPU plugin";
            case NO_SUCH_GPUS -> "no node that is large enough has enough " + subject;
            case NO_ELIGIBLE_NODE ->
                subject.isEmpty()
                        ? "every node with room is blacklisted by the application, or is not one that it insists on"
                        : "the only room is on nodes where launches have failed, such as " + subject
                                + ", so the others are given a while to make some";
            case LOCALITY_DELAY -> "there is room elsewhere, but a preferred host or rack is given a moment first";
            case QUEUE_MAXIMUM -> "the maximum of queue " + subject + figures(refusal);
            case USER_LIMIT -> "the limit of user " + subject + figures(refusal);
            case QUEUE_MASTER_LIMIT -> "the limit on ApplicationMasters in queue " + subject + figures(refusal);
            case USER_MASTER_LIMIT -> "the limit on ApplicationMasters of user " + subject + figures(refusal);
            case QUEUE_APPLICATION_LIMIT -> "queue " + subject + applications(refusal);
            case USER_APPLICATION_LIMIT -> "user " + subject + applications(refusal);
            case CONSTRAINT -> "no node with room satisfies " + subject;
            case GANG -> "a gang is granted all at once, and not all of it has been placed";
            case ROOM_HELD -> "the room that is free is held for " + subject;
            case TOPOLOGY ->
                "they must share one " + subject + ", and none "
                        + (refusal.outlook() == Outlook.NEVER ? "is large enough" : "has enough free room");
            case NODE_FULL -> "the policy chose node " + subject + ", whose capacity" + figures(refusal);
            case NODE_FORBIDDEN -> "the policy chose node " + subject + ", on which it may not run";
            case NOT_ASKED -> "the policy proposed more containers than were asked for";
            case PASSED_OVER ->
                "the scheduler has passed it over, and has given room that would have done to " + refusal.subject();
            case NOT_PROPOSED -> "nothing stands in the way, but the scheduler has not given it a turn";
            case RULES_FAILED -> "the rules of queue " + subject + " have failed, and nothing is granted without them";
        };
    }

    private String noRoom(Resources shape, Refusal refusal) {
        String lacks = ", and lacks " + names(enforcement.missing(refusal.used(), shape, refusal.limit()));
        if (refusal.outlook() == Outlook.NEVER) {
            return "no node is large enough. The closest has " + types.format(refusal.limit()) + lacks;
        }
        return "no node has enough free room"
                + (refusal.subject().isEmpty()
                        ? ""
                        : ". The closest, " + refusal.subject() + ", has "
                                + types.format(refusal.limit().minusOrZero(refusal.used())) + " free" + lacks);
    }

    private String names(Resources missing) {
        Resources amounts = types.gpus().devices(missing) > 0 ? types.gpus().wholeOnly(missing) : missing;
        return IntStream.range(0, amounts.length())
                .filter(type -> amounts.get(type) > 0)
                .mapToObj(type -> types.get(type).name())
                .collect(Collectors.joining(" and "));
    }

    private String figures(Refusal refusal) {
        String limit = " is " + types.format(refusal.limit());
        return refusal.outlook() == Outlook.NEVER
                ? limit
                : limit + ", and " + types.format(refusal.used()) + " is in use";
    }

    private static String applications(Refusal refusal) {
        return " may run " + refusal.limit().get(0) + " applications at once, and runs "
                + refusal.used().get(0);
    }
}
