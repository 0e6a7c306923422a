package dev.bobbin.client.model;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a refresh would do.
 *
 * @param swaps the policies that the configuration would replace
 * @param queues those that would be added or removed, or get another guarantee or maximum
 * @param draining the queues that the configuration lacks, and that would stay until their applications end
 * @param settings the scheduler's that would change
 * @param declared the harms that the new policies do on purpose; null from a ResourceManager of an earlier version
 * @param harms as in {@link PreviewInfo}. An upgrade is refused for them, and a refresh warns of them
 * @param preempted as in {@link PreviewInfo}
 */
public record RefreshPreviewInfo(
        List<Replacement> swaps,
        List<PreviewInfo.Queue> queues,
        List<Draining> draining,
        List<ChangedSetting> settings,
        List<PreviewInfo.Victim> preempted,
        long horizonMillis,
        @Nullable List<DeclaredHarmInfo> declared,
        @Nullable List<PreviewInfo.ShownHarm> harms,
        List<String> warnings) {
    /** One policy in the place of another. The versions are null from a ResourceManager of an earlier version. */
    public record Replacement(
            String kind,
            String name,
            @Nullable String version,
            String previous,
            @Nullable String previousVersion) {}

    /** A leaf, and how many live applications it has. */
    public record Draining(String path, long applications) {}

    /** A value is null on the side that does not set it. */
    public record ChangedSetting(
            String key, @Nullable String before, @Nullable String after) {}
}
