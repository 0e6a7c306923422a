package dev.bobbin.testkit.conformance;

import static dev.bobbin.testkit.conformance.Check.require;

import dev.bobbin.api.calculator.Calculator;
import dev.bobbin.api.resource.ResourceTypes;
import dev.bobbin.api.resource.Resources;
import dev.bobbin.kernel.policy.PreparedPolicy;
import dev.bobbin.testkit.conformance.CallMonitor.CallMode;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** What a calculator must do, tried on seeded vectors of the configured resource types. */
final class CalculatorChecks {
    static final List<Check> ALL = List.of(
            new Check(Check.STARTS, subject -> subject.start(Calculator.class)),
            new Check("counts nothing as 0 and the whole as 1", on(CalculatorChecks::hasScale)),
            new Check("gives finite shares, even of an empty whole", on(CalculatorChecks::isFinite)),
            new Check("never counts more as less", on(CalculatorChecks::isMonotone)),
            new Check("grants some memory, and no more than a shape", on(CalculatorChecks::grantsWithin)),
            new Check("gives the same answers to the same questions", on(CalculatorChecks::isPure)),
            new Check(MixedWorkload.CLAIM, subject -> MixedWorkload.run(subject, candidate(subject))),
            LeakChecks.memoryOf(subject -> new PreparedPolicy.OfCalculator(CheckCluster.CANDIDATE, create(subject))));

    private static final int SAMPLES = 200;
    private static final double TOLERANCE = 1e-9;

    private final PluginUnderTest subject;
    private final Calculator calculator;
    private final ResourceTypes types;
    private final List<Resources> vectors;

    private CalculatorChecks(PluginUnderTest subject) {
        this.subject = subject;
        calculator = create(subject);
        types = subject.configuration().resourceTypes();
        Random random = new Random(1);
        vectors = Stream.generate(() -> vector(random)).limit(SAMPLES).toList();
    }

    private static Check.Procedure on(Consumer<CalculatorChecks> check) {
        return subject -> check.accept(new CalculatorChecks(subject));
    }

    private static Calculator create(PluginUnderTest subject) {
        return subject.create(Calculator.class, CallMode.NON_BLOCKING);
    }

    private static PreparedPolicy candidate(PluginUnderTest subject) {
        return new PreparedPolicy.OfCalculator(CheckCluster.CANDIDATE, create(subject));
    }

    /** From one small container to ten thousand large nodes. Half lack each custom type. */
    private Resources vector(Random random) {
        long scale = 1L << random.nextInt(21);
        Resources vector = Resources.of(1024 * (1 + random.nextLong(4 * scale)), 1 + random.nextLong(scale));
        for (int type = vector.length(); type < types.size(); type++) {
            vector = vector.with(type, random.nextBoolean() ? 0 : 1 + random.nextLong(scale));
        }
        return vector;
    }

    private String describe(Resources part, Resources whole, double share) {
        return "share gave " + share + " for " + types.format(part) + " of " + types.format(whole);
    }

    private void hasScale() {
        for (Resources whole : vectors) {
            double none = calculator.share(Resources.NONE, whole);
            require(Math.abs(none) <= TOLERANCE, () -> describe(Resources.NONE, whole, none) + ", and not 0.");
            double all = calculator.share(whole, whole);
            require(Math.abs(all - 1) <= TOLERANCE, () -> describe(whole, whole, all) + ", and not 1.");
        }
    }

    private void isFinite() {
        for (Resources part :
                Stream.concat(Stream.of(Resources.NONE), vectors.stream()).toList()) {
            for (Resources whole : List.of(
                    Resources.NONE, Resources.of(part.memory()), Resources.of(0, part.vcores()), vectors.get(0))) {
                double share = calculator.share(part, whole);
                require(Double.isFinite(share) && share >= 0, () -> describe(part, whole, share) + ".");
            }
        }
    }

    private void isMonotone() {
        for (Resources whole : vectors) {
            for (int type = 0; type < types.size(); type++) {
                for (double fraction : new double[] {0, 0.1, 0.5, 0.9}) {
                    Resources part = whole.scale(fraction);
                    Resources more = part.with(type, part.get(type) + (whole.get(type) + 1) / 2);
                    double before = calculator.share(part, whole);
                    double after = calculator.share(more, whole);
                    require(
                            after >= before - TOLERANCE,
                            () -> describe(part, whole, before) + ", but " + after + " for " + types.format(more)
                                    + ".");
                }
            }
        }
    }

    private void grantsWithin() {
        for (Resources shape : vectors) {
            Resources granted = calculator.granted(shape);
            require(
                    granted.fitsIn(shape) && granted.memory() > 0 && granted.equals(granted.max(Resources.NONE)),
                    () -> "granted gave " + types.format(granted) + " for the shape " + types.format(shape) + ".");
        }
    }

    private void isPure() {
        Map<String, Object> first = answers(calculator, vectors);
        List<Resources> backwards = new ArrayList<>(vectors);
        Collections.reverse(backwards);
        for (Calculator other : List.of(calculator, create(subject))) {
            answers(other, backwards)
                    .forEach((question, answer) -> require(
                            answer.equals(first.get(question)),
                            () -> question + " was " + first.get(question) + ", and later " + answer + "."));
        }
    }

    private Map<String, Object> answers(Calculator asked, List<Resources> parts) {
        Map<String, Object> answers = new LinkedHashMap<>();
        types.all().forEach(type -> answers.put("enforces(" + type.name() + ")", asked.enforces(type)));
        for (Resources part : parts) {
            Resources whole = part.plus(vectors.get(0));
            answers.put("The share of " + types.format(part) + " in " + types.format(whole), asked.share(part, whole));
            answers.put("What is granted for " + types.format(part), asked.granted(part));
        }
        return answers;
    }
}
