package dev.bobbin.cli.admin;

import dev.bobbin.api.cluster.ApplicationId;
import dev.bobbin.cli.kit.ConfOption;
import dev.bobbin.cli.kit.Output;
import dev.bobbin.client.model.ApplicationInfo;
import java.io.IOException;
import java.util.Objects;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** {@code bobbin kill}. */
@Command(name = "kill", description = "Kill an application, unless it has ended.")
public final class KillCommand implements Callable<Integer> {
    @Mixin
    private final ConfOption conf = new ConfOption();

    @Mixin
    private final Output output = new Output();

    @Parameters(paramLabel = "APP", description = "An id from 'bobbin apps'.")
    private @Nullable ApplicationId id;

    @Override
    public Integer call() throws IOException {
        ApplicationInfo application = conf.client().kill(Objects.requireNonNull(id));
        output.print(
                application,
                () -> application.state().equals("KILLED")
                        ? "Killed " + id + "."
                        : id + " had already ended, as " + application.state() + ".");
        return ExitCode.OK;
    }
}
