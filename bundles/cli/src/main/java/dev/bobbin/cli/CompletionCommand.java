package dev.bobbin.cli;

import dev.bobbin.cli.kit.Subcommand;
import picocli.AutoComplete;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;

/** {@code bobbin completion}. */
@Command(name = "completion", description = "Print a script that completes commands and options in bash and zsh.")
final class CompletionCommand extends Subcommand {
    @Override
    public Integer call() {
        out().println(AutoComplete.bash("bobbin", commandLine().getParent()));
        return ExitCode.OK;
    }
}
