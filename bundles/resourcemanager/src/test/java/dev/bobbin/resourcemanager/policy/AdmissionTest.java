package dev.bobbin.resourcemanager.policy;

import static dev.bobbin.api.plugin.PluginKind.ADMISSION;
import static dev.bobbin.api.plugin.PluginKind.RANKER;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.bobbin.api.admission.AdmissionPlugin;
import dev.bobbin.api.admission.AdmissionPolicy;
import dev.bobbin.api.admission.Amendment;
import dev.bobbin.api.admission.Decision;
import dev.bobbin.api.cluster.ApplicationId;
import dev.bobbin.api.plugin.PluginContext;
import dev.bobbin.api.queue.User;
import dev.bobbin.api.settings.ConfigurationException;
import dev.bobbin.cluster.protocol.Ownership;
import dev.bobbin.cluster.protocol.Payload;
import dev.bobbin.cluster.protocol.Submission;
import dev.bobbin.kernel.protocol.KernelException;
import dev.bobbin.resourcemanager.history.PolicyEvent.Action;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class AdmissionTest extends PoliciesFixture {
    private static final String SETTING = "bobbin.policy.admission";

    private record Offered(String name, Function<PluginContext, AdmissionPolicy> factory) implements AdmissionPlugin {
        @Override
        public AdmissionPolicy create(PluginContext context) {
            return factory.apply(context);
        }
    }

    /** Each leaves its mark at the end of the queue's name. */
    private void offer(String name, String version) {
        host.add(
                new Offered(name, context -> {
                    context.settings().text(name + ".fault").ifPresent(fault -> {
                        throw new ConfigurationException(fault);
                    });
                    return seen -> Decision.amend("marked", new Amendment.SetQueue(seen.queue() + name + version));
                }),
                version);
    }

    @BeforeEach
    void offerAdmission() {
        offer("a", "1");
        offer("b", "1");
    }

    private Submission admit(String name) {
        return policies.admit(new Submission(
                new ApplicationId(1, 1),
                Ownership.of(User.named("ann")),
                name,
                "YARN",
                ">",
                OptionalInt.empty(),
                Set.of(),
                List.of(),
                Optional.empty(),
                Submission.Retries.DEFAULT,
                Optional.empty(),
                Payload.EMPTY));
    }

    private String marks() {
        return admit("plain").queue();
    }

    @Test
    void eachSeesWhatThoseBeforeItHaveAmendedAndARefusalEndsIt() throws IOException {
        host.add(new Offered("no", context -> seen -> Decision.refuse("not " + seen.queue())), "1");
        restart();
        assertThat(marks()).isEqualTo(">");

        assertThat(policies.use(ADMISSION, "b, a", ANN))
                .extracting(PolicySwap::name, PolicySwap::version, PolicySwap::previous)
                .containsExactly("b,a", "1,1", "none");
        assertThat(marks()).isEqualTo(">b1a1");
        assertThat(admit("plain").amendments())
                .contains("The admission policy b amended it: marked\nThe admission policy a amended it: marked");

        assertThat(policies.use(ADMISSION, "a,no", ANN).warnings())
                .singleElement()
                .asString()
                .contains("b is not in");
        assertThatThrownBy(this::marks).isInstanceOf(KernelException.class).hasMessageEndingWith("not >a1");
    }

    @Test
    void aListWithAFaultChangesNothing() throws IOException {
        configure(Map.of(SETTING, "a", "b.fault", "no file"));
        restart();

        Map.of("a,a", "named twice", "a,c", "called c", "a,b", "no file", "", "is called")
                .forEach((list, cause) -> assertThatThrownBy(() -> policies.use(ADMISSION, list, ANN))
                        .hasMessageContaining(cause));
        configure(Map.of(SETTING, "c"));
        assertThatThrownBy(() -> policies.refresh(ANN)).hasMessageContaining(SETTING);
        assertThatThrownBy(() -> policies.remove("a", ANN)).hasMessageContaining("in force");

        assertThat(marks()).isEqualTo(">a1");
    }

    @Test
    void theLaterOfTheCommandAndTheSettingWins() throws IOException {
        configure(Map.of(SETTING, "a"));
        restart();
        policies.use(ADMISSION, "none", ANN);
        assertThat(policies.refresh(ANN).swaps()).isEmpty();
        restart();
        assertThat(marks()).isEqualTo(">");

        configure(Map.of(SETTING, "a,b"));
        assertThat(policies.trials().previewRefresh().swaps()).hasSize(1);
        assertThat(policies.refresh(ANN).swaps()).extracting(PolicySwap::name).containsExactly("a,b");
        restart();
        assertThat(marks()).isEqualTo(">a1b1");
    }

    @Test
    void anUpgradeKeepsItsPlaceAndIsRolledBackAfterARestart() throws IOException {
        restart();
        policies.use(ADMISSION, "a,b", ANN);
        host.arrives = () -> offer("a", "2");
        policies.install(InputStream.nullInputStream(), ANN);
        assertThat(marks()).isEqualTo(">a2b1");

        restart();
        policies.rollback(Optional.empty(), ANN);
        assertThat(marks()).isEqualTo(">a1b1");

        policies.use(RANKER, "pack", ANN);
        policies.rollback(Optional.empty(), ANN);
        assertThat(marks()).isEqualTo(">a1b1");
        policies.rollback(Optional.of(ADMISSION), ANN);
        assertThat(marks()).isEqualTo(">a2b1");
        assertThat(policies.history(100))
                .filteredOn(event -> event.subject().kind().equals("admission"))
                .extracting(
                        event -> event.action().label() + " " + event.subject().origin())
                .containsExactly(
                        "use a@1,b@1", "upgrade a@2,b@1", "start a@2,b@1", "rollback a@1,b@1", "rollback a@2,b@1");
    }

    @Test
    void oneThatThrowsOrHangsRefusesThatSubmissionAndStaysInForce() throws IOException {
        CompletableFuture<Decision> late = new CompletableFuture<>();
        host.add(
                new Offered("frail", context -> seen -> switch (seen.name()) {
                    case "throws" -> throw new IllegalStateException("no database");
                    case "null" -> null;
                    case "hangs" -> late.join();
                    default -> Decision.refuse("still here");
                }),
                "1");
        configure(Map.of(SETTING, "frail", "bobbin.policy.timeout-ms", "1000"));
        restart();

        Map.of("throws", "no database", "null", "returned null", "hangs", "did not return")
                .forEach((name, cause) -> {
                    assertThatThrownBy(() -> admit(name))
                            .isInstanceOf(KernelException.class)
                            .hasMessageContaining("has failed");
                    assertThat(policies.status().admissionFailures())
                            .singleElement()
                            .asString()
                            .contains(cause);
                });
        late.complete(Decision.accept());

        assertThatThrownBy(this::marks).hasMessageEndingWith("still here");
        assertThat(policies.history(100))
                .filteredOn(event -> event.action() == Action.FAULT)
                .hasSize(1);
    }

    @Test
    void oneThatNoLongerStartsRefusesEverythingUntilItIsMended() throws IOException {
        restart();
        policies.use(ADMISSION, "a", ANN);
        configure(Map.of("a.fault", "no file"));

        restart();
        assertThat(warnings).anyMatch(warning -> warning.contains("Every submission is refused"));
        assertThatThrownBy(this::marks).hasMessageContaining("did not start");

        configure(Map.of());
        policies.refresh(ANN);
        assertThat(marks()).isEqualTo(">a1");
        assertThat(policies.status().admissionFailures()).isEmpty();
    }
}
