package dev.bobbin.cli.admin;

import dev.bobbin.api.plugin.PluginKind;
import dev.bobbin.api.resource.ResourceTypes;
import dev.bobbin.api.resource.Resources;
import dev.bobbin.cli.kit.ReportCommand;
import dev.bobbin.cli.kit.Table;
import dev.bobbin.config.SettingVerdict;
import dev.bobbin.daemon.Daemon;
import dev.bobbin.host.PluginHosts;
import dev.bobbin.node.daemon.NodeManagerDaemon;
import dev.bobbin.resourcemanager.ResourceManagerDaemon;
import dev.bobbin.resourcemanager.check.ConfigurationCheck;
import dev.bobbin.resourcemanager.check.QueueShares;
import dev.bobbin.resourcemanager.takeover.ImportCheck;
import java.io.IOException;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** {@code bobbin check}. */
@Command(
        name = "check",
        description =
                "Validate a configuration as a start of either daemon would, and show each queue's share. Needs no cluster.",
        footer = "%nThe status is 1 for faults, and 0 for mere warnings.")
public final class CheckCommand extends ReportCommand {
    /** How much there is of a type that {@code --total} leaves out. */
    private static final long UNSTATED = 1_000_000_000;

    private static final String MANAGER = ConfigurationCheck.MANAGER;
    private static final String NODE = "nodemanager";

    /** What {@code --json} prints. */
    public record Verdict(List<QueueShares.Share> queues, List<String> warnings, List<String> imports) {}

    @Option(
            names = "--total",
            paramLabel = "LIST",
            description = "The cluster's size, such as memory-mb=1048576,vcores=256. A type that is left out counts as "
                    + UNSTATED + ", of which absolute capacities are next to nothing.")
    private String total = "";

    @Option(
            names = "--daemon",
            paramLabel = "NAME",
            description =
                    "resourcemanager or nodemanager: the one that must start on this machine. A file that it lacks, such as its keytab, is then a fault and not a warning.")
    private String daemon = "";

    @Option(
            names = "--settings",
            description =
                    "In place of the shares, show what Bobbin does with each of YARN's settings in the site files.")
    private boolean showsSettings;

    private final Supplier<PluginHosts> pluginHosts;
    private final Supplier<ResourceManagerDaemon> resourceManager;
    private final Supplier<NodeManagerDaemon> nodeManager;
    private final Supplier<ImportCheck> importCheck;

    public CheckCommand(
            Supplier<PluginHosts> pluginHosts,
            Supplier<ResourceManagerDaemon> resourceManager,
            Supplier<NodeManagerDaemon> nodeManager,
            Supplier<ImportCheck> importCheck) {
        this.importCheck = importCheck;
        this.resourceManager = resourceManager;
        this.nodeManager = nodeManager;
        this.pluginHosts = pluginHosts;
    }

    @Override
    protected void run() throws IOException {
        Set<String> warnings = new LinkedHashSet<>();
        ConfigurationCheck check;
        try {
            check = new ConfigurationCheck(
                    conf.directory(),
                    pluginHosts.get().builtIn(),
                    daemons(),
                    !daemon.isEmpty(),
                    daemon.equals(NODE) ? Optional.empty() : Optional.of(importCheck.get()),
                    warnings::add);
        } finally {
            warnings.forEach(output::warn);
        }
        List<String> imports = check.imports();
        Resources size = size(check.resourceTypes());
        List<QueueShares.Share> shares = check.shares(size);
        if (showsSettings) {
            output.print(check.settings(), () -> inWords(check.settings()));
        } else {
            output.print(
                    new Verdict(shares, List.copyOf(warnings), imports),
                    () -> inWords(check, shares, size)
                            + (imports.isEmpty() ? "" : "\n\n" + String.join("\n", imports)));
        }
    }

    private Map<String, Daemon> daemons() {
        return switch (daemon) {
            case "" -> Map.of(MANAGER, resourceManager.get(), NODE, nodeManager.get());
            case MANAGER -> Map.of(MANAGER, resourceManager.get());
            case NODE -> Map.of(NODE, nodeManager.get());
            default -> throw wrongUsage("--daemon must be resourcemanager or nodemanager, not " + daemon);
        };
    }

    private static String inWords(List<SettingVerdict> settings) {
        return new Table<SettingVerdict>()
                .text("SETTING", SettingVerdict::name)
                .text("VERDICT", SettingVerdict::verdict)
                .text("NOTE", SettingVerdict::note)
                .format(settings);
    }

    private Resources size(ResourceTypes types) {
        Resources size;
        try {
            size = types.parse(
                    total,
                    Resources.of(
                            types.all().stream().mapToLong(type -> UNSTATED).toArray()));
        } catch (IllegalArgumentException e) {
            throw wrongUsage("In --total, " + e.getMessage());
        }
        Resources least = Resources.of(
                Math.max(1, types.minimum().memory()), types.minimum().vcores());
        if (!least.fitsIn(size)) {
            throw wrongUsage("--total must hold at least the minimum allocation, " + types.format(least));
        }
        return size;
    }

    private String inWords(ConfigurationCheck check, List<QueueShares.Share> shares, Resources size) {
        Map<PluginKind, String> policies = check.policies();
        String verdict = check.stopped().isEmpty()
                ? " is valid."
                : " has valid queues, but no " + String.join(" or ", check.stopped()) + " would start on this machine.";
        return conf.directory() + verdict + " Scheduler: " + policies.get(PluginKind.SCHEDULER)
                + "; calculator: " + policies.get(PluginKind.CALCULATOR) + ".\n\n"
                + new Table<QueueShares.Share>()
                        .text("QUEUE", QueueShares.Share::path)
                        .number("GUARANTEED", share -> percent(share.guaranteedPercent()))
                        .number("MAXIMUM", share -> percent(share.maximumPercent()))
                        .format(shares)
                + (size.memory() == UNSTATED
                        ? "\n\nThese are shares of a vast cluster's memory, in which absolute amounts come to nearly 0%."
                                + " Give your cluster's size with --total."
                        : "\n\nThese are shares of " + size.memory() + " MB.");
    }

    private static String percent(double percent) {
        return String.format(Locale.ROOT, "%.2f%%", percent);
    }
}
