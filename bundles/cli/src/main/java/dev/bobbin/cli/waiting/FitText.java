package dev.bobbin.cli.waiting;

import dev.bobbin.cli.kit.Output;
import dev.bobbin.cli.kit.Table;
import dev.bobbin.client.model.FitInfo;
import dev.bobbin.cluster.report.FitQuery;
import dev.bobbin.cluster.report.FitReport;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/**
 * Puts the answer of {@code bobbin fit} into words.
 *
 * @param master what the user calls the ApplicationMaster
 * @param worker what the user calls one of the other containers
 */
record FitText(String master, String worker) {
    private record Row(String part, int count, Map<String, Long> size) {}

    String of(FitInfo answer) {
        String verdict = switch (FitReport.Outcome.valueOf(answer.outcome())) {
            case NOW -> "Fits now";
            case AFTER_WAITING -> "Fits after waiting";
            case NEVER -> "Never fits as configured";
        };
        return Output.oneLine(verdict + ", for user " + answer.user() + " in queue " + answer.queue() + ".")
                + (answer.cause().isEmpty() ? "" : "\n" + Output.oneLine(answer.cause()))
                + "\n\n" + sizes(answer) + "\n\n" + largest(answer.groups());
    }

    private String sizes(FitInfo answer) {
        List<Row> rows = new ArrayList<>();
        Optional.ofNullable(answer.master()).ifPresent(size -> rows.add(new Row(master, 1, size)));
        answer.groups().forEach(group -> rows.add(new Row("each " + worker, group.count(), group.size())));
        rows.add(new Row("in all", rows.stream().mapToInt(Row::count).sum(), answer.total()));
        return new Table<Row>()
                .text("PART", Row::part)
                .number("COUNT", Row::count)
                .amounts(rows, List.of(Row::size))
                .format(rows);
    }

    private String largest(List<FitInfo.Group> groups) {
        int count = groups.stream().mapToInt(FitInfo.Group::largestNow).sum();
        if (count == 0) {
            return "Not one " + worker + " fits now.";
        }
        return "The largest such job that fits now has " + (count >= FitQuery.MAX_CONTAINERS ? "at least " : "")
                + groups.stream()
                        .map(group -> String.valueOf(group.largestNow()))
                        .collect(Collectors.joining(" + "))
                + " " + worker + (count == 1 ? "." : "s.");
    }
}
