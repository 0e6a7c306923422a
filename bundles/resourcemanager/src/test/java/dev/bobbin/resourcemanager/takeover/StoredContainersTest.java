package dev.bobbin.resourcemanager.takeover;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.bobbin.api.cluster.ApplicationId;
import dev.bobbin.api.cluster.ContainerId;
import dev.bobbin.api.cluster.NodeId;
import dev.bobbin.api.resource.ResourceTypes;
import dev.bobbin.api.resource.Resources;
import dev.bobbin.cluster.recovery.EndedApplication;
import dev.bobbin.cluster.recovery.LiveApplication;
import dev.bobbin.cluster.report.EndedContainer;
import dev.bobbin.cluster.report.EndedContainers;
import dev.bobbin.daemon.store.Codec;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;

/** Ended containers in the records of applications, and the records from before they had any. */
class StoredContainersTest {
    private final Codec codec = new Codec(() -> ResourceTypes.DEFAULT);

    @Test
    void theyAreReadAsTheyWereWritten() throws IOException {
        EndedContainer preempted = new EndedContainer(
                ContainerId.parse("container_1_0002_01_000001"),
                new NodeId("host", 1),
                Resources.of(1024, 1),
                true,
                3,
                4,
                EndedContainer.Outcome.PREEMPTED,
                -102,
                "why",
                Optional.of(new ApplicationId(1, 3)));
        EndedContainers ended = new EndedContainers(List.of(preempted), Map.of(preempted.outcome(), 7L), true);

        assertThat(codec.decode(codec.encode(ended), EndedContainers.class)).isEqualTo(ended);
    }

    @Test
    void aRecordOfAnEarlierFormatHasNone() throws IOException {
        LiveApplication live = Records.state(1, "job", 5).live().get(0);
        EndedApplication ended = Records.endedAt(5);

        assertThat(codec.decode(asInFormatThree(live), LiveApplication.class).endedContainers())
                .isEmpty();
        assertThat(codec.decode(asInFormatThree(ended), EndedApplication.class).endedContainers())
                .isEmpty();
    }

    private byte[] asInFormatThree(Object record) throws IOException {
        ObjectMapper mapper = new ObjectMapper();
        ObjectNode fields = (ObjectNode) mapper.readTree(codec.encode(record));
        assertThat(fields.remove("endedContainers")).isNotNull();
        return mapper.writeValueAsBytes(fields);
    }
}
