package dev.bobbin.simulator.workload;

import dev.bobbin.api.resource.GpuUnits;
import dev.bobbin.api.resource.ResourceType;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.CSVParser;
import org.apache.commons.csv.CSVRecord;
import org.apache.commons.csv.DuplicateHeaderMode;

/** The files of Alibaba's GPU trace of 2023. Each task is a job of its own. */
final class AlibabaCsv {
    private static final CSVFormat FORMAT = CSVFormat.DEFAULT
            .builder()
            .setHeader()
            .setIgnoreHeaderCase(true)
            .setAllowMissingColumnNames(true)
            .setDuplicateHeaderMode(DuplicateHeaderMode.ALLOW_EMPTY)
            .setIgnoreSurroundingSpaces(true)
            .setTrim(true)
            .get();
    private static final List<Character> DELIMITERS = List.of(',', ';', '\t');
    private static final int MOST_LINES_TO_HEADER = 100;
    private static final int MOST_GPUS = 1024;
    private static final Pattern THOUSANDS = Pattern.compile("[1-9]\\d{0,2}\\.\\d{3}");
    private static final Pattern TOTAL = Pattern.compile("(?i)(grand )?(totals?|sum):?");

    private AlibabaCsv() {}

    private record Row(CSVRecord cells) {
        String text(String column) {
            return cells.isSet(column) ? cells.get(column) : "";
        }

        long number(String column, long most) {
            if (THOUSANDS.matcher(text(column)).matches()) {
                throw new IllegalArgumentException(
                        column + " is " + text(column) + ", which may be thousands. Write it without the point");
            }
            return Traces.wholeNumber(column, text(column), most);
        }

        long number(String column, long most, long fallback) {
            return text(column).isEmpty() ? fallback : number(column, most);
        }

        long millis(String column) {
            return 1000 * number(column, Workload.LONGEST_MILLIS / 1000);
        }

        Map<String, Long> size() {
            return new HashMap<>(Map.of(
                    ResourceType.VCORES,
                    number("cpu_milli", Integer.MAX_VALUE),
                    ResourceType.MEMORY,
                    number("memory_mib", Integer.MAX_VALUE)));
        }
    }

    static Workload nodes(String text) throws IOException {
        Set<String> names = new HashSet<>();
        List<WorkloadNode> nodes = read(text, List.of("sn", "cpu_milli", "memory_mib"), row -> {
            String name = row.text("sn");
            if (name.isEmpty() || !names.add(name)) {
                throw new IllegalArgumentException("sn must be a name that no other node has, not '" + name + "'");
            }
            Map<String, Long> capacity = row.size();
            capacity.put(ResourceType.GPU, row.number("gpu", MOST_GPUS, 0));
            return new WorkloadNode(name, WorkloadNode.DEFAULT_RACK, "", capacity, row.text("model"));
        });
        return new Workload(nodes, List.of(), true);
    }

    static Workload tasks(String text, boolean needsTimes) throws IOException {
        List<String> columns = needsTimes
                ? List.of("name", "cpu_milli", "memory_mib", "creation_time", "deletion_time")
                : List.of("name", "cpu_milli", "memory_mib");
        return new Workload(List.of(), read(text, columns, row -> job(row, needsTimes)), true);
    }

    private static WorkloadJob job(Row row, boolean needsTimes) {
        Map<String, Long> size = row.size();
        long share = row.number("gpu_milli", GpuUnits.WHOLE, -1);
        long gpus = row.number("num_gpu", MOST_GPUS, share > 0 ? 1 : 0);
        if (gpus > 0 && share >= 0 && share < GpuUnits.WHOLE) {
            if (gpus > 1 || share == 0) {
                throw new IllegalArgumentException("num_gpu is " + gpus + " and gpu_milli " + share
                        + ", but a task has whole GPUs, or a part of one");
            }
            size.put(ResourceType.GPU_MILLI, share);
        } else {
            size.put(ResourceType.GPU, gpus);
        }
        List<String> models = Stream.of(row.text("gpu_spec").split("\\|"))
                .map(String::strip)
                .filter(model -> !model.isEmpty())
                .distinct()
                .toList();
        long millis = needsTimes
                ? row.millis("deletion_time")
                        - row.millis(row.text("scheduled_time").isEmpty() ? "creation_time" : "scheduled_time")
                : 0;
        if (millis < 0) {
            throw new IllegalArgumentException("deletion_time is before the task's start");
        }
        Task task = new Task(row.text("name"), size, 1, millis, 0, 0, new Task.Place("", "", "", models, false));
        return new WorkloadJob(
                task.name(),
                WorkloadJob.Header.of("trace", "default"),
                needsTimes ? row.millis("creation_time") : 0,
                Map.of(),
                List.of(task));
    }

    /** Spreadsheets save with commas, semicolons or tabs, and no column that we read has one in its name. */
    private static char delimiterOf(String header, List<String> required) {
        return DELIMITERS.stream()
                .max(Comparator.comparingLong(delimiter -> columnsIn(header, delimiter, required)))
                .orElseThrow();
    }

    private static long columnsIn(String line, char delimiter, List<String> required) {
        return Stream.of(line.split(Pattern.quote(String.valueOf(delimiter))))
                .map(cell -> cell.replace("\"", "").strip().toLowerCase(Locale.ROOT))
                .distinct()
                .filter(required::contains)
                .count();
    }

    /** The index of the first of the lines that name most of the columns. Titles, comments and Excel's "sep=" may be above it. */
    private static int headerAmong(List<String> lines, List<String> required) {
        return IntStream.range(0, lines.size())
                .boxed()
                .max(Comparator.comparingLong(index -> lines.get(index).startsWith("#")
                        ? -1
                        : columnsIn(lines.get(index), delimiterOf(lines.get(index), required), required)))
                .orElseThrow();
    }

    /** The first required column names a row. */
    private static <T> List<T> read(String text, List<String> required, Function<Row, T> reader) throws IOException {
        List<String> top = text.lines().limit(MOST_LINES_TO_HEADER).toList();
        int header = headerAmong(top, required);
        // Empty lines keep the others' numbers.
        String table = "\n".repeat(header) + text.lines().skip(header).collect(Collectors.joining("\n"));
        List<T> rows = new ArrayList<>();
        try (CSVParser parser = CSVParser.parse(
                table,
                FORMAT.builder()
                        .setDelimiter(delimiterOf(top.get(header), required))
                        .get())) {
            for (String column : required) {
                if (!parser.getHeaderMap().containsKey(column)) {
                    throw new IllegalArgumentException(String.format(
                            "the column %s is missing. Line %d has: %.300s",
                            column, header + 1, parser.getHeaderNames()));
                }
            }
            int width = parser.getHeaderNames().size();
            for (CSVRecord cells : parser) {
                try {
                    if (cells.stream().allMatch(String::isEmpty) || cells.get(0).startsWith("# ")) {
                        continue;
                    }
                    if (cells.stream().skip(width).anyMatch(cell -> !cell.isEmpty())) {
                        throw new IllegalArgumentException("it has more cells than the header");
                    }
                    Row row = new Row(cells);
                    if (TOTAL.matcher(row.text(required.get(0))).matches()) {
                        throw new IllegalArgumentException(
                                "it looks like a row of totals. Remove it, or give it another name");
                    }
                    rows.add(reader.apply(row));
                } catch (IllegalArgumentException e) {
                    throw new IllegalArgumentException(
                            "line " + parser.getCurrentLineNumber() + ": " + e.getMessage(), e);
                }
            }
        }
        return rows;
    }
}
