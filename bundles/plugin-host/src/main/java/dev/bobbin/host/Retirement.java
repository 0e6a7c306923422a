package dev.bobbin.host;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import org.osgi.framework.Version;

/** Removes the versions of a bundle that an upgrade has left behind. */
public final class Retirement {
    private Retirement() {}

    /**
     * Of the versions below a new one, spares those that are vetoed, and one to go back to.
     *
     * @param isWayBack picks that one; if it picks none, it is the highest
     * @return the plugins that have gone
     */
    public static List<AvailablePlugin> after(
            AvailablePlugin upgrade,
            PluginHost host,
            Predicate<AvailablePlugin> isWayBack,
            Function<AvailablePlugin, Optional<String>> veto)
            throws IOException {
        List<AvailablePlugin> older = host.offers().stream()
                .filter(offer -> !offer.isBuiltIn() && offer.isOlderThan(upgrade))
                .sorted((one, other) ->
                        Version.parseVersion(other.version()).compareTo(Version.parseVersion(one.version())))
                .toList();
        List<String> spared = (older.stream().anyMatch(isWayBack)
                        ? older.stream().filter(isWayBack)
                        : older.stream().limit(1))
                .map(AvailablePlugin::origin)
                .toList();
        List<AvailablePlugin> gone = new ArrayList<>();
        for (String origin :
                older.stream().map(AvailablePlugin::origin).distinct().toList()) {
            try {
                gone.addAll(spared.contains(origin) ? List.of() : host.remove(origin, veto));
            } catch (PluginException stillInUse) {
                // The next upgrade tries again.
            }
        }
        return gone;
    }
}
