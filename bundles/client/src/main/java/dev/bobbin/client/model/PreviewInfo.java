package dev.bobbin.client.model;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What a swap would do.
 *
 * @param previous the name of the policy that it would replace
 * @param previousVersion as in {@link SwapInfo}
 * @param revision as in {@link PolicyInfo.Versions}; null from a ResourceManager of an earlier version
 * @param declared the harms that the new policies do on purpose; null from a ResourceManager of an earlier version
 * @param harms those that the rehearsal shows, and for which the swap is refused unless they are accepted; null likewise
 * @param preempted the containers that would be warned or killed within {@code horizonMillis}, if none ended by itself
 */
public record PreviewInfo(
        String kind,
        String name,
        String version,
        String previous,
        @Nullable String previousVersion,
        @Nullable String revision,
        List<Queue> queues,
        List<Application> applications,
        List<LostSetting> lostSettings,
        List<Victim> preempted,
        long horizonMillis,
        @Nullable List<DeclaredHarmInfo> declared,
        @Nullable List<ShownHarm> harms,
        List<String> warnings) {
    /** A queue in one partition. A share is null on the side that lacks the queue. */
    public record Queue(
            String partition,
            String path,
            @Nullable Share before,
            @Nullable Share after) {}

    /** What a queue may count on. */
    public record Share(Map<String, Long> guarantee, Map<String, Long> maximum) {}

    /** A live application's queue, before and after. */
    public record Application(String id, String from, String to, boolean draining) {}

    /** A setting that applies now and would no longer. Its source is a file and a line. */
    public record LostSetting(String key, String value, String source) {}

    /** A container that would be preempted. */
    public record Victim(String container, String application, String node, Map<String, Long> size) {}

    /** A harm by its name, and a sentence on what was seen. */
    public record ShownHarm(String harm, String evidence) {}
}
