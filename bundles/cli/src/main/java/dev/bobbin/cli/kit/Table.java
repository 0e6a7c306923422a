package dev.bobbin.cli.kit;

import dev.bobbin.api.resource.ResourceType;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Aligned columns. Numbers go to the right, and each row stays one line whatever its cells hold. */
public final class Table<T> {
    private static final String GAP = "  ";

    private record Column<T>(String heading, boolean isNumber, Function<T, String> cell) {}

    private final List<Column<T>> columns = new ArrayList<>();

    public Table<T> text(String heading, Function<T, String> cell) {
        columns.add(new Column<>(heading, false, cell));
        return this;
    }

    public Table<T> number(String heading, Function<T, Object> cell) {
        columns.add(new Column<>(heading, true, cell.andThen(String::valueOf)));
        return this;
    }

    /** Adds a column for each resource type that any row's first figure has. The cells are such as {@code 512/4096}. */
    public Table<T> amounts(List<T> rows, List<Function<T, Map<String, Long>>> figures) {
        return amounts(rows, figures, row -> false);
    }

    /** The same, with empty cells for the rows whose figures are not known. */
    public Table<T> amounts(List<T> rows, List<Function<T, Map<String, Long>>> figures, Predicate<T> isUnknown) {
        Set<String> types = new LinkedHashSet<>(List.of(ResourceType.MEMORY, ResourceType.VCORES));
        rows.forEach(row -> types.addAll(figures.get(0).apply(row).keySet()));
        for (String type : types) {
            number(
                    type.toUpperCase(Locale.ROOT),
                    row -> isUnknown.test(row)
                            ? ""
                            : figures.stream()
                                    .map(figure ->
                                            String.valueOf(figure.apply(row).getOrDefault(type, 0L)))
                                    .collect(Collectors.joining("/")));
        }
        return this;
    }

    /** The headings and the rows, without a final line break. An empty cell shows as a dash. */
    public String format(List<T> rows) {
        List<StringBuilder> lines =
                Stream.generate(StringBuilder::new).limit(rows.size() + 1L).toList();
        for (Column<T> column : columns) {
            List<String> cells = Stream.concat(
                            Stream.of(column.heading()),
                            rows.stream().map(column.cell()).map(Table::clean))
                    .toList();
            int width = cells.stream().mapToInt(Table::width).max().orElse(0);
            for (int line = 0; line < cells.size(); line++) {
                String cell = cells.get(line);
                String padding = " ".repeat(width - width(cell));
                lines.get(line)
                        .append(column.isNumber() ? padding + cell : cell + padding)
                        .append(GAP);
            }
        }
        return lines.stream().map(line -> line.toString().stripTrailing()).collect(Collectors.joining("\n"));
    }

    private static String clean(String cell) {
        return cell.isBlank() ? "-" : Output.oneLine(cell);
    }

    private static int width(String cell) {
        return cell.codePointCount(0, cell.length());
    }
}
