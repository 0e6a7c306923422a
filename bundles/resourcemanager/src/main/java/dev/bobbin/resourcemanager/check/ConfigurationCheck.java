package dev.bobbin.resourcemanager.check;

import dev.bobbin.api.calculator.CalculatorPlugin;
import dev.bobbin.api.plugin.PluginKind;
import dev.bobbin.api.resource.ResourceTypes;
import dev.bobbin.api.resource.Resources;
import dev.bobbin.api.settings.ConfigurationException;
import dev.bobbin.api.settings.Faults;
import dev.bobbin.cluster.Cluster;
import dev.bobbin.config.Configuration;
import dev.bobbin.config.SettingVerdict;
import dev.bobbin.daemon.Daemon;
import dev.bobbin.daemon.StartCheck;
import dev.bobbin.host.PluginCatalog;
import dev.bobbin.kernel.KernelClock;
import dev.bobbin.resourcemanager.policy.PolicyCheck;
import dev.bobbin.resourcemanager.policy.StoredQueues;
import dev.bobbin.resourcemanager.takeover.ImportCheck;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.BiConsumer;
import java.util.function.Consumer;

/** Validates a configuration as a start would, and works out its queues' shares. It needs no cluster. */
public final class ConfigurationCheck {
    /** The name of the daemon that imports Hadoop's stores. */
    public static final String MANAGER = "resourcemanager";

    private final Configuration configuration;
    private final ImportCheck.Preview imports;
    private final Cluster cluster;
    private final Set<String> stopped = new TreeSet<>();

    /**
     * Goes on past faults in the site files' values, so that those of the queues are heard with them.
     *
     * @param daemons by name, those whose own settings and files are checked besides the policies
     * @param mustStartHere otherwise what would stop one of them is only a warning, since a machine may have the files of one or
     *     of none. A number that is none is a fault anywhere
     * @param importCheck without it, Hadoop's stores are not read
     * @param warnings hears all of them, even if there are faults
     * @throws ConfigurationException with every fault
     */
    public ConfigurationCheck(
            Path directory,
            PluginCatalog plugins,
            Map<String, Daemon> daemons,
            boolean mustStartHere,
            Optional<ImportCheck> importCheck,
            Consumer<String> warnings) {
        Faults faults = new Faults();
        configuration = Configuration.inspect(directory, faults);
        configuration.reportWarnings(warnings);
        BiConsumer<String, String> stops = (name, fault) -> {
            stopped.add(name);
            if (mustStartHere) {
                faults.add(fault);
            } else {
                configuration.warn("A " + name + " would not start on this machine: " + fault);
            }
        };
        new TreeMap<>(daemons)
                .forEach((name, daemon) ->
                        StartCheck.faultsOf(daemon, configuration).forEach(fault -> stops.accept(name, fault)));
        imports = faults.read(
                () -> importCheck.map(check -> preview(check, mustStartHere)).orElse(ImportCheck.Preview.NONE),
                ImportCheck.Preview.NONE);
        imports.objection().ifPresent(objection -> stops.accept(MANAGER, objection));
        Optional<Cluster> started = faults.read(
                () -> Optional.of(
                        PolicyCheck.emptyCluster(plugins, withStoredQueues(), KernelClock.system(), warnings)),
                Optional.empty());
        faults.throwIfAny();
        cluster = started.orElseThrow();
        warnOfUnscheduledCpu(plugins);
    }

    /** Reading Hadoop's stores may take what only a ResourceManager's machine has. */
    private ImportCheck.Preview preview(ImportCheck check, boolean mustStartHere) {
        try {
            return check.preview(configuration, mustStartHere, configuration::warn);
        } catch (ConfigurationException e) {
            if (!stopped.contains(MANAGER)) {
                throw e;
            }
            configuration.warn("Hadoop's stores cannot be read here: " + e.getMessage());
            return ImportCheck.Preview.NONE;
        }
    }

    /** In words, what Hadoop's stores have to import. */
    public List<String> imports() {
        return imports.lines();
    }

    private void warnOfUnscheduledCpu(PluginCatalog plugins) {
        Optional.ofNullable(policies().get(PluginKind.CALCULATOR))
                .flatMap(name -> plugins.find(PluginKind.CALCULATOR, name))
                .filter(offer -> !((CalculatorPlugin) offer.plugin())
                        .create(configuration.pluginContext(configuration::warn))
                        .enforces(resourceTypes().get(Resources.VCORES)))
                .ifPresent(
                        offer -> configuration.warn(
                                "CPU is not scheduled under the calculator " + offer.name()
                                        + ": a node gets containers whatever their vcores. To count them, set bobbin.policy.calculator to dominant"));
    }

    /** The names of the daemons that would not start on this machine. */
    public List<String> stopped() {
        return List.copyOf(stopped);
    }

    /** What the site files set, and what Bobbin does with each. */
    public List<SettingVerdict> settings() {
        return SettingVerdict.on(configuration.settings());
    }

    private Configuration withStoredQueues() {
        if (imports.queues().isPresent()) {
            return imports.queues().get().in(configuration);
        }
        try {
            return StoredQueues.appliedTo(configuration);
        } catch (IOException e) {
            throw new ConfigurationException("Cannot read the stored queues: " + e);
        }
    }

    public ResourceTypes resourceTypes() {
        return cluster.policies().settings().resourceTypes();
    }

    /** The name of the policy of each kind. */
    public Map<PluginKind, String> policies() {
        return cluster.policies().current().policies();
    }

    /**
     * Every queue's share of a cluster, in tree order.
     *
     * @param total at least the minimum allocation
     * @throws ConfigurationException if a policy fails on a cluster of that size
     */
    public List<QueueShares.Share> shares(Resources total) {
        List<QueueShares.Share> shares = QueueShares.in(cluster, total);
        Faults faults = new Faults();
        cluster.policies()
                .current()
                .failures()
                .forEach(failure -> faults.add("The " + failure.kind().label() + " " + failure.name()
                        + " fails on a cluster of that size: " + failure.cause()));
        faults.throwIfAny();
        return shares;
    }
}
