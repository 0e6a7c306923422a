package dev.bobbin.cli.daemon;

import dev.bobbin.cli.kit.ConfOption;
import dev.bobbin.cli.kit.Subcommand;
import dev.bobbin.resourcemanager.ResourceManagerDaemon;
import dev.bobbin.resourcemanager.StoppedManager;
import java.io.IOException;
import java.nio.file.Path;
import java.util.function.Supplier;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** {@code bobbin store} and its subcommands. */
@Command(
        name = "store",
        description = "Back up or restore a ResourceManager's state, or hand it back to Hadoop.",
        footer = "%nAll but backup need every ResourceManager stopped. Run them on one's host, as its user.")
public final class StoreCommand extends Subcommand {
    @Mixin
    private final ConfOption conf = new ConfOption();

    private final Supplier<ResourceManagerDaemon> resourceManager;

    public StoreCommand(Supplier<ResourceManagerDaemon> resourceManager) {
        this.resourceManager = resourceManager;
    }

    @Override
    public Integer call() {
        throw wrongUsage("Name one of "
                + String.join(", ", commandLine().getSubcommands().keySet()));
    }

    @Command(
            name = "backup",
            description = "Have the active ResourceManager write a backup on its host, and print the file's path.")
    void backup() throws IOException {
        out().println(conf.client().backUp());
    }

    @Command(name = "restore", description = "Replace the state by that of a backup.")
    void restore(@Parameters(paramLabel = "FILE", description = "What 'bobbin store backup' wrote.") Path file)
            throws IOException {
        try (StoppedManager manager = open()) {
            manager.restore(file);
        }
        out().println("The state in " + conf.load().stateDirectory() + " is that of " + file
                + ". Start the ResourceManager as usual.");
    }

    @Command(
            name = "export",
            description = "Write the state to the stores that Hadoop's ResourceManager would use, to go back to it.")
    void export() throws IOException {
        try (StoppedManager manager = open()) {
            manager.takeOver().export(out()::println);
        }
        out().println("Start Hadoop's ResourceManager. When Bobbin starts again, it takes over from there.");
    }

    @Command(
            name = "import",
            description = "Have the next start import Hadoop's stores, in the place of the state that Bobbin has.")
    void importNext() throws IOException {
        try (StoppedManager manager = open()) {
            manager.takeOver().chooseHadoop(out()::println);
        }
        out().println("The next start with the state directory " + conf.load().stateDirectory() + " imports this.");
    }

    @Command(
            name = "ignore-hadoop",
            description = "Have the next start go on with the state that Bobbin has, whatever Hadoop's stores hold.")
    void ignoreHadoop() throws IOException {
        try (StoppedManager manager = open()) {
            manager.takeOver().chooseOwn();
        }
        out().println("The next start with the state directory " + conf.load().stateDirectory() + " imports nothing.");
    }

    private StoppedManager open() throws IOException {
        return resourceManager.get().openStopped(conf.load());
    }
}
