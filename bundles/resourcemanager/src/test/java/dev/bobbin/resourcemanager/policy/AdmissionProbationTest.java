package dev.bobbin.resourcemanager.policy;

import static dev.bobbin.api.plugin.PluginKind.ADMISSION;
import static org.assertj.core.api.Assertions.assertThat;

import dev.bobbin.api.admission.AdmissionPlugin;
import dev.bobbin.api.admission.AdmissionPolicy;
import dev.bobbin.api.admission.Decision;
import dev.bobbin.api.admission.SubmissionView;
import dev.bobbin.api.cluster.ApplicationId;
import dev.bobbin.api.plugin.Harm;
import dev.bobbin.api.plugin.PluginContext;
import dev.bobbin.cluster.harm.Finding;
import dev.bobbin.kernel.protocol.KernelException;
import dev.bobbin.resourcemanager.history.PolicyEvent.Subject;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class AdmissionProbationTest extends LoadedPoliciesFixture {
    /** Admits only to one queue. */
    private record Gate(String name, String queue, Map<Harm, String> declaredHarms)
            implements AdmissionPlugin, AdmissionPolicy {
        @Override
        public AdmissionPolicy create(PluginContext context) {
            return this;
        }

        @Override
        public Decision admit(SubmissionView submission) {
            return submission.queue().equals(queue) ? Decision.accept() : Decision.refuse("not here.");
        }
    }

    @BeforeEach
    void start() throws IOException {
        host.add(new Gate("only-a", "a", Map.of()), "1");
        host.add(new Gate("shut", "", Map.of()), "1");
        host.add(new Gate("freeze", "", Map.of(Harm.REFUSAL, "takes nothing until Monday")), "1");
        restart();
    }

    /** One a second, from the users in turn. Returns how many were admitted. */
    private int submit(int count, String queue, String... users) {
        int admitted = 0;
        for (int each = 0; each < count; each++) {
            admitted += isAdmitted(users[each % users.length], queue) ? 1 : 0;
            elapse(1);
        }
        return admitted;
    }

    private boolean isAdmitted(String user, String queue) {
        try {
            policies.admit(submission(new ApplicationId(1, 1), user, queue));
            return true;
        } catch (KernelException refusal) {
            return false;
        }
    }

    private List<String> chain() {
        return policies.status().admission().stream().map(Subject::name).toList();
    }

    private void proveOnlyA() {
        policies.use(ADMISSION, "only-a", ANN);
        elapse(2 * PROBATION_SECONDS);
        assertThat(onProbation()).containsExactly("admission only-a 0");
        submit(10, "a", "ann");
        assertThat(onProbation()).isEmpty();
    }

    @Test
    void oneThatRefusesAllThatTheProvenOneTakesIsRolledBackForGood() throws IOException {
        proveOnlyA();
        configureAlso(Map.of("bobbin.policy.admission", "shut"));
        policies.refresh(ANN);

        assertThat(submit(20, "a", "ann", "bob")).isEqualTo(8);

        assertThat(lastEvent().cause()).contains("shut did harm on probation", "refused the last 12 submissions");
        policies.refresh(ANN);
        restart();
        assertThat(chain()).containsExactly("only-a");
        assertThat(onProbation()).isEmpty();
    }

    @Test
    void aRestartBeginsItAgainWithTheSameWayBack() throws IOException {
        proveOnlyA();
        policies.use(ADMISSION, "shut", ANN);
        submit(5, "a", "ann", "bob");

        restart();
        assertThat(onProbation()).containsExactly("admission shut 40");
        assertThat(submit(11, "a", "ann", "bob")).isZero();
        assertThat(chain()).containsExactly("shut");

        submit(9, "a", "ann", "bob");

        assertThat(chain()).containsExactly("only-a");
    }

    @Test
    void notIfTheProvenOneRefusesThemToo() {
        proveOnlyA();
        policies.use(ADMISSION, "shut", ANN);

        submit(30, "b", "ann", "bob");

        assertThat(chain()).containsExactly("shut");
    }

    @Test
    void oneUserCannotBringARollbackAbout() {
        policies.use(ADMISSION, "only-a", ANN);

        assertThat(submit(60, "b", "eve")).isZero();

        assertThat(report().harms()).extracting(Finding::harm).containsExactly(Harm.REFUSAL);
    }

    @Test
    void norCanSeveralOnceItHasAdmittedAnything() {
        policies.use(ADMISSION, "only-a", ANN);
        submit(1, "a", "ann");

        assertThat(submit(60, "b", "eve", "mallory")).isZero();
    }

    @Test
    void aDeclarationOrAnAcceptanceExcusesOnlyItsOwnPolicy() {
        policies.use(ADMISSION, "freeze", ANN);
        assertThat(submit(30, "a", "ann", "bob")).isZero();
        policies.use(ADMISSION, "only-a", Set.of(Harm.REFUSAL), ANN);
        assertThat(submit(30, "b", "ann", "bob")).isZero();
        assertThat(report().harms()).isEmpty();

        policies.use(ADMISSION, "shut,freeze", ANN);
        submit(20, "a", "ann", "bob");

        assertThat(chain()).isEmpty();
    }

    @Test
    void whatAStartFindsConfiguredIsNeverRemoved() throws IOException {
        configureAlso(Map.of("bobbin.policy.admission", "shut"));
        restart();

        assertThat(submit(30, "a", "ann", "bob")).isZero();
    }
}
