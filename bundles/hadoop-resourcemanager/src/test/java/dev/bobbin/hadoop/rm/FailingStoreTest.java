package dev.bobbin.hadoop.rm;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.bobbin.daemon.store.Store;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.hadoop.security.UserGroupInformation;
import org.apache.hadoop.yarn.api.ApplicationClientProtocol;
import org.apache.hadoop.yarn.api.ApplicationMasterProtocol;
import org.apache.hadoop.yarn.api.protocolrecords.AllocateRequest;
import org.apache.hadoop.yarn.api.protocolrecords.FinishApplicationMasterRequest;
import org.apache.hadoop.yarn.api.protocolrecords.RegisterApplicationMasterRequest;
import org.apache.hadoop.yarn.api.protocolrecords.SubmitApplicationRequest;
import org.apache.hadoop.yarn.api.protocolrecords.UpdateApplicationTimeoutsRequest;
import org.apache.hadoop.yarn.api.records.ApplicationId;
import org.apache.hadoop.yarn.api.records.ApplicationSubmissionContext;
import org.apache.hadoop.yarn.api.records.ApplicationTimeoutType;
import org.apache.hadoop.yarn.api.records.Container;
import org.apache.hadoop.yarn.api.records.FinalApplicationStatus;
import org.apache.hadoop.yarn.api.records.Priority;
import org.apache.hadoop.yarn.api.records.YarnApplicationAttemptState;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The servers over a store that cannot be written for a while, or whose lease lapses. */
class FailingStoreTest {
    private static final RegisterApplicationMasterRequest REGISTER =
            RegisterApplicationMasterRequest.newInstance("here", 7, "");

    private final FailingStore store = new FailingStore();
    private ServedCluster cluster;

    private static final class FailingStore implements Store {
        final SortedMap<String, byte[]> entries = new ConcurrentSkipListMap<>();
        final AtomicInteger failedCommits = new AtomicInteger();

        /** How many times the launcher has asked for the lease, which has lapsed at every third, beginning with the first. */
        final AtomicInteger launcherChecks = new AtomicInteger();

        volatile boolean isFull;
        volatile boolean lapses;

        @Override
        public SortedMap<String, byte[]> read(String prefix) {
            return entries.subMap(prefix, prefix + Character.MAX_VALUE);
        }

        @Override
        public void commit(Map<String, Optional<byte[]>> changes) throws IOException {
            if (isFull) {
                failedCommits.incrementAndGet();
                throw new IOException("Its disk is full.");
            }
            changes.forEach((key, value) -> entries.compute(key, (same, old) -> value.orElse(null)));
        }

        @Override
        public boolean isHeld() {
            return !lapses
                    || !Thread.currentThread().getName().contains("master-launcher")
                    || launcherChecks.getAndIncrement() % 3 != 0;
        }

        @Override
        public String place() {
            return "memory";
        }

        @Override
        public void close() {}
    }

    @BeforeEach
    void start(@TempDir Path directory) throws IOException {
        cluster = new ServedCluster(directory, Map.of("yarn.cluster.max-application-priority", "9"), store);
    }

    @AfterEach
    void stop() throws Exception {
        cluster.close();
    }

    @Test
    void noChangeIsAcknowledgedBeforeItIsStoredAndEachCanBeRepeated() throws Exception {
        ApplicationId id = cluster.submitUnmanaged();
        ApplicationId victim = cluster.submitUnmanaged();
        ApplicationMasterProtocol master = cluster.master(id);
        List<ThrowingCallable> changes = List.of(
                () -> master.registerApplicationMaster(REGISTER),
                () -> cluster.client.updateApplicationPriority(id, Priority.newInstance(3)),
                () -> cluster.client.updateApplicationTimeouts(UpdateApplicationTimeoutsRequest.newInstance(
                        id, Map.of(ApplicationTimeoutType.LIFETIME, "2090-01-31T23:59:59.000+0000"))),
                () -> cluster.client.killApplication(victim),
                () -> master.finishApplicationMaster(
                        FinishApplicationMasterRequest.newInstance(FinalApplicationStatus.SUCCEEDED, "", "")));

        assertThat(changes).allSatisfy(change -> {
            store.isFull = true;
            assertThatThrownBy(change).hasMessageContainingAll("a crash would undo it", "disk is full");
            assertThatThrownBy(change).hasMessageContaining("disk is full");
            store.isFull = false;
            assertThatCode(change).doesNotThrowAnyException();
        });
        assertThat(store.entries).containsKeys("ended/" + id, "ended/" + victim);
    }

    @Test
    void aRunningJobGetsContainersOnANodeThatJoinsWhileTheDiskIsFull() throws Exception {
        cluster.node();
        ApplicationMasterProtocol master = cluster.master();
        master.registerApplicationMaster(REGISTER);
        store.isFull = true;

        cluster.node();

        // A round is cut short by the clock, so the containers may come with several heartbeats.
        AtomicInteger responseId = new AtomicInteger();
        List<Container> granted = new ArrayList<>();
        await().pollInSameThread().untilAsserted(() -> {
            int id = responseId.getAndIncrement();
            AllocateRequest request = id == 0
                    ? MasterProtocolTest.ask(0, 12)
                    : AllocateRequest.newInstance(id, 0, List.of(), List.of(), null);
            granted.addAll(master.allocate(request).getAllocatedContainers());
            assertThat(granted).hasSize(12);
        });
    }

    @Test
    void aMasterIsStartedOnlyOnceItsContainerIsStored() throws Exception {
        submit();
        store.isFull = true;
        PuppetNode node = cluster.node();
        await().until(() -> store.failedCommits.get() > 5);
        assertThat(node.starts).isEmpty();

        store.isFull = false;
        await().until(() -> node.starts.size() == 1);
    }

    @Test
    void aLapseOfTheLeaseLosesNoLaunchNorItsReportNorAStop() throws Exception {
        PuppetNode node = cluster.node();
        store.lapses = true;

        ApplicationId id = submit();
        await().untilAsserted(() -> assertThat(cluster.client.getApplicationAttempts(id))
                .singleElement()
                .matches(attempt -> attempt.getYarnApplicationAttemptState() == YarnApplicationAttemptState.LAUNCHED));
        assertThat(node.starts).hasSize(1);

        store.launcherChecks.set(0);
        cluster.client.killApplication(id);
        await().until(() -> node.stops.size() == 1);
    }

    @Test
    void aLapseOfTheLeaseLosesNoFailureOfALaunch() throws Exception {
        cluster.node().objection = "No such service";
        store.lapses = true;

        ApplicationId id = submit();

        await().untilAsserted(
                        () -> assertThat(cluster.client.getApplicationReport(id).getDiagnostics())
                                .contains("No such service"));
    }

    private ApplicationId submit() throws Exception {
        ApplicationSubmissionContext context = cluster.application();
        context.setMaxAppAttempts(1);
        cluster.proxy(ApplicationClientProtocol.class, UserGroupInformation.getCurrentUser())
                .submitApplication(SubmitApplicationRequest.newInstance(context));
        return context.getApplicationId();
    }
}
