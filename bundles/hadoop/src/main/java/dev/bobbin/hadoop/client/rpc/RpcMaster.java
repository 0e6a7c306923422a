package dev.bobbin.hadoop.client.rpc;

import dev.bobbin.api.cluster.ContainerId;
import dev.bobbin.client.yarn.ApplicationMaster;
import dev.bobbin.client.yarn.UnmanagedApplication;
import dev.bobbin.hadoop.wire.Ids;
import dev.bobbin.hadoop.wire.RpcProxy;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import org.apache.hadoop.yarn.api.ApplicationMasterProtocolPB;
import org.apache.hadoop.yarn.proto.YarnProtos.ContainerProto;
import org.apache.hadoop.yarn.proto.YarnProtos.ContainerStatusProto;
import org.apache.hadoop.yarn.proto.YarnProtos.FinalApplicationStatusProto;
import org.apache.hadoop.yarn.proto.YarnServiceProtos.AllocateRequestProto;
import org.apache.hadoop.yarn.proto.YarnServiceProtos.AllocateResponseProto;
import org.apache.hadoop.yarn.proto.YarnServiceProtos.FinishApplicationMasterRequestProto;
import org.apache.hadoop.yarn.proto.YarnServiceProtos.FinishApplicationMasterResponseProto;
import org.apache.hadoop.yarn.proto.YarnServiceProtos.RegisterApplicationMasterRequestProto;

/** The master protocol, for containers of one size. */
final class RpcMaster implements ApplicationMaster, AutoCloseable {

    private static final Duration STORE_INTERVAL = Duration.ofMillis(20);

    private final MasterLink manager;
    private final NodeLinks nodes;
    private final AskTracker asks;
    private final UnmanagedApplication application;
    private int responseId;

    RpcMaster(MasterLink manager, NodeLinks nodes, AskTracker asks, UnmanagedApplication application) {
        this.manager = manager;
        this.nodes = nodes;
        this.asks = asks;
        this.application = application;
    }

    void register() throws IOException {
        RegisterApplicationMasterRequestProto request = RegisterApplicationMasterRequestProto.newBuilder()
                .setHost("")
                .setRpcPort(-1)
                .build();
        manager.once(rm -> rm.registerApplicationMaster(null, request));
        responseId = 0;
        asks.forget();
    }

    @Override
    public Allocation heartbeat(List<Integer> wanted, List<ContainerId> released, float progress)
            throws IOException, InterruptedException {
        AllocateResponseProto response = registered(() -> {
            AllocateRequestProto.Builder request =
                    AllocateRequestProto.newBuilder().setResponseId(responseId).setProgress(progress);
            asks.ask(wanted, request);
            released.forEach(container -> request.addRelease(Ids.proto(container)));
            return rm -> rm.allocate(null, request.build());
        });
        responseId = response.getResponseId();
        asks.answered(wanted, response.getAllocatedContainersList());
        if (response.getRejectedSchedulingRequestsCount() > 0) {
            String cause = application.diagnostics();
            throw new IOException(cause.isEmpty() ? "The cluster could not place the containers." : cause);
        }
        if (response.hasAmRmToken()) {
            manager.renew(response.getAmRmToken());
        }
        released.forEach(nodes::forget);
        nodes.noteTokens(response);
        return new Allocation(
                response.getAllocatedContainersList().stream().map(this::grant).toList(),
                response.getCompletedContainerStatusesList().stream()
                        .map(RpcMaster::completion)
                        .toList());
    }

    private Grant grant(ContainerProto container) {
        return new Grant(
                Ids.of(container.getId()),
                Ids.of(container.getNodeId()),
                container.getNodeHttpAddress(),
                asks.groupOf(container));
    }

    private static Completion completion(ContainerStatusProto status) {
        return new Completion(
                Ids.of(status.getContainerId()),
                status.getExitStatus(),
                status.hasDiagnostics() ? status.getDiagnostics() : "");
    }

    @Override
    public Map<ContainerId, String> start(List<Launch> launches) throws InterruptedException {
        return nodes.start(launches);
    }

    @Override
    public void unregister(boolean succeeded, String diagnostics) throws IOException, InterruptedException {
        FinishApplicationMasterRequestProto request = verdict(succeeded, diagnostics);
        while (!this.<FinishApplicationMasterResponseProto>registered(
                        () -> rm -> rm.finishApplicationMaster(null, request))
                .getIsUnregistered()) {
            Thread.sleep(STORE_INTERVAL.toMillis());
        }
    }

    /** Unregisters as failed with a single call, which commits the ResourceManager, and returns whether that got through. */
    boolean tryToFail(String diagnostics) {
        try {
            manager.once(rm -> rm.finishApplicationMaster(null, verdict(false, diagnostics)));
            return true;
        } catch (IOException e) {
            return false;
        }
    }

    private static FinishApplicationMasterRequestProto verdict(boolean succeeded, String diagnostics) {
        return FinishApplicationMasterRequestProto.newBuilder()
                .setFinalApplicationStatus(
                        succeeded ? FinalApplicationStatusProto.APP_SUCCEEDED : FinalApplicationStatusProto.APP_FAILED)
                .setDiagnostics(diagnostics)
                .build();
    }

    /** Makes a call, and after a restart of the ResourceManager registers again and makes it anew. */
    private <T> T registered(Supplier<RpcProxy.Call<ApplicationMasterProtocolPB, T>> call)
            throws IOException, InterruptedException {
        while (true) {
            Optional<T> answer = manager.retrying(call.get());
            if (answer.isPresent()) {
                return answer.get();
            }
            register();
        }
    }

    @Override
    public void close() {
        manager.close();
    }
}
