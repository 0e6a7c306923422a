package dev.bobbin.cluster.harm;

import dev.bobbin.api.plugin.Harm;

/**
 * A harm that figures show.
 *
 * @param evidence completes a sentence that starts with the policy's name
 */
public record Finding(Harm harm, String evidence) {}
