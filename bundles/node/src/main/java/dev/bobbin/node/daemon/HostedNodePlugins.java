package dev.bobbin.node.daemon;

import dev.bobbin.api.plugin.PluginKind;
import dev.bobbin.host.AvailablePlugin;
import dev.bobbin.host.LeakedThreads;
import dev.bobbin.host.LeftOutPlugin;
import dev.bobbin.host.PluginCatalog;
import dev.bobbin.host.PluginException;
import dev.bobbin.host.PluginFolders;
import dev.bobbin.host.PluginHost;
import dev.bobbin.node.DeviceStatus;
import dev.bobbin.node.NodeManager;
import dev.bobbin.node.NodePlugins;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.TimeUnit;

/** Installs and removes the device plugins of a running node, for its routes and for its plugin folders. */
final class HostedNodePlugins implements NodePlugins, PluginFolders.Installer {
    /** Below what a client waits for an answer. */
    private static final Duration TIMEOUT = Duration.ofSeconds(50);

    private final NodeManager node;
    private final PluginHost host;

    HostedNodePlugins(NodeManager node, PluginHost host) {
        this.node = node;
        this.host = host;
    }

    /** Also has the node follow every change of the host's plugins, whoever makes it. */
    @SuppressWarnings("FutureReturnValueIgnored") // A check logs its own failures.
    static HostedNodePlugins of(NodeManager node, PluginHost host) {
        host.addListener(node::checkDevices);
        return new HostedNodePlugins(node, host);
    }

    /** As {@link PluginUse#inForce}. A node tries the newest version of each plugin first, and only time proves one. */
    static Map<String, Boolean> newestDrivers(PluginCatalog catalog) {
        Map<String, Boolean> origins = new HashMap<>();
        Set<String> names = new HashSet<>();
        catalog.offers().stream()
                .filter(offer -> isDevice(offer) && names.add(offer.name()))
                .forEach(offer -> origins.put(offer.origin(), false));
        return origins;
    }

    /** For a node that has no place to keep plugins. */
    static NodePlugins fixed(PluginCatalog builtIn, String cause) {
        return new NodePlugins() {
            @Override
            public List<AvailablePlugin> offers() {
                return builtIn.offers();
            }

            @Override
            public List<AvailablePlugin> install(InputStream jar, boolean allowsFewerDevices) {
                throw new PluginException(PluginException.Fault.CONFLICT, cause);
            }

            @Override
            public List<AvailablePlugin> reinstate(String name) {
                throw new PluginException(PluginException.Fault.CONFLICT, cause);
            }

            @Override
            public List<AvailablePlugin> remove(String name) {
                throw new PluginException(PluginException.Fault.CONFLICT, cause);
            }
        };
    }

    @Override
    public List<AvailablePlugin> offers() {
        return host.offers();
    }

    @Override
    public List<LeftOutPlugin> leftOut() {
        return host.leftOut();
    }

    @Override
    public List<LeakedThreads> leakedThreads() {
        return host.leakedThreads();
    }

    @Override
    public List<AvailablePlugin> reinstate(String name) throws IOException {
        List<AvailablePlugin> offers = host.reinstate(name);
        awaitCheck();
        return offers;
    }

    @Override
    public List<AvailablePlugin> install(InputStream jar, boolean allowsFewerDevices) throws IOException {
        List<AvailablePlugin> before = host.offers();
        DeviceStatus earlier = node.devices();
        List<AvailablePlugin> offers = host.install(jar);
        AvailablePlugin first = offers.get(0);
        if (offers.stream().noneMatch(HostedNodePlugins::isDevice)) {
            if (!before.contains(first)) {
                host.remove(first.origin(), offer -> Optional.empty());
            }
            throw new PluginException(
                    PluginException.Fault.INVALID,
                    "The bundle " + first.origin()
                            + " has no device plugin, and a node runs no other kind. Install it on the ResourceManager.");
        }
        if (allowsFewerDevices) {
            offers.stream().filter(HostedNodePlugins::isDevice).forEach(node::allowFewerDevices);
        }
        settle(first, earlier);
        return offers;
    }

    /** A folder may serve a ResourceManager too, so a jar of another kind is no mistake there. */
    @Override
    public List<AvailablePlugin> install(InputStream jar, Path file) throws IOException {
        DeviceStatus earlier = node.devices();
        List<AvailablePlugin> offers = host.install(jar);
        settle(offers.get(0), earlier);
        return offers;
    }

    /** The version that ran before stays installed, and so does the last that proved to work. */
    private void settle(AvailablePlugin installed, DeviceStatus earlier) throws IOException {
        awaitCheck();
        DeviceStatus now = node.devices();
        host.retireOlderVersions(
                installed,
                earlier::runs,
                offer -> now.needs(offer) ? Optional.of("The node needs it.") : Optional.empty());
    }

    /** Containers keep the devices that they hold. Other kinds may be in force in a ResourceManager of this process. */
    @Override
    public List<AvailablePlugin> remove(String name) throws IOException {
        List<AvailablePlugin> all = host.offers();
        List<AvailablePlugin> gone = host.remove(
                name,
                offer -> all.stream()
                                .anyMatch(other ->
                                        isDevice(other) && other.origin().equals(offer.origin()))
                        ? Optional.empty()
                        : Optional.of("It is no device plugin. Remove it without --nodes."));
        awaitCheck();
        return gone;
    }

    @Override
    public void remove(String origin, Path file) throws IOException {
        host.remove(origin, offer -> Optional.empty());
    }

    private static boolean isDevice(AvailablePlugin offer) {
        return offer.kind() == PluginKind.DEVICE;
    }

    private void awaitCheck() {
        node.checkDevices()
                .completeOnTimeout(null, TIMEOUT.toMillis(), TimeUnit.MILLISECONDS)
                .join();
    }
}
