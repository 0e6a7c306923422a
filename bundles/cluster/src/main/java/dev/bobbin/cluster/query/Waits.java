package dev.bobbin.cluster.query;

import dev.bobbin.api.view.Refusal;
import dev.bobbin.cluster.node.NodeRecords;
import dev.bobbin.cluster.node.Outages;
import dev.bobbin.cluster.report.Wait;
import dev.bobbin.kernel.ledger.Application;
import dev.bobbin.kernel.ledger.Ask;
import dev.bobbin.kernel.scheduling.Kernel;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Says why a live application waits, ask by ask and in the words of its diagnostics. */
public final class Waits {
    private static final int WAITS_IN_DIAGNOSTICS = 5;
    private static final Comparator<Ask> URGENT_FIRST = Comparator.comparingInt(Ask::priority);

    private final Kernel kernel;
    private final Explainer explainer;
    private final NodeRecords nodes;
    private final Outages outages;

    public Waits(Kernel kernel, NodeRecords nodes, Outages outages) {
        this.kernel = kernel;
        this.nodes = nodes;
        this.outages = outages;
        this.explainer = new Explainer(kernel.probe(), kernel);
    }

    public List<Wait> all(Application application) {
        return waiting(application)
                .sorted(URGENT_FIRST)
                .limit(Wait.MAX_LISTED)
                .map(this::explain)
                .toList();
    }

    public Optional<Wait> mostUrgent(Application application) {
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

    private static Stream<Ask> waiting(Application application) {
        return application.asks().stream().filter(ask -> ask.count() > 0);
    }

    /** Explains nothing, and so is cheap enough for long lists. */
    public static Optional<String> briefDiagnostics(Application application) {
        return application.usage().pendingContainers() > 0
                ? Optional.of("It waits; 'bobbin explain' says why.")
                : Optional.empty();
    }

    /** Empty if nothing waits. */
    public Optional<String> diagnostics(Application application) {
        List<Ask> asks = waiting(application).sorted(URGENT_FIRST).toList();
        return asks.isEmpty() ? Optional.empty() : Optional.of(diagnostics(application, asks));
    }

    private String diagnostics(Application application, List<Ask> asks) {
        List<Wait> waits =
                asks.stream().limit(WAITS_IN_DIAGNOSTICS).map(this::explain).toList();
        int others = asks.size() - waits.size();
        if (kernel.isPaused() || waits.get(0).refusal().reason() == Refusal.Reason.NODES_AWAITED) {
            return hadoopsOpening(waits.get(0)) + "The ResourceManager has restarted, and waits for "
                    + nodes.awaitedCount() + " nodes to report what they run.";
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
