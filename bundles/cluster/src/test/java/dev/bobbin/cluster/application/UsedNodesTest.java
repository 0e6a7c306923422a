package dev.bobbin.cluster.application;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bobbin.api.cluster.NodeId;
import dev.bobbin.api.resource.Resources;
import dev.bobbin.kernel.protocol.NodeSpec;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;

class UsedNodesTest {
    @Test
    void hasTheLatestSpecOfEachNodeInTheOrderOfFirstUse() {
        Random random = new Random(1);
        UsedNodes used = new UsedNodes();
        Map<NodeId, NodeSpec> expected = new LinkedHashMap<>();

        for (int step = 0; step < 5000; step++) {
            NodeId id = new NodeId("host" + random.nextInt(1000), random.nextInt(2));
            assertThat(used.include(id)).isEqualTo(expected.containsKey(id));
            NodeSpec spec = new NodeSpec(id, step, "/rack", "", Resources.NONE, "");
            used.add(spec);
            expected.put(id, spec);
        }

        assertThat(used.all()).isEqualTo(List.copyOf(expected.values()));
    }
}
