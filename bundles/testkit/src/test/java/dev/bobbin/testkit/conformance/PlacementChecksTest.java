package dev.bobbin.testkit.conformance;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.bobbin.api.placement.PlacementHandler;
import dev.bobbin.api.placement.PlacementHandler.Solution;
import dev.bobbin.api.placement.PlacementProblem;
import dev.bobbin.api.scheduler.Proposal;
import dev.bobbin.api.view.AskView;
import java.util.Collections;
import java.util.function.Function;
import org.junit.jupiter.api.Test;

class PlacementChecksTest {
    private static Verdict check(Function<PlacementProblem, Solution> logic) throws Exception {
        return Conformance.check(FixedPlugin.of(new PlacementHandler() {
            @Override
            public Solution solve(PlacementProblem problem) {
                return logic.apply(problem);
            }
        }));
    }

    @Test
    void theDefaultPasses() throws Exception {
        assertThat(check(new PlacementHandler() {}::solve).findings())
                .extracting(Verdict.Finding::result)
                .containsOnly(Verdict.Result.PASSED);
    }

    @Test
    void placingNothingFails() {
        assertThatThrownBy(() -> check(problem -> Solution.NONE).requireSound()).hasMessageContaining("placed nothing");
    }

    @Test
    void overlookingItsOwnPlacementsFails() {
        assertThatThrownBy(() -> check(problem -> {
                            AskView ask = problem.requests().get(0).ask();
                            return Solution.of(Collections.nCopies(
                                    ask.count(),
                                    new Proposal.Placement(
                                            ask, problem.candidates(ask).findFirst())));
                        })
                        .requireSound())
                .hasMessageContaining("no candidate");
    }

    @Test
    void placingPartOfAGangFails() {
        assertThatThrownBy(() -> check(problem -> {
                            AskView ask = problem.requests().get(0).ask();
                            problem.candidates(ask).findFirst().ifPresent(node -> problem.assume(ask, node));
                            return Solution.of(problem.assumed());
                        })
                        .requireSound())
                .hasMessageContaining("1 of a gang's 5");
    }
}
