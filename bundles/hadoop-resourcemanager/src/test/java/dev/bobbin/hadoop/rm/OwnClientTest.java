package dev.bobbin.hadoop.rm;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.bobbin.api.cluster.ContainerId;
import dev.bobbin.api.resource.ResourceTypes;
import dev.bobbin.api.resource.Resources;
import dev.bobbin.client.yarn.ApplicationMaster;
import dev.bobbin.client.yarn.ApplicationMaster.Completion;
import dev.bobbin.client.yarn.ApplicationMaster.Grant;
import dev.bobbin.client.yarn.ApplicationMaster.Launch;
import dev.bobbin.client.yarn.ApplicationSpec;
import dev.bobbin.client.yarn.ContainerLayout;
import dev.bobbin.client.yarn.UnmanagedApplication;
import dev.bobbin.hadoop.client.rpc.RpcYarnClients;
import dev.bobbin.hadoop.wire.Ids;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.hadoop.yarn.api.records.ApplicationReport;
import org.apache.hadoop.yarn.api.records.FinalApplicationStatus;
import org.apache.hadoop.yarn.exceptions.YarnException;
import org.apache.hadoop.yarn.proto.YarnProtos.ContainerLaunchContextProto;
import org.apache.hadoop.yarn.proto.YarnProtos.ResourceInformationProto;
import org.apache.hadoop.yarn.proto.YarnServerCommonServiceProtos.RegisterNodeManagerRequestProto;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The command line's client and master, against the real servers. */
class OwnClientTest {
    private static final Resources SIZE = Resources.of(1024, 1, 1);

    @TempDir
    Path directory;

    private ServedCluster cluster;
    private PuppetNode node;
    private UnmanagedApplication application;

    @BeforeEach
    void start() throws IOException {
        cluster = new ServedCluster(
                directory,
                Map.of(
                        "yarn.resource-types",
                        "example.org/widget",
                        "yarn.resource-types.example.org/widget.maximum-allocation",
                        "2"));
        node = cluster.closing(new PuppetNode(cluster));
        RegisterNodeManagerRequestProto.Builder registration = node.registration();
        registration
                .getResourceBuilder()
                .addResourceValueMap(ResourceInformationProto.newBuilder()
                        .setKey("example.org/widget")
                        .setValue(3));
        node.register(registration);
        application = cluster.closing(new RpcYarnClients().newApplication(cluster.configuration));
    }

    @AfterEach
    void stop() throws Exception {
        cluster.close();
    }

    @Test
    void learnsTheTypesAndSizesFromTheResourceManager() throws IOException {
        ResourceTypes types = application.resourceTypes();

        assertThat(types.format(types.maximum())).isEqualTo("memory-mb=8192,vcores=4,example.org/widget=2");
        assertThat(application.nodeSizes()).containsExactly(Resources.of(8192, 8, 3));
    }

    @Test
    void runsAContainerFromAskToUnregistration() throws Exception {
        ApplicationMaster master = register(
                Optional.empty(),
                List.of(Files.writeString(directory.resolve("in put.txt"), "x").toString()));
        Grant grant = firstGrant(master);

        assertThat(master.start(List.of(new Launch(grant, "true", Map.of("A", "b")))))
                .isEmpty();
        ContainerLaunchContextProto started = node.starts.take().getContainerLaunchContext();
        assertThat(started.getCommandList()).containsExactly("true");
        assertThat(started.getLocalResources(0).getKey()).isEqualTo("in put.txt");

        node.heartbeat(PuppetNode.exited(grant.id(), 3));
        assertThat(master.heartbeat(List.of(0), List.of(), 1).ended())
                .extracting(Completion::status)
                .containsExactly(3);
        master.unregister(false, "");
        assertThat(cluster.client
                        .getApplicationReport(Ids.record(application.id()))
                        .getFinalApplicationStatus())
                .isEqualTo(FinalApplicationStatus.FAILED);
    }

    @Test
    void asksForTheCustomResourceAndForNoMoreThanIsWanted() throws Exception {
        ApplicationMaster master = register(Optional.empty(), List.of());
        List<Grant> held = new ArrayList<>();
        await().until(() -> held.addAll(
                        master.heartbeat(List.of(4 - held.size()), List.of(), 0).granted())
                && held.size() >= 3);

        // The node has room for eight, and widgets for three.
        assertThat(master.heartbeat(List.of(1), List.of(), 0).granted()).isEmpty();

        List<ContainerId> all = held.stream().map(Grant::id).toList();
        await().until(() -> held.addAll(master.heartbeat(List.of(1), all, 0).granted()));
        assertThat(master.heartbeat(List.of(0), List.of(), 0).granted()).isEmpty();
        assertThat(held).hasSize(4);
    }

    @Test
    void passesOnANodesRefusalWithoutItsStackTrace() throws Exception {
        ApplicationMaster master = register(Optional.empty(), List.of());
        Grant grant = firstGrant(master);
        node.refusals.add(new YarnException("Not today"));

        assertThat(master.start(List.of(new Launch(grant, "true", Map.of()))))
                .isEqualTo(Map.of(grant.id(), "Not today"));
    }

    @Test
    void saysWhoKilledIt() throws Exception {
        ApplicationMaster master = register(Optional.empty(), List.of());
        cluster.kernel.run(kernel -> kernel.clients().kill(application.id(), "By the operator."));

        assertThatThrownBy(() -> master.heartbeat(List.of(1), List.of(), 0))
                .hasMessage(application.id() + " was killed: By the operator.");
    }

    @Test
    void doesNotRepeatAnAskThatIsRefused() throws Exception {
        ApplicationMaster master = register(Optional.of("ssd"), List.of());

        assertThatThrownBy(() -> master.heartbeat(List.of(1), List.of(), 0))
                .hasMessage("Invalid resource request: the cluster has no node label 'ssd'.");
    }

    @Test
    void aFailureIsNotShownAsAKill() throws Exception {
        register(Optional.empty(), List.of());

        application.fail("No node will do.");

        assertThat(cluster.client.getApplicationReport(Ids.record(application.id())))
                .extracting(ApplicationReport::getFinalApplicationStatus, ApplicationReport::getDiagnostics)
                .containsExactly(FinalApplicationStatus.FAILED, "No node will do.");
    }

    @Test
    void submitsNothingIfAFileIsMissing() throws Exception {
        assertThatThrownBy(() -> register(Optional.empty(), List.of("no-such-file")))
                .hasMessage("The file no-such-file does not exist.");
        assertThat(cluster.client.getApplications()).isEmpty();
    }

    private ApplicationMaster register(Optional<String> label, List<String> files) throws IOException {
        application.submit(new ApplicationSpec("test", "default", label, SIZE, ContainerLayout.of(1), files, Set.of()));
        return await().until(application::tryToRegister, Optional::isPresent).orElseThrow();
    }

    private static Grant firstGrant(ApplicationMaster master) {
        return await().until(() -> master.heartbeat(List.of(1), List.of(), 0).granted(), granted -> !granted.isEmpty())
                .get(0);
    }
}
