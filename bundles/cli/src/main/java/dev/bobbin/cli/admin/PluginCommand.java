package dev.bobbin.cli.admin;

import dev.bobbin.api.plugin.PluginKind;
import dev.bobbin.cli.kit.CommandException;
import dev.bobbin.cli.kit.ConfOption;
import dev.bobbin.cli.kit.Output;
import dev.bobbin.cli.kit.Table;
import dev.bobbin.client.model.InstallPreviewInfo;
import dev.bobbin.client.model.PluginInfo;
import dev.bobbin.client.model.PolicyInfo;
import dev.bobbin.client.model.RolloutInfo;
import dev.bobbin.client.model.SwapInfo;
import dev.bobbin.host.PluginException;
import dev.bobbin.host.PluginHost;
import dev.bobbin.testkit.project.ProjectBuilds;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code bobbin plugin list}, {@code install}, {@code status}, {@code watch}, {@code reinstate} and {@code remove}. */
@Command(
        name = "plugin",
        description = "List, install and remove plugins, or write one.",
        synopsisSubcommandLabel = "COMMAND",
        subcommands = {PluginNewCommand.class, PluginVerifyCommand.class})
public final class PluginCommand {
    @Mixin
    private final ConfOption conf = new ConfOption();

    @Mixin
    final Output output = new Output();

    @Command(name = "list", description = "List the plugins, each with its newest version first.")
    int list(@Mixin NodesOption nodes) throws IOException, InterruptedException {
        if (nodes.isGiven()) {
            return nodes.list(conf, output);
        }
        PolicyInfo policies = conf.client().policies();
        output.print(
                conf.client().plugins(),
                new Table<PluginInfo>()
                        .text("KIND", PluginInfo::kind)
                        .text("NAME", PluginInfo::name)
                        .text("VERSION", PluginInfo::version)
                        .text("BUNDLE", PluginInfo::bundle)
                        .text("SOURCE", plugin -> plugin.builtIn() ? "built in" : "installed")
                        .text("IN FORCE", plugin -> PolicyText.use(plugin, policies))
                        .text("SIGNER", plugin -> PolicyText.signer(plugin.jar()))
                        .text("SHA-256", plugin -> PolicyText.sha256(plugin.jar())));
        conf.client().pluginNotices().forEach(output::warn);
        return ExitCode.OK;
    }

    @Command(name = "reinstate", description = "Start a plugin again that has been left out since a crash.")
    int reinstate(
            @Parameters(
                            paramLabel = "BUNDLE",
                            description = "As 'plugin list' names it. BUNDLE@VERSION picks one version.")
                    String name,
            @Mixin NodesOption nodes,
            @Mixin ReasonOption reason)
            throws IOException, InterruptedException {
        if (nodes.isGiven()) {
            return nodes.change(conf, output, rollout -> rollout.reinstate(name));
        }
        List<PluginInfo> plugins = conf.client().reinstate(name, reason.text());
        output.print(
                plugins,
                () -> plugins.isEmpty()
                        ? "The daemon died before it had stored " + name + ". You may now install it again."
                        : sentences("Reinstated", plugins));
        return ExitCode.OK;
    }

    @Command(
            name = "install",
            description =
                    "Install a plugin bundle. A higher version of a policy in force takes over from it. A device plugin is rolled out to the nodes.")
    int install(
            @Parameters(paramLabel = "JAR", description = "An OSGi bundle on this machine.") Path jar,
            @Mixin NodesOption nodes,
            @Option(
                            names = "--allow-fewer-devices",
                            description = "With --nodes: go on even where an upgrade offers fewer devices.")
                    boolean allowsFewerDevices,
            @Option(names = "--dry-run", description = "Only show what it offers, and what it would take over from.")
                    boolean isDryRun,
            @Mixin ReasonOption reason)
            throws IOException, InterruptedException {
        if (isDryRun) {
            if (nodes.isGiven() || allowsFewerDevices) {
                throw new CommandException("--dry-run tries a jar on the ResourceManager, and on no node.");
            }
            InstallPreviewInfo preview = conf.client().dryRunOfInstall(read(jar));
            Stream.ofNullable(preview.effect())
                    .forEach(effect -> effect.warnings().forEach(output::warn));
            output.print(preview, () -> TrialText.of(preview));
            return ExitCode.OK;
        }
        if (nodes.isGiven()) {
            return nodes.follow(conf, output, rollout -> rollout.install(read(jar), allowsFewerDevices, reason.text()));
        }
        if (allowsFewerDevices) {
            throw new CommandException("--allow-fewer-devices needs --nodes.");
        }
        return followDevices(installOnManager(jar, reason), nodes);
    }

    private int followDevices(List<PluginInfo> plugins, NodesOption nodes) throws IOException, InterruptedException {
        boolean hasDevices = plugins.stream().anyMatch(plugin -> plugin.kind().equals(PluginKind.DEVICE.label()));
        return hasDevices ? nodes.followQuietly(conf, output, plugins.get(0).bundle()) : ExitCode.OK;
    }

    @Command(
            name = "status",
            description = "Show the roll-outs of device plugins, with each node's version and progress.")
    void status() throws IOException {
        List<RolloutInfo> rollouts = conf.client().rollouts();
        output.print(
                rollouts,
                () -> rollouts.isEmpty()
                        ? "No device plugin has been rolled out. To see what nodes have: bobbin plugin list --nodes all"
                        : rollouts.stream().map(RolloutText::of).collect(Collectors.joining("\n\n")));
    }

    private List<PluginInfo> installOnManager(Path jar, ReasonOption reason) throws IOException {
        byte[] content = read(jar);
        List<PluginInfo> before = conf.client().plugins();
        List<PluginInfo> plugins = conf.client().install(content, reason.text());
        List<PluginInfo> replaced = before.stream()
                .filter(old -> old.inForce()
                        && plugins.stream()
                                .anyMatch(plugin -> plugin.inForce()
                                        && plugin.kind().equals(old.kind())
                                        && plugin.name().equals(old.name())
                                        && !plugin.version().equals(old.version())))
                .toList();
        output.print(
                plugins,
                () -> sentences("Installed", plugins)
                        + (replaced.isEmpty() ? "" : "\nIt has taken over from " + TrialText.named(replaced) + "."));
        return plugins;
    }

    @Command(
            name = "watch",
            description =
                    "Build a plugin's project, install it and swap to it, now and after each edit. For a test cluster.")
    int watch(
            @Parameters(
                            paramLabel = "DIR",
                            defaultValue = ".",
                            description = "A Maven project. Default: this directory.")
                    Path directory,
            @Mixin NodesOption nodes,
            @Mixin ReasonOption reason)
            throws IOException {
        ProjectBuilds builds = new ProjectBuilds(directory);
        conf.client().checkToken();
        try {
            while (true) {
                output.note("Building " + directory + " for the cluster of " + conf.directory());
                try {
                    deploy(builds.build(), nodes, reason);
                } catch (IOException | PluginException e) {
                    output.warn(String.valueOf(e.getMessage()));
                }
                output.note("Waiting for an edit. Ctrl-C stops.");
                builds.awaitChange();
            }
        } catch (InterruptedException e) {
            return ExitCode.OK;
        }
    }

    /** Installs a jar, and swaps to those of its policies that have not taken over by that. */
    private void deploy(Path jar, NodesOption nodes, ReasonOption reason) throws IOException, InterruptedException {
        if (nodes.isGiven()) {
            install(jar, nodes, false, false, reason);
            return;
        }
        List<PluginInfo> plugins = installOnManager(jar, reason);
        followDevices(plugins, nodes);
        for (PluginInfo plugin : plugins) {
            PluginKind kind = PluginKind.valueOf(plugin.kind().toUpperCase(Locale.ROOT));
            if (kind != PluginKind.DEVICE && !plugin.inForce()) {
                Stream<String> others =
                        kind == PluginKind.ADMISSION ? conf.client().policies().admission().stream() : Stream.empty();
                String names = Stream.concat(others, Stream.of(plugin.name()))
                        .distinct()
                        .collect(Collectors.joining(","));
                SwapInfo swap = conf.client().use(kind, names, reason.text());
                swap.warnings().forEach(output::warn);
                output.print(swap, () -> PolicyText.of(swap));
            }
        }
    }

    @Command(name = "remove", description = "Remove an installed plugin's bundle, unless it is in force.")
    int remove(
            @Parameters(paramLabel = "NAME", description = "A plugin or a bundle. NAME@VERSION picks one version.")
                    String name,
            @Mixin NodesOption nodes,
            @Mixin ReasonOption reason)
            throws IOException, InterruptedException {
        if (nodes.isGiven()) {
            return nodes.change(conf, output, rollout -> rollout.remove(name, reason.text()));
        }
        List<PluginInfo> plugins = conf.client().remove(name, reason.text());
        output.print(plugins, () -> plugins.isEmpty() ? "Removed " + name + "." : sentences("Removed", plugins));
        return ExitCode.OK;
    }

    private static byte[] read(Path jar) throws IOException {
        if (Files.isDirectory(jar)) {
            throw new CommandException(jar + " is a directory. Name the plugin's jar.");
        }
        try (InputStream file = Files.newInputStream(jar)) {
            byte[] content = file.readNBytes(PluginHost.MAX_JAR_BYTES + 1);
            if (content.length > PluginHost.MAX_JAR_BYTES) {
                throw PluginException.tooLarge();
            }
            return content;
        }
    }

    private static String sentences(String verb, List<PluginInfo> plugins) {
        return plugins.stream()
                .map(plugin -> verb + " the " + plugin.kind() + " " + plugin.name() + " " + plugin.version()
                        + (plugin.inForce() ? ". It is in force." : "."))
                .collect(Collectors.joining("\n"));
    }
}
