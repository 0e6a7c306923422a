package dev.bobbin.kernel.scheduling;

import dev.bobbin.api.placement.Constraint;
import dev.bobbin.api.resource.Resources;
import dev.bobbin.kernel.ledger.Ask;
import dev.bobbin.kernel.ledger.Enforcement;
import dev.bobbin.kernel.ledger.Gang;
import dev.bobbin.kernel.ledger.Locality;
import dev.bobbin.kernel.ledger.Node;
import dev.bobbin.kernel.ledger.Partition;
import dev.bobbin.kernel.ledger.Topology;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/** The sets of nodes in which a gang with a topology may fit, by counting. Whether it does is for the placement handler to find. */
final class Domains {
    /** Of one level, so many of the best are tried, and so many of the last: counting overlooks constraints between containers. */
    private static final int MAX_TRIES = 8;

    private final Gang gang;
    private final Topology topology;
    private final Enforcement enforcement;
    private final Function<Node, Resources> taken;
    private final Map<Resources, Integer> wanted = new HashMap<>();
    private final List<Node> nodes;

    /** The function gives what counts as taken of a node. A gang that has containers already keeps to their required domain. */
    Domains(Gang gang, Function<Node, Resources> taken) {
        Partition partition = gang.application().partition();
        this.gang = gang;
        this.topology = gang.topology();
        this.enforcement = partition.enforcement();
        this.taken = taken;
        List<Ask> members = gang.members();
        members.forEach(member -> wanted.merge(member.shape(), member.count(), Integer::sum));
        Optional<List<String>> own = gang.grantedNode().flatMap(node -> Topology.domainOf(node, topology.required()));
        nodes = partition.nodes().stream()
                .filter(node -> members.stream().anyMatch(member -> mayTake(member, node)))
                .filter(node -> own.isEmpty() || own.equals(Topology.domainOf(node, topology.required())))
                .toList();
    }

    /** A constraint on tags may come to hold as the gang is placed. */
    private static boolean mayTake(Ask member, Node node) {
        boolean hasGpus =
                member.gpuNeeds().isNone() || node.partition().enforcement().couldHold(node, member.footprint());
        return hasGpus
                && (member.localityOf(node) != Locality.FORBIDDEN
                        || member.constraint().conditions().anyMatch(Constraint.Cardinality.class::isInstance));
    }

    /** Whether any domain at the required levels may do. */
    boolean hasRequired() {
        return split(nodes, List.of()).stream().anyMatch(this::mayFit);
    }

    /**
     * The domains of the narrowest preferred level, and so on up to those of the required levels. Each is preceded by the fewest
     * of its narrower domains that may do.
     *
     * @param isForNow whether the domain with the least room comes first, which keeps the larger ones whole. Otherwise the room is
     *     yet to come, and that with the most room now does, which stays first while it empties
     */
    List<Set<Node>> inOrder(boolean isForNow) {
        List<List<String>> levels =
                new ArrayList<>(topology.preferred().stream().map(List::of).toList());
        levels.sort(Comparator.comparingInt(level -> -split(nodes, level).size()));
        levels.add(List.of());
        Set<Set<Node>> found = new LinkedHashSet<>();
        for (int level = 0; level < levels.size(); level++) {
            List<Set<Node>> domains = sorted(
                    split(nodes, levels.get(level)).stream().filter(this::mayFit),
                    domain -> isForNow ? size(domain, taken) : -size(domain, Node::used));
            for (int index = 0; index < domains.size(); index++) {
                if (index < MAX_TRIES || index >= domains.size() - MAX_TRIES) {
                    if (level > 0) {
                        fewestOf(split(domains.get(index), levels.get(level - 1)))
                                .ifPresent(found::add);
                    }
                    found.add(domains.get(index));
                }
            }
        }
        return List.copyOf(found);
    }

    private static List<Set<Node>> sorted(Stream<Set<Node>> domains, Function<Set<Node>, Long> key) {
        return domains.map(domain -> Map.entry(domain, key.apply(domain)))
                .sorted(Map.Entry.comparingByValue())
                .map(Map.Entry::getKey)
                .toList();
    }

    /** Into the domains of the required levels and some more. */
    private Collection<Set<Node>> split(Collection<Node> whole, List<String> more) {
        List<String> levels =
                Stream.concat(topology.required().stream(), more.stream()).toList();
        Map<List<String>, Set<Node>> domains = new LinkedHashMap<>();
        for (Node node : whole) {
            Topology.domainOf(node, levels)
                    .ifPresent(name -> domains.computeIfAbsent(name, unused -> new LinkedHashSet<>())
                            .add(node));
        }
        return domains.values();
    }

    private Optional<Set<Node>> fewestOf(Collection<Set<Node>> parts) {
        Set<Node> union = new LinkedHashSet<>();
        long size = 0;
        for (Set<Node> part : sorted(parts.stream(), domain -> -size(domain, taken))) {
            union.addAll(part);
            size += size(part, taken);
            if (size >= gang.containers() && mayFit(union)) {
                return Optional.of(union);
            }
        }
        return Optional.empty();
    }

    private boolean mayFit(Set<Node> domain) {
        Resources free = domain.stream()
                .map(node -> node.capacity().minusOrZero(taken.apply(node)))
                .reduce(Resources.NONE, Resources::plus);
        return enforcement.fitsNode(Resources.NONE, gang.total(), free)
                && wanted.entrySet().stream().allMatch(each -> count(domain, each.getKey(), taken) >= each.getValue());
    }

    /** How many containers of the gang's shapes fit, counting each shape as if it were alone. */
    private long size(Set<Node> domain, Function<Node, Resources> used) {
        return wanted.keySet().stream()
                .mapToLong(shape -> count(domain, shape, used))
                .sum();
    }

    private long count(Set<Node> domain, Resources shape, Function<Node, Resources> used) {
        long sum = 0;
        for (Node node : domain) {
            Resources free = node.capacity().minusOrZero(used.apply(node));
            long fitting = Integer.MAX_VALUE;
            for (int type = 0; type < shape.length(); type++) {
                if (shape.get(type) > 0 && enforcement.bindsNodes(type)) {
                    fitting = Math.min(fitting, free.get(type) / shape.get(type));
                }
            }
            sum += fitting;
        }
        return sum;
    }
}
