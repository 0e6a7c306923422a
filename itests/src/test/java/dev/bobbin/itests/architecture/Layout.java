package dev.bobbin.itests.architecture;

import static java.util.Map.entry;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The direction between the bundles. */
final class Layout {
    /** What each may use, with all that those may use in turn. */
    private static final Map<String, List<String>> NEEDS = Map.ofEntries(
            entry("api", List.of()),
            entry("config", List.of("api")),
            entry("kernel", List.of("config")),
            entry("cluster", List.of("kernel")),
            entry("daemon", List.of("config")),
            entry("plugin-host", List.of("daemon")),
            entry("resourcemanager", List.of("cluster", "plugin-host")),
            entry("node", List.of("plugin-host")),
            entry("store-sqlite", List.of("daemon")),
            entry("store-zookeeper", List.of("daemon")),
            entry("hadoop", List.of("daemon", "client")),
            entry("hadoop-resourcemanager", List.of("hadoop", "resourcemanager")),
            entry("hadoop-node", List.of("hadoop", "node")),
            entry("timeline", List.of("resourcemanager")),
            entry("client", List.of("config")),
            entry("web", List.of("client", "plugin-host")),
            entry("web-resourcemanager", List.of("web", "resourcemanager")),
            entry("web-node", List.of("web", "node")),
            entry("simulator", List.of("resourcemanager", "client")),
            entry("testkit", List.of("cluster")),
            entry("local", List.of("client", "resourcemanager", "node")),
            entry("cli", List.of("local", "simulator", "testkit")));

    private Layout() {}

    /** The bundle itself, and all below it. */
    static Set<String> visibleFrom(String bundle) {
        assertThat(NEEDS).as("the layout of the bundles").containsKey(bundle);
        Set<String> visible = new HashSet<>(Set.of(bundle));
        NEEDS.get(bundle).forEach(needed -> visible.addAll(visibleFrom(needed)));
        return visible;
    }
}
