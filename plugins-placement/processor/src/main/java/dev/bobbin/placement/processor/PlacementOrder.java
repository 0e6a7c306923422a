package dev.bobbin.placement.processor;

import dev.bobbin.api.placement.Constraint;
import dev.bobbin.api.placement.PlacementProblem.Request;
import dev.bobbin.api.resource.Resources;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The order in which requests are placed. A constraint sees only the containers that were placed before its own. */
final class PlacementOrder {
    private PlacementOrder() {}

    /** A request comes after those whose tags it counts, as far as no circle prevents it, and otherwise the largest first. */
    static List<Request> order(List<Request> requests) {
        Resources total =
                requests.get(0).ask().application().queue().partition().total();
        Set<Request> seen = Collections.newSetFromMap(new IdentityHashMap<>());
        List<Request> ordered = new ArrayList<>();
        requests.stream()
                .sorted(Comparator.comparingDouble(
                        request -> -request.ask().shape().dominantShareOf(total)))
                .forEachOrdered(request -> visit(request, requests, seen, ordered));
        return ordered;
    }

    private static void visit(Request request, List<Request> all, Set<Request> seen, List<Request> ordered) {
        if (seen.add(request)) {
            Set<String> targets = targets(request).collect(Collectors.toSet());
            for (Request other : all) {
                if (!Collections.disjoint(targets, other.ask().tags())) {
                    visit(other, all, seen, ordered);
                }
            }
            ordered.add(request);
        }
    }

    /** The tags that a request's constraint counts. */
    static Stream<String> targets(Request request) {
        return request.constraint()
                .conditions()
                .flatMap(condition ->
                        condition instanceof Constraint.Cardinality bounds ? bounds.tags().stream() : Stream.empty());
    }
}
