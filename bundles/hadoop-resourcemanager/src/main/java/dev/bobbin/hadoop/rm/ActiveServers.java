package dev.bobbin.hadoop.rm;

import dev.bobbin.api.cluster.ApplicationId;
import dev.bobbin.api.queue.User;
import dev.bobbin.api.settings.Settings;
import dev.bobbin.cluster.ClusterLoop;
import dev.bobbin.cluster.protocol.Submission;
import dev.bobbin.config.Configuration;
import dev.bobbin.config.Endpoint;
import dev.bobbin.config.Links;
import dev.bobbin.daemon.Components;
import dev.bobbin.daemon.net.AccountFilter;
import dev.bobbin.daemon.security.AuditLog;
import dev.bobbin.daemon.security.Identities;
import dev.bobbin.hadoop.client.files.LogArchive;
import dev.bobbin.hadoop.rm.calls.Auditor;
import dev.bobbin.hadoop.rm.calls.CallTable;
import dev.bobbin.hadoop.rm.calls.Messages;
import dev.bobbin.hadoop.rm.calls.SettingsInForce;
import dev.bobbin.hadoop.rm.client.ApplicationMessages;
import dev.bobbin.hadoop.rm.client.ClientRpc;
import dev.bobbin.hadoop.rm.client.DelegationCalls;
import dev.bobbin.hadoop.rm.client.FormReader;
import dev.bobbin.hadoop.rm.master.MasterRpc;
import dev.bobbin.hadoop.rm.master.MasterSessions;
import dev.bobbin.hadoop.rm.master.RpcMasterContainers;
import dev.bobbin.hadoop.rm.tokens.ClientTokens;
import dev.bobbin.hadoop.rm.tokens.HadoopDelegationTokens;
import dev.bobbin.hadoop.rm.tokens.MasterKeys;
import dev.bobbin.hadoop.rm.tokens.MasterSecrets;
import dev.bobbin.hadoop.rm.tokens.NodeTokenIssuer;
import dev.bobbin.hadoop.rm.tokens.SecureMode;
import dev.bobbin.hadoop.rm.tracker.HadoopNodeLookups;
import dev.bobbin.hadoop.rm.tracker.TrackerRpc;
import dev.bobbin.hadoop.security.ProxyUserRules;
import dev.bobbin.hadoop.wire.HadoopContext;
import dev.bobbin.hadoop.wire.HadoopSettings;
import dev.bobbin.hadoop.wire.ResourceCodec;
import dev.bobbin.hadoop.wire.RpcServer;
import dev.bobbin.kernel.KernelSettings;
import dev.bobbin.resourcemanager.client.ClientServiceFactory;
import dev.bobbin.resourcemanager.label.LabelEditor;
import dev.bobbin.resourcemanager.label.LabelStore;
import dev.bobbin.resourcemanager.master.MasterLauncher;
import dev.bobbin.resourcemanager.master.MasterRegistry;
import dev.bobbin.resourcemanager.membership.Membership;
import dev.bobbin.resourcemanager.membership.NodeRegistry;
import dev.bobbin.resourcemanager.port.ResourceManagerProtocols;
import dev.bobbin.resourcemanager.recovery.ApplicationStore;
import dev.bobbin.resourcemanager.service.ClientServices;
import dev.bobbin.resourcemanager.service.NodeService;
import dev.bobbin.resourcemanager.service.RefreshService;
import dev.bobbin.resourcemanager.service.Requester;
import dev.bobbin.resourcemanager.service.SubmissionForm;
import dev.bobbin.resourcemanager.token.DelegationTokenRenewer;
import java.io.IOException;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.Consumer;
import org.apache.hadoop.security.UserGroupInformation;
import org.apache.hadoop.thirdparty.protobuf.BlockingService;
import org.apache.hadoop.yarn.api.ApplicationClientProtocolPB;
import org.apache.hadoop.yarn.api.ApplicationMasterProtocolPB;
import org.apache.hadoop.yarn.conf.YarnConfiguration;
import org.apache.hadoop.yarn.server.api.ResourceTrackerPB;

/** The servers of an active ResourceManager and its master launcher, wired to a kernel. */
final class ActiveServers implements ResourceManagerProtocols.Servers {
    private final Configuration configuration;
    private final YarnConfiguration hadoop;
    private final ClientServices clients;
    private final List<RpcServer> servers = new ArrayList<>();
    private final ClusterLoop kernel;
    private final ApplicationStore archive;
    private final Deque<Runnable> closers;
    private final Identities identities;
    private final Membership membership;
    private final ResourceCodec resources;

    /** Whatever it opens goes into {@code closers}, for the caller to run if it throws. */
    ActiveServers(
            Configuration configuration,
            Identities identities,
            ClusterLoop kernel,
            ApplicationStore archive,
            InstantSource clock,
            Deque<Runnable> closers)
            throws IOException {
        this.configuration = configuration;
        this.kernel = kernel;
        this.archive = archive;
        this.closers = closers;
        Settings settings = configuration.settings();
        hadoop = HadoopSettings.of(configuration);
        ProxyUserRules.refresh(hadoop);
        SettingsInForce inForce = SettingsInForce.of(kernel);
        KernelSettings timing = inForce.get();
        long cluster = kernel.call(k -> k.reports().cluster().startedAt());
        resources = new ResourceCodec(() -> inForce.get().resourceTypes());
        Messages messages = new Messages(resources);
        this.identities = identities;
        membership = new Membership(kernel, archive, configuration, new HadoopNodeLookups(settings, hadoop));

        Runnable resume = archive.load();
        MasterKeys keys = MasterKeys.of(settings, timing, clock, archive.journal());
        MasterSecrets secrets = new MasterSecrets(keys.masters());
        NodeTokenIssuer nodeTokens = new NodeTokenIssuer(keys, resources, cluster, timing.containerExpiry(), clock);
        MasterSessions attempts = new MasterSessions(nodeTokens, secrets);
        Optional<SecureMode> secure = SecureMode.start(configuration, archive.journal());
        secure.ifPresent(mode -> closers.push(mode::close));
        Optional<DelegationTokenRenewer> renewer = secure.map(mode -> startRenewer(timing));
        Optional<ClientTokens> clientTokens = secure.map(SecureMode::clients);
        clients = clientServices(submission -> renewer.ifPresent(started -> started.verify(submission)));
        ApplicationMessages reports =
                new ApplicationMessages(resources, secrets, clientTokens, Links.of(configuration), clock);
        CallTable clientCalls = new ClientRpc(clients, reports).calls();
        secure.ifPresent(mode -> new DelegationCalls(mode.delegation(), archive).addTo(clientCalls));
        MasterRpc masters = new MasterRpc(new MasterRegistry(kernel, archive), attempts, messages, clientTokens);
        Consumer<ApplicationId> keepAlive = id -> renewer.ifPresent(started -> started.keepAlive(id));
        NodeService nodes = new NodeRegistry(kernel, archive, membership, settings, inForce::get, keepAlive);
        TrackerRpc tracker = new TrackerRpc(nodes, nodeTokens);
        MasterLauncher launcher =
                MasterLauncher.start(kernel, archive, new RpcMasterContainers(nodeTokens, secrets, hadoop), settings);
        closers.push(launcher::close);

        // No port answers until all are held.
        closers.push(() -> servers.forEach(RpcServer::close));
        servers.add(RpcServer.forUsers(
                configuration,
                hadoop,
                Endpoint.CLIENT,
                service(ApplicationClientProtocolPB.class, clientCalls, YarnConfiguration.RM_CLIENT_THREAD_COUNT),
                secure.map(SecureMode::delegation).orElse(null)));
        servers.add(RpcServer.tokenOnly(
                configuration.bindAddress(Endpoint.MASTER),
                AccountFilter.of(configuration, Endpoint.MASTER),
                hadoop,
                Endpoint.MASTER,
                service(
                        ApplicationMasterProtocolPB.class,
                        masters.calls(),
                        YarnConfiguration.RM_SCHEDULER_CLIENT_THREAD_COUNT),
                secrets));
        servers.add(RpcServer.forUsers(
                configuration,
                hadoop,
                Endpoint.TRACKER,
                service(
                        ResourceTrackerPB.class,
                        tracker.calls(configuration),
                        YarnConfiguration.RM_RESOURCE_TRACKER_CLIENT_THREAD_COUNT)));

        kernel.run(k -> k.listen(attempts));
        resume.run();
        servers.forEach(RpcServer::start);
    }

    private DelegationTokenRenewer startRenewer(KernelSettings timing) {
        DelegationTokenRenewer renewer = new DelegationTokenRenewer(
                new HadoopDelegationTokens(hadoop), archive, timing, configuration.settings());
        closers.push(renewer::close);
        kernel.run(k -> k.listen(renewer));
        return renewer;
    }

    private ClientServices clientServices(Consumer<Submission> tokenCheck) {
        Components parts = new Components();
        closers.push(parts::close);
        return ClientServiceFactory.create(configuration, kernel, archive, identities, tokenCheck, parts);
    }

    private RpcServer.Service service(Class<?> protocol, BlockingService calls, String handlersKey) {
        return new RpcServer.Service(protocol, calls, RpcServer.handlers(configuration, handlersKey, 16));
    }

    BlockingService administration(AdminPort port, LabelStore labels, RefreshService refresher) throws IOException {
        return new AdminRpc(
                        kernel,
                        archive,
                        identities,
                        refresher,
                        new LabelAdminRpc(new LabelEditor(kernel, labels, archive)),
                        new NodeAdminRpc(membership, new Messages(resources)),
                        new Rules(port),
                        new Auditor(new AuditLog(configuration.stateDirectory())),
                        UserGroupInformation.getLoginUser().getShortUserName())
                .calls();
    }

    private final class Rules implements AdminRpc.Security {
        private final AdminPort port;

        Rules(AdminPort port) {
            this.port = port;
        }

        @Override
        public void refreshProxyUsers() {
            ProxyUserRules.refresh(onDisk());
        }

        @Override
        public void refreshServicePolicy() {
            YarnConfiguration policy = onDisk();
            servers.forEach(server -> server.applyPolicy(policy));
            port.applyPolicy(policy);
        }

        private YarnConfiguration onDisk() {
            return HadoopSettings.translate(configuration.reloaded());
        }
    }

    @Override
    public void submit(SubmissionForm form, User user) {
        Requester requester = new Requester(user.name(), Requester.Channel.HTTP, "", user.name());
        clients.control()
                .submit(
                        requester,
                        form.id(),
                        owner -> HadoopContext.call(() -> new FormReader(resources).read(form, owner)));
    }

    @Override
    public ClientServices clients() {
        return clients;
    }

    @Override
    public void readAggregatedLogs(ApplicationId application, String owner, LogVisitor reader) throws IOException {
        HadoopContext.run(() -> new LogArchive(hadoop).search(application, owner, reader::visit));
    }

    @Override
    public void refreshNodes(boolean isGraceful, OptionalInt timeoutSeconds) {
        membership.refresh(isGraceful, timeoutSeconds);
    }

    @Override
    public void close() {
        closers.forEach(Runnable::run);
    }
}
