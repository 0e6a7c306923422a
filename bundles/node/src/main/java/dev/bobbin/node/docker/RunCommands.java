package dev.bobbin.node.docker;

import dev.bobbin.api.cluster.ContainerId;
import dev.bobbin.api.device.ContainerEdits;
import dev.bobbin.node.cgroup.CgroupLimits;
import dev.bobbin.node.device.DeviceGrant;
import dev.bobbin.node.launch.ContainerSetup;
import dev.bobbin.node.port.Launch;
import dev.bobbin.node.process.UnixAccount;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Words {@code docker run} for a container, or refuses it. Thread-safe.
 *
 * <p>No shell sees the words. A user's text is either the value in one {@code --option=value}, or follows {@code --}.
 */
record RunCommands(SiteRules site, Optional<FileRules> file) {
    private static final Pattern VARIABLE = Pattern.compile("[A-Za-z_]\\w*=[^\\r\\n\\x00]*");

    /**
     * All of the command but what names one run.
     *
     * @param variables the lines of a file for {@code --env-file}, which keeps them out of the list of processes
     * @param imageAndArguments what follows the options
     */
    record RunCommand(List<String> options, List<String> variables, List<String> imageAndArguments) {}

    RunCommand of(
            DockerRequest request,
            Launch launch,
            UnixAccount account,
            ContainerSetup setup,
            DeviceGrant grant,
            CgroupLimits limits)
            throws IOException {
        DockerSpec plan = admit(request, launch, setup, grant);
        List<String> options = new ArrayList<>(rights(plan, account));
        options.addAll(network(plan, launch.id()));
        options.addAll(files(plan));
        limits.memory().ifPresent(memory -> options.addAll(memory(memory)));
        limits.cpu().ifPresent(cpu -> options.addAll(cpu(cpu)));
        plan.runtime().ifPresent(runtime -> options.add("--runtime=" + runtime));
        if (site.defaults().alwaysPulls()) {
            options.add("--pull=always");
        }

        List<String> rest = new ArrayList<>(List.of(plan.image()));
        Map<String, String> variables = new TreeMap<>();
        if (request.usesEntryPoint()) {
            variables.putAll(launch.program().environment());
            variables.putAll(setup.facts());
            variables.remove("PWD");
            rest.addAll(arguments(launch.program().command()));
        } else {
            // As process 1, the command would be deaf to every signal that it has no handler for.
            options.addAll(List.of("--init", "--workdir=" + setup.space().work()));
            variables.put("TINI_KILL_PROCESS_GROUP", "1");
            // A runtime such as NVIDIA's reads these before the script has run.
            variables.putAll(grant.environment());
            rest.addAll(List.of("bash", setup.space().script().toString()));
        }
        return new RunCommand(options, lines(variables), rest);
    }

    private DockerSpec admit(DockerRequest request, Launch launch, ContainerSetup setup, DeviceGrant grant)
            throws IOException {
        site.check(request, launch.user());
        if (request.asks(DockerRequest.Switch.RUN_PRIVILEGED_CONTAINER) && !request.usesEntryPoint()) {
            throw new IOException("A privileged container must run its image's entry point; set " + DockerRequest.PREFIX
                    + "RUN_OVERRIDE_DISABLE to true");
        }
        DockerSpec plan = DockerSpec.of(request, site.defaults(), setup, grant);
        return file.isPresent() ? file.get().admit(plan) : admitWithoutFile(plan);
    }

    /** What only the file can allow is refused. The one image that is trusted is the one that the operator has named. */
    private DockerSpec admitWithoutFile(DockerSpec plan) throws IOException {
        DockerRequest request = plan.request();
        if (request.mounts().stream().anyMatch(mount -> mount.source().isAbsolute())) {
            throw new IOException(needsFile("Mounting a path of the node", "docker.allowed.ro-mounts or .rw-mounts"));
        }
        if (request.asks(DockerRequest.Switch.SERVICE_MODE)) {
            throw new IOException(needsFile("Service mode", "docker.service-mode.enabled"));
        }
        if (site.defaults().image().equals(Optional.of(plan.image()))) {
            return plan;
        }
        if (plan.needsTrust()) {
            throw new IOException(needsFile(plan.trustAskedFor(), FileRules.TRUSTED));
        }
        return plan.bare();
    }

    private static String needsFile(String what, String key) {
        return what + " must be allowed by " + key + " in container-executor.cfg, and the node has no such file";
    }

    private List<String> rights(DockerSpec plan, UnixAccount account) throws IOException {
        DockerRequest request = plan.request();
        List<String> options = new ArrayList<>();
        if (request.asks(DockerRequest.Switch.RUN_PRIVILEGED_CONTAINER)) {
            options.add("--privileged");
        } else {
            if (!request.asks(DockerRequest.Switch.SERVICE_MODE)) {
                options.addAll(site.runAs(account));
            }
            if (file.map(FileRules::forbidsNewPrivileges).orElse(true)) {
                options.add("--security-opt=no-new-privileges");
            }
            options.add("--cap-drop=ALL");
            plan.capabilities().forEach(capability -> options.add("--cap-add=" + capability));
        }
        if (request.asks(DockerRequest.Switch.CONTAINER_PID_NAMESPACE)) {
            options.add("--pid=host");
        }
        return options;
    }

    private static List<String> network(DockerSpec plan, ContainerId id) {
        List<String> options = new ArrayList<>(List.of("--network=" + plan.network()));
        boolean isHosts = plan.network().equals("host");
        String afterId = id.toString().replace("container", "ctr").replace('_', '-');
        plan.request()
                .hostname()
                .or(() -> isHosts ? Optional.empty() : Optional.of(afterId))
                .ifPresent(name -> options.add("--hostname=" + name));
        if (!isHosts && !plan.network().equals("none")) {
            List<String> ports = plan.request().ports();
            ports.forEach(mapping -> options.add("--publish=" + mapping));
            if (ports.isEmpty()) {
                options.add("--publish-all");
            }
        }
        return options;
    }

    private List<String> files(DockerSpec plan) throws IOException {
        List<String> options = new ArrayList<>();
        plan.nodeMounts().forEach(mount -> options.add(mount.option()));
        plan.mounts().forEach(mount -> options.add(mount.option()));
        Stream.concat(site.defaults().tmpfs().stream(), plan.request().tmpfs().stream())
                .distinct()
                .forEach(path -> options.add("--tmpfs=" + path));
        for (ContainerEdits.DeviceFile device : plan.devices()) {
            options.add("--device=" + words(device));
        }
        plan.cdiNames().forEach(name -> options.add("--device=" + name));
        plan.groups().forEach(group -> options.add("--group-add=" + group));
        return options;
    }

    /** Docker cannot quote a colon here. The links under {@code /dev/disk/by-path} have them, and their targets do not. */
    private static String words(ContainerEdits.DeviceFile device) throws IOException {
        Path source = device.source().toString().contains(":") ? device.source().toRealPath() : device.source();
        if (device.target().equals(device.source())) {
            return source.toString();
        }
        if (device.target().toString().contains(":")) {
            throw new IOException("Docker cannot put a device at " + device.target() + ", which has a colon");
        }
        return source + ":" + device.target();
    }

    private static List<String> memory(CgroupLimits.Memory memory) {
        List<String> options =
                new ArrayList<>(List.of("--memory=" + memory.hard(), "--memory-reservation=" + memory.soft()));
        options.addAll(
                memory.swappiness() == 0
                        ? List.of("--memory-swap=" + memory.hard())
                        : List.of("--memory-swap=-1", "--memory-swappiness=" + memory.swappiness()));
        return options;
    }

    private static List<String> cpu(CgroupLimits.Cpu cpu) {
        List<String> options = new ArrayList<>(List.of("--cpu-shares=" + cpu.shares()));
        cpu.quota()
                .ifPresent(quota ->
                        options.addAll(List.of("--cpu-period=" + CgroupLimits.Cpu.PERIOD, "--cpu-quota=" + quota)));
        return options;
    }

    /** As in Hadoop: what comes before the redirection that clients append, split at spaces and commas. */
    private static List<String> arguments(List<String> command) {
        return Arrays.stream(String.join(" ", command).split("[\\s,]+"))
                .filter(word -> !word.isEmpty())
                .takeWhile(word -> !word.startsWith("1>"))
                .toList();
    }

    private static List<String> lines(Map<String, String> variables) throws IOException {
        List<String> lines = new ArrayList<>();
        for (Map.Entry<String, String> variable : variables.entrySet()) {
            String line = variable.getKey() + "=" + variable.getValue();
            if (variable.getKey().contains("=") || !VARIABLE.matcher(line).matches()) {
                throw new IOException(
                        "The variable '" + variable.getKey()
                                + "' cannot be passed to Docker: it needs a name of letters, digits and _, and a value of one line");
            }
            lines.add(line);
        }
        return lines;
    }
}
