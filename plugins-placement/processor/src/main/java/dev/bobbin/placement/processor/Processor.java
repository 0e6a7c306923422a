package dev.bobbin.placement.processor;

import dev.bobbin.api.placement.Constraint;
import dev.bobbin.api.placement.PlacementHandler;
import dev.bobbin.api.placement.PlacementProblem;
import dev.bobbin.api.placement.PlacementProblem.Request;
import dev.bobbin.api.scheduler.Proposal;
import dev.bobbin.api.view.AskView;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Places an application's requests together, and gives up those that no node can satisfy.
 *
 * @param window how long a request waits for others that it may depend on, or that may depend on it
 */
record Processor(Duration window) implements PlacementHandler {
    /** As under Hadoop's processor, each request that is sent is a new one. */
    @Override
    public boolean repeatsAdd() {
        return true;
    }

    @Override
    public Duration patience() {
        return window;
    }

    @Override
    public Solution solve(PlacementProblem problem) {
        List<AskView> asks = problem.requests().stream().map(Request::ask).toList();
        if (!problem.isGang() && waitsForBatch(problem.requests())) {
            return new Solution(List.of(), List.of(), asks);
        }
        Search search = new Search(problem);
        List<Proposal.Placement> placements = search.best();
        if (problem.isGang()) {
            return search.isComplete() ? Solution.of(placements) : Solution.NONE;
        }
        if (search.isComplete()) {
            return Solution.of(placements);
        }
        List<Request> left = problem.requests().stream()
                .filter(request -> placements.stream()
                                .filter(placement -> placement.ask().equals(request.ask()))
                                .count()
                        < request.ask().count())
                .toList();
        return new Solution(
                placements,
                rejections(left, placements, problem),
                left.stream().map(Request::ask).toList());
    }

    /** The first containers with a tag fix where those that refer to it can go. Later ones, such as replacements, do not wait. */
    private boolean waitsForBatch(List<Request> requests) {
        if (requests.stream().anyMatch(this::isOverdue)) {
            return false;
        }
        Set<String> firsts = requests.stream()
                .flatMap(request -> request.ask().tags().stream())
                .collect(Collectors.toCollection(HashSet::new));
        if (!firsts.isEmpty()) {
            requests.get(0).ask().application().containers().forEach(container -> firsts.removeAll(container.tags()));
        }
        return !firsts.isEmpty();
    }

    private boolean isOverdue(Request request) {
        return request.waited().compareTo(window) >= 0;
    }

    /** While any request only lacks room, its containers may yet be what the others need. */
    private List<Rejection> rejections(
            List<Request> left, List<Proposal.Placement> placements, PlacementProblem problem) {
        placements.forEach(
                placement -> problem.assume(placement.ask(), placement.node().orElseThrow()));
        if (left.stream().anyMatch(request -> problem.isSatisfiable(request.ask()))) {
            return List.of();
        }
        return left.stream()
                .filter(request -> isOverdue(request) && !request.constraint().equals(Constraint.none()))
                .map(request -> new Rejection(request.ask(), "No node satisfies " + request.constraint() + "."))
                .toList();
    }
}
