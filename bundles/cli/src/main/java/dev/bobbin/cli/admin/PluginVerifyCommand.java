package dev.bobbin.cli.admin;

import dev.bobbin.cli.kit.Subcommand;
import dev.bobbin.host.AvailablePlugin;
import dev.bobbin.host.PluginHosts;
import dev.bobbin.host.ScratchPluginHost;
import dev.bobbin.testkit.conformance.Conformance;
import dev.bobbin.testkit.conformance.Verdict;
import dev.bobbin.testkit.conformance.Verdict.Result;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.ParentCommand;

/** {@code bobbin plugin verify}. */
@Command(
        name = "verify",
        description = "Check a bundle's plugins against the contract. Needs no cluster and no hardware.",
        footer = "%nThe plugins run in this process, under default settings unless you give --conf."
                + " The status is 1 if a check fails.")
public final class PluginVerifyCommand extends Subcommand {
    /** What {@code --json} prints of each plugin. */
    public record Verified(String kind, String name, String version, boolean sound, List<Verdict.Finding> findings) {}

    @ParentCommand
    private @Nullable PluginCommand parent;

    @Parameters(paramLabel = "JAR", arity = "1..*", description = "An OSGi bundle on this machine.")
    private List<Path> jars = List.of();

    private final Supplier<PluginHosts> pluginHosts;

    public PluginVerifyCommand(Supplier<PluginHosts> pluginHosts) {
        this.pluginHosts = pluginHosts;
    }

    @Override
    public Integer call() throws IOException, InterruptedException {
        // What a plugin prints must not get into the report, and its System.exit(0) must not pass for success.
        PrintStream out = System.out;
        Thread exitWatch = new Thread(() -> {
            System.err.println("bobbin: The checks did not end. Unless you stopped them, a plugin called"
                    + " System.exit, which would end the daemon that runs it.");
            Runtime.getRuntime().halt(ExitCode.SOFTWARE);
        });
        List<Verified> plugins = new ArrayList<>();
        System.setOut(System.err);
        Runtime.getRuntime().addShutdownHook(exitWatch);
        try (ScratchPluginHost host = new ScratchPluginHost(pluginHosts.get())) {
            for (Path jar : jars) {
                for (AvailablePlugin offer : host.load(jar)) {
                    plugins.add(verify(offer, jar));
                }
            }
        } finally {
            Runtime.getRuntime().removeShutdownHook(exitWatch);
            System.setOut(out);
        }
        Objects.requireNonNull(parent)
                .output
                .print(
                        plugins,
                        () -> plugins.stream().map(PluginVerifyCommand::inWords).collect(Collectors.joining("\n\n")));
        return plugins.stream().allMatch(Verified::sound) ? ExitCode.OK : ExitCode.SOFTWARE;
    }

    /** No configuration is taken from the environment, where it might put a driver to work on real devices. */
    private Verified verify(AvailablePlugin offer, Path jar) throws IOException, InterruptedException {
        Path conf = commandLine().getCommandSpec().findOption("--conf").getValue();
        Verdict behaviour = conf == null ? Conformance.check(offer.plugin()) : Conformance.check(offer.plugin(), conf);
        Verdict verdict =
                new Verdict(Stream.concat(Stream.of(Conformance.checkImports(jar)), behaviour.findings().stream())
                        .toList());
        return new Verified(offer.kind().label(), offer.name(), offer.version(), verdict.isSound(), verdict.findings());
    }

    private static String inWords(Verified plugin) {
        Verdict verdict = new Verdict(plugin.findings());
        long skipped = verdict.count(Result.SKIPPED);
        return "The " + plugin.kind() + " plugin " + plugin.name() + " " + plugin.version() + ":\n" + verdict + "\n"
                + (plugin.sound()
                        ? "It passed " + verdict.count(Result.PASSED)
                        : "It failed " + verdict.count(Result.FAILED))
                + " of " + plugin.findings().size() + " checks"
                + (skipped == 0 ? "." : "; " + skipped + " could not be tried.");
    }
}
