package dev.bobbin.simulator.workload;

import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.MappingIterator;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.bobbin.api.resource.ResourceType;
import java.io.IOException;
import java.io.Writer;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.LongStream;

/** The traces and topologies of Hadoop's Scheduler Load Simulator: JSON objects, one after another. The defaults are its own. */
public final class SlsJson {
    private static final ObjectMapper MAPPER = JsonMapper.builder()
            .enable(JsonReadFeature.ALLOW_JAVA_COMMENTS)
            .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
            .build();
    private static final Map<String, Long> NODE = Map.of(ResourceType.MEMORY, 10_240L, ResourceType.VCORES, 10L);
    private static final Map<String, Long> CONTAINER = Map.of(ResourceType.MEMORY, 1024L, ResourceType.VCORES, 1L);
    private static final Pattern NO_RESOURCE = Pattern.compile(
            "host|type|priority|label|gang|(start|end|duration)\\.ms|execution\\.type|allocation\\.id|request\\.delay");

    private final Map<String, WorkloadNode> nodes = new LinkedHashMap<>();
    private final List<WorkloadJob> jobs = new ArrayList<>();
    private final boolean needsTimes;

    private SlsJson(boolean needsTimes) {
        this.needsTimes = needsTimes;
    }

    static Workload read(String text, boolean needsTimes) throws IOException {
        SlsJson trace = new SlsJson(needsTimes);
        try (MappingIterator<JsonNode> entries =
                MAPPER.readerFor(JsonNode.class).readValues(text)) {
            while (entries.hasNextValue()) {
                int line = entries.getCurrentLocation().getLineNr();
                try {
                    trace.add(entries.nextValue());
                } catch (IllegalArgumentException e) {
                    throw new IllegalArgumentException("the object at line " + line + ": " + e.getMessage(), e);
                }
            }
        }
        return trace.workload();
    }

    private void add(JsonNode entry) {
        if (entry.has("num.nodes")) {
            long racks = Math.max(1, number(entry, "num.racks", 1, Workload.MOST_NODES));
            LongStream.range(0, number(entry, "num.nodes", 0, Workload.MOST_NODES))
                    .forEach(node -> addNode(new WorkloadNode("node" + node, "/rack" + node % racks, "", NODE, "")));
        } else if (entry.path("nodes").isArray()) {
            for (JsonNode node : entry.get("nodes")) {
                addNode(new WorkloadNode(
                        node.required("node").asText(),
                        rack(entry.path("rack").asText()),
                        node.path("label").asText(),
                        amounts(node, "resource.", NODE),
                        node.path("gpu.model").asText()));
            }
        } else if (entry.path("job.tasks").isArray()) {
            long copies = number(entry, "job.count", 1, Workload.MOST_CONTAINERS);
            if (jobs.size() + copies > Workload.MOST_CONTAINERS) {
                throw Workload.tooLarge();
            }
            jobs.addAll(Collections.nCopies((int) copies, job(entry)));
        } else {
            throw new IllegalArgumentException("it has none of num.nodes, a list of nodes and a list of job.tasks");
        }
    }

    private void addNode(WorkloadNode node) {
        if (nodes.put(node.name(), node) != null) {
            throw new IllegalArgumentException("the node " + node.name() + " is there twice");
        }
    }

    private static String rack(String name) {
        return name.isEmpty() ? WorkloadNode.DEFAULT_RACK : name.startsWith("/") ? name : "/" + name;
    }

    private WorkloadJob job(JsonNode job) {
        String id = job.path("job.id").asText("job" + jobs.size());
        List<Task> tasks = new ArrayList<>();
        for (JsonNode task : job.get("job.tasks")) {
            String path = task.path("container.host").asText();
            int slash = path.lastIndexOf('/');
            tasks.add(new Task(
                    id + "-" + tasks.size(),
                    amounts(task, "container.", CONTAINER),
                    (int) number(task, "count", 1, Workload.MOST_CONTAINERS),
                    needsTimes ? duration(task) : 0,
                    (int) number(task, "container.priority", 20, Integer.MAX_VALUE),
                    task.path("container.type").asText().equals("reduce") ? 1 : 0,
                    new Task.Place(
                            path.substring(slash + 1),
                            slash < 0 ? "" : rack(path.substring(0, slash)),
                            task.path("container.label")
                                    .asText(job.path("job.label.expression").asText()),
                            List.of(),
                            flag(task, "container.gang"))));
        }
        return new WorkloadJob(
                id,
                new WorkloadJob.Header(
                        job.path("job.user").asText("default"),
                        job.path("job.queue.name").asText("default"),
                        job.path("job.name").asText(WorkloadJob.Header.UNNAMED),
                        tags(job)),
                millis(job, "job.start.ms"),
                job.path("am.type").asText().equals("unmanaged") ? Map.of() : amounts(job, "am.", CONTAINER),
                tasks);
    }

    private static Set<String> tags(JsonNode job) {
        JsonNode tags = job.path("job.tags");
        if (!tags.isArray() && !tags.isMissingNode()) {
            throw new IllegalArgumentException("job.tags must be a list");
        }
        Set<String> names = new TreeSet<>();
        tags.forEach(tag -> names.add(tag.asText()));
        return names;
    }

    private static boolean flag(JsonNode owner, String field) {
        if (!owner.path(field).asText("false").matches("true|false")) {
            throw new IllegalArgumentException(field + " must be true or false");
        }
        return owner.path(field).asBoolean();
    }

    private static long duration(JsonNode task) {
        if (task.has("container.duration.ms")) {
            return millis(task, "container.duration.ms");
        }
        if (!task.has("container.end.ms") || millis(task, "container.end.ms") < millis(task, "container.start.ms")) {
            throw new IllegalArgumentException(
                    "a task needs container.duration.ms, or a container.end.ms that is not before its start");
        }
        return millis(task, "container.end.ms") - millis(task, "container.start.ms");
    }

    private static Map<String, Long> amounts(JsonNode owner, String prefix, Map<String, Long> defaults) {
        Map<String, Long> amounts = new HashMap<>(defaults);
        owner.fieldNames().forEachRemaining(field -> {
            if (field.startsWith(prefix)
                    && !NO_RESOURCE.matcher(field.substring(prefix.length())).matches()) {
                amounts.put(
                        field.substring(prefix.length()).replaceFirst("^memory$", ResourceType.MEMORY),
                        number(owner, field, 0, Integer.MAX_VALUE));
            }
        });
        return amounts;
    }

    private static long millis(JsonNode owner, String field) {
        return number(owner, field, 0, Workload.LONGEST_MILLIS);
    }

    private static long number(JsonNode owner, String field, long fallback, long most) {
        return owner.hasNonNull(field)
                ? Traces.wholeNumber(field, owner.get(field).asText().strip(), most)
                : fallback;
    }

    /** A trace that describes no nodes runs on the hosts that its tasks name. */
    private Workload workload() {
        if (nodes.isEmpty()) {
            jobs.stream()
                    .flatMap(job -> job.tasks().stream())
                    .map(Task::place)
                    .filter(place -> !place.host().isEmpty())
                    .forEach(place -> nodes.putIfAbsent(
                            place.host(), new WorkloadNode(place.host(), rack(place.rack()), "", NODE, "")));
        }
        return new Workload(List.copyOf(nodes.values()), jobs, false);
    }

    /** Writes a workload with whole vcores, and without masters, gangs or tags, as {@link Traces} reads it. */
    public static void write(Workload workload, Writer out) throws IOException {
        for (WorkloadNode node : workload.nodes()) {
            ObjectNode entry = MAPPER.createObjectNode().put("rack", node.rack());
            ObjectNode fields = entry.putArray("nodes")
                    .addObject()
                    .put("node", node.name())
                    .put("label", node.partition())
                    .put("gpu.model", node.gpuModel());
            node.capacity().forEach((type, amount) -> fields.put("resource." + type, amount));
            out.write(entry + "\n");
        }
        for (WorkloadJob job : workload.jobs()) {
            ObjectNode entry = MAPPER.createObjectNode()
                    .put("am.type", "unmanaged")
                    .put("job.id", job.id())
                    .put("job.user", job.header().user())
                    .put("job.queue.name", job.header().queue())
                    .put("job.start.ms", job.submitMillis());
            ArrayNode tasks = entry.putArray("job.tasks");
            for (Task task : job.tasks()) {
                ObjectNode fields = tasks.addObject()
                        .put("count", task.count())
                        .put("container.duration.ms", task.millis())
                        .put("container.priority", task.priority())
                        .put("container.host", task.place().host())
                        .put("container.label", task.place().partition());
                task.size().forEach((type, amount) -> fields.put("container." + type, amount));
            }
            out.write(entry + "\n");
        }
    }
}
