package dev.bobbin.resourcemanager.rollout;

import dev.bobbin.api.cluster.NodeId;
import dev.bobbin.host.PluginException;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.jar.JarInputStream;
import java.util.stream.Collectors;

/** Nodes that run the newest version of one bundle that they have, whatever it does. */
final class FakeFleet implements NodeGateway {
    static final String BUNDLE = "com.acme";

    static final class Node {
        final TreeSet<String> versions = new TreeSet<>();
        final Set<String> everHad = new HashSet<>();
        int devices = 2;
        boolean isLive = true;
        boolean isHadoops;
        boolean isInUse;
        boolean countsContainers = true;
        long readied;
        Optional<PluginException> refusal = Optional.empty();
    }

    final Map<String, Node> nodes = new TreeMap<>();
    /** What a version does on a node with devices, if it does not simply work. */
    final Map<String, NodePlugin.Work> flaws = new HashMap<>();
    /** Versions that a node turns down, to go on with the one before. */
    final Set<String> failing = new HashSet<>();

    Node add(String host) {
        return nodes.computeIfAbsent(host, any -> new Node());
    }

    List<RolloutTarget> targets() {
        return nodes.entrySet().stream()
                .map(node -> new RolloutTarget(new NodeId(node.getKey(), 1), node.getKey(), node.getValue().isLive))
                .toList();
    }

    /** The newest version of each, or a dash. */
    String versions() {
        return nodes.values().stream()
                .map(node ->
                        node.versions.isEmpty() ? "-" : node.versions.last().substring(0, 1))
                .collect(Collectors.joining());
    }

    long thatEverHad(String version) {
        return nodes.values().stream()
                .filter(node -> node.everHad.contains(version))
                .count();
    }

    @Override
    public Optional<List<NodePlugin>> plugins(String address) {
        Node node = add(address);
        Optional<String> running = node.versions.descendingSet().stream()
                .filter(version -> !failing.contains(version))
                .findFirst();
        List<String> faults = node.versions.stream()
                .filter(failing::contains)
                .map(version -> version + " has failed")
                .toList();
        NodePlugin.Work usual = new NodePlugin.Work(
                node.devices,
                List.of(),
                node.isInUse,
                Optional.of(new NodePlugin.Tally(node.readied, 0)).filter(any -> node.countsContainers));
        return Optional.of(node.versions.descendingSet().stream()
                        .map(version -> new NodePlugin(
                                "acme",
                                BUNDLE,
                                version,
                                false,
                                faults,
                                running.filter(version::equals)
                                        .map(any -> node.devices == 0 ? usual : flaws.getOrDefault(version, usual))))
                        .toList())
                .filter(any -> !node.isHadoops);
    }

    @Override
    public void install(String address, byte[] jar, boolean allowsFewerDevices) throws IOException {
        Node node = add(address);
        if (node.refusal.isPresent()) {
            throw node.refusal.get();
        }
        try (JarInputStream content = new JarInputStream(new ByteArrayInputStream(jar))) {
            String version = content.getManifest().getMainAttributes().getValue("Bundle-Version");
            node.versions.add(version);
            node.everHad.add(version);
        }
    }

    @Override
    public void remove(String address, String origin) {
        add(address).versions.remove(origin.substring(BUNDLE.length() + 1));
    }
}
