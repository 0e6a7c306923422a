package dev.bobbin.web.rm.server;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bobbin.api.admission.AdmissionPlugin;
import dev.bobbin.api.admission.AdmissionPolicy;
import dev.bobbin.api.admission.Amendment;
import dev.bobbin.api.admission.Decision;
import dev.bobbin.api.cluster.ApplicationId;
import dev.bobbin.api.plugin.PluginContext;
import dev.bobbin.testkit.TestCluster;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Admission policies over HTTP: the calls of the console's buttons, and submissions. */
class RestAdmissionTest {
    private static final String APPS = "/ws/v1/cluster/apps";
    private static final String AUTHORIZATION = "Authorization";

    private static final class NoEve implements AdmissionPlugin {
        @Override
        public String name() {
            return "no-eve";
        }

        @Override
        public AdmissionPolicy create(PluginContext context) {
            return submission -> submission.user().name().equals("eve")
                    ? Decision.refuse("ask for an account.")
                    : Decision.amend("it is billed.", new Amendment.AddTag("billed"));
        }
    }

    private static HttpResponse<String> submit(ServedManager manager, String user) throws Exception {
        return manager.http.send(
                "POST", APPS, "{\"application-id\": \"application_2_0001\"}", AUTHORIZATION, manager.bearer(user));
    }

    private static void use(ServedManager manager, String chain) throws Exception {
        HttpResponse<String> reply = manager.http.send(
                "PUT",
                "/api/v1/policies/admission?reason=",
                "{\"name\": \"" + chain + "\"}",
                AUTHORIZATION,
                manager.administrator());
        assertThat(reply.statusCode()).as(reply.body()).isEqualTo(200);
    }

    @Test
    void aPolicyThatIsAddedRefusesAndAmendsUntilItIsDropped(@TempDir Path conf) throws Exception {
        try (ServedManager manager =
                new ServedManager(conf, TestCluster.in(conf, Map.of()), new FakeHadoop(), Map.of(), new NoEve())) {
            use(manager, "no-eve");
            assertThat(manager.http.json("/api/v1/policies").path("admission")).hasToString("[\"no-eve\"]");
            assertThat(manager.http.json("/api/v1/plugins"))
                    .anyMatch(plugin -> plugin.path("name").asText().equals("no-eve")
                            && plugin.path("inForce").asBoolean());

            HttpResponse<String> refusal = submit(manager, "eve");
            assertThat(refusal.statusCode()).isEqualTo(403);
            assertThat(refusal.body()).contains("no-eve refused", "ask for an account.");
            assertThat(manager.audit()).anyMatch(line -> line.contains("ask for an account."));
            assertThat(submit(manager, "ann").statusCode()).isEqualTo(202);
            assertThat(manager.http.get(APPS + "/" + new ApplicationId(2, 2)).body())
                    .contains("\"billed\"", "no-eve amended it: it is billed.");

            use(manager, "none");
            assertThat(submit(manager, "eve").statusCode()).isEqualTo(202);
        }
    }
}
