package dev.bobbin.cli.admin;

import dev.bobbin.api.plugin.PluginKind;
import dev.bobbin.cli.kit.Output;
import dev.bobbin.cli.kit.Table;
import dev.bobbin.client.model.DeclaredHarmInfo;
import dev.bobbin.client.model.ProbationInfo;
import dev.bobbin.client.model.ProbationInfo.Figures;
import dev.bobbin.client.model.SwapInfo;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Probations, their figures and the policies' harms, for people. */
final class ProbationText {
    private record Row(String name, Function<Figures, String> value) {}

    private static final List<Row> ROWS = List.of(
            new Row("Seconds observed", figures -> String.valueOf(Math.round(figures.observedMillis() / 1e3))),
            new Row("Containers granted", figures -> String.valueOf(figures.granted())),
            new Row("Killed", figures -> String.valueOf(figures.killed())),
            new Row("Spared by the budget", figures -> String.valueOf(figures.spared())),
            new Row("Needless victims", figures -> String.valueOf(figures.needless())),
            new Row(
                    "Starved queue",
                    figures -> figures.starvedQueue().isEmpty()
                            ? "none"
                            : figures.starvedQueue() + ", " + figures.starvedMillis() / 1000 + " s"),
            new Row("Idle beside work that fits", figures -> percent(figures.idleShare())),
            new Row("Scheduling thread's time", figures -> percent(figures.policyTimeShare())));

    private ProbationText() {}

    /** The figures are shown only while they matter. */
    static String of(ProbationInfo probation) {
        List<ProbationInfo.Policy> policies = probation.policies();
        List<String> lines = new ArrayList<>();
        policies.stream()
                .filter(ProbationInfo.Policy::onProbation)
                .forEach(policy -> lines.add(standing(policy, probation)));
        if (lines.isEmpty()) {
            lines.add("No policy is on probation.");
        }
        for (ProbationInfo.Policy policy : policies) {
            policy.declared().forEach(declared -> lines.add(of(declared)));
            if (!policy.accepted().isEmpty()) {
                lines.add("Accepted from the " + policy.kind() + " " + policy.name() + ": "
                        + String.join(", ", policy.accepted()) + ".");
            }
        }
        if (policies.stream().anyMatch(policy -> policy.onProbation() && !isAdmission(policy))
                || !probation.harms().isEmpty()
                || probation.now().spared() > 0) {
            lines.add("The scheduler has destroyed "
                    + percent(probation.budget().destroyed()) + " of the running work, and its budget is "
                    + percent(probation.budget().allowed()) + ".");
            lines.add("\n" + figures(probation.before(), probation.now()));
        }
        return String.join("\n", lines);
    }

    /** A line to follow that of a swap, if it has begun a probation. An earlier ResourceManager has none. */
    static String after(SwapInfo swap, @Nullable ProbationInfo probation) {
        return Stream.ofNullable(probation)
                .flatMap(all -> all.policies().stream()
                        .filter(policy -> policy.onProbation() && policy.kind().equals(swap.kind()))
                        .map(policy -> "\n" + standing(policy, all)))
                .collect(Collectors.joining());
    }

    private static String standing(ProbationInfo.Policy policy, ProbationInfo probation) {
        long seconds = (policy.leftMillis() + 999) / 1000;
        String rest = isAdmission(policy)
                ? " s more, and until it has admitted 10 submissions. It has admitted " + probation.admitted()
                        + " and refused " + probation.refused()
                : " s more of load";
        return "The " + policy.kind() + " " + policy.name() + " is on probation for " + seconds + rest + ". "
                + (policy.wayBack().isEmpty()
                        ? "There is no proven one to go back to."
                        : "The way back is " + policy.wayBack() + ".");
    }

    private static boolean isAdmission(ProbationInfo.Policy policy) {
        return policy.kind().equals(PluginKind.ADMISSION.label());
    }

    private static String figures(@Nullable Figures before, Figures now) {
        Table<Row> table = new Table<Row>().text("FIGURE", Row::name);
        if (before != null) {
            table.number("BEFORE", row -> row.value.apply(before));
        }
        return table.number("NOW", row -> row.value.apply(now)).format(ROWS);
    }

    /** Lines to follow the first of a preview. An earlier ResourceManager gives no list. */
    static String declared(@Nullable List<DeclaredHarmInfo> declared) {
        return Stream.ofNullable(declared)
                .flatMap(List::stream)
                .map(each -> "\n" + of(each))
                .collect(Collectors.joining());
    }

    private static String of(DeclaredHarmInfo declared) {
        return "The " + declared.kind() + " " + declared.name() + " declares " + declared.harm() + ": it "
                + Output.oneLine(declared.purpose()) + ".";
    }

    private static String percent(double share) {
        return String.format(Locale.ROOT, "%.0f%%", 100 * share);
    }
}
