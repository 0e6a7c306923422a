package dev.bobbin.resourcemanager.rollout;

import dev.bobbin.resourcemanager.history.ChangeRequest;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;

/**
 * A bundle's latest change, and each node that it or an earlier one is for. Text that does not apply is empty.
 *
 * @param state {@code rolling}, {@code done}, {@code stopped}, {@code rolled-back} or {@code removed}
 * @param scope each is {@code all}, a host or a node's id
 * @param at epoch milliseconds
 * @param cause why it was stopped
 * @param isSettled whether nothing more will happen before a node comes, or is mended
 */
public record RolloutReport(
        String bundle,
        List<String> plugins,
        String version,
        String state,
        List<String> scope,
        long at,
        ChangeRequest request,
        String cause,
        boolean isSettled,
        List<Row> nodes) {
    /** How far a node has come. */
    public enum Stage {
        OK,
        WAITING,
        WATCHED,
        FAILED,
        SKIPPED,
        DOWN
    }

    /** One node, with the version that it should run, the one that it runs, and how many devices that offers. */
    public record Row(String node, Stage stage, String wanted, String running, int devices, String detail) {}

    static RolloutReport of(
            WantedBundle bundle, List<RolloutTarget> nodes, NodeVisits visits, Predicate<String> isWatched) {
        Rollout latest = bundle.latest();
        List<Row> rows = nodes.stream()
                .filter(node -> bundle.rollouts().stream().anyMatch(each -> each.covers(node.name())))
                .filter(node -> visits.view(node.name()).isPresent()
                        || bundle.orderFor(node.name()).isPresent())
                .map(node -> row(bundle, node, visits.view(node.name()), isWatched.test(node.name())))
                .toList();
        boolean canGoOn = bundle.isRolling()
                && (!latest.admitted().isEmpty()
                        || nodes.stream().anyMatch(node -> node.isLive() && latest.covers(node.name())));
        return new RolloutReport(
                bundle.name(),
                bundle.plugins().stream().sorted().toList(),
                latest.version(),
                latest.state().name().toLowerCase(Locale.ROOT).replace('_', '-'),
                latest.nodes(),
                latest.at(),
                latest.request(),
                latest.culprit().isEmpty() ? latest.cause() : latest.culprit() + ": " + latest.cause(),
                !canGoOn && rows.stream().noneMatch(row -> row.stage() == Stage.WAITING),
                rows);
    }

    private static Row row(WantedBundle bundle, RolloutTarget node, Optional<NodeFindings> view, boolean isWatched) {
        Optional<String> wanted = bundle.wantedOn(node.name()).map(Rollout::version);
        Map.Entry<Stage, String> standing;
        if (!node.isLive()) {
            standing = Map.entry(Stage.DOWN, "It is down, and catches up when it returns.");
        } else if (view.isEmpty()) {
            standing = Map.entry(Stage.WAITING, "It has not answered yet.");
        } else {
            standing = standing(bundle, node.name(), view.get(), wanted, isWatched);
        }
        return new Row(
                node.name(),
                standing.getKey(),
                wanted.orElse(""),
                view.flatMap(seen -> seen.running(bundle.name())).orElse(""),
                view.map(seen -> seen.offered(bundle.name())).orElse(0),
                standing.getValue());
    }

    private static Map.Entry<Stage, String> standing(
            WantedBundle bundle, String node, NodeFindings view, Optional<String> wanted, boolean isWatched) {
        if (view.isHadoops()) {
            return Map.entry(Stage.SKIPPED, "It is not a Bobbin NodeManager.");
        }
        if (view.silence().isPresent()) {
            return Map.entry(Stage.FAILED, view.silence().get());
        }
        Rollout latest = bundle.latest();
        String runs = view.describe(bundle.name());
        Optional<String> fault = Optional.ofNullable(view.refusals().get(bundle.name()))
                .map(Throwable::getMessage)
                .or(() -> Optional.of(latest.cause())
                        .filter(cause -> latest.culprit().equals(node)))
                .or(() -> wanted.flatMap(version -> view.fault(bundle.name(), version)));
        if (fault.isPresent()) {
            return Map.entry(Stage.FAILED, fault.get() + " Now: " + runs);
        }
        boolean awaitsWave = bundle.isRolling() && latest.covers(node) && !latest.gives(node);
        if (awaitsWave
                || wanted.filter(version -> view.isBehind(bundle.name(), version))
                        .isPresent()) {
            return Map.entry(Stage.WAITING, runs);
        }
        return Map.entry(isWatched ? Stage.WATCHED : Stage.OK, runs);
    }
}
