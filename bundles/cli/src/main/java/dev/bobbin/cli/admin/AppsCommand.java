package dev.bobbin.cli.admin;

import dev.bobbin.cli.kit.ReportCommand;
import dev.bobbin.cli.kit.Table;
import dev.bobbin.client.model.ApplicationInfo;
import java.io.IOException;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** {@code bobbin apps}. */
@Command(name = "apps", description = "List the applications, oldest first.")
public final class AppsCommand extends ReportCommand {
    private static final int NOTE_LENGTH = 100;

    @Option(names = "--live", description = "Leave out those that have ended.")
    private boolean onlyLive;

    @Override
    protected void run() throws IOException {
        List<ApplicationInfo> applications = conf.client().applications().stream()
                .filter(application -> !onlyLive || application.finishedAt() == 0)
                .toList();
        output.print(applications, table(applications));
    }

    private static Table<ApplicationInfo> table(List<ApplicationInfo> applications) {
        return new Table<ApplicationInfo>()
                .text("ID", ApplicationInfo::id)
                .text("NAME", application -> shorten(application.name(), 40))
                .text("USER", ApplicationInfo::user)
                .text("QUEUE", ApplicationInfo::queue)
                .text("STATE", ApplicationInfo::state)
                .text(
                        "RESULT",
                        application -> application.finalStatus().equals("UNDEFINED") ? "" : application.finalStatus())
                .number(
                        "PROGRESS",
                        application -> application.withheld() ? "" : Math.round(application.progress() * 100) + "%")
                .number("CONTAINERS", application -> application.withheld() ? "" : application.containers())
                .amounts(applications, List.of(ApplicationInfo::used), ApplicationInfo::withheld)
                .text(
                        "NOTE",
                        application -> application.withheld()
                                ? "You may not view it."
                                : shorten(application.diagnostics(), NOTE_LENGTH));
    }

    static String shorten(String text, int length) {
        return text.codePointCount(0, text.length()) <= length
                ? text
                : text.substring(0, text.offsetByCodePoints(0, length - 3)) + "...";
    }
}
