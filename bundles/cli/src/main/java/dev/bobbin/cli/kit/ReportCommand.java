package dev.bobbin.cli.kit;

import java.io.IOException;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;

/** A command that takes {@code --conf} and {@code --json}, and succeeds unless it throws. */
public abstract class ReportCommand extends Subcommand {
    @Mixin
    protected final ConfOption conf = new ConfOption();

    @Mixin
    protected final Output output = new Output();

    protected abstract void run() throws IOException, InterruptedException;

    @Override
    public final Integer call() throws IOException, InterruptedException {
        run();
        return ExitCode.OK;
    }
}
