package dev.bobbin.itests.scenario;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bobbin.api.cluster.ApplicationId;
import dev.bobbin.api.cluster.NodeId;
import dev.bobbin.api.placement.Constraint;
import dev.bobbin.api.placement.Constraint.Cardinality;
import dev.bobbin.api.placement.Constraint.Namespace;
import dev.bobbin.api.placement.Constraint.Scope;
import dev.bobbin.api.resource.Resources;
import dev.bobbin.cluster.protocol.Allocation;
import dev.bobbin.kernel.protocol.AskRow;
import dev.bobbin.kernel.protocol.Grant;
import dev.bobbin.kernel.protocol.NodeSpec;
import dev.bobbin.placement.processor.ProcessorPlugin;
import dev.bobbin.placement.scheduler.SchedulerPlacementPlugin;
import dev.bobbin.ranker.pack.PackPlugin;
import dev.bobbin.ranker.spread.SpreadPlugin;
import dev.bobbin.testkit.TestApplication;
import dev.bobbin.testkit.TestCluster;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.ShrinkingMode;

/** Every grant is held against a reading of its constraint that shares no code with the kernel's. */
class ConstraintPropertyTest {
    private static final List<String> TAGS = List.of("a", "b", "c");
    private static final Resources SIZE = Resources.of(1024, 1);

    private Random random;
    private final Map<NodeId, NodeSpec> nodes = new HashMap<>();
    private final List<TestApplication> applications = new ArrayList<>();
    private final List<Grant> live = new ArrayList<>();

    @Property(tries = 300, seed = "20260102", shrinking = ShrinkingMode.OFF)
    void everyGrantMeetsItsConstraintAndNoneIsWithheldThatCould(@ForAll long seed) throws IOException {
        random = new Random(seed);
        nodes.clear();
        applications.clear();
        live.clear();
        Path conf = Files.createTempDirectory("bobbin-constraints");
        TestCluster cluster = TestCluster.in(conf)
                .use(
                        pick(new ProcessorPlugin(), new SchedulerPlacementPlugin()),
                        pick(new SpreadPlugin(), new PackPlugin()));
        Files.delete(conf);
        for (int node = 2 + random.nextInt(5); node > 0; node--) {
            Map<String, String> attributes = random.nextBoolean() ? Map.of() : Map.of("rm.yarn.io/os", pick("x", "y"));
            NodeSpec spec = cluster.addNode(blank -> new NodeSpec(
                                    blank.id(), 8042, pick("/r1", "/r2"), "", Resources.of(65_536, 64), "")
                            .labelled("", attributes))
                    .spec();
            nodes.put(spec.id(), spec);
        }
        IntStream.range(0, 3).forEach(number -> applications.add(submit(cluster, number)));
        for (int batch = 0; batch < 8; batch++) {
            askAndCheck(cluster, applications.get(random.nextInt(applications.size())), batch);
        }
    }

    /** All but the second have the application tag "even". */
    private static TestApplication submit(TestCluster cluster, int number) {
        return cluster.submit("user", "default", Set.of(number % 2 == 0 ? "even" : "odd"));
    }

    private void askAndCheck(TestCluster cluster, TestApplication application, int batch) {
        List<AskRow> rows = LongStream.range(0, 1 + random.nextInt(3))
                .mapToObj(id -> AskRow.request(
                        10L * batch + id, SIZE, 1 + random.nextInt(3), Set.of(pick("a", "b", "c")), constraint(2)))
                .toList();
        application.ask(rows.toArray(AskRow[]::new));
        cluster.elapse(Duration.ofSeconds(10));

        Allocation news = application.heartbeat();
        for (Grant grant : news.granted()) {
            Constraint constraint =
                    rows.get((int) (grant.requestId() % 10)).constraint().orElseThrow();
            assertThat(holds(constraint, application.id(), nodes.get(grant.node())))
                    .as("%s on %s beside %s", constraint, grant.node(), live)
                    .isTrue();
            live.add(grant);
        }
        for (AskRow waiting : cluster.kernel().reports().asks(application.id(), 10)) {
            assertThat(nodes.values())
                    .as("%s", waiting)
                    .noneMatch(node -> holds(waiting.constraint().orElseThrow(), application.id(), node));
        }
        application.ask(
                rows.stream().map(row -> row.at(AskRow.ANYWHERE, 0, true)).toArray(AskRow[]::new));
        application.containers().stream()
                .filter(grant -> random.nextInt(4) == 0)
                .forEach(grant -> {
                    application.release(grant);
                    live.remove(grant);
                });
    }

    @SafeVarargs
    private <T> T pick(T... options) {
        return options[random.nextInt(options.length)];
    }

    private Constraint constraint(int depth) {
        int least = random.nextInt(3) / 2;
        return switch (random.nextInt(depth == 0 ? 4 : 6)) {
            case 0 -> new Constraint.Attribute("rm.yarn.io/os", random.nextBoolean(), pick("x", "y"));
            case 4 -> new Constraint.AllOf(List.of(constraint(depth - 1), constraint(depth - 1)));
            case 5 -> new Constraint.AnyOf(List.of(constraint(depth - 1), constraint(depth - 1)));
            default ->
                new Cardinality(
                        pick(Scope.values()),
                        pick(
                                new Namespace.Self(),
                                new Namespace.Others(),
                                new Namespace.All(),
                                new Namespace.OfApplication(applications.get(1).id()),
                                new Namespace.OfApplicationsTagged("even")),
                        Set.copyOf(TAGS.subList(random.nextInt(2), 2 + random.nextInt(2))),
                        least,
                        pick(least, least + 1, Integer.MAX_VALUE));
        };
    }

    private boolean holds(Constraint constraint, ApplicationId asker, NodeSpec node) {
        if (constraint instanceof Constraint.AllOf all) {
            return all.parts().stream().allMatch(part -> holds(part, asker, node));
        }
        if (constraint instanceof Constraint.AnyOf any) {
            return any.parts().stream().anyMatch(part -> holds(part, asker, node));
        }
        if (constraint instanceof Constraint.Attribute attribute) {
            return attribute.value().equals(node.attributes().get(attribute.name())) == attribute.equal();
        }
        Cardinality bounds = (Cardinality) constraint;
        return bounds.tags().stream()
                .mapToLong(tag -> live.stream()
                        .filter(other -> other.tags().contains(tag)
                                && isCounted(
                                        bounds.namespace(), asker, other.id().application()))
                        .filter(other -> bounds.scope() == Scope.NODE
                                ? other.node().equals(node.id())
                                : nodes.get(other.node()).rack().equals(node.rack()))
                        .count())
                .allMatch(count -> count >= bounds.least() && count <= bounds.most());
    }

    private boolean isCounted(Namespace namespace, ApplicationId asker, ApplicationId owner) {
        boolean isSecond = owner.equals(applications.get(1).id());
        return switch (namespace.toString().split("/")[0]) {
            case "self" -> owner.equals(asker);
            case "not-self" -> !owner.equals(asker);
            case "app-id" -> isSecond;
            case "app-tag" -> !isSecond;
            default -> true;
        };
    }
}
