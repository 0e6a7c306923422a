package dev.bobbin.scheduler.fair;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bobbin.testkit.TestApplication;
import dev.bobbin.testkit.TestCluster;
import java.util.List;
import org.junit.jupiter.api.Test;

/** As in Hadoop, the root takes the settings and the defaults of any other parent. */
class RootLimitsTest extends FairFixture {
    private List<Integer> heldByTwoQueues(String allocations) {
        TestCluster cluster = cluster(allocations);
        return settled(cluster, greedy(cluster, "a", TASK), greedy(cluster, "b", TASK));
    }

    @Test
    void itsMaximumBindsAllQueuesTogether() {
        assertThat(heldByTwoQueues("<queue name='root'><maxResources>20480 mb, 80 vcores</maxResources></queue>"))
                .containsExactly(10, 10);
        assertThat(heldByTwoQueues("<queue name='root'><maxResources>30%</maxResources></queue>"))
                .containsExactly(15, 15);
    }

    @Test
    void theDefaultMaximumBindsItUnlessItHasItsOwn() {
        String usual = "<queueMaxResourcesDefault>20%</queueMaxResourcesDefault>";

        assertThat(heldByTwoQueues(usual)).containsExactly(10, 10);
        assertThat(heldByTwoQueues(usual + "<queue name='root'><maxResources>100%</maxResources></queue>"))
                .containsExactly(20, 20);
    }

    @Test
    void itsMinimumRaisesItsMaximum() {
        assertThat(
                        heldByTwoQueues(
                                "<queue name='root'><maxResources>10%</maxResources><minResources>40960 mb, 40 vcores</minResources></queue>"))
                .containsExactly(20, 20);
    }

    @Test
    void mastersLeaveRoomWithinItsMaximumAndAWaitNamesIt() {
        TestCluster cluster = cluster("<queue name='root'><maxResources>10%</maxResources></queue>");
        for (int index = 0; index < 20; index++) {
            cluster.submit("ann", "a", TASK);
        }
        assertThat(cluster.settle().queue("root").usage().containers()).isEqualTo(5);

        TestApplication greedy = greedy(cluster, "b", TASK);

        assertThat(settled(cluster, greedy)).containsExactly(5);
        assertThat(cluster.kernel().reports().mostUrgentWait(greedy.id()))
                .map(wait -> wait.refusal().setting())
                .contains("maxResources of queue root");
    }
}
