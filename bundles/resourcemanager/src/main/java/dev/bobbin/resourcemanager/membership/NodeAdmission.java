package dev.bobbin.resourcemanager.membership;

import dev.bobbin.api.settings.Settings;
import dev.bobbin.config.Configuration;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Which nodes may join: the include and exclude files as they were when it was made, and the least version. It may look up names. */
final class NodeAdmission {
    static final String INCLUDE = "yarn.resourcemanager.nodes.include-path";
    static final String EXCLUDE = "yarn.resourcemanager.nodes.exclude-path";
    static final String VERSION = "yarn.resourcemanager.nodemanager.minimum.version";
    static final String KNOWN_NAME = "yarn.resourcemanager.resource-tracker.nm.ip-hostname-check";

    private final NodeLookups lookups;
    private final Set<String> included;

    /** Each with its own time-out in seconds, if it has one. */
    private final Map<String, Optional<Integer>> excluded;

    private final Optional<String> leastVersion;
    private final boolean needsKnownName;

    NodeAdmission(Configuration configuration, NodeLookups lookups) {
        this(configuration, lookups, hosts(configuration, EXCLUDE, lookups));
    }

    /** An exclude file that has yet to be written excludes nobody. Once a ResourceManager runs, its absence is a fault. */
    static NodeAdmission atStart(Configuration configuration, NodeLookups lookups) {
        Settings settings = configuration.settings();
        Optional<Path> absent =
                settings.parse(EXCLUDE, configuration.directory()::resolve).filter(Files::notExists);
        if (absent.isEmpty()) {
            return new NodeAdmission(configuration, lookups);
        }
        configuration.warn(
                settings.find(EXCLUDE).orElseThrow().fault(absent.get() + " does not exist, so no host is excluded"));
        return new NodeAdmission(configuration, lookups, Map.of());
    }

    private NodeAdmission(Configuration configuration, NodeLookups lookups, Map<String, Optional<Integer>> excluded) {
        this.lookups = lookups;
        included = hosts(configuration, INCLUDE, lookups).keySet();
        this.excluded = excluded;
        needsKnownName = configuration.settings().flag(KNOWN_NAME, false);
        leastVersion = configuration
                .settings()
                .text(VERSION)
                .filter(version -> !version.equals("NONE"))
                .map(version -> version.equals("EqualToRM") ? lookups.ownVersion() : version);
    }

    private static Map<String, Optional<Integer>> hosts(Configuration configuration, String key, NodeLookups lookups) {
        return configuration
                .settings()
                .parse(key, name -> {
                    Path file = configuration.directory().resolve(name);
                    try {
                        Map<String, Optional<Integer>> hosts = new HashMap<>();
                        lookups.hostsIn(file)
                                .forEach((host, timeout) ->
                                        hosts.put(host.strip().toLowerCase(Locale.ROOT), timeout));
                        return hosts;
                    } catch (IOException | RuntimeException e) {
                        String remedy = key.equals(INCLUDE) && Files.notExists(file)
                                ? "; to admit every host, create it empty"
                                : "";
                        throw new IllegalArgumentException("cannot read the hosts in " + file + ": " + e + remedy, e);
                    }
                })
                .orElse(Map.of());
    }

    Optional<String> objectionToName(String host) {
        return needsKnownName && !lookups.resolves(host)
                ? Optional.of("its host name does not resolve (" + KNOWN_NAME + ")")
                : Optional.empty();
    }

    Optional<String> objectionToHost(String host) {
        if (!included.isEmpty() && listed(included, host).isEmpty()) {
            return Optional.of("the file of " + INCLUDE + " does not list its host");
        }
        return listed(excluded.keySet(), host).map(name -> "the file of " + EXCLUDE + " lists its host");
    }

    Optional<String> objectionToVersion(String version) {
        return leastVersion
                .filter(least -> lookups.compareVersions(version, least) < 0)
                .map(least -> "its version " + version + " is below " + least + " (" + VERSION + ")");
    }

    /** The seconds that the exclude file gives a host to finish its work. */
    Optional<Integer> timeoutOf(String host) {
        return listed(excluded.keySet(), host).flatMap(name -> excluded.getOrDefault(name, Optional.empty()));
    }

    /** The name or the address by which a list has a host. */
    private Optional<String> listed(Set<String> hosts, String host) {
        return hosts.isEmpty()
                ? Optional.empty()
                : Optional.of(host.toLowerCase(Locale.ROOT))
                        .filter(hosts::contains)
                        .or(() -> Optional.of(lookups.addressOf(host)).filter(hosts::contains));
    }
}
