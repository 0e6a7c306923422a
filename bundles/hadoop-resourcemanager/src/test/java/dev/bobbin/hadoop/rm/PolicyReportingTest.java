package dev.bobbin.hadoop.rm;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;
import static org.awaitility.Awaitility.await;

import dev.bobbin.api.queue.Applicant;
import dev.bobbin.api.queue.LocalityDelay;
import dev.bobbin.api.queue.QueueCatalogue;
import dev.bobbin.api.queue.QueueChoice;
import dev.bobbin.api.queue.QueuePlan;
import dev.bobbin.api.queue.QueueRules;
import dev.bobbin.api.queue.QueueSpec;
import dev.bobbin.api.resource.ResourceTypes;
import dev.bobbin.api.scheduler.Proposal;
import dev.bobbin.api.scheduler.Scheduler;
import dev.bobbin.api.view.ContainerView;
import dev.bobbin.api.view.Entitlement;
import dev.bobbin.api.view.PartitionView;
import dev.bobbin.api.view.QueueView;
import dev.bobbin.kernel.policy.PreparedPolicy;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.hadoop.yarn.api.protocolrecords.AllocateRequest;
import org.apache.hadoop.yarn.api.protocolrecords.RegisterApplicationMasterRequest;
import org.apache.hadoop.yarn.api.records.Container;
import org.apache.hadoop.yarn.api.records.PreemptionContainer;
import org.apache.hadoop.yarn.api.records.PreemptionContract;
import org.apache.hadoop.yarn.api.records.PreemptionMessage;
import org.apache.hadoop.yarn.api.records.QueueInfo;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What clients and masters hear of a scheduler's queues and decisions. */
class PolicyReportingTest {
    private ServedCluster cluster;

    @BeforeEach
    void start(@TempDir Path directory) throws IOException {
        cluster = new ServedCluster(directory, Map.of());
        cluster.node();
    }

    @AfterEach
    void stop() throws Exception {
        cluster.close();
    }

    @Test
    void capacitiesAreFractionsOfTheParent() throws Exception {
        QueueSpec root = QueueSpec.parent(
                "root",
                List.of(
                        QueueSpec.parent("root.a", List.of(QueueSpec.leaf("root.a.x"), QueueSpec.leaf("root.a.b"))),
                        QueueSpec.parent("root.c", List.of(QueueSpec.leaf("root.c.x")))));
        adopt(
                new Scheduler() {},
                Optional.of(new QueuePlan(
                        root,
                        new EqualShares(),
                        ResourceTypes.DEFAULT.minimum(),
                        LocalityDelay.NONE,
                        Optional.empty())));

        assertThat(cluster.client.getAllQueues())
                .extracting(QueueInfo::getQueuePath, QueueInfo::getCapacity)
                .containsExactly(
                        tuple("root.a", 0.5f),
                        tuple("root.a.x", 0.5f),
                        tuple("root.a.b", 0.5f),
                        tuple("root.c", 0.5f),
                        tuple("root.c.x", 1f));
        var context = cluster.application();
        context.setQueue("root.c.x");
        context.setUnmanagedAM(true);
        cluster.client.submitApplication(context);
        assertThat(cluster.client.getAllQueues())
                .extracting(queue -> queue.getQueueStatistics().getNumAppsPending())
                .containsExactly(0L, 0L, 0L, 1L, 1L);
        assertThat(cluster.client.getRootQueueInfos()).hasSize(2);
        assertThat(cluster.client.getQueueInfo("b").getQueuePath()).isEqualTo("root.a.b");
        assertThat(cluster.client.getQueueInfo("c.x").getQueuePath()).isEqualTo("root.c.x");
        assertThat(cluster.client.getQueueInfo("x")).isNull();
    }

    @Test
    void aWarningArrivesAsANegotiableContract() throws Exception {
        adopt(
                new Scheduler() {
                    @Override
                    public List<Proposal> review(PartitionView partition) {
                        List<ContainerView> victims =
                                List.copyOf(partition.nodes().iterator().next().containers());
                        return partition.leaves().get(0).applications().stream()
                                .flatMap(application -> application.asks().stream())
                                .flatMap(ask -> Collections.<Proposal>nCopies(
                                        ask.count(), new Proposal.Preempt(victims, ask, Duration.ofHours(1)))
                                        .stream())
                                .toList();
                    }
                },
                Optional.empty());
        var master = cluster.master();
        master.registerApplicationMaster(RegisterApplicationMasterRequest.newInstance("", 0, ""));
        List<Container> held =
                new ArrayList<>(master.allocate(MasterProtocolTest.ask(0, 8)).getAllocatedContainers());
        var claimant = cluster.master(cluster.submitUnmanaged());
        claimant.registerApplicationMaster(RegisterApplicationMasterRequest.newInstance("", 0, ""));
        claimant.allocate(MasterProtocolTest.ask(0, 8));
        AtomicInteger responseId = new AtomicInteger(1);
        Callable<PreemptionMessage> heartbeat = () -> {
            var response =
                    master.allocate(AllocateRequest.newInstance(responseId.getAndIncrement(), 0, null, null, null));
            held.addAll(response.getAllocatedContainers());
            return response.getPreemptionMessage();
        };

        PreemptionContract contract = await().until(
                        heartbeat,
                        message -> message != null
                                && message.getContract().getContainers().size() == 8)
                .getContract();

        assertThat(contract.getContainers())
                .extracting(PreemptionContainer::getId)
                .containsExactlyInAnyOrderElementsOf(
                        held.stream().map(Container::getId).toList());
        assertThat(contract.getResourceRequest())
                .singleElement()
                .matches(request -> request.getResourceRequest().getNumContainers() == 8);
    }

    private void adopt(Scheduler scheduler, Optional<QueuePlan> plan) {
        cluster.kernel.run(kernel -> kernel.policies().adopt(new PreparedPolicy.OfScheduler("test", scheduler, plan)));
    }

    private static final class EqualShares implements QueueRules {
        @Override
        public QueueChoice choose(Applicant applicant, QueueCatalogue queues) {
            return new QueueChoice.Existing(applicant.queue());
        }

        @Override
        public List<Entitlement> divide(QueueView parent, List<String> children) {
            Entitlement whole = parent.entitlement();
            return Collections.nCopies(
                    children.size(),
                    new Entitlement(whole.guarantee().scale(1.0 / children.size()), whole.maximum(), 1));
        }
    }
}
