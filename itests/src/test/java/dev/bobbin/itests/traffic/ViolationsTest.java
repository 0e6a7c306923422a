package dev.bobbin.itests.traffic;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.apache.hadoop.yarn.proto.YarnProtos.ApplicationAttemptIdProto;
import org.apache.hadoop.yarn.proto.YarnProtos.ContainerIdProto;
import org.apache.hadoop.yarn.proto.YarnProtos.ContainerProto;
import org.apache.hadoop.yarn.proto.YarnProtos.ContainerStatusProto;
import org.apache.hadoop.yarn.proto.YarnServerCommonServiceProtos.NodeHeartbeatResponseProto;
import org.apache.hadoop.yarn.proto.YarnServerCommonServiceProtos.RegisterNodeManagerResponseProto;
import org.apache.hadoop.yarn.proto.YarnServiceProtos.AllocateResponseProto;
import org.junit.jupiter.api.Test;

/** The checks of the benchmark and the soak, on replies that no sound ResourceManager gives. */
class ViolationsTest {
    private static final Size HALF = new Size(1024, 64, 0);
    private static final ApplicationAttemptIdProto ATTEMPT = ApplicationAttemptIdProto.getDefaultInstance();

    private SimulatedNode node;
    private Holdings holdings;

    ViolationsTest() {
        follow(Plan.ofNodes(1));
    }

    private void follow(Plan plan) {
        node = new SimulatedNode(plan, 0);
        node.accept(
                RegisterNodeManagerResponseProto.newBuilder().setRmIdentifier(1).build());
        holdings = new Holdings(plan, ATTEMPT, List.of(HALF), Map.of(node.id().getHost(), node), new Random(1));
    }

    private static ContainerIdProto id(long number) {
        return ContainerIdProto.newBuilder()
                .setAppAttemptId(ATTEMPT)
                .setId(number)
                .build();
    }

    private void grant(long number) throws IOException {
        holdings.accept(AllocateResponseProto.newBuilder()
                .addAllocatedContainers(ContainerProto.newBuilder()
                        .setId(id(number))
                        .setNodeId(node.id())
                        .setResource(HALF.toProto()))
                .build());
    }

    private void complete(long number) throws IOException {
        holdings.accept(AllocateResponseProto.newBuilder()
                .addCompletedContainerStatuses(ContainerStatusProto.newBuilder().setContainerId(id(number)))
                .build());
    }

    @Test
    void roomIsFreeOnlyOnceTheNodeHasSaidSo() throws IOException {
        grant(1);
        grant(2);
        node.heartbeat(System.nanoTime());
        grant(3);
        grant(4);

        assertThatThrownBy(() -> grant(5)).hasMessageContaining("overfilled");
    }

    @Test
    void anIdIsNotRepeatedWithinAnEpochEvenAfterItsEnd() throws IOException {
        grant(1);
        node.heartbeat(System.nanoTime());
        complete(1);
        complete(1);
        assertThat(holdings.count(0)).isZero();
        grant((1L << 40) + 1);

        assertThatThrownBy(() -> grant(1)).hasMessageContaining("granted twice");
    }

    @Test
    void aRunningContainerIsNeitherEndedNorKilled() throws IOException {
        grant(1);

        assertThatThrownBy(() -> complete(1)).hasMessageContaining("is lost");
        assertThatThrownBy(() -> node.accept(NodeHeartbeatResponseProto.newBuilder()
                        .addContainersToCleanup(id(1))
                        .build()))
                .hasMessageContaining("told to kill");
    }

    @Test
    void containersThatAreToBeApartShareNoNode() throws IOException {
        follow(Plan.ofNodes(1).with(Plan.Trait.APART));
        grant(1);

        assertThatThrownBy(() -> grant(2)).hasMessageContaining("apart");
    }

    @Test
    void aMastersSizesAddUpToThoseOfThePlan() {
        for (int sizes : List.of(8, 300, 3000)) {
            Plan plan = Plan.ofNodes(1).withSizes(sizes);
            assertThat(IntStream.range(0, plan.masters())
                            .boxed()
                            .flatMap(master -> Size.ofMaster(plan, master).stream())
                            .distinct())
                    .hasSize(sizes);
        }
    }
}
