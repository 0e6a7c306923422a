package dev.bobbin.cli.kit;

import java.io.PrintWriter;
import java.util.Objects;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

/** A command that has use for its place in the tree. It returns its exit status. */
public abstract class Subcommand implements Callable<Integer> {
    @Spec
    private @Nullable CommandSpec spec;

    protected final CommandLine commandLine() {
        return Objects.requireNonNull(spec).commandLine();
    }

    protected final PrintWriter out() {
        return commandLine().getOut();
    }

    /** Ends the command with status 2, and points to its help. */
    protected final ParameterException wrongUsage(@Nullable String message) {
        return new ParameterException(commandLine(), message);
    }
}
