package dev.bobbin.hadoop.client.rpc;

import dev.bobbin.api.cluster.ApplicationId;
import dev.bobbin.api.cluster.AttemptId;
import dev.bobbin.api.resource.ResourceType;
import dev.bobbin.api.resource.ResourceTypes;
import dev.bobbin.api.resource.Resources;
import dev.bobbin.api.resource.Unit;
import dev.bobbin.client.yarn.ApplicationMaster;
import dev.bobbin.client.yarn.ApplicationSpec;
import dev.bobbin.client.yarn.ContainerGroup;
import dev.bobbin.client.yarn.UnmanagedApplication;
import dev.bobbin.config.Configuration;
import dev.bobbin.config.Endpoint;
import dev.bobbin.hadoop.client.files.SharedFiles;
import dev.bobbin.hadoop.wire.Ids;
import dev.bobbin.hadoop.wire.ResourceCodec;
import dev.bobbin.hadoop.wire.RpcProxy;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.apache.hadoop.ipc.RemoteException;
import org.apache.hadoop.thirdparty.protobuf.ByteString;
import org.apache.hadoop.yarn.api.ApplicationClientProtocolPB;
import org.apache.hadoop.yarn.conf.YarnConfiguration;
import org.apache.hadoop.yarn.exceptions.ApplicationNotFoundException;
import org.apache.hadoop.yarn.proto.YarnProtos.ApplicationReportProto;
import org.apache.hadoop.yarn.proto.YarnProtos.ApplicationSubmissionContextProto;
import org.apache.hadoop.yarn.proto.YarnProtos.ContainerLaunchContextProto;
import org.apache.hadoop.yarn.proto.YarnProtos.NodeStateProto;
import org.apache.hadoop.yarn.proto.YarnProtos.ResourceProto;
import org.apache.hadoop.yarn.proto.YarnProtos.ResourceTypeInfoProto;
import org.apache.hadoop.yarn.proto.YarnServiceProtos.GetAllResourceTypeInfoRequestProto;
import org.apache.hadoop.yarn.proto.YarnServiceProtos.GetApplicationReportRequestProto;
import org.apache.hadoop.yarn.proto.YarnServiceProtos.GetClusterNodesRequestProto;
import org.apache.hadoop.yarn.proto.YarnServiceProtos.GetNewApplicationRequestProto;
import org.apache.hadoop.yarn.proto.YarnServiceProtos.GetNewApplicationResponseProto;
import org.apache.hadoop.yarn.proto.YarnServiceProtos.KillApplicationRequestProto;
import org.apache.hadoop.yarn.proto.YarnServiceProtos.SubmitApplicationRequestProto;
import org.jspecify.annotations.Nullable;

/** One application's use of the client protocol. */
final class RpcApplication implements UnmanagedApplication {
    private static final String TYPE = "BOBBIN";

    private final Configuration configuration;
    private final YarnConfiguration hadoop;
    private final ManagerProxy<ApplicationClientProtocolPB> manager;
    private final ApplicationId id;
    private final ResourceCodec codec;
    private final SharedFiles files;
    private ByteString tokens = ByteString.EMPTY;
    private @Nullable AskTracker submitted;
    private @Nullable RpcMaster master;

    private RpcApplication(
            Configuration configuration, YarnConfiguration hadoop, ManagerProxy<ApplicationClientProtocolPB> manager)
            throws IOException {
        this.configuration = configuration;
        this.hadoop = hadoop;
        this.manager = manager;
        GetNewApplicationResponseProto offer =
                manager.call(rm -> rm.getNewApplication(null, GetNewApplicationRequestProto.getDefaultInstance()));
        List<ResourceTypeInfoProto> declared = manager.call(
                        rm -> rm.getResourceTypeInfo(null, GetAllResourceTypeInfoRequestProto.getDefaultInstance()))
                .getResourceTypeInfoList();
        id = Ids.of(offer.getApplicationId());
        codec = new ResourceCodec(types(declared, offer.getMaximumCapability()));
        files = new SharedFiles(hadoop, id);
    }

    static RpcApplication create(Configuration configuration, YarnConfiguration hadoop) throws IOException {
        ManagerProxy<ApplicationClientProtocolPB> manager = new ManagerProxy<>(
                configuration.addresses(Endpoint.CLIENT),
                address -> RpcProxy.asUser(ApplicationClientProtocolPB.class, address, hadoop, RpcYarnClients.TIMEOUT));
        try {
            return new RpcApplication(configuration, hadoop, manager);
        } catch (IOException e) {
            manager.close();
            String remedy = e instanceof RemoteException
                    ? ""
                    : " Start it, or check " + Endpoint.CLIENT.key() + " in " + configuration.directory() + ".";
            throw new IOException(manager.explain(e).getMessage() + remedy, e);
        }
    }

    private static ResourceTypes types(List<ResourceTypeInfoProto> declared, ResourceProto largest) {
        Map<String, Unit> units = new LinkedHashMap<>();
        units.put(ResourceType.MEMORY, Unit.MEBI);
        units.put(ResourceType.VCORES, Unit.ONE);
        declared.forEach(type -> units.putIfAbsent(type.getName(), Unit.of(type.getUnits())));
        Resources maximum = new ResourceCodec(types(units, Resources.NONE)).of(largest);
        return types(units, maximum);
    }

    private static ResourceTypes types(Map<String, Unit> units, Resources maximum) {
        List<ResourceType> types = new ArrayList<>();
        units.forEach((name, unit) -> types.add(new ResourceType(name, unit, 0, maximum.get(types.size()), 1)));
        return new ResourceTypes(types);
    }

    @Override
    public ApplicationId id() {
        return id;
    }

    @Override
    public ResourceTypes resourceTypes() {
        return codec.types();
    }

    @Override
    public List<Resources> nodeSizes() throws IOException {
        GetClusterNodesRequestProto running = GetClusterNodesRequestProto.newBuilder()
                .addNodeStates(NodeStateProto.NS_RUNNING)
                .build();
        return call(rm -> rm.getClusterNodes(null, running)).getNodeReportsList().stream()
                .map(node -> codec.of(node.getCapability()))
                .toList();
    }

    @Override
    public List<ContainerGroup> submit(ApplicationSpec spec) throws IOException {
        AskTracker asks = AskTracker.of(spec.layout(), codec.proto(spec.size()), spec.label());
        files.share(spec.files());
        tokens = files.tokens(configuration.address(Endpoint.CLIENT).getHostString());
        SubmitApplicationRequestProto request = SubmitApplicationRequestProto.newBuilder()
                .setApplicationSubmissionContext(ApplicationSubmissionContextProto.newBuilder()
                        .setApplicationId(Ids.proto(id))
                        .setApplicationName(spec.name())
                        .setApplicationType(TYPE)
                        .setQueue(spec.queue())
                        .addAllApplicationTags(spec.tags())
                        .setUnmanagedAm(true)
                        .setMaxAppAttempts(1)
                        // Hadoop reads the application's ACLs from it, even where there is nothing to launch.
                        .setAmContainerSpec(withTokens()))
                .build();
        // Set first: a call that fails may still have arrived.
        submitted = asks;
        call(rm -> rm.submitApplication(null, request));
        return asks.groups();
    }

    private ContainerLaunchContextProto.Builder withTokens() {
        ContainerLaunchContextProto.Builder context = ContainerLaunchContextProto.newBuilder();
        return tokens.isEmpty() ? context : context.setTokens(tokens);
    }

    @Override
    public Optional<ApplicationMaster> tryToRegister() throws IOException {
        AskTracker asks = Objects.requireNonNull(submitted, "Submit first");
        ApplicationReportProto report = liveReport();
        if (!report.hasAmRmToken()) {
            return Optional.empty();
        }
        AttemptId attempt = Ids.of(report.getCurrentApplicationAttemptId());
        master = new RpcMaster(
                new MasterLink(
                        configuration.addresses(Endpoint.MASTER),
                        attempt,
                        report.getAmRmToken(),
                        hadoop,
                        this::liveReport),
                new NodeLinks(
                        attempt,
                        withTokens().addAllLocalResources(files.resources()).build(),
                        hadoop),
                asks,
                this);
        master.register();
        return Optional.of(master);
    }

    @Override
    public String diagnostics() throws IOException {
        return liveReport().getDiagnostics().strip();
    }

    /** Throws {@link EndedException} for an application that is over. */
    private ApplicationReportProto liveReport() throws IOException {
        GetApplicationReportRequestProto request = GetApplicationReportRequestProto.newBuilder()
                .setApplicationId(Ids.proto(id))
                .build();
        ApplicationReportProto report;
        try {
            report = manager.call(rm -> rm.getApplicationReport(null, request)).getApplicationReport();
        } catch (IOException e) {
            throw Refusals.is(e, ApplicationNotFoundException.class)
                    ? new EndedException(
                            "The ResourceManager no longer knows " + id + ". Was it restarted without recovery?")
                    : manager.explain(e);
        }
        String why =
                report.getDiagnostics().isBlank() ? "." : ": " + Refusals.withoutStackTrace(report.getDiagnostics());
        return switch (report.getYarnApplicationState()) {
            case KILLED -> throw new EndedException(id + " was killed" + why);
            case FAILED, FINISHED -> throw new EndedException(id + " failed" + why);
            default -> report;
        };
    }

    @Override
    public void kill(String reason) throws IOException {
        if (submitted == null) {
            return;
        }
        KillApplicationRequestProto request = KillApplicationRequestProto.newBuilder()
                .setApplicationId(Ids.proto(id))
                .setDiagnostics(reason)
                .build();
        try {
            // One call commits the ResourceManager; repeating it would only tell us when the end has been stored.
            manager.call(rm -> rm.forceKillApplication(null, request));
        } catch (IOException e) {
            if (!Refusals.is(e, ApplicationNotFoundException.class)) {
                throw manager.explain(e);
            }
        }
    }

    @Override
    public void fail(String reason) throws IOException {
        if (master == null || !master.tryToFail(reason)) {
            kill(reason);
        }
    }

    private <T> T call(RpcProxy.Call<ApplicationClientProtocolPB, T> call) throws IOException {
        try {
            return manager.call(call);
        } catch (IOException e) {
            throw manager.explain(e);
        }
    }

    @Override
    public void close() {
        if (master != null) {
            master.close();
        }
        manager.close();
        files.close();
    }
}
