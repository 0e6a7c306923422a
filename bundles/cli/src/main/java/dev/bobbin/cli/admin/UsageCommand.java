package dev.bobbin.cli.admin;

import dev.bobbin.api.resource.ResourceType;
import dev.bobbin.cli.kit.Output;
import dev.bobbin.cli.kit.ReportCommand;
import dev.bobbin.cli.kit.Table;
import dev.bobbin.client.model.UsageInfo;
import dev.bobbin.client.model.UsageInfo.UsageLine;
import java.io.IOException;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** {@code bobbin usage}. */
@Command(
        name = "usage",
        description = "Show who has used how much, running applications included.",
        footer = "%nDays are in UTC. The table has hours; JSON and CSV have exact seconds.")
public final class UsageCommand extends ReportCommand {
    private static final Map<String, Function<UsageLine, String>> GROUPINGS = Map.of(
            "day",
            UsageLine::day,
            "user",
            UsageLine::user,
            "queue",
            UsageLine::queue,
            "application",
            UsageLine::application);

    @Option(
            names = "--since",
            paramLabel = "DAY",
            description = "The first day: a date such as 2030-01-31, or Nd for the last N days with today. Default: 7d")
    private String since = "";

    @Option(names = "--until", paramLabel = "DAY", description = "The last day. Default: today")
    private String until = "";

    @Option(
            names = "--by",
            paramLabel = "WHAT",
            split = ",",
            description = "One or more of user, queue, day and application. Default: user")
    private List<String> by = List.of("user");

    @Option(names = "--user", paramLabel = "NAME", description = "Count only this user's applications.")
    private String user = "";

    @Option(names = "--queue", paramLabel = "PATH", description = "Count only this queue, and those below it.")
    private String queue = "";

    @Option(names = "--csv", description = "Print CSV.")
    private boolean isCsv;

    @Override
    protected void run() throws IOException {
        if (isCsv && output.isJson()) {
            throw wrongUsage("Choose one of --csv and --json.");
        }
        if (by.isEmpty() || !GROUPINGS.keySet().containsAll(by)) {
            throw wrongUsage("--by takes user, queue, day and application, not '" + String.join(",", by) + "'.");
        }
        UsageInfo usage = conf.client().usage(since, until, by, user, queue);
        output.print(usage, () -> isCsv ? csv(usage.lines(), by) : table(usage.lines(), by));
        Instant complete = Instant.ofEpochMilli(usage.completeSince()).truncatedTo(ChronoUnit.SECONDS);
        if (LocalDate.parse(usage.since())
                .atStartOfDay()
                .toInstant(ZoneOffset.UTC)
                .isBefore(complete)) {
            output.note("The record is complete only since " + complete + ".");
        }
        if (usage.restricted()) {
            output.note("This counts only your own applications, and those in the queues that you administer.");
        }
    }

    static String table(List<UsageLine> lines, List<String> by) {
        Table<UsageLine> table = new Table<>();
        by.forEach(name -> table.text(name.toUpperCase(Locale.ROOT), Objects.requireNonNull(GROUPINGS.get(name))));
        table.number("APPLICATIONS", UsageLine::applications);
        for (String type : types(lines)) {
            table.number(heading(type), line -> hours(line.seconds(), type));
        }
        for (String type : types(lines)) {
            if (type.equals(ResourceType.MEMORY)
                    || lines.stream().anyMatch(line -> line.preemptedSeconds().containsKey(type))) {
                table.number("PREEMPTED-" + heading(type), line -> hours(line.preemptedSeconds(), type));
            }
        }
        return table.format(lines);
    }

    private static String heading(String type) {
        return switch (type) {
            case ResourceType.MEMORY -> "GB-HOURS";
            case ResourceType.VCORES -> "VCORE-HOURS";
            case ResourceType.GPU -> "GPU-HOURS";
            default -> type.toUpperCase(Locale.ROOT) + "-HOURS";
        };
    }

    private static String hours(Map<String, Long> seconds, String type) {
        double unit = type.equals(ResourceType.MEMORY) ? 1024 : 1;
        // Far quicker than a format in a JVM that has just started.
        return BigDecimal.valueOf(Math.round(seconds.getOrDefault(type, 0L) / unit / 36), 2)
                .toPlainString();
    }

    static String csv(List<UsageLine> lines, List<String> by) {
        Map<String, Function<UsageLine, Object>> columns = new LinkedHashMap<>();
        by.forEach(name -> columns.put(
                name,
                Objects.requireNonNull(GROUPINGS.get(name)).andThen(cell -> name.equals("day") ? cell : text(cell))));
        columns.put("applications", UsageLine::applications);
        Set<String> types = types(lines, ResourceType.GPU);
        types.forEach(
                type -> columns.put(type + "-seconds", line -> line.seconds().getOrDefault(type, 0L)));
        types.forEach(type -> columns.put(
                "preempted-" + type + "-seconds",
                line -> line.preemptedSeconds().getOrDefault(type, 0L)));
        return Stream.concat(
                        Stream.of(String.join(",", columns.keySet())),
                        lines.stream()
                                .map(line -> columns.values().stream()
                                        .map(column -> column.apply(line).toString())
                                        .collect(Collectors.joining(","))))
                .collect(Collectors.joining("\n"));
    }

    /** A spreadsheet takes a cell for a formula or a number, quoted or not, unless it begins with a letter or an apostrophe. */
    private static String text(String value) {
        String cell = Output.oneLine(value);
        boolean isPlain = !cell.isEmpty() && Character.isLetter(cell.codePointAt(0));
        return '"' + (isPlain ? "" : "'") + cell.replace("\"", "\"\"") + '"';
    }

    /** Memory, vcores and those that are always wanted, then the others that any line has. */
    private static Set<String> types(List<UsageLine> lines, String... always) {
        Set<String> types = new LinkedHashSet<>(List.of(ResourceType.MEMORY, ResourceType.VCORES));
        types.addAll(List.of(always));
        lines.stream()
                .flatMap(line -> line.seconds().keySet().stream())
                .distinct()
                .sorted()
                .forEach(types::add);
        return types;
    }
}
