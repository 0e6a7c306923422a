package dev.bobbin.config;

import dev.bobbin.api.settings.ConfigurationException;
import dev.bobbin.api.settings.Settings;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.NetworkInterface;
import java.util.List;
import java.util.Optional;

/** Which ResourceManagers a cluster has, by Hadoop's settings for high availability. */
public final class Managers {
    private static final String HA = "yarn.resourcemanager.ha.";
    private static final String IDS = HA + "rm-ids";

    private Managers() {}

    /** Their ids; none unless high availability is on. */
    public static List<String> ids(Settings settings) {
        if (!settings.flag(HA + "enabled", false)) {
            return List.of();
        }
        List<String> ids = settings.list(IDS).stream().distinct().toList();
        if (ids.size() < 2) {
            throw new ConfigurationException(settings.find(HA + "enabled")
                    .orElseThrow()
                    .fault("needs at least two ids in " + IDS + ", such as rm1,rm2"));
        }
        return ids;
    }

    /** Whether they elect the active one, rather than an administrator choosing it. */
    public static boolean failOverAutomatically(Settings settings) {
        return settings.flag(HA + "automatic-failover.enabled", true);
    }

    /**
     * The id of the one that runs here: as set, or else the only one whose address is this machine's. Empty without high availability.
     *
     * @throws ConfigurationException if that does not settle it
     */
    public static Optional<String> ownId(Configuration configuration) {
        List<String> ids = ids(configuration.settings());
        if (ids.isEmpty()) {
            return Optional.empty();
        }
        Optional<String> named = configuration.settings().parse(HA + "id", id -> {
            if (!ids.contains(id)) {
                throw new IllegalArgumentException(
                        "'" + id + "' is not one of " + IDS + ", which are " + String.join(", ", ids));
            }
            return id;
        });
        if (named.isPresent()) {
            return named;
        }
        List<String> here = ids.stream()
                .filter(id -> isThisMachine(configuration.ofManager(id).address(Endpoint.CLIENT)))
                .toList();
        if (here.size() != 1) {
            throw new ConfigurationException((here.isEmpty() ? "None" : "More than one") + " of the ResourceManagers "
                    + String.join(", ", ids) + " has an address of this machine; set " + HA + "id");
        }
        return Optional.of(here.get(0));
    }

    private static boolean isThisMachine(InetSocketAddress unresolved) {
        try {
            InetAddress address = InetAddress.getByName(unresolved.getHostString());
            return address.isLoopbackAddress() || NetworkInterface.getByInetAddress(address) != null;
        } catch (IOException e) {
            return false;
        }
    }
}
