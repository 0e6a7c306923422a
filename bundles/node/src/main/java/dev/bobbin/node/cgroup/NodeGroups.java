package dev.bobbin.node.cgroup;

import dev.bobbin.api.cluster.ContainerId;
import dev.bobbin.api.device.DeviceNumber;
import dev.bobbin.api.device.Tool;
import dev.bobbin.api.resource.Resources;
import dev.bobbin.api.settings.Settings;
import dev.bobbin.config.Configuration;
import dev.bobbin.node.disk.FileTrees;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/**
 * A node's own group in each hierarchy that it can use, beneath which every container gets one. Thread-safe.
 *
 * <p>A controller counts as usable once a process has been run under it, since no reading of permissions tells as much.
 */
public final class NodeGroups implements AutoCloseable {
    private static final Duration PROBE_TIME = Duration.ofSeconds(30);
    private static final Resources PROBE_SIZE = Resources.of(64, 1);
    private static final Path PROBE_DEVICE = Path.of("/dev/zero");

    private final LimitRules rules;
    private final Duration timeout;
    private final Supplier<Set<String>> survivors;
    private final Map<Controller, Cgroup> usable = new EnumMap<>(Controller.class);
    private final Map<Controller, String> faults = new EnumMap<>(Controller.class);

    /**
     * Removes the node's groups of an earlier run with the processes in them, and makes new ones.
     *
     * @param names that no other node on the machine has. The first is used, and an earlier run may have used any
     * @param survivors the ids of the containers whose groups stay, now and on closing
     */
    public NodeGroups(
            Settings settings,
            boolean hasLinuxExecutor,
            LimitRules rules,
            List<String> names,
            Supplier<Set<String>> survivors) {
        this.survivors = survivors;
        this.rules = rules;
        timeout = timeout(settings);
        Hierarchies hierarchies = new Hierarchies(settings, hasLinuxExecutor);
        Map<Controller, Cgroup> parents = new EnumMap<>(Controller.class);
        for (Controller controller : Controller.values()) {
            try {
                parents.put(controller, hierarchies.parentFor(controller));
            } catch (IOException e) {
                faults.put(controller, FileTrees.explain(e));
            }
        }
        names.forEach(name -> sweep(children(parents, name)));
        parents.forEach((controller, parent) -> {
            if (rules.needs(controller)) {
                adopt(controller, parent, parent.child(names.get(0)));
            }
        });
    }

    /** Reads what the constructor does, and warns of limits for which the machine has no controller. It makes no group. */
    public static void check(Configuration configuration, boolean hasLinuxExecutor, LimitRules rules) {
        timeout(configuration.settings());
        Hierarchies hierarchies = new Hierarchies(configuration.settings(), hasLinuxExecutor);
        for (Controller controller : List.of(Controller.MEMORY, Controller.CPU)) {
            try {
                if (rules.needs(controller)) {
                    hierarchies.parentFor(controller);
                }
            } catch (IOException e) {
                configuration.warn("A node cannot limit " + (controller == Controller.CPU ? "processor time" : "memory")
                        + " here: " + FileTrees.explain(e));
            }
        }
    }

    private static Duration timeout(Settings settings) {
        return settings.millis(Hierarchies.HADOOP + "delete-timeout-ms", Duration.ofSeconds(1));
    }

    private void adopt(Controller controller, Cgroup parent, Cgroup own) {
        try {
            Files.createDirectories(parent.directory());
            parent.delegate(controller);
            Files.createDirectories(own.directory());
            own.delegate(controller);
            if (controller == Controller.CPU) {
                own.limit(rules.ofNode());
            }
            probe(controller, own);
            usable.put(controller, own);
        } catch (IOException e) {
            faults.put(controller, FileTrees.explain(e) + "; " + remedy(controller));
            if (!usable.containsValue(own)) {
                sweep(Map.of(controller, own));
            }
        }
    }

    private void probe(Controller controller, Cgroup own) throws IOException {
        try (ContainerGroups probe = beneath(Map.of(controller, own), "probe")) {
            probe.create(rules.of(PROBE_SIZE));
            probe.deny(DeviceNumber.of(PROBE_DEVICE).stream().toList());
            List<String> command = probe.enter(
                    List.of("/bin/bash", "-c", "if true <" + PROBE_DEVICE + "; then echo open; else echo shut; fi"));
            String outcome;
            try {
                outcome = new Tool(Path.of(command.get(0)), PROBE_TIME)
                        .run(command.stream().skip(1).toArray(String[]::new));
            } catch (Tool.Failure e) {
                throw new IOException("a process cannot be moved into " + own.directory(), e);
            }
            if (controller == Controller.DEVICES && !outcome.contains("shut")) {
                throw new IOException("a process in " + own.directory() + " could open a device that it was denied");
            }
        }
    }

    private static String remedy(Controller controller) {
        return "give the NodeManager a cgroup of its own (Delegate=yes in a systemd unit, or " + Hierarchies.HADOOP
                + "hierarchy)" + (controller == Controller.DEVICES ? " and CAP_SYS_ADMIN" : "");
    }

    private ContainerGroups beneath(Map<Controller, Cgroup> parents, String name) {
        return new ContainerGroups(children(parents, name), timeout);
    }

    private static Map<Controller, Cgroup> children(Map<Controller, Cgroup> parents, String name) {
        Map<Controller, Cgroup> children = new HashMap<>(parents);
        children.replaceAll((controller, parent) -> parent.child(name));
        return children;
    }

    /** Removes the node's own groups or, if survivors are among those beneath them, all the others there. */
    private void sweep(Map<Controller, Cgroup> own) {
        Set<String> names = own.values().stream()
                .flatMap(group -> GroupFiles.children(group.directory()).stream())
                .map(child -> child.getFileName().toString())
                .collect(Collectors.toCollection(TreeSet::new));
        if (names.removeAll(survivors.get())) {
            names.forEach(name -> beneath(own, name).close());
        } else {
            new ContainerGroups(own, timeout).close();
        }
    }

    /** The version of cgroups by which a controller is in force, if it is. */
    public Optional<Integer> version(Controller controller) {
        return Optional.ofNullable(usable.get(controller)).map(Cgroup::version);
    }

    /** Why a controller that the settings call for is not in force, with the remedy. */
    public Optional<String> fault(Controller controller) {
        return Optional.ofNullable(faults.get(controller)).filter(unused -> rules.needs(controller));
    }

    /** Those that {@link #create} makes, or has made. */
    public ContainerGroups of(ContainerId container) {
        return beneath(usable, container.toString());
    }

    public ContainerGroups create(ContainerId container, Resources size) throws IOException {
        ContainerGroups groups = of(container);
        groups.create(rules.of(size));
        try {
            coverSoftLimits();
        } catch (IOException e) {
            groups.close();
            throw e;
        }
        return groups;
    }

    private synchronized void coverSoftLimits() throws IOException {
        Cgroup own = usable.get(Controller.MEMORY);
        if (own != null) {
            own.coverChildren();
        }
    }

    @Override
    public void close() {
        sweep(usable);
    }
}
