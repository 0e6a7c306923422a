package dev.bobbin.cli.admin;

import dev.bobbin.cli.kit.CommandException;
import dev.bobbin.cli.kit.ConfOption;
import dev.bobbin.cli.kit.Output;
import dev.bobbin.cli.kit.Table;
import dev.bobbin.client.model.PluginInfo;
import dev.bobbin.host.PluginException;
import dev.bobbin.host.PluginHost;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** {@code bobbin plugin list}, {@code install} and {@code remove}. */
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
        List<PluginInfo> plugins = conf.client().plugins();
        output.print(
                plugins,
                () -> new Table<PluginInfo>()
                        .text("KIND", PluginInfo::kind)
                        .text("NAME", PluginInfo::name)
                        .text("VERSION", PluginInfo::version)
                        .text("BUNDLE", PluginInfo::bundle)
                        .text("SOURCE", plugin -> plugin.builtIn() ? "built in" : "installed")
                        .text("IN FORCE", plugin -> plugin.inForce() ? "yes" : "")
                        .format(plugins));
        return ExitCode.OK;
    }

    @Command(
            name = "install",
            description = "Install a plugin bundle. A higher version of a policy in force takes over from it.")
    int install(
            @Parameters(paramLabel = "JAR", description = "An OSGi bundle on this machine.") Path jar,
            @Mixin NodesOption nodes,
            @Mixin ReasonOption reason)
            throws IOException, InterruptedException {
        if (nodes.isGiven()) {
            return nodes.change(conf, output, rollout -> rollout.install(read(jar)));
        }
        List<PluginInfo> plugins = conf.client().install(read(jar), reason.text());
        output.print(plugins, () -> sentences("Installed", plugins));
        return ExitCode.OK;
    }

    @Command(name = "remove", description = "Remove an installed plugin's bundle, unless it is in force.")
    int remove(
            @Parameters(paramLabel = "NAME", description = "A plugin or a bundle. NAME@VERSION picks one version.")
                    String name,
            @Mixin NodesOption nodes,
            @Mixin ReasonOption reason)
            throws IOException, InterruptedException {
        if (nodes.isGiven()) {
            return nodes.change(conf, output, rollout -> rollout.remove(name));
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
