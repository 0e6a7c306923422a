package dev.bobbin.hadoop.rm;

import dev.bobbin.api.cluster.ApplicationId;
import dev.bobbin.api.queue.User;
import dev.bobbin.cluster.protocol.ClusterListener;
import dev.bobbin.cluster.protocol.Submission;
import dev.bobbin.config.Configuration;
import dev.bobbin.config.Endpoint;
import dev.bobbin.config.Links;
import dev.bobbin.daemon.Components;
import dev.bobbin.daemon.net.AccountFilter;
import dev.bobbin.daemon.security.Identities;
import dev.bobbin.hadoop.client.files.LogArchive;
import dev.bobbin.hadoop.rm.calls.CallTable;
import dev.bobbin.hadoop.rm.calls.Messages;
import dev.bobbin.hadoop.rm.client.ApplicationMessages;
import dev.bobbin.hadoop.rm.client.ClientRpc;
import dev.bobbin.hadoop.rm.client.DelegationCalls;
import dev.bobbin.hadoop.rm.client.FormReader;
import dev.bobbin.hadoop.rm.master.MasterRpc;
import dev.bobbin.hadoop.rm.master.MasterSessions;
import dev.bobbin.hadoop.rm.master.RpcMasterContainers;
import dev.bobbin.hadoop.rm.tokens.ClientTokens;
import dev.bobbin.hadoop.rm.tokens.MasterKeys;
import dev.bobbin.hadoop.rm.tokens.MasterSecrets;
import dev.bobbin.hadoop.rm.tokens.NodeTokenIssuer;
import dev.bobbin.hadoop.rm.tokens.SecureMode;
import dev.bobbin.hadoop.rm.tokens.UrlTokenIssuer;
import dev.bobbin.hadoop.rm.tracker.TrackerRpc;
import dev.bobbin.hadoop.security.ProxyUserRules;
import dev.bobbin.hadoop.wire.HadoopContext;
import dev.bobbin.hadoop.wire.HadoopSettings;
import dev.bobbin.hadoop.wire.ResourceCodec;
import dev.bobbin.hadoop.wire.RpcServer;
import dev.bobbin.resourcemanager.client.ClientServices;
import dev.bobbin.resourcemanager.client.ClusterReports;
import dev.bobbin.resourcemanager.master.MasterContainers;
import dev.bobbin.resourcemanager.port.ManagerServices;
import dev.bobbin.resourcemanager.port.ResourceManagerProtocols;
import dev.bobbin.resourcemanager.port.SubmissionForm;
import dev.bobbin.resourcemanager.port.TokenIssuer;
import dev.bobbin.resourcemanager.recovery.TokenStore;
import java.io.IOException;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.hadoop.thirdparty.protobuf.BlockingService;
import org.apache.hadoop.yarn.api.ApplicationClientProtocolPB;
import org.apache.hadoop.yarn.api.ApplicationMasterProtocolPB;
import org.apache.hadoop.yarn.conf.YarnConfiguration;
import org.apache.hadoop.yarn.server.api.ResourceTrackerPB;

/** The RPC servers of an active ResourceManager, with its keys and tokens. */
final class ActiveServers implements ResourceManagerProtocols.Servers, AdminRpc.SecurityRules {
    private final Configuration configuration;
    private final YarnConfiguration hadoop;

    private final ResourceCodec resources;
    private final AdminPort admin;
    private final Components parts;
    private final MasterSessions sessions;
    private final MasterContainers containers;
    private final BlockingService adminCalls;
    private final Optional<TokenIssuer> issuer;
    private final List<RpcServer> servers = new ArrayList<>();

    /** Whatever it opens goes into {@code parts}, for the caller to close if it throws. */
    ActiveServers(
            Configuration configuration,
            ManagerServices services,
            TokenStore store,
            Identities identities,
            AdminPort admin,
            InstantSource clock,
            Components parts)
            throws IOException {
        this.configuration = configuration;
        this.admin = admin;
        this.parts = parts;
        hadoop = HadoopSettings.of(configuration);
        ProxyUserRules.refresh(hadoop);
        ClientServices clients = services.clients();
        ClusterReports cluster = clients.cluster();
        resources = new ResourceCodec(cluster::resourceTypes);
        Messages messages = new Messages(resources);

        MasterKeys keys = MasterKeys.of(configuration.settings(), cluster.settings(), clock, store.journal());
        MasterSecrets secrets = new MasterSecrets(keys.masters());
        NodeTokenIssuer nodeTokens = new NodeTokenIssuer(
                keys,
                resources,
                cluster.cluster().startedAt(),
                cluster.settings().containerExpiry(),
                clock);
        Optional<SecureMode> secure =
                SecureMode.start(configuration, store.journal()).map(parts::add);
        Optional<ClientTokens> clientTokens = secure.map(SecureMode::clients);
        issuer = secure.map(mode -> new UrlTokenIssuer(mode.delegation(), store));
        sessions = new MasterSessions(nodeTokens, secrets);
        containers = new RpcMasterContainers(nodeTokens, secrets, hadoop);

        ApplicationMessages reports =
                new ApplicationMessages(resources, secrets, clientTokens, Links.of(configuration), clock);
        CallTable clientCalls = new ClientRpc(clients, messages, reports).calls();
        secure.ifPresent(mode -> new DelegationCalls(mode.delegation(), store).addTo(clientCalls));
        BlockingService masterCalls = new MasterRpc(services.masters(), sessions, messages, clientTokens).calls();
        BlockingService trackerCalls = new TrackerRpc(services.nodes(), nodeTokens).calls(configuration);
        adminCalls = new AdminRpc(services, messages, identities, this).calls();

        parts.add(() -> servers.forEach(RpcServer::close));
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
                        masterCalls,
                        YarnConfiguration.RM_SCHEDULER_CLIENT_THREAD_COUNT),
                secrets));
        servers.add(RpcServer.forUsers(
                configuration,
                hadoop,
                Endpoint.TRACKER,
                service(
                        ResourceTrackerPB.class,
                        trackerCalls,
                        YarnConfiguration.RM_RESOURCE_TRACKER_CLIENT_THREAD_COUNT)));
    }

    private RpcServer.Service service(Class<?> protocol, BlockingService calls, String handlersKey) {
        return new RpcServer.Service(protocol, calls, RpcServer.handlers(configuration, handlersKey, 16));
    }

    @Override
    public ClusterListener masterSessions() {
        return sessions;
    }

    @Override
    public MasterContainers masterContainers() {
        return containers;
    }

    @Override
    public void start() {
        HadoopContext.run(() -> {
            servers.forEach(RpcServer::start);
            parts.add(admin::standBy);
            admin.activate(adminCalls);
        });
    }

    @Override
    public void refreshProxyUsers() {
        ProxyUserRules.refresh(onDisk());
    }

    @Override
    public void refreshServicePolicy() {
        YarnConfiguration policy = onDisk();
        servers.forEach(server -> server.applyPolicy(policy));
        admin.applyPolicy(policy);
    }

    private YarnConfiguration onDisk() {
        return HadoopSettings.translate(configuration.reloaded());
    }

    @Override
    public Submission read(SubmissionForm form, User owner) {
        return HadoopContext.call(() -> new FormReader(resources).read(form, owner));
    }

    @Override
    public Optional<TokenIssuer> issuer() {
        return issuer;
    }

    @Override
    public void readAggregatedLogs(ApplicationId application, String owner, LogVisitor reader) throws IOException {
        HadoopContext.run(() -> new LogArchive(hadoop).search(application, owner, reader::visit));
    }

    @Override
    public void close() {
        parts.close();
    }
}
