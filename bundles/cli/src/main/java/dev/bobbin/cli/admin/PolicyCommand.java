package dev.bobbin.cli.admin;

import dev.bobbin.api.plugin.Harm;
import dev.bobbin.api.plugin.PluginKind;
import dev.bobbin.cli.kit.Output;
import dev.bobbin.cli.kit.ReportCommand;
import dev.bobbin.client.ClusterClient;
import dev.bobbin.client.model.HistoryInfo;
import dev.bobbin.client.model.PolicyInfo;
import dev.bobbin.client.model.PreviewInfo;
import dev.bobbin.client.model.ProbationInfo;
import dev.bobbin.client.model.RolloutInfo;
import dev.bobbin.client.model.ShadowInfo;
import dev.bobbin.client.model.SwapInfo;
import dev.bobbin.resourcemanager.policy.PolicyKinds;
import java.io.IOException;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.TypeConversionException;

/** {@code bobbin policy} and its subcommands. */
@Command(name = "policy", description = "Show the policies in force, or try, swap and roll back one.")
public final class PolicyCommand extends ReportCommand {
    private static final String KINDS = "scheduler, calculator, placement, ranker or admission.";
    private static final String HARMS = "killing, starvation, idleness, slowness or refusal.";
    private static final String NAMES =
            "A name from 'bobbin plugin list'. NAME@VERSION picks a version. Admission takes them all, in order and between commas, or none.";

    @Override
    protected void run() throws IOException {
        PolicyInfo policies = conf.client().policies();
        conf.client().pluginNotices().forEach(output::warn);
        Optional<ProbationInfo> probation = Optional.ofNullable(policies.probation());
        output.print(
                policies,
                () -> PolicyText.inForce(policies)
                        + probation.map(each -> "\n\n" + ProbationText.of(each)).orElse(""));
        probation.ifPresent(each -> each.harms()
                .forEach(harm -> output.warn("Harm is being done, by " + harm.harm() + ": the policies have "
                        + Output.oneLine(harm.evidence()) + ".")));
        policies.failures().forEach(failure -> output.warn(PolicyText.of(failure)));
        if (policies.stuckThreads() > 0) {
            output.warn("Threads stuck in plugins: " + policies.stuckThreads()
                    + ". Only a restart of the ResourceManager is sure to end them.");
        }
    }

    @Command(
            name = "use",
            description = "Rehearse a policy, then swap to it on probation. The choice survives a restart.")
    void use(
            @Parameters(paramLabel = "KIND", description = KINDS, completionCandidates = Kinds.class) PluginKind kind,
            @Parameters(paramLabel = "NAME", description = NAMES) String name,
            @Option(names = "--dry-run", description = "Only show what would change.") boolean isDryRun,
            @Option(names = "--accept", paramLabel = "HARM", split = ",", description = "Let it do this harm: " + HARMS)
                    @Nullable
                    List<Harm> harms,
            @Option(
                            names = "--revision",
                            paramLabel = "ID",
                            defaultValue = "",
                            description = "Refuse if anything has changed since the dry run that printed this.")
                    String revision,
            @Mixin ReasonOption reason)
            throws IOException {
        List<Harm> accepted = Objects.requireNonNullElse(harms, List.of());
        if (isDryRun && !revision.isEmpty()) {
            throw wrongUsage("use", "--revision is for the swap that follows a dry run");
        }
        if (isDryRun) {
            PreviewInfo preview = conf.client().dryRun(kind, name, accepted);
            preview.warnings().forEach(output::warn);
            output.print(preview, () -> TrialText.of(preview));
        } else {
            SwapInfo swap = conf.client().use(kind, name, accepted, revision, reason.text());
            swap.warnings().forEach(output::warn);
            ProbationInfo probation = conf.client().policies().probation();
            output.print(swap, () -> PolicyText.of(swap) + ProbationText.after(swap, probation));
        }
    }

    @Command(
            name = "accept",
            description = "Let the policy in force do a harm, so that it is neither rolled back nor reported for it.",
            footer = "%nTo accept killing also lifts the probation's budget.")
    void accept(
            @Parameters(paramLabel = "KIND", description = KINDS, completionCandidates = Kinds.class) PluginKind kind,
            @Parameters(paramLabel = "HARM", description = HARMS) Harm harm,
            @Option(names = "--withdraw", description = "Take the acceptance back.") boolean withdraws,
            @Mixin ReasonOption reason)
            throws IOException {
        ProbationInfo probation = conf.client().accept(kind, harm, !withdraws, reason.text());
        output.print(probation, () -> ProbationText.of(probation));
    }

    @Command(name = "rollback", description = "Undo the last swap or upgrade. Doing it again undoes the rollback.")
    int rollback(
            @Parameters(
                            paramLabel = "KIND",
                            arity = "0..1",
                            description =
                                    "Go back in this kind instead. With device, undo the last roll-out to the nodes.",
                            converter = AnyKind.class)
                    Optional<PluginKind> kind,
            @Mixin ReasonOption reason)
            throws IOException, InterruptedException {
        List<SwapInfo> swaps = conf.client().rollback(kind, reason.text());
        if (kind.equals(Optional.of(PluginKind.DEVICE))) {
            RolloutInfo rollout = new NodesOption()
                    .run(conf, output, nodes -> nodes.follow(swaps.get(0).name()));
            output.print(rollout, () -> RolloutText.of(rollout));
            return rollout.nodes().stream().anyMatch(node -> node.state().equals("failed"))
                    ? ExitCode.SOFTWARE
                    : ExitCode.OK;
        }
        swaps.stream().flatMap(swap -> swap.warnings().stream()).distinct().forEach(output::warn);
        output.print(swaps, () -> swaps.stream().map(PolicyText::of).collect(Collectors.joining("\n")));
        return ExitCode.OK;
    }

    @Command(name = "history", description = "Show who changed policies and plugins, when and why, oldest first.")
    void history(
            @Option(
                            names = "--limit",
                            paramLabel = "N",
                            defaultValue = "50",
                            description = "The latest N. Default: 50.")
                    int limit)
            throws IOException {
        if (limit < 1) {
            throw wrongUsage("history", "--limit must be at least 1");
        }
        List<HistoryInfo> events = conf.client().history(Math.min(limit, Integer.MAX_VALUE - 1) + 1);
        output.print(events.subList(Math.max(0, events.size() - limit), events.size()), PolicyText.history());
        if (events.size() > limit) {
            output.note("These are the latest " + limit + ". For earlier ones, raise --limit.");
        }
    }

    @Command(
            name = "shadow",
            description = "Compare a policy with the one in force, on snapshots of the cluster. It commits nothing.",
            footer = "%nWithout KIND and NAME, it shows the differences so far.")
    void shadow(
            @Parameters(paramLabel = "KIND", arity = "0..1", description = KINDS, completionCandidates = Kinds.class)
                    Optional<PluginKind> kind,
            @Parameters(paramLabel = "NAME", arity = "0..1", description = NAMES) Optional<String> name,
            @Option(names = "--stop", description = "End the shadow.") boolean stops)
            throws IOException {
        if (kind.isPresent() && (name.isEmpty() || stops)) {
            throw wrongUsage("shadow", "Give KIND and NAME to start a shadow, or neither to show or stop it");
        }
        ClusterClient client = conf.client();
        ShadowInfo shadow;
        if (kind.isPresent()) {
            shadow = client.startShadow(kind.get(), name.orElseThrow());
        } else {
            shadow = stops ? client.stopShadow() : client.shadow();
        }
        output.print(shadow, () -> TrialText.of(shadow));
    }

    private ParameterException wrongUsage(String subcommand, String message) {
        return new ParameterException(commandLine().getSubcommands().get(subcommand), message);
    }

    /** Takes {@code device} as well as the kinds of policy. */
    static final class AnyKind implements ITypeConverter<PluginKind> {
        @Override
        public PluginKind convert(String text) {
            try {
                return text.equalsIgnoreCase(PluginKind.DEVICE.label()) ? PluginKind.DEVICE : PolicyKinds.parse(text);
            } catch (IllegalArgumentException e) {
                throw new TypeConversionException(e.getMessage() + ". For the nodes' plugins, write device");
            }
        }
    }

    /** For the shell's completion. */
    static final class Kinds implements Iterable<String> {
        @Override
        public Iterator<String> iterator() {
            return PolicyKinds.ALL.stream().map(PluginKind::label).iterator();
        }
    }
}
