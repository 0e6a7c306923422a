package dev.bobbin.resourcemanager.recovery;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.bobbin.api.resource.ResourceTypes;
import dev.bobbin.cluster.protocol.Submission;
import java.io.IOException;
import org.junit.jupiter.api.Test;

class StoredSubmissionTest {
    /** As formats 1 and 2 have it. */
    private static final String UNAMENDED = """
            {"id":{"cluster":7,"sequence":1},
             "ownership":{"owner":{"name":"ann","groups":[]},"viewers":{"users":[],"groups":[]},"modifiers":{"users":[],"groups":[]}},
             "name":"count","type":"YARN","queue":"etl","priority":null,"tags":["a"],"master":[],"partition":null,
             "retries":{"maxAttempts":0,"failureWindow":null,"keepContainers":false},"lifetime":null,"payload":""}""";

    @Test
    void oneFromBeforeAdmissionPoliciesHasNoAmendments() throws IOException {
        Submission read =
                ApplicationStore.codec(() -> ResourceTypes.DEFAULT).decode(UNAMENDED.getBytes(UTF_8), Submission.class);

        assertThat(read.queue()).isEqualTo("etl");
        assertThat(read.amendments()).isEmpty();
    }
}
