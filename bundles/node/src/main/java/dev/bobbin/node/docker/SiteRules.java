package dev.bobbin.node.docker;

import dev.bobbin.api.device.Tool;
import dev.bobbin.api.queue.AccessList;
import dev.bobbin.api.queue.User;
import dev.bobbin.api.settings.ConfigurationException;
import dev.bobbin.api.settings.Settings;
import dev.bobbin.node.process.UnixAccount;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** What {@code yarn-site.xml} sets and allows for Docker containers. A refusal is an exception that names its key. */
final class SiteRules {
    static final String PREFIX = "yarn.nodemanager.runtime.linux.docker.";
    private static final String CAPABILITIES = "CHOWN,DAC_OVERRIDE,FSETID,FOWNER,MKNOD,NET_RAW,SETGID,SETUID,SETFCAP,"
            + "SETPCAP,NET_BIND_SERVICE,SYS_CHROOT,KILL,AUDIT_WRITE";

    /** What every container gets, unless it asks otherwise. */
    record Defaults(
            Optional<String> image,
            boolean alwaysPulls,
            String network,
            List<String> capabilities,
            List<Bind> mounts,
            List<String> tmpfs) {}

    private final Defaults defaults;
    private final List<String> networks;
    private final List<String> runtimes;
    private final boolean allowsHostPids;
    private final boolean allowsPrivilege;
    private final AccessList privileged;
    private final boolean goesByUid;
    private final long leastUid;
    private final long leastGid;

    SiteRules(Settings settings) {
        networks = list(settings, "allowed-container-networks", "host,none,bridge");
        runtimes = list(settings, "allowed-container-runtimes", "runc");
        allowsHostPids = settings.flag(PREFIX + "host-pid-namespace.allowed", false);
        allowsPrivilege = settings.flag(PREFIX + "privileged-containers.allowed", false);
        privileged = settings.find(PREFIX + "privileged-containers.acl")
                .map(setting -> AccessList.parse(setting.value()))
                .orElse(AccessList.NOBODY);
        goesByUid = settings.flag(PREFIX + "enable-userremapping.allowed", true);
        leastUid = settings.integer(PREFIX + "userremapping-uid-threshold", 1);
        leastGid = settings.integer(PREFIX + "userremapping-gid-threshold", 1);

        List<Bind> mounts = new ArrayList<>(DockerRequest.each(
                settings, PREFIX + "default-ro-mounts", text -> Bind.parse(text).readOnly()));
        mounts.addAll(DockerRequest.each(settings, PREFIX + "default-rw-mounts", Bind::parse));
        defaults = new Defaults(
                settings.parse(PREFIX + "image-name", DockerRequest::imageName),
                settings.flag(PREFIX + "image-update", false),
                settings.text(PREFIX + "default-container-network").orElse("host"),
                list(settings, "capabilities", CAPABILITIES).stream()
                        .filter(name -> !name.equalsIgnoreCase("none"))
                        .toList(),
                mounts,
                DockerRequest.each(settings, PREFIX + "default-tmpfs-mounts", DockerRequest::tmpfsPath));
        if (!networks.contains(defaults.network())) {
            throw new ConfigurationException(PREFIX + "default-container-network is '" + defaults.network()
                    + "', which " + PREFIX + "allowed-container-networks does not list");
        }
    }

    private static List<String> list(Settings settings, String name, String fallback) {
        List<String> given = settings.list(PREFIX + name);
        return given.isEmpty() ? List.of(fallback.split(",")) : given;
    }

    Defaults defaults() {
        return defaults;
    }

    void check(DockerRequest request, String submitter) throws IOException {
        String network = request.network().orElse(defaults.network());
        require(networks.contains(network), "The network '" + network + "'", "allowed-container-networks");
        if (request.runtime().isPresent()) {
            String runtime = request.runtime().get();
            require(runtimes.contains(runtime), "Docker's runtime '" + runtime + "'", "allowed-container-runtimes");
        }
        if (request.asks(DockerRequest.Switch.CONTAINER_PID_NAMESPACE)) {
            require(allowsHostPids, "The host's PID namespace", "host-pid-namespace.allowed");
        }
        if (request.asks(DockerRequest.Switch.RUN_PRIVILEGED_CONTAINER)) {
            require(allowsPrivilege, "A privileged container", "privileged-containers.allowed");
            List<String> groups = groupsOf(submitter);
            require(
                    privileged.allows(new User(submitter, groups)),
                    "A privileged container for " + submitter,
                    "privileged-containers.acl");
            if (!groups.contains("root") && !groups.contains("docker")) {
                throw new IOException(
                        "A privileged container needs " + submitter + " to be in the node's group docker or root");
            }
        }
    }

    /** None for a user whom the machine does not know. */
    private static List<String> groupsOf(String user) throws IOException {
        try {
            String names = new Tool(Path.of("id"), Duration.ofSeconds(30)).run("-Gnz", "--", user);
            return List.of(names.split("\0"));
        } catch (Tool.Failure unknown) {
            return List.of();
        }
    }

    /** The options that make a container's processes the account's. */
    List<String> runAs(UnixAccount account) throws IOException {
        if (!goesByUid) {
            return List.of("--user=" + account.name());
        }
        require(account.uid() >= leastUid, "The container's uid " + account.uid(), "userremapping-uid-threshold");
        List<String> options = new ArrayList<>(List.of("--user=" + account.uid() + ":" + account.gid()));
        for (long group : account.groups()) {
            require(group >= leastGid, "The container's gid " + group, "userremapping-gid-threshold");
            options.add("--group-add=" + group);
        }
        return options;
    }

    private static void require(boolean isAllowed, String what, String name) throws IOException {
        if (!isAllowed) {
            throw new IOException(what + " is not allowed by " + PREFIX + name);
        }
    }
}
