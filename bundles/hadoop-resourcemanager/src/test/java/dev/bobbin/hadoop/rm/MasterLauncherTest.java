package dev.bobbin.hadoop.rm;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.bobbin.hadoop.wire.Ids;
import java.io.DataInputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.TimeUnit;
import org.apache.hadoop.io.DataOutputBuffer;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.security.Credentials;
import org.apache.hadoop.security.UserGroupInformation;
import org.apache.hadoop.yarn.api.ApplicationClientProtocol;
import org.apache.hadoop.yarn.api.ApplicationMasterProtocol;
import org.apache.hadoop.yarn.api.protocolrecords.RegisterApplicationMasterRequest;
import org.apache.hadoop.yarn.api.protocolrecords.SubmitApplicationRequest;
import org.apache.hadoop.yarn.api.records.ApplicationId;
import org.apache.hadoop.yarn.api.records.ApplicationSubmissionContext;
import org.apache.hadoop.yarn.api.records.YarnApplicationAttemptState;
import org.apache.hadoop.yarn.api.records.YarnApplicationState;
import org.apache.hadoop.yarn.conf.YarnConfiguration;
import org.apache.hadoop.yarn.exceptions.ApplicationAttemptNotFoundException;
import org.apache.hadoop.yarn.exceptions.NMNotYetReadyException;
import org.apache.hadoop.yarn.proto.YarnProtos.ContainerTypeProto;
import org.apache.hadoop.yarn.proto.YarnSecurityTokenProtos.ContainerTokenIdentifierProto;
import org.apache.hadoop.yarn.proto.YarnServiceProtos.StartContainerRequestProto;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class MasterLauncherTest {
    private static final RegisterApplicationMasterRequest REGISTER =
            RegisterApplicationMasterRequest.newInstance("here", 7, "");

    private ServedCluster cluster;
    private PuppetNode node;

    @BeforeEach
    void start(@TempDir Path directory) throws IOException {
        cluster = new ServedCluster(directory, Map.of(YarnConfiguration.RM_NODEMANAGER_CONNECT_RETRIES, "1"));
        node = cluster.node();
    }

    @AfterEach
    void stop() throws Exception {
        cluster.close();
    }

    @Test
    void aMasterStartsWithItsTokenAndEnvironmentAndStopsWhenKilled() throws Exception {
        Credentials own = new Credentials();
        own.addSecretKey(new Text("own"), new byte[] {1});
        DataOutputBuffer padded = new DataOutputBuffer(1024);
        own.writeTokenStorageToStream(padded);
        ApplicationSubmissionContext context = cluster.application();
        context.getAMContainerSpec().setTokens(ByteBuffer.wrap(padded.getData()));
        ApplicationId id = cluster.client.submitApplication(context);

        StartContainerRequestProto start = next(node.starts);
        assertThat(start.getContainerLaunchContext().getEnvironmentList())
                .extracting(entry -> entry.getKey() + "=" + entry.getValue())
                .containsExactlyInAnyOrder(
                        "OWN=kept",
                        "APPLICATION_WEB_PROXY_BASE=/proxy/" + id,
                        "APP_SUBMIT_TIME_ENV="
                                + cluster.client.getApplicationReport(id).getSubmitTime());
        assertThat(credentials(start).getSecretKey(new Text("own"))).containsExactly(1);
        var token = ContainerTokenIdentifierProto.parseFrom(
                start.getContainerToken().getIdentifier());
        assertThat(token.getContainerType()).isEqualTo(ContainerTypeProto.APPLICATION_MASTER);
        assertThat(master(start).registerApplicationMaster(REGISTER).getQueue()).isEqualTo("root.default");
        assertThat(cluster.client.getAMRMToken(id)).isNull();

        cluster.client.killApplication(id);
        assertThat(next(node.stops)).isEqualTo(token.getContainerId());
    }

    @Test
    void aNodeThatIsNotReadyIsTriedAgain() throws Exception {
        node.refusals.add(new NMNotYetReadyException("Starting"));
        ApplicationId id = cluster.client.submitApplication(cluster.application());

        next(node.starts);
        await().untilAsserted(() -> assertThat(cluster.client.getApplicationAttempts(id))
                .singleElement()
                .matches(attempt -> attempt.getYarnApplicationAttemptState() == YarnApplicationAttemptState.LAUNCHED));
    }

    @Test
    void aRefusalFailsTheAttemptWithTheNodesReason() throws Exception {
        node.objection = "No such service";

        assertThat(diagnosticsOfOneAttempt())
                .contains("No such service", Ids.of(node.id).toString())
                .doesNotContain("\tat ");
    }

    @Test
    void aNodeThatIsDownFailsTheAttemptInTheEnd() throws Exception {
        node.close();

        assertThat(diagnosticsOfOneAttempt()).contains("Connection refused");
    }

    @Test
    void theNextAttemptInheritsContainersWithTheirNodesTokens() throws Exception {
        ApplicationSubmissionContext context = cluster.application();
        context.setKeepContainersAcrossApplicationAttempts(true);
        ApplicationId id = cluster.client.submitApplication(context);
        ApplicationMasterProtocol first = master(next(node.starts));
        first.registerApplicationMaster(REGISTER);
        var container = first.allocate(MasterProtocolTest.ask(0, 1))
                .getAllocatedContainers()
                .get(0);
        node.heartbeat(PuppetNode.running(Ids.of(container.getId())));

        cluster.client.failApplicationAttempt(
                cluster.client.getApplicationReport(id).getCurrentApplicationAttemptId());
        var registration = master(next(node.starts)).registerApplicationMaster(REGISTER);

        assertThat(registration.getContainersFromPreviousAttempts())
                .singleElement()
                .matches(kept -> kept.getId().equals(container.getId()));
        assertThat(registration.getNMTokensFromPreviousAttempts()).hasSize(1);
        assertThatThrownBy(() -> first.allocate(MasterProtocolTest.ask(1, 1)))
                .isExactlyInstanceOf(ApplicationAttemptNotFoundException.class);
    }

    private String diagnosticsOfOneAttempt() throws Exception {
        ApplicationSubmissionContext context = cluster.application();
        context.setMaxAppAttempts(1);
        cluster.proxy(ApplicationClientProtocol.class, UserGroupInformation.getCurrentUser())
                .submitApplication(SubmitApplicationRequest.newInstance(context));
        return await().until(
                        () -> cluster.client.getApplicationReport(context.getApplicationId()),
                        report -> report.getYarnApplicationState() == YarnApplicationState.FAILED)
                .getDiagnostics();
    }

    private ApplicationMasterProtocol master(StartContainerRequestProto start) throws Exception {
        return cluster.proxy(
                ApplicationMasterProtocol.class,
                cluster.holderOf(credentials(start).getToken(new Text(""))));
    }

    private static Credentials credentials(StartContainerRequestProto start) throws IOException {
        Credentials credentials = new Credentials();
        credentials.readTokenStorageStream(new DataInputStream(
                start.getContainerLaunchContext().getTokens().newInput()));
        return credentials;
    }

    private static <T> T next(BlockingQueue<T> calls) throws InterruptedException {
        return Objects.requireNonNull(calls.poll(30, TimeUnit.SECONDS), "The node was not called");
    }
}
