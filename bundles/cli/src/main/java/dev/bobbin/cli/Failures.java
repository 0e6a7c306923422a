package dev.bobbin.cli;

import dev.bobbin.api.settings.ConfigurationException;
import dev.bobbin.cli.kit.CommandException;
import dev.bobbin.client.job.JobException;
import dev.bobbin.daemon.DaemonException;
import dev.bobbin.host.PluginException;
import dev.bobbin.kernel.protocol.KernelException;
import dev.bobbin.testkit.project.ProjectException;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.UncheckedIOException;
import java.nio.channels.ClosedByInterruptException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.NoSuchFileException;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ParseResult;
import picocli.CommandLine.UnmatchedArgumentException;

/** Turns what went wrong into one message and an exit status. */
final class Failures {
    private Failures() {}

    static int usage(ParameterException mistake, String[] arguments) {
        CommandLine command = mistake.getCommandLine();
        if (arguments.length == 0) {
            command.usage(command.getErr());
            return ExitCode.USAGE;
        }
        String message = String.valueOf(mistake.getMessage());
        if (mistake instanceof UnmatchedArgumentException unmatched
                && !unmatched.getUnmatched().isEmpty()) {
            String what = unmatched.isUnknownOption()
                    ? "Unknown option"
                    : command.getSubcommands().isEmpty() ? "Unexpected argument" : "Unknown command";
            message = what + " '" + unmatched.getUnmatched().get(0) + "'"
                    + unmatched.getSuggestions().stream()
                            .findFirst()
                            .map(near -> " (did you mean " + near + "?)")
                            .orElse("");
        }
        command.getErr()
                .println("bobbin: " + message.replaceFirst("\\.$", "") + ". See: "
                        + command.getCommandSpec().qualifiedName() + " --help");
        return ExitCode.USAGE;
    }

    static int failure(Exception fault, CommandLine command, ParseResult parsed) {
        PrintWriter err = command.getErr();
        Optional<String> message =
                describe(fault instanceof UncheckedIOException unchecked ? unchecked.getCause() : fault);
        if (message.isPresent()) {
            err.println("bobbin: " + message.get().replace("\n", "\n        "));
        } else if (Boolean.getBoolean("bobbin.debug")) {
            fault.printStackTrace(err);
        } else {
            err.println(
                    "bobbin: Internal error: " + fault + ". For a stack trace, set BOBBIN_OPTS=-Dbobbin.debug=true");
        }
        err.flush();
        return ExitCode.SOFTWARE;
    }

    /** Empty for a fault that is ours. */
    private static Optional<String> describe(@Nullable Exception fault) {
        if (Stream.<Throwable>iterate(fault, Objects::nonNull, Throwable::getCause)
                .anyMatch(cause ->
                        cause instanceof InterruptedException || cause instanceof ClosedByInterruptException)) {
            return Optional.of("Interrupted.");
        }
        // These three have nothing but the path for a message.
        if (fault instanceof NoSuchFileException file) {
            return Optional.of(file.getFile() + " does not exist.");
        }
        if (fault instanceof AccessDeniedException file) {
            return Optional.of(file.getFile() + ": permission denied.");
        }
        if (fault instanceof FileAlreadyExistsException file) {
            return Optional.of(file.getFile() + " is a file, where a directory is needed.");
        }
        boolean isForUser = fault instanceof CommandException
                || fault instanceof JobException
                || fault instanceof ProjectException
                || fault instanceof ConfigurationException
                || fault instanceof IOException
                || fault instanceof DaemonException
                || fault instanceof KernelException
                || fault instanceof PluginException;
        return Optional.ofNullable(fault).filter(unused -> isForUser).map(Exception::getMessage);
    }
}
