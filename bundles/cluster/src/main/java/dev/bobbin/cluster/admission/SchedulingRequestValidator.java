package dev.bobbin.cluster.admission;

import dev.bobbin.api.placement.Constraint;
import dev.bobbin.api.resource.Resources;
import dev.bobbin.kernel.ledger.Application;
import dev.bobbin.kernel.ledger.Ask;
import dev.bobbin.kernel.ledger.Gang;
import dev.bobbin.kernel.ledger.Topology;
import dev.bobbin.kernel.protocol.AskRow;
import dev.bobbin.kernel.protocol.KernelException;
import dev.bobbin.kernel.protocol.KernelException.Fault;
import dev.bobbin.kernel.scheduling.Kernel;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Validates scheduling requests, and joins to them what their application has registered and asked before. */
public record SchedulingRequestValidator(Kernel kernel) {
    private static final int MAX_DEPTH = 16;
    private static final int MAX_PARTS = 256;
    private static final int MAX_TAGS = 64;
    private static final int MAX_TAG_LENGTH = 255;
    private static final int MAX_REGISTERED = 256;
    private static final int MAX_TEXT = 65_536;
    private static final int MAX_GANG_CONTAINERS = 4096;
    private static final int MAX_GANG_SHAPES = 64;
    private static final int MAX_GANG_LEVELS = 8;
    private static final Pattern LEVEL = Pattern.compile(
            "(" + Pattern.quote(AskRow.REQUIRE_SAME) + "|" + Pattern.quote(AskRow.PREFER_SAME) + ")=[\\w./-]+");

    /** What tells scheduling requests apart. */
    private record Identity(
            int priority, long requestId, Resources size, Set<String> tags, Optional<Constraint> constraint) {
        Identity(AskRow row) {
            this(row.priority(), row.requestId(), row.size(), row.tags(), row.constraint());
        }
    }

    public void checkRegistered(Map<Set<String>, Constraint> constraints) {
        if (constraints.size() > MAX_REGISTERED) {
            throw invalid("an application can register up to " + MAX_REGISTERED + " constraints");
        }
        constraints.forEach(this::check);
        if (constraints.toString().length() > MAX_TEXT) {
            throw invalid("the constraints that an application registers can have up to " + MAX_TEXT + " characters");
        }
    }

    /** Returns normalised rows with their whole constraints and their final counts. */
    public List<AskRow> complete(List<AskRow> rows, Application application, Map<Set<String>, Constraint> registered) {
        if (rows.stream().allMatch(row -> row.constraint().isEmpty())) {
            return rows;
        }
        List<AskRow> completed = new ArrayList<>();
        Map<Identity, AskRow> requests = new LinkedHashMap<>();
        for (AskRow sent : rows) {
            if (sent.constraint().isEmpty()) {
                completed.add(sent);
            } else {
                AskRow row = join(sent, registered);
                requests.compute(new Identity(row), (unused, earlier) -> addUp(row, earlier, application));
            }
        }
        checkGangs(requests, application);
        completed.addAll(requests.values());
        return completed;
    }

    private AskRow join(AskRow row, Map<Set<String>, Constraint> registered) {
        Constraint own = row.constraint().orElseThrow();
        if (!row.location().equals(AskRow.ANYWHERE)) {
            throw invalid("it cannot name a host or a rack");
        }
        checkSize(row.tags(), own);
        checkTopology(row.tags());
        List<Constraint> parts = Stream.concat(
                        Stream.of(own),
                        registered.entrySet().stream()
                                .filter(entry -> row.tags().containsAll(entry.getKey()))
                                .map(Map.Entry::getValue))
                .filter(part -> !part.equals(Constraint.none()))
                .distinct()
                .toList();
        Constraint whole = parts.size() == 1 ? parts.get(0) : new Constraint.AllOf(parts);
        if (row.count() > 0) {
            check(row.tags(), whole);
        }
        return new AskRow(
                row.priority(),
                row.requestId(),
                row.location(),
                row.size(),
                row.count(),
                true,
                row.partition(),
                row.tags(),
                Optional.of(whole));
    }

    private AskRow addUp(AskRow row, @Nullable AskRow earlier, Application application) {
        if (row.count() == 0 || !kernel.placementHandler().repeatsAdd()) {
            return row;
        }
        long waiting = earlier != null
                ? earlier.count()
                : kernel.ledger().asks().find(application, row).map(Ask::count).orElse(0);
        return row.at(AskRow.ANYWHERE, (int) Math.min(Integer.MAX_VALUE, waiting + row.count()), true);
    }

    private void check(Set<String> tags, Constraint constraint) {
        checkSize(tags, constraint);
        kernel.placementHandler().objection(constraint).ifPresent(objection -> {
            throw new KernelException(Fault.INVALID_RESOURCE, objection);
        });
    }

    private static void checkTopology(Set<String> tags) {
        List<String> levels = tags.stream()
                .filter(tag -> tag.startsWith(AskRow.REQUIRE_SAME) || tag.startsWith(AskRow.PREFER_SAME))
                .toList();
        for (String tag : levels) {
            if (!LEVEL.matcher(tag).matches()) {
                throw invalid("the tag '" + tag + "' must be " + AskRow.REQUIRE_SAME + " or " + AskRow.PREFER_SAME
                        + " with one level: =node, =rack or =ATTRIBUTE");
            }
            if (Gang.tagAmong(tags).isEmpty()) {
                throw invalid("the tag '" + tag + "' needs the tag " + AskRow.GANG + " beside it");
            }
        }
    }

    private static void checkSize(Set<String> tags, Constraint constraint) {
        if (tags.size() > MAX_TAGS || tags.stream().anyMatch(tag -> tag.length() > MAX_TAG_LENGTH)) {
            throw invalid(
                    "it can have up to " + MAX_TAGS + " allocation tags of up to " + MAX_TAG_LENGTH + " characters");
        }
        if (parts(constraint, 1) > MAX_PARTS) {
            throw invalid("its constraint can have up to " + MAX_PARTS + " operators, tags and attributes");
        }
        if (constraint.toString().length() > MAX_TEXT) {
            throw invalid("its constraint can have up to " + MAX_TEXT + " characters");
        }
    }

    private static long parts(Constraint constraint, int depth) {
        if (depth > MAX_DEPTH) {
            throw invalid("its constraint can be nested up to " + MAX_DEPTH + " deep");
        }
        if (constraint instanceof Constraint.Cardinality bounds) {
            return Math.max(1, bounds.tags().size());
        }
        List<Constraint> below = constraint instanceof Constraint.AllOf all
                ? all.parts()
                : constraint instanceof Constraint.AnyOf any ? any.parts() : List.of();
        return 1 + below.stream().mapToLong(part -> parts(part, depth + 1)).sum();
    }

    /** Checks each gang that the requests touch, as it will be with them. */
    private static void checkGangs(Map<Identity, AskRow> requests, Application application) {
        Map<String, List<AskRow>> named = new HashMap<>();
        for (AskRow row : requests.values()) {
            Stream<String> names = row.tags().stream().filter(tag -> Gang.isTag(tag) && !tag.equals(AskRow.GANG));
            if (names.count() > 1) {
                throw invalid("it can be part of only one gang");
            }
            Optional<String> tag = Gang.tagAmong(row.tags()).filter(unused -> row.count() > 0);
            if (tag.equals(Optional.of(AskRow.GANG))) {
                checkGang(List.of(row));
            } else {
                tag.ifPresent(name ->
                        named.computeIfAbsent(name, unused -> new ArrayList<>()).add(row));
            }
        }
        if (!named.isEmpty()) {
            application.requests().stream()
                    .flatMap(Ask::rows)
                    .filter(row -> !requests.containsKey(new Identity(row)))
                    .forEach(row -> Gang.tagAmong(row.tags()).map(named::get).ifPresent(members -> members.add(row)));
            named.values().forEach(SchedulingRequestValidator::checkGang);
        }
    }

    private static void checkGang(List<AskRow> members) {
        if (members.stream().mapToLong(AskRow::count).sum() > MAX_GANG_CONTAINERS
                || members.stream().map(AskRow::size).distinct().count() > MAX_GANG_SHAPES) {
            throw invalid("a gang can have up to " + MAX_GANG_CONTAINERS + " containers of up to " + MAX_GANG_SHAPES
                    + " sizes");
        }
        Topology topology =
                Topology.of(members.stream().flatMap(row -> row.tags().stream()).toList());
        if (topology.required().size() + topology.preferred().size() > MAX_GANG_LEVELS) {
            throw invalid("a gang can require or prefer up to " + MAX_GANG_LEVELS + " levels");
        }
        if (members.stream().map(AskRow::partition).distinct().count() > 1) {
            throw invalid("the requests of a gang must all be for one partition");
        }
    }

    private static KernelException invalid(String cause) {
        return new KernelException(Fault.INVALID_RESOURCE, "Invalid scheduling request: " + cause + ".");
    }
}
