package dev.bobbin.node.docker;

import dev.bobbin.api.device.ContainerEdits;
import dev.bobbin.api.settings.Settings;
import dev.bobbin.node.executor.ExecutorFile;
import dev.bobbin.node.executor.Section;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What the {@code [docker]} section of {@code container-executor.cfg} allows. A refusal is an exception that names its key. */
final class FileRules {
    private static final String REGEX = "regex:";
    static final String TRUSTED = "docker.trusted.registries";
    private static final String TRUSTED_WITH_PRIVILEGE = "docker.privileged-containers.registries";
    private static final String DEVICES = "docker.allowed.devices";
    private static final String READABLE = "docker.allowed.ro-mounts";
    private static final String WRITABLE = "docker.allowed.rw-mounts";
    private static final Map<DockerRequest.Switch, String> SWITCHES = Map.of(
            DockerRequest.Switch.RUN_PRIVILEGED_CONTAINER, "docker.privileged-containers.enabled",
            DockerRequest.Switch.CONTAINER_PID_NAMESPACE, "docker.host-pid-namespace.enabled",
            DockerRequest.Switch.SERVICE_MODE, "docker.service-mode.enabled");

    private final Section section;
    private final Settings settings;
    private final boolean isEnabled;
    private final boolean forbidsNewPrivileges;
    private final Optional<String> binary;
    private final Set<String> switchedOn;
    private final List<Pattern> devices;

    FileRules(ExecutorFile file) {
        section = file.section("docker");
        settings = section.settings();
        // Hadoop 2 had no sections, and Hadoop 3 still reads its two keys.
        Section top = file.section("");
        isEnabled = section.isOn("module.enabled") || top.isOn("feature.docker.enabled");
        binary = settings.text("docker.binary").or(() -> top.settings().text("docker.binary"));
        forbidsNewPrivileges = section.isOn("docker.no-new-privileges.enabled");
        switchedOn = SWITCHES.values().stream().filter(section::isOn).collect(Collectors.toSet());
        devices = DockerRequest.each(
                settings,
                DEVICES,
                entry -> Pattern.compile(
                        entry.startsWith(REGEX) ? entry.substring(REGEX.length()) : "^" + Pattern.quote(entry) + "$"));
    }

    Optional<String> binary() {
        return binary;
    }

    boolean forbidsNewPrivileges() {
        return forbidsNewPrivileges;
    }

    /** Gives the plan as it may run. As in Hadoop, an image that is not trusted gets no mounts and no capabilities. */
    DockerSpec admit(DockerSpec asked) throws IOException {
        require(isEnabled, "Docker", "module.enabled");
        for (Map.Entry<DockerRequest.Switch, String> gate : SWITCHES.entrySet()) {
            if (asked.request().asks(gate.getKey())) {
                require(switchedOn.contains(gate.getValue()), DockerRequest.PREFIX + gate.getKey(), gate.getValue());
            }
        }
        DockerSpec plan = trusting(asked);
        requireListed("The network", plan.network(), "docker.allowed.networks");
        if (plan.runtime().isPresent()) {
            requireListed("Docker's runtime", plan.runtime().get(), "docker.allowed.runtimes");
        }
        for (String capability : plan.capabilities()) {
            requireListed("The capability", capability, "docker.allowed.capabilities");
        }
        for (ContainerEdits.DeviceFile file : plan.devices()) {
            Path device = file.source();
            require(
                    devices.stream()
                            .anyMatch(each -> each.matcher(device.toString()).find()),
                    "The device " + device,
                    DEVICES);
        }
        for (Bind mount : Stream.concat(plan.nodeMounts().stream(), plan.mounts().stream())
                .toList()) {
            check(mount);
        }
        return plan;
    }

    private DockerSpec trusting(DockerSpec plan) throws IOException {
        DockerRequest request = plan.request();
        boolean isPrivileged = request.asks(DockerRequest.Switch.RUN_PRIVILEGED_CONTAINER);
        String key =
                isPrivileged && settings.find(TRUSTED_WITH_PRIVILEGE).isPresent() ? TRUSTED_WITH_PRIVILEGE : TRUSTED;
        if (settings.list(key).stream().anyMatch(registry -> isFrom(registry, plan.image()))) {
            return plan;
        }
        require(!plan.needsTrust(), plan.trustAskedFor(), key);
        return plan.bare();
    }

    /** "library" stands for the images whose names have no slash. */
    private static boolean isFrom(String registry, String image) {
        return image.startsWith(registry.endsWith("/") ? registry : registry + "/")
                || (registry.equals("library") && !image.contains("/"));
    }

    private void check(Bind mount) throws IOException {
        Path source = mount.source();
        if (mount.isReadOnly()) {
            require(covers(READABLE, source) || covers(WRITABLE, source), "Mounting " + source, READABLE);
            return;
        }
        require(covers(WRITABLE, source), "Mounting " + source + " for writing", WRITABLE);
        if (section.file().startsWith(source)) {
            throw new IOException(source + " cannot be mounted for writing, because it holds " + section.file());
        }
    }

    /** Entries that are no absolute paths are for named volumes, which are never mounted. */
    private boolean covers(String key, Path source) throws IOException {
        for (String entry : settings.list(key)) {
            Path allowed = Path.of(entry);
            if (allowed.isAbsolute() && Files.exists(allowed) && source.startsWith(allowed.toRealPath())) {
                return true;
            }
        }
        return false;
    }

    private void requireListed(String what, String value, String key) throws IOException {
        require(settings.list(key).contains(value), what + " '" + value + "'", key);
    }

    private void require(boolean isAllowed, String what, String key) throws IOException {
        if (!isAllowed) {
            throw new IOException(section.refusal(what, key));
        }
    }
}
