package dev.bobbin.cli.admin;

import dev.bobbin.cli.kit.Output;
import dev.bobbin.cli.kit.Table;
import dev.bobbin.client.model.InstallPreviewInfo;
import dev.bobbin.client.model.PluginInfo;
import dev.bobbin.client.model.PolicyNames;
import dev.bobbin.client.model.PreviewInfo;
import dev.bobbin.client.model.PreviewInfo.Application;
import dev.bobbin.client.model.PreviewInfo.LostSetting;
import dev.bobbin.client.model.PreviewInfo.Queue;
import dev.bobbin.client.model.PreviewInfo.Share;
import dev.bobbin.client.model.PreviewInfo.Victim;
import dev.bobbin.client.model.RefreshPreviewInfo;
import dev.bobbin.client.model.RefreshPreviewInfo.ChangedSetting;
import dev.bobbin.client.model.RefreshPreviewInfo.Draining;
import dev.bobbin.client.model.ShadowInfo;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Dry runs and shadows, for people. */
final class TrialText {
    private TrialText() {}

    static String of(PreviewInfo preview) {
        String harms = harms(preview.harms());
        return String.join(
                        "\n\n",
                        "The " + preview.kind() + " " + preview.name() + " " + preview.version()
                                + (harms.isEmpty()
                                        ? " passed its rehearsal, and would replace "
                                        : " would be refused in the place of ")
                                + PolicyText.spaced(preview.previous(), preview.previousVersion())
                                + ". Nothing has changed."
                                + (harms.isEmpty()
                                        ? ""
                                        : harms + "\nTo have it all the same, name each harm with --accept.")
                                + ProbationText.declared(preview.declared()),
                        "Queues, as guarantee/maximum, now -> then:\n" + queues(preview.queues()),
                        section(
                                "No application is live.",
                                "Applications:",
                                preview.applications(),
                                new Table<Application>()
                                        .text("APPLICATION", Application::id)
                                        .text("NOW IN", Application::from)
                                        .text("THEN IN", move -> move.to() + (move.draining() ? " (draining)" : ""))),
                        section(
                                "No setting would be lost.",
                                "Settings that would no longer apply:",
                                preview.lostSettings(),
                                new Table<LostSetting>()
                                        .text("SOURCE", LostSetting::source)
                                        .text("SETTING", LostSetting::key)
                                        .text("VALUE", LostSetting::value)),
                        victims(preview.preempted(), preview.horizonMillis()))
                + onward(preview);
    }

    private static String onward(PreviewInfo preview) {
        return preview.revision() == null
                ? ""
                : "\n\nTo swap only if nothing changes meanwhile: bobbin policy use " + preview.kind() + " "
                        + PolicyNames.exact(preview.name(), preview.version()) + " --revision " + preview.revision();
    }

    static String of(InstallPreviewInfo preview) {
        if (preview.installed()) {
            return "This jar is installed already.";
        }
        RefreshPreviewInfo effect = preview.effect();
        return "It would install " + named(preview.plugins()) + ", and "
                + (effect == null
                        ? "no policy in force would change. Nothing has changed."
                        : "take over from " + named(preview.replaced()) + ".\n" + of(effect));
    }

    static String named(List<PluginInfo> plugins) {
        return plugins.stream()
                .map(plugin -> "the " + plugin.kind() + " " + plugin.name() + " " + plugin.version())
                .collect(Collectors.joining(", "));
    }

    static String of(RefreshPreviewInfo preview) {
        String harms = harms(preview.harms());
        return String.join(
                "\n\n",
                (harms.isEmpty() ? "The configuration passed its rehearsal. " : "") + "Nothing has changed." + harms
                        + preview.swaps().stream()
                                .map(swap -> "\nThe " + swap.kind() + " "
                                        + PolicyText.spaced(swap.name(), swap.version()) + " would replace "
                                        + PolicyText.spaced(swap.previous(), swap.previousVersion()) + ".")
                                .collect(Collectors.joining())
                        + ProbationText.declared(preview.declared()),
                preview.queues().isEmpty()
                        ? "No queue would be added or removed, or get another guarantee or maximum."
                        : "Queues that would change, as guarantee/maximum, now -> then:\n" + queues(preview.queues()),
                section(
                        "No queue would drain.",
                        "Queues that would drain, keeping their limits until their applications end:",
                        preview.draining(),
                        new Table<Draining>()
                                .text("QUEUE", Draining::path)
                                .text("APPLICATIONS", queue -> String.valueOf(queue.applications()))),
                section(
                        "No setting of the scheduler would change.",
                        "Settings of the scheduler that would change:",
                        preview.settings(),
                        new Table<ChangedSetting>()
                                .text("SETTING", ChangedSetting::key)
                                .text("NOW", setting -> value(setting.before()))
                                .text("THEN", setting -> value(setting.after()))),
                victims(preview.preempted(), preview.horizonMillis()));
    }

    private static String harms(@Nullable List<PreviewInfo.ShownHarm> harms) {
        return Stream.ofNullable(harms)
                .flatMap(List::stream)
                .map(shown -> "\nThe rehearsal shows " + shown.harm() + ". " + Output.oneLine(shown.evidence()))
                .collect(Collectors.joining());
    }

    /** In quotes, since the spaces in an access list matter. */
    private static String value(@Nullable String text) {
        return text == null ? "unset" : "'" + text + "'";
    }

    private static String victims(List<Victim> preempted, long horizonMillis) {
        String horizon = " within " + horizonMillis / 1000 + " s";
        return section(
                "Nothing would be preempted" + horizon + ".",
                "Containers that would be preempted" + horizon + ", if none ended by itself:",
                preempted,
                new Table<Victim>()
                        .text("CONTAINER", Victim::container)
                        .text("APPLICATION", Victim::application)
                        .text("NODE", Victim::node));
    }

    private static <T> String section(String none, String heading, List<T> rows, Table<T> table) {
        return rows.isEmpty() ? none : heading + "\n" + table.format(rows);
    }

    private static String queues(List<Queue> queues) {
        Table<Queue> table = new Table<Queue>().text("QUEUE", Queue::path);
        if (queues.stream().anyMatch(queue -> !queue.partition().isEmpty())) {
            table.text("PARTITION", Queue::partition);
        }
        queues.stream()
                .flatMap(queue -> Stream.concat(Stream.ofNullable(queue.before()), Stream.ofNullable(queue.after())))
                .flatMap(share -> share.maximum().keySet().stream())
                .distinct()
                .forEach(type -> table.text(
                        type.toUpperCase(Locale.ROOT),
                        queue -> cell(queue.before(), type) + " -> " + cell(queue.after(), type)));
        return table.format(queues);
    }

    private static String cell(@Nullable Share share, String type) {
        Function<Map<String, Long>, Long> amount = amounts -> amounts.getOrDefault(type, 0L);
        return share == null ? "none" : amount.apply(share.guarantee()) + "/" + amount.apply(share.maximum());
    }

    static String of(ShadowInfo shadow) {
        String state = shadow.running()
                ? "It goes on. To see more: bobbin policy shadow. To end it: bobbin policy shadow --stop"
                : ("It has stopped. " + Output.oneLine(shadow.failure())).strip();
        return String.join(
                "\n\n",
                String.format(
                        Locale.ROOT,
                        "The %s %s as a shadow since %s. Snapshots played: %d, in %d ms.%n"
                                + "Containers that it would have given to other work: %d. Placed on another node: %d.",
                        shadow.kind(),
                        PolicyNames.ofOrigin(shadow.name(), shadow.origin()),
                        PolicyText.time(shadow.startedAt()),
                        shadow.snapshots(),
                        shadow.workMillis(),
                        shadow.otherWork(),
                        shadow.otherNode()),
                section(
                        "Neither it nor the policy in force had anything to grant or preempt.",
                        "Containers, under the policy in force -> under the shadow:",
                        shadow.queues(),
                        new Table<ShadowInfo.Queue>()
                                .text("QUEUE", ShadowInfo.Queue::path)
                                .text("GRANTED", queue -> queue.grantedInForce() + " -> " + queue.grantedByCandidate())
                                .text(
                                        "PREEMPTED",
                                        queue -> queue.preemptedInForce() + " -> " + queue.preemptedByCandidate())),
                state);
    }
}
