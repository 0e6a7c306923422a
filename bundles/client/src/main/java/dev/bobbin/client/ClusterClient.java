package dev.bobbin.client;

import dev.bobbin.api.cluster.ApplicationId;
import dev.bobbin.api.plugin.Harm;
import dev.bobbin.api.plugin.PluginKind;
import dev.bobbin.client.model.ApplicationInfo;
import dev.bobbin.client.model.ContainerInfo;
import dev.bobbin.client.model.EndedContainersInfo;
import dev.bobbin.client.model.ExplanationInfo;
import dev.bobbin.client.model.FitInfo;
import dev.bobbin.client.model.HistoryInfo;
import dev.bobbin.client.model.InstallPreviewInfo;
import dev.bobbin.client.model.NodeInfo;
import dev.bobbin.client.model.PartitionInfo;
import dev.bobbin.client.model.PluginInfo;
import dev.bobbin.client.model.PolicyInfo;
import dev.bobbin.client.model.PreviewInfo;
import dev.bobbin.client.model.ProbationInfo;
import dev.bobbin.client.model.QueueInfo;
import dev.bobbin.client.model.RefreshInfo;
import dev.bobbin.client.model.RefreshPreviewInfo;
import dev.bobbin.client.model.RolloutInfo;
import dev.bobbin.client.model.ShadowInfo;
import dev.bobbin.client.model.SwapInfo;
import dev.bobbin.client.model.TokenInfo;
import dev.bobbin.client.model.UsageInfo;
import dev.bobbin.config.AdminToken;
import dev.bobbin.config.Configuration;
import dev.bobbin.config.Endpoint;
import dev.bobbin.config.Links;
import dev.bobbin.config.Protection;
import java.io.IOException;
import java.net.HttpURLConnection;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Calls a ResourceManager's routes. Refusals and failures to connect are {@link RestException}s. */
public final class ClusterClient {
    private final List<RestClient> managers;
    private final Path stateDirectory;
    private final Transport transport;
    private final Protection protection;
    private final Optional<String> ownToken = Optional.ofNullable(System.getenv("BOBBIN_TOKEN"))
            .map(String::strip)
            .filter(token -> !token.isEmpty());
    private @Nullable RestClient active;

    /** A client of the cluster that a configuration describes. It proves its user by {@code BOBBIN_TOKEN}, the administrator's token or a Kerberos ticket. */
    public ClusterClient(Configuration configuration) {
        String remedy = "That address is from " + configuration.directory()
                + ". Start the cluster ('bobbin local' runs one here), or name another with --conf.";
        transport = Transport.of(configuration);
        protection = configuration.protection();
        managers = configuration.addresses(Endpoint.WEB).stream()
                .map(web ->
                        new RestClient(transport, Optional.empty(), "ResourceManager", Links.authority(web), remedy))
                .toList();
        stateDirectory = configuration.stateDirectory();
    }

    /** A client of the node whose web routes are at {@code host:port}. */
    public NodeClient node(String httpAddress) {
        return new NodeClient(transport, httpAddress);
    }

    /** The {@code host:port} of the active ResourceManager's web routes. */
    public String activeAddress() throws IOException {
        return anonymous().address();
    }

    /** The active ResourceManager, which is looked for once. */
    private synchronized RestClient anonymous() throws IOException {
        if (active == null) {
            active = managers.size() == 1 ? managers.get(0) : RestClient.activeOf(managers);
        }
        return active;
    }

    /** For reading, which needs a token only where it is restricted. */
    private RestClient rest() throws IOException {
        if (ownToken.isPresent()) {
            return anonymous().with(ownToken.get());
        }
        boolean isRestricted = protection.usesKerberos() || protection.appliesAcls();
        return isRestricted && Files.isReadable(AdminToken.file(stateDirectory))
                ? anonymous().with(AdminToken.read(stateDirectory))
                : anonymous();
    }

    /** The live applications and the remembered finished ones, in order of submission. */
    public List<ApplicationInfo> applications() throws IOException {
        return List.of(rest().get("/apps", ApplicationInfo[].class));
    }

    public ApplicationInfo application(ApplicationId id) throws IOException {
        return rest().get("/apps/" + id, ApplicationInfo.class);
    }

    public List<ContainerInfo> containers(ApplicationId id) throws IOException {
        return List.of(rest().get("/apps/" + id + "/containers", ContainerInfo[].class));
    }

    public EndedContainersInfo endedContainers(ApplicationId id) throws IOException {
        return rest().get("/apps/" + id + "/ended-containers", EndedContainersInfo.class);
    }

    public ExplanationInfo explain(ApplicationId id) throws IOException {
        return rest().get("/apps/" + id + "/waits", ExplanationInfo.class);
    }

    public FitInfo fit(FitRequest job) throws IOException {
        return rest().get("/fit?" + job.query(), FitInfo.class);
    }

    /** The {@code host:port} of each node on which an application has had containers, for a {@link NodeClient}. */
    public List<String> nodesUsedBy(ApplicationId id) throws IOException {
        return List.of(rest().get("/apps/" + id + "/nodes", String[].class));
    }

    /** The arguments are as the options of {@code bobbin usage}. An empty one has its default. */
    public UsageInfo usage(String since, String until, List<String> by, String user, String queue) throws IOException {
        return rest().get(
                        "/usage?since=" + RestClient.escape(since) + "&until=" + RestClient.escape(until) + "&by="
                                + RestClient.escape(String.join(",", by)) + "&user=" + RestClient.escape(user)
                                + "&queue=" + RestClient.escape(queue),
                        UsageInfo.class);
    }

    public List<NodeInfo> nodes() throws IOException {
        return List.of(rest().get("/nodes", NodeInfo[].class));
    }

    /** All queues of a partition, in tree order. */
    public List<QueueInfo> queues(String partition) throws IOException {
        return List.of(rest().get("/queues?partition=" + RestClient.escape(partition), QueueInfo[].class));
    }

    /** Has the ResourceManager read its lists of hosts again, and returns the nodes. */
    public List<NodeInfo> refreshNodes(boolean isGraceful, Optional<Integer> timeoutSeconds) throws IOException {
        return List.of(change(
                "POST",
                "/nodes/refresh?graceful=" + isGraceful
                        + timeoutSeconds.map(seconds -> "&timeout=" + seconds).orElse(""),
                NodeInfo[].class));
    }

    public List<PartitionInfo> partitions() throws IOException {
        return List.of(rest().get("/partitions", PartitionInfo[].class));
    }

    public void addLabel(String label, boolean isExclusive) throws IOException {
        change("PUT", "/partitions/" + RestClient.escape(label) + "?exclusive=" + isExclusive, PartitionInfo[].class);
    }

    public void removeLabel(String label) throws IOException {
        change("DELETE", "/partitions/" + RestClient.escape(label), PartitionInfo[].class);
    }

    /** Moves a node, or all the nodes of a host, to a partition. */
    public void assign(String node, String partition) throws IOException {
        String path = "/nodes/" + RestClient.escape(node) + "/partition";
        if (partition.isEmpty()) {
            change("DELETE", path, PartitionInfo[].class);
        } else {
            change("PUT", path, RestClient.MAPPER.writeValueAsBytes(Map.of("name", partition)), PartitionInfo[].class);
        }
    }

    public PolicyInfo policies() throws IOException {
        return rest().get("/policies", PolicyInfo.class);
    }

    public List<PluginInfo> plugins() throws IOException {
        return List.of(rest().get("/plugins", PluginInfo[].class));
    }

    /** Kills an application unless it has ended, and returns what became of it. */
    public ApplicationInfo kill(ApplicationId id) throws IOException {
        return change("POST", "/apps/" + id + "/kill", ApplicationInfo.class);
    }

    /** Makes the ResourceManager read its own configuration directory again. */
    public RefreshInfo refresh(String reason) throws IOException {
        return change("POST", "/refresh" + because(reason), RefreshInfo.class);
    }

    public RefreshPreviewInfo dryRunOfRefresh() throws IOException {
        return change("POST", "/refresh/dry-run", RefreshPreviewInfo.class);
    }

    public SwapInfo use(PluginKind kind, String name, String reason) throws IOException {
        return use(kind, name, List.of(), "", reason);
    }

    /** The same, and accepts some harms from it. With the revision of a preview, it is refused if that is outdated. */
    public SwapInfo use(PluginKind kind, String name, List<Harm> accepted, String revision, String reason)
            throws IOException {
        return change(
                "PUT",
                "/policies/" + kind.label() + because(reason) + "&revision=" + RestClient.escape(revision) + "&"
                        + accepting(accepted),
                RestClient.MAPPER.writeValueAsBytes(Map.of("name", name)),
                SwapInfo.class);
    }

    private static String accepting(List<Harm> harms) {
        return "accept=" + harms.stream().map(Harm::label).collect(Collectors.joining(","));
    }

    /** Accepts a harm from the policy in force, or withdraws that. */
    public ProbationInfo accept(PluginKind kind, Harm harm, boolean isAccepted, String reason) throws IOException {
        String path = "/policies/" + kind.label() + "/accepted/" + harm.label() + because(reason);
        return change(isAccepted ? "PUT" : "DELETE", path, ProbationInfo.class);
    }

    /** Goes back one step in one kind, or in those that were changed last. */
    public List<SwapInfo> rollback(Optional<PluginKind> kind, String reason) throws IOException {
        String path = "/policies" + kind.map(one -> "/" + one.label()).orElse("") + "/rollback";
        return List.of(change("POST", path + because(reason), SwapInfo[].class));
    }

    /** The latest events, oldest first. */
    public List<HistoryInfo> history(int limit) throws IOException {
        return List.of(rest().get("/policies/history?limit=" + limit, HistoryInfo[].class));
    }

    public PreviewInfo dryRun(PluginKind kind, String name, List<Harm> accepted) throws IOException {
        return change("POST", policy(kind, name) + "/dry-run?" + accepting(accepted), PreviewInfo.class);
    }

    public ShadowInfo startShadow(PluginKind kind, String name) throws IOException {
        return change("POST", policy(kind, name) + "/shadow", ShadowInfo.class);
    }

    public ShadowInfo shadow() throws IOException {
        return rest().get("/policies/shadow", ShadowInfo.class);
    }

    public ShadowInfo stopShadow() throws IOException {
        return change("DELETE", "/policies/shadow", ShadowInfo.class);
    }

    private static String policy(PluginKind kind, String name) {
        return "/policies/" + kind.label() + "/" + RestClient.escape(name.strip());
    }

    /** For the history. */
    private static String because(String reason) {
        return "?reason=" + RestClient.escape(reason);
    }

    /** Installs a bundle, and returns the plugins that it offers. */
    public List<PluginInfo> install(byte[] jar, String reason) throws IOException {
        // A refusal in the middle of an upload would reach us only as a broken connection.
        checkToken();
        return List.of(change("POST", "/plugins" + because(reason), jar, PluginInfo[].class));
    }

    public InstallPreviewInfo dryRunOfInstall(byte[] jar) throws IOException {
        checkToken();
        return change("POST", "/plugins/dry-run", jar, InstallPreviewInfo.class);
    }

    /** What the ResourceManager holds against its plugins. */
    public List<String> pluginNotices() throws IOException {
        return NodeClient.pluginNotices(rest());
    }

    /** Starts a bundle that is left out after a crash, and returns its plugins. */
    public List<PluginInfo> reinstate(String name, String reason) throws IOException {
        return List.of(change(
                "POST", "/plugins/" + RestClient.escape(name) + "/reinstate" + because(reason), PluginInfo[].class));
    }

    /** Removes a bundle, and returns the plugins that went with it. */
    public List<PluginInfo> remove(String name, String reason) throws IOException {
        return List.of(change("DELETE", "/plugins/" + RestClient.escape(name) + because(reason), PluginInfo[].class));
    }

    /** The device plugins that nodes should have. */
    public List<RolloutInfo> rollouts() throws IOException {
        return List.of(rest().get("/rollouts", RolloutInfo[].class));
    }

    /** Starts to roll a bundle out. Each of the nodes is {@code all}, a host or an id. */
    public RolloutInfo rollOut(byte[] jar, List<String> nodes, boolean allowsFewerDevices, String reason)
            throws IOException {
        checkToken();
        return change(
                "POST",
                "/rollouts" + because(reason) + on(nodes) + "&allow-fewer-devices=" + allowsFewerDevices,
                jar,
                RolloutInfo.class);
    }

    /** Has nodes no longer want a plugin, if it was rolled out. */
    public void withdraw(String name, List<String> nodes, String reason) throws IOException {
        change("DELETE", "/rollouts/" + RestClient.escape(name) + because(reason) + on(nodes), RolloutInfo[].class);
    }

    private static String on(List<String> nodes) {
        return "&nodes=" + RestClient.escape(String.join(",", nodes));
    }

    /** Has the active ResourceManager write a backup, and returns the path of that on its host. */
    public String backUp() throws IOException {
        return change("POST", "/backup", String.class);
    }

    /** Throws unless the caller is the administrator. */
    public void checkToken() throws IOException {
        change("POST", "/token/check", Boolean.class);
    }

    public TokenInfo issueToken(String user, Duration validity) throws IOException {
        return change(
                "POST", "/tokens/" + RestClient.escape(user) + "?seconds=" + validity.toSeconds(), TokenInfo.class);
    }

    /** The administrator's authority, for a few minutes, on the node whose web routes are at {@code host:port}. */
    public String passFor(String address) throws IOException {
        return change("POST", "/passes/" + RestClient.escape(address), String.class);
    }

    /** Whether it is good, and was made since the node bound its port, at a {@link System#nanoTime}. */
    public boolean isPass(String address, String pass, long boundAt) throws IOException {
        // Finding the active one takes time, which would count against the pass.
        RestClient manager = anonymous();
        long listening = TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - boundAt);
        String path = "/passes/" + RestClient.escape(address) + "/" + RestClient.escape(pass);
        return manager.get(path + "?listening-ms=" + listening, Boolean.class);
    }

    private <T> T change(String method, String path, Class<T> type) throws IOException {
        return change(method, path, RestClient.NO_BODY, type);
    }

    private <T> T change(String method, String path, byte[] body, Class<T> type) throws IOException {
        Path file = AdminToken.file(stateDirectory);
        boolean usesFile = ownToken.isEmpty() && Files.isReadable(file);
        try {
            return (usesFile ? anonymous().with(AdminToken.read(stateDirectory)) : rest())
                    .change(method, path, body, type);
        } catch (RestException e) {
            if (e.status() != HttpURLConnection.HTTP_UNAUTHORIZED
                    || ownToken.isPresent()
                    || (!usesFile && protection.usesKerberos())) {
                throw e;
            }
            // This throws if the file is what is missing.
            AdminToken.read(stateDirectory);
            throw new RestException(
                    e.status(),
                    "The ResourceManager refused the token in " + file + ". Set bobbin.state-dir as it has it.");
        }
    }
}
