package dev.bobbin.cli.admin;

import dev.bobbin.api.plugin.PluginKind;
import dev.bobbin.cli.kit.Output;
import dev.bobbin.cli.kit.Table;
import dev.bobbin.client.model.HistoryInfo;
import dev.bobbin.client.model.JarInfo;
import dev.bobbin.client.model.PluginInfo;
import dev.bobbin.client.model.PolicyInfo;
import dev.bobbin.client.model.PolicyNames;
import dev.bobbin.client.model.SwapInfo;
import dev.bobbin.resourcemanager.policy.AdmissionChain;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Swaps and their history, for people. */
final class PolicyText {
    private static final int SHOWN_DIGITS = 16;

    private PolicyText() {}

    /** An earlier ResourceManager gives no versions. */
    static String inForce(PolicyInfo policies) {
        Map<String, String> names = new LinkedHashMap<>();
        names.put("scheduler", policies.scheduler());
        names.put("calculator", policies.calculator());
        names.put("placement", policies.placement());
        names.put("ranker", policies.ranker());
        names.put(
                "admission",
                policies.admission().isEmpty() ? AdmissionChain.NO_POLICY : String.join(",", policies.admission()));
        PolicyInfo.Versions versions = policies.versions();
        names.putAll(versions == null ? Map.of() : versions.inForce());
        names.put("queues of", versions == null ? policies.queuePlan() : versions.queuePlan());
        return new Table<Map.Entry<String, String>>()
                .text("KIND", Map.Entry::getKey)
                .text("IN FORCE", Map.Entry::getValue)
                .format(List.copyOf(names.entrySet()));
    }

    static String of(PolicyInfo.Failure failure) {
        boolean stays = failure.kind().equals(PluginKind.ADMISSION.label());
        String successor = failure.successor();
        return "The " + failure.kind() + " " + spaced(failure.name(), failure.version())
                + (stays ? " refuses what it fails on, and last failed at " : " was dropped at ")
                + time(failure.at()) + (successor == null ? "" : ", and " + successor.replace('@', ' ') + " took over")
                + ": it " + Output.oneLine(failure.cause());
    }

    /** For a list of plugins. A scheduler that has been swapped out may still give the queues. */
    static String use(PluginInfo plugin, PolicyInfo policies) {
        boolean onlyGivesQueues = plugin.kind().equals(PluginKind.SCHEDULER.label())
                && !plugin.name().equals(policies.scheduler());
        return !plugin.inForce() ? "" : onlyGivesQueues ? "its queues" : "yes";
    }

    static String of(SwapInfo swap) {
        if (swap.kind().equals(PluginKind.ADMISSION.label())) {
            return "Admission is now by " + PolicyNames.exact(swap.name(), swap.version()) + " (it was "
                    + PolicyNames.exact(swap.previous(), swap.previousVersion()) + ").";
        }
        return String.format(
                Locale.ROOT,
                "The %s is now %s %s (it was %s). Scheduling paused for %.1f ms.",
                swap.kind(),
                swap.name(),
                swap.version(),
                spaced(swap.previous(), swap.previousVersion()),
                swap.pauseMillis());
    }

    static Table<HistoryInfo> history() {
        return new Table<HistoryInfo>()
                .text("WHEN", event -> time(event.at()))
                .text("WHO", HistoryInfo::who)
                .text("WHAT", event -> (event.outcome().equals("done") ? "" : event.outcome() + " ") + event.action())
                .text("KIND", HistoryInfo::kind)
                .text("POLICY", event -> PolicyNames.ofOrigin(event.name(), event.origin()))
                .text("REPLACED", event -> PolicyNames.ofOrigin(event.previous(), event.previousOrigin()))
                .number(
                        "PAUSE-MS",
                        event -> event.pauseMillis() > 0 ? String.format(Locale.ROOT, "%.1f", event.pauseMillis()) : "")
                .text("SIGNER", event -> signer(event.jar()))
                .text("SHA-256", event -> sha256(event.jar()))
                .text(
                        "WHY",
                        event -> Stream.of(event.reason(), event.cause())
                                .filter(text -> !text.isBlank())
                                .map(Output::oneLine)
                                .collect(Collectors.joining(" | ")));
    }

    static String signer(@Nullable JarInfo jar) {
        if (jar == null) {
            return "";
        }
        return jar.fingerprint().isEmpty() ? "unsigned" : jar.signer();
    }

    /** Enough of it to tell jars apart. */
    static String sha256(@Nullable JarInfo jar) {
        return jar == null ? "" : jar.sha256().substring(0, SHOWN_DIGITS);
    }

    /** As a sentence has it. */
    static String spaced(String name, @Nullable String version) {
        return PolicyNames.exact(name, version).replace('@', ' ');
    }

    static String time(long epochMillis) {
        return Instant.ofEpochMilli(epochMillis).truncatedTo(ChronoUnit.SECONDS).toString();
    }
}
