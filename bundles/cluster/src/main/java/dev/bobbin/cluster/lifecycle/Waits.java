package dev.bobbin.cluster.lifecycle;

import dev.bobbin.api.view.Refusal;
import dev.bobbin.cluster.report.Reports;
import dev.bobbin.cluster.report.Wait;
import dev.bobbin.kernel.ledger.Ask;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Says why a live application waits, ask by ask and in the words of its diagnostics. */
public final class Waits {
    private static final int WAITS_IN_DIAGNOSTICS = 5;
    private static final Comparator<Ask> URGENT_FIRST = Comparator.comparingInt(Ask::priority);

    private final Explainer explainer;
    private final Nodes nodes;
    private final Outages outages;

    public Waits(Explainer explainer, Nodes nodes, Outages outages) {
        this.explainer = explainer;
        this.nodes = nodes;
        this.outages = outages;
    }

    List<Wait> all(ApplicationRecord application) {
        return waiting(application)
                .sorted(URGENT_FIRST)
                .limit(Reports.MAX_WAITS)
                .map(this::explain)
                .toList();
    }

    Optional<Wait> mostUrgent(ApplicationRecord application) {
        return waiting(application).min(URGENT_FIRST).map(this::explain);
    }

    /** A missing node comes before the limits, which have shrunk with it. */
    private Wait explain(Ask ask) {
        if (ask.partition().nodes().isEmpty()) {
            return explainer.explain(ask);
        }
        return outages.of(ask)
                .map(outage -> explainer.explain(
                        ask,
                        Refusal.notNow(Refusal.Reason.NO_ROOM, outage.node().toString()),
                        outage.cause()))
                .orElseGet(() -> explainer.explain(ask));
    }

    private static Stream<Ask> waiting(ApplicationRecord application) {
        return application.books.asks().stream().filter(ask -> ask.count() > 0);
    }

    /** Explains nothing, and so is cheap enough for long lists. */
    static String briefDiagnostics(ApplicationRecord application) {
        return application.books.usage().pendingContainers() > 0
                ? "It waits; 'bobbin explain' says why."
                : application.diagnostics;
    }

    String diagnostics(ApplicationRecord application) {
        List<Ask> asks = waiting(application).sorted(URGENT_FIRST).toList();
        if (asks.isEmpty()) {
            return application.diagnostics;
        }
        List<Wait> waits =
                asks.stream().limit(WAITS_IN_DIAGNOSTICS).map(this::explain).toList();
        int others = asks.size() - waits.size();
        if (nodes.holdUpScheduling) {
            return hadoopsOpening(waits.get(0)) + "The ResourceManager has restarted, and waits for "
                    + nodes.awaited().size() + " nodes to report what they run.";
        }
        return hadoopsOpening(waits.get(0))
                + waits.stream().map(Wait::text).collect(Collectors.joining("\n"))
                + (others == 0 ? "" : "\n'bobbin explain " + application.id() + "' has " + others + " more.");
    }

    /** The phrases by which Hadoop's clients recognise an application whose master is waiting. */
    private static String hadoopsOpening(Wait wait) {
        return !wait.isMaster()
                ? ""
                : "Application is added to the scheduler and is not yet activated. "
                        + switch (wait.refusal().reason()) {
                            case QUEUE_MASTER_LIMIT -> "Queue's AM resource limit exceeded. ";
                            case USER_MASTER_LIMIT -> "User's AM resource limit exceeded. ";
                            default -> "";
                        };
    }
}
