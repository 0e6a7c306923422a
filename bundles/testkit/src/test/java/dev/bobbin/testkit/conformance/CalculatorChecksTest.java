package dev.bobbin.testkit.conformance;

import static dev.bobbin.testkit.conformance.Verdicts.failures;
import static org.assertj.core.api.Assertions.assertThat;

import dev.bobbin.api.calculator.Calculator;
import dev.bobbin.api.plugin.Plugin;
import dev.bobbin.api.resource.ResourceType;
import dev.bobbin.api.resource.Resources;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BiFunction;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;

class CalculatorChecksTest {
    private record Scripted(BiFunction<Resources, Resources, Double> shares, UnaryOperator<Resources> grants)
            implements Calculator {
        @Override
        public boolean enforces(ResourceType type) {
            return true;
        }

        @Override
        public double share(Resources part, Resources whole) {
            return shares.apply(part, whole);
        }

        @Override
        public Resources granted(Resources shape) {
            return grants.apply(shape);
        }
    }

    private static Plugin<?> sharing(BiFunction<Resources, Resources, Double> shares) {
        return FixedPlugin.of(new Scripted(shares, shape -> shape));
    }

    @Test
    void aSoundOnePasses() throws Exception {
        Verdicts.passesEveryCheck(sharing(Resources::dominantShareOf));
    }

    @Test
    void percentagesFail() throws Exception {
        assertThat(failures(sharing((part, whole) -> 100 * part.dominantShareOf(whole))))
                .contains("share gave 100.0", "and not 1");
    }

    @Test
    void dividingByAnEmptyWholeFails() throws Exception {
        assertThat(failures(sharing((part, whole) -> (double) part.memory() / whole.memory())))
                .startsWith("gives finite shares, even of an empty whole: share gave NaN");
    }

    @Test
    void countingMoreAsLessFails() throws Exception {
        assertThat(failures(sharing((part, whole) -> {
                    double share = part.dominantShareOf(whole);
                    return share > 1 ? 1 / share : share;
                })))
                .startsWith("never counts more as less");
    }

    @Test
    void grantingMoreThanWasChargedFails() throws Exception {
        assertThat(failures(FixedPlugin.of(new Scripted(Resources::dominantShareOf, shape -> shape.scale(2)))))
                .startsWith("grants some memory, and no more than a shape: granted gave");
    }

    @Test
    void aMemoryOfEarlierCallsFails() throws Exception {
        AtomicInteger calls = new AtomicInteger();
        assertThat(failures(FixedPlugin.of(new Scripted(
                        Resources::dominantShareOf,
                        shape -> shape.with(Resources.VCORES, calls.incrementAndGet() % 2)))))
                .startsWith("gives the same answers to the same questions: What is granted for");
    }
}
