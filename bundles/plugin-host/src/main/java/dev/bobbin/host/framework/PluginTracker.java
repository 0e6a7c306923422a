package dev.bobbin.host.framework;

import dev.bobbin.api.admission.AdmissionPlugin;
import dev.bobbin.api.calculator.CalculatorPlugin;
import dev.bobbin.api.device.DevicePlugin;
import dev.bobbin.api.placement.PlacementPlugin;
import dev.bobbin.api.plugin.Plugin;
import dev.bobbin.api.ranker.RankerPlugin;
import dev.bobbin.api.scheduler.SchedulerPlugin;
import dev.bobbin.host.AvailablePlugin;
import dev.bobbin.host.PluginHost;
import dev.bobbin.host.Provenance;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.osgi.framework.Bundle;
import org.osgi.framework.BundleContext;
import org.osgi.framework.Filter;
import org.osgi.framework.InvalidSyntaxException;
import org.osgi.framework.ServiceReference;
import org.osgi.framework.Version;
import org.osgi.util.tracker.ServiceTracker;

/** Follows the services of the five plugin kinds. */
final class PluginTracker extends ServiceTracker<Plugin<?>, PluginTracker.Registration> {

    private static final Pattern NAME = Pattern.compile("[A-Za-z0-9][A-Za-z0-9._-]{0,63}");
    private static final Comparator<AvailablePlugin> ORDER = Comparator.comparing(AvailablePlugin::kind)
            .thenComparing(AvailablePlugin::name)
            .thenComparing(offer -> Version.parseVersion(offer.version()), Comparator.reverseOrder());

    /** A plugin's service, as it was when it appeared. */
    sealed interface Registration {
        /** It is fit for use. */
        record Valid(AvailablePlugin offer) implements Registration {}

        /** It could not say what it is. */
        record Broken(Bundle bundle, String cause) implements Registration {}
    }

    private final Map<String, Provenance> jars;

    /** {@code jars} has each installed bundle by its location, from before it starts. */
    PluginTracker(BundleContext context, Map<String, Provenance> jars) {
        super(context, anyKind(context), null);
        this.jars = jars;
    }

    private static Filter anyKind(BundleContext context) {
        try {
            return context.createFilter(Stream.of(
                            SchedulerPlugin.class,
                            CalculatorPlugin.class,
                            PlacementPlugin.class,
                            RankerPlugin.class,
                            DevicePlugin.class,
                            AdmissionPlugin.class)
                    .map(kind -> "(objectClass=" + kind.getName() + ")")
                    .collect(Collectors.joining("", "(|", ")")));
        } catch (InvalidSyntaxException e) {
            throw new IllegalStateException(e);
        }
    }

    @Override
    public Registration addingService(ServiceReference<Plugin<?>> reference) {
        Bundle bundle = reference.getBundle();
        try {
            Plugin<?> plugin = context.getService(reference);
            if (plugin == null) {
                return new Registration.Broken(bundle, "a plugin could not be created");
            }
            String name = String.valueOf(plugin.name());
            if (plugin.name() == null || !NAME.matcher(name).matches()) {
                return new Registration.Broken(
                        bundle,
                        "'" + name
                                + "' is no name for a plugin; use up to 64 letters, digits, dots, hyphens and underscores");
            }
            return new Registration.Valid(new AvailablePlugin(
                    Objects.requireNonNull(plugin.kind()),
                    name,
                    Set.copyOf(plugin.aliases()),
                    bundle.getSymbolicName(),
                    bundle.getVersion().toString(),
                    !bundle.getLocation().startsWith(PluginHost.INSTALLED),
                    plugin,
                    Optional.ofNullable(jars.get(bundle.getLocation()))));
        } catch (RuntimeException | Error e) {
            return new Registration.Broken(bundle, "a plugin threw " + e + " when asked for its name");
        }
    }

    List<AvailablePlugin> offers() {
        return seen(Registration.Valid.class)
                .map(Registration.Valid::offer)
                .sorted(ORDER)
                .toList();
    }

    List<String> faultsOf(Bundle bundle) {
        return seen(Registration.Broken.class)
                .filter(broken -> broken.bundle().equals(bundle))
                .map(Registration.Broken::cause)
                .toList();
    }

    private <T> Stream<T> seen(Class<T> type) {
        return getTracked().values().stream().filter(type::isInstance).map(type::cast);
    }
}
