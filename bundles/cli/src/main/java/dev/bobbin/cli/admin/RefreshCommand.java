package dev.bobbin.cli.admin;

import dev.bobbin.cli.kit.ReportCommand;
import dev.bobbin.client.model.RefreshInfo;
import dev.bobbin.client.model.RefreshPreviewInfo;
import java.io.IOException;
import java.util.stream.Collectors;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code bobbin refresh}. */
@Command(
        name = "refresh",
        description = "Make the ResourceManager read its configuration again, as 'yarn rmadmin -refreshQueues' does.",
        footer = "%nIf there is a fault, nothing changes. To check an edit without a cluster: bobbin check")
public final class RefreshCommand extends ReportCommand {
    @Mixin
    private final ReasonOption reason = new ReasonOption();

    @Option(names = "--dry-run", description = "Only show what would change.")
    private boolean isDryRun;

    @Override
    protected void run() throws IOException {
        if (isDryRun) {
            RefreshPreviewInfo preview = conf.client().dryRunOfRefresh();
            preview.warnings().forEach(output::warn);
            output.print(preview, () -> TrialText.of(preview));
            return;
        }
        RefreshInfo refresh = conf.client().refresh(reason.text());
        refresh.warnings().forEach(output::warn);
        output.print(
                refresh,
                () -> "Refreshed the ResourceManager's configuration."
                        + refresh.swaps().stream()
                                .map(swap -> "\nThe " + swap.kind() + " is now "
                                        + PolicyText.spaced(swap.name(), swap.version()) + " (it was "
                                        + PolicyText.spaced(swap.previous(), swap.previousVersion()) + ").")
                                .collect(Collectors.joining()));
    }
}
