package dev.bobbin.simulator.workload;

import dev.bobbin.api.resource.ResourceType;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The logs of the Parallel Workloads Archive (SWF). Each job is a gang without a master. A log does not say where jobs ran, so its machine is one node. */
final class StandardWorkloadFormat {
    private static final int FIELDS = 18;
    private static final long UNKNOWN = -1;
    private static final long LONGEST_SECONDS = Workload.LONGEST_MILLIS / 1000;
    private static final long MEGABYTES_PER_PROCESSOR = 1024;
    private static final int MOST_PROCESSORS = (int) (Integer.MAX_VALUE / MEGABYTES_PER_PROCESSOR);

    private static final Pattern SPACE = Pattern.compile("\\h+");
    private static final Pattern NUMBERS = Pattern.compile("\\d[-+.\\deE]*+(\\h++[-+.\\deE]++)++");
    private static final Pattern MINUS_ONE = Pattern.compile("-1(\\.0*)?");
    private static final Pattern SIZE = Pattern.compile("(?i);\\h*Max(Procs|Nodes)\\h*:\\h*(\\S+).*");

    /** A job that was swapped out has a line with one of these for each part, beside the line for the whole. */
    private static final Set<Long> PARTIAL_STATUSES = Set.of(2L, 3L, 4L);

    private final List<Entry> entries = new ArrayList<>();
    private final Map<String, Long> sizes = new HashMap<>();
    private final Map<String, Integer> leftOut = new TreeMap<>();

    private record Entry(String id, WorkloadJob.Header header, long submitSeconds, long seconds, int processors) {
        WorkloadJob asGangOf(int containers) {
            Task task = new Task(id, size(processors / containers), containers, 1000 * seconds, 0, 0, Task.Place.GANG);
            return new WorkloadJob(id, header, 1000 * submitSeconds, Map.of(), List.of(task));
        }
    }

    /** Fields count from 1, as in the standard. */
    private record Line(List<String> fields) {
        long number(int field, String name, long most) {
            String text = fields.get(field - 1);
            return MINUS_ONE.matcher(text).matches()
                    ? UNKNOWN
                    : Traces.wholeNumber("field " + field + " (" + name + "), unless it is -1,", text, most);
        }
    }

    private StandardWorkloadFormat() {}

    /** Whether the first line that is no comment is numbers between spaces. */
    static boolean matches(String text) {
        return text.lines()
                .map(StandardWorkloadFormat::withoutComment)
                .filter(line -> !line.isEmpty())
                .limit(1)
                .anyMatch(NUMBERS.asMatchPredicate());
    }

    private static String withoutComment(String line) {
        return line.split(";", 2)[0].strip();
    }

    /** If {@code isSpread}, the jobs are for other nodes, and have a container for each processor; otherwise one for all. */
    static Workload read(String text, boolean isSpread, Consumer<String> warnings) {
        StandardWorkloadFormat log = new StandardWorkloadFormat();
        int number = 0;
        for (String line : (Iterable<String>) text.lines()::iterator) {
            try {
                number++;
                log.add(line.strip());
            } catch (IllegalArgumentException e) {
                throw new IllegalArgumentException("line " + number + ": " + e.getMessage(), e);
            }
        }
        log.leftOut.forEach((cause, count) -> warnings.accept("jobs left out for " + cause + ": " + count));
        return log.workload(isSpread);
    }

    private void add(String line) {
        Matcher size = SIZE.matcher(line);
        String data = withoutComment(line);
        if (size.matches()) {
            boolean isProcessors = size.group(1).equalsIgnoreCase("Procs");
            String name = isProcessors ? "MaxProcs" : "MaxNodes";
            sizes.put(name, Traces.wholeNumber(name, size.group(2), MOST_PROCESSORS));
        } else if (!data.isEmpty()) {
            List<String> fields = SPACE.splitAsStream(data).toList();
            if (fields.size() != FIELDS) {
                throw new IllegalArgumentException(
                        "a job has " + FIELDS + " fields between spaces, not " + fields.size());
            }
            add(new Line(fields));
        }
    }

    private void add(Line line) {
        long id = line.number(1, "job number", Long.MAX_VALUE);
        long submitted = line.number(2, "submit time", LONGEST_SECONDS);
        long seconds = line.number(4, "run time", LONGEST_SECONDS);
        long asked = line.number(8, "requested processors", MOST_PROCESSORS);
        long processors = asked > 0 ? asked : line.number(5, "allocated processors", MOST_PROCESSORS);
        long estimate = line.number(9, "requested time", LONGEST_SECONDS);
        if (PARTIAL_STATUSES.contains(line.number(11, "status", Integer.MAX_VALUE))) {
            return;
        }
        if (submitted == UNKNOWN || seconds <= 0 || processors <= 0) {
            String lack = submitted == UNKNOWN ? "submit time" : seconds <= 0 ? "run time" : "processors";
            leftOut.merge("having no " + lack, 1, Integer::sum);
        } else {
            entries.add(new Entry(
                    Long.toString(id),
                    header(line, estimate),
                    submitted,
                    estimate > 0 ? Math.min(seconds, estimate) : seconds,
                    (int) processors));
        }
    }

    private static WorkloadJob.Header header(Line line, long estimate) {
        long user = line.number(12, "user", Long.MAX_VALUE);
        long program = line.number(14, "executable", Long.MAX_VALUE);
        return new WorkloadJob.Header(
                user == UNKNOWN ? "unknown" : "user" + user,
                "default",
                program == UNKNOWN ? WorkloadJob.Header.UNNAMED : "program" + program,
                estimate > 0 ? Set.of("bobbin.estimate=" + estimate + "s") : Set.of());
    }

    private Workload workload(boolean isSpread) {
        long machine = sizes.getOrDefault("MaxProcs", sizes.getOrDefault("MaxNodes", 0L));
        return new Workload(
                machine == 0
                        ? List.of()
                        : List.of(new WorkloadNode("machine", WorkloadNode.DEFAULT_RACK, "", size(machine), "")),
                entries.stream()
                        .map(entry -> entry.asGangOf(isSpread ? entry.processors() : 1))
                        .toList(),
                false);
    }

    private static Map<String, Long> size(long processors) {
        return Map.of(ResourceType.MEMORY, MEGABYTES_PER_PROCESSOR * processors, ResourceType.VCORES, processors);
    }
}
