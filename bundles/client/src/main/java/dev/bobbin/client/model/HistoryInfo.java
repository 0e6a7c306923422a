package dev.bobbin.client.model;

import org.jspecify.annotations.Nullable;

/**
 * Something that happened to a policy or a plugin. Text that does not apply is empty.
 *
 * @param action start, use, refresh, reload, upgrade, rollback, fault, prove, accept, install, rollout, remove or retire
 * @param outcome done or refused
 * @param origin the plugin's {@code BUNDLE@VERSION}
 * @param previous the name of the policy that it replaced
 * @param who {@code guard} for an automatic rollback
 * @param reason as given by whoever asked
 * @param cause why it was refused, or what the guard saw
 * @param pauseMillis the longest that it kept the scheduling thread at a time
 * @param jar the plugin's, unless it is built in
 */
public record HistoryInfo(
        long at,
        String action,
        String outcome,
        String kind,
        String name,
        String origin,
        String previous,
        String previousOrigin,
        String who,
        String reason,
        String cause,
        double pauseMillis,
        @Nullable JarInfo jar) {}
