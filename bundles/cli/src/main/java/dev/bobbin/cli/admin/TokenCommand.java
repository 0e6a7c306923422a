package dev.bobbin.cli.admin;

import dev.bobbin.cli.kit.CommandException;
import dev.bobbin.cli.kit.ReportCommand;
import dev.bobbin.client.model.TokenInfo;
import java.io.IOException;
import java.time.Duration;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code bobbin token}. */
@Command(
        name = "token",
        description = "Make a token with which a user signs in to the console, or calls REST.",
        footer =
                "%nCommands take it from BOBBIN_TOKEN. It cannot be taken back, except by changing the administrator's token, which ends them all.")
public final class TokenCommand extends ReportCommand {
    @Parameters(paramLabel = "USER", description = "Whose name it proves.")
    private String user = "";

    @Option(names = "--days", paramLabel = "N", description = "How long it is good for. Default: 30")
    private int days = 30;

    @Override
    protected void run() throws IOException {
        if (user.isBlank() || days < 1) {
            throw new CommandException("A token needs a user's name, and at least one day.");
        }
        TokenInfo token = conf.client().issueToken(user.strip(), Duration.ofDays(days));
        output.print(token, token::token);
    }
}
