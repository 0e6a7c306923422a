package dev.bobbin.cli.waiting;

import dev.bobbin.api.cluster.ApplicationId;
import dev.bobbin.cli.kit.Output;
import dev.bobbin.cli.kit.ReportCommand;
import dev.bobbin.client.model.ApplicationInfo;
import dev.bobbin.client.model.ExplanationInfo;
import dev.bobbin.cluster.report.ApplicationReport;
import dev.bobbin.cluster.report.Wait;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

/** {@code bobbin explain}. */
@Command(
        name = "explain",
        description = "Say why an application waits.",
        footer = "%nEach ask is marked 'not now' if it can be granted when other work ends, or 'never' if the"
                + " configuration or the nodes must change first.")
public final class ExplainCommand extends ReportCommand {
    @Parameters(paramLabel = "APP", description = "An id from 'bobbin apps'.")
    private @Nullable ApplicationId id;

    @Override
    protected void run() throws IOException {
        ExplanationInfo explanation = conf.client().explain(Objects.requireNonNull(id));
        output.print(explanation, () -> inWords(explanation));
    }

    static String inWords(ExplanationInfo explanation) {
        ApplicationInfo application = explanation.application();
        List<ExplanationInfo.Wait> waits = explanation.waits();
        String subject = application.id() + " (user " + application.user() + ", queue " + application.queue() + ")";
        List<String> lines = new ArrayList<>();
        if (ApplicationReport.State.valueOf(application.state()).isFinal()) {
            lines.add(subject + " waits for nothing: it has ended, as " + application.finalStatus() + ".");
            lines.addAll(application.diagnostics().lines().toList());
            lines.add("For what became of its containers, see: bobbin containers " + application.id());
        } else {
            lines.add(subject + " is " + application.state() + ", and holds " + application.containers()
                    + (application.containers() == 1 ? " container." : " containers."));
            if (waits.isEmpty()) {
                lines.add(withoutWaits(application));
            }
        }
        for (ExplanationInfo.Wait wait : waits) {
            lines.add("");
            lines.add("[" + wait.outlook().toLowerCase(Locale.ROOT).replace('_', ' ') + "] " + wait.text());
        }
        if (waits.size() == Wait.MAX_LISTED) {
            lines.add("");
            lines.add("Only the " + Wait.MAX_LISTED + " most urgent asks are shown.");
        }
        return lines.stream().map(Output::oneLine).collect(Collectors.joining("\n"));
    }

    private static String withoutWaits(ApplicationInfo application) {
        String verdict = "It waits for nothing from the scheduler: ";
        if (application.state().equals(ApplicationReport.State.RUNNING.name())) {
            return verdict + "its master asks for no more containers.";
        }
        return application.containers() == 0
                ? verdict + "its master has yet to register."
                : verdict + "its master has a container, and has yet to register. See: bobbin logs " + application.id();
    }
}
