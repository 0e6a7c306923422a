package dev.bobbin.cli.admin;

import dev.bobbin.api.cluster.ApplicationId;
import dev.bobbin.cli.kit.ReportCommand;
import dev.bobbin.client.model.ApplicationInfo;
import java.io.IOException;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

/** {@code bobbin kill}. */
@Command(name = "kill", description = "Kill an application, unless it has ended.")
public final class KillCommand extends ReportCommand {
    @Parameters(paramLabel = "APP", description = "An id from 'bobbin apps'.")
    private @Nullable ApplicationId id;

    @Override
    protected void run() throws IOException {
        ApplicationInfo application = conf.client().kill(Objects.requireNonNull(id));
        output.print(
                application,
                () -> application.state().equals("KILLED")
                        ? "Killed " + id + "."
                        : id + " had already ended, as " + application.state() + ".");
    }
}
