package dev.bobbin.cli.check;

import dev.bobbin.api.plugin.PluginKind;
import dev.bobbin.api.resource.ResourceTypes;
import dev.bobbin.api.resource.Resources;
import dev.bobbin.api.settings.ConfigurationException;
import dev.bobbin.api.settings.Faults;
import dev.bobbin.cli.kit.ConfOption;
import dev.bobbin.cli.kit.Output;
import dev.bobbin.cli.kit.Table;
import dev.bobbin.cluster.Cluster;
import dev.bobbin.config.Configuration;
import dev.bobbin.config.Endpoint;
import dev.bobbin.daemon.net.AccountFilter;
import dev.bobbin.host.PluginHosts;
import dev.bobbin.kernel.KernelClock;
import dev.bobbin.kernel.policy.PolicyReport;
import dev.bobbin.resourcemanager.policy.PolicyCheck;
import java.io.IOException;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

/** {@code bobbin check}. */
@Command(
        name = "check",
        description = "Validate a configuration as a start would, and show each queue's share. Needs no cluster.",
        footer = "%nThe status is 1 for faults, and 0 for mere warnings.")
public final class CheckCommand implements Callable<Integer> {
    /** How much there is of a type that {@code --total} leaves out. */
    private static final long UNSTATED = 1_000_000_000;

    /** What {@code --json} prints. */
    public record Verdict(List<QueueShares.Share> queues, List<String> warnings) {}

    @Spec
    private @Nullable CommandSpec spec;

    @Option(
            names = "--total",
            paramLabel = "LIST",
            description = "The cluster's size, such as memory-mb=1048576,vcores=256. A type that is left out counts as "
                    + UNSTATED + ", of which absolute capacities are next to nothing.")
    private String total = "";

    @Mixin
    private final ConfOption conf = new ConfOption();

    @Mixin
    private final Output output = new Output();

    private final Supplier<PluginHosts> pluginHosts;

    public CheckCommand(Supplier<PluginHosts> pluginHosts) {
        this.pluginHosts = pluginHosts;
    }

    @Override
    public Integer call() throws IOException {
        Set<String> warnings = new LinkedHashSet<>();
        Cluster kernel;
        try {
            kernel = validate(warnings);
        } finally {
            warnings.forEach(output::warn);
        }
        Resources size = size(kernel.policies().settings().resourceTypes());
        List<QueueShares.Share> shares = QueueShares.in(kernel, size);
        PolicyReport policies = kernel.policies().current();
        if (!policies.failures().isEmpty()) {
            throw new ConfigurationException(policies.failures().stream()
                    .map(failure -> "The " + failure.kind().label() + " " + failure.name()
                            + " fails on a cluster of that size: " + failure.cause())
                    .toList());
        }
        output.print(new Verdict(shares, List.copyOf(warnings)), () -> inWords(policies, shares, size));
        return ExitCode.OK;
    }

    /** Goes on past faults in the site files' values, so that those of the queues are heard with them. */
    private Cluster validate(Set<String> warnings) {
        Faults faults = new Faults();
        Configuration configuration = Configuration.inspect(conf.directory(), faults);
        warnings.addAll(configuration.warnings());
        faults.check(() -> AccountFilter.of(configuration, Endpoint.CLIENT));
        Optional<Cluster> kernel = faults.read(
                () -> Optional.of(PolicyCheck.emptyCluster(
                        pluginHosts.get().builtIn(), configuration, KernelClock.system(), warnings::add)),
                Optional.empty());
        faults.throwIfAny();
        return kernel.orElseThrow();
    }

    private Resources size(ResourceTypes types) {
        Resources size;
        try {
            size = types.parse(
                    total,
                    Resources.of(
                            types.all().stream().mapToLong(type -> UNSTATED).toArray()));
        } catch (IllegalArgumentException e) {
            throw mistake("In --total, " + e.getMessage());
        }
        Resources least = Resources.of(
                Math.max(1, types.minimum().memory()), types.minimum().vcores());
        if (!least.fitsIn(size)) {
            throw mistake("--total must hold at least the minimum allocation, " + types.format(least));
        }
        return size;
    }

    private ParameterException mistake(String message) {
        return new ParameterException(Objects.requireNonNull(spec).commandLine(), message);
    }

    private String inWords(PolicyReport policies, List<QueueShares.Share> shares, Resources size) {
        return conf.directory() + " is valid. Scheduler: " + policies.policies().get(PluginKind.SCHEDULER)
                + "; calculator: " + policies.policies().get(PluginKind.CALCULATOR) + ".\n\n"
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
