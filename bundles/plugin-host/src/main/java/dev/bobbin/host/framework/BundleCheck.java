package dev.bobbin.host.framework;

import dev.bobbin.host.AvailablePlugin;
import dev.bobbin.host.PluginCatalog;
import dev.bobbin.host.PluginException;
import dev.bobbin.host.PluginException.Fault;
import dev.bobbin.host.PluginJar;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.osgi.framework.Bundle;

/** Inspects a bundle that has just started, beside the plugins that are {@code accepted}. */
record BundleCheck(PluginTracker tracker, Function<Bundle, List<String>> componentFaults, PluginCatalog accepted) {
    /** The kernel reports its own policies under this name. */
    private static final String RESERVED_NAME = "fallback";

    /** A started bundle's plugins, if there are some, all are valid, and none takes another bundle's name. */
    List<AvailablePlugin> verify(PluginJar jar, Bundle bundle) {
        List<String> faults = componentFaults.apply(bundle);
        faults = faults.isEmpty() ? tracker.faultsOf(bundle) : faults;
        if (!faults.isEmpty()) {
            throw new PluginException(
                    Fault.INVALID,
                    "The bundle " + jar.origin() + " does not start: " + String.join("; ", faults) + ".");
        }
        List<AvailablePlugin> own = tracker.offers().stream()
                .filter(offer -> offer.origin().equals(jar.origin()))
                .toList();
        if (own.isEmpty()) {
            throw new PluginException(
                    Fault.INVALID,
                    "The bundle " + jar.origin()
                            + " offers no plugin. It needs a @Component that implements an interface"
                            + " such as SchedulerPlugin, imported from dev.bobbin.api.");
        }
        for (AvailablePlugin offer : own) {
            if (offer.name().equals(RESERVED_NAME)) {
                throw new PluginException(
                        Fault.CONFLICT, "The name " + offer.name() + " is the kernel's own. Rename the plugin.");
            }
            Stream.concat(accepted.offers().stream(), own.stream())
                    .filter(other -> clash(offer, other))
                    .findFirst()
                    .ifPresent(other -> {
                        throw new PluginException(
                                Fault.CONFLICT,
                                "The " + offer.kind().label() + " " + offer.name()
                                        + " shares a name or an alias with one in the bundle " + other.origin()
                                        + ". Rename it, or build it as a new version of that bundle.");
                    });
        }
        return own;
    }

    private static boolean clash(AvailablePlugin one, AvailablePlugin other) {
        boolean areVersions =
                one.bundle().equals(other.bundle()) && !one.version().equals(other.version());
        return !one.equals(other)
                && !areVersions
                && one.kind() == other.kind()
                && !Collections.disjoint(names(one), names(other));
    }

    private static Set<String> names(AvailablePlugin offer) {
        return Stream.concat(Stream.of(offer.name()), offer.aliases().stream()).collect(Collectors.toSet());
    }
}
