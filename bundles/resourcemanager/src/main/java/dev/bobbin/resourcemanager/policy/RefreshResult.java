package dev.bobbin.resourcemanager.policy;

import java.util.List;

/**
 * A refresh that has taken place.
 *
 * @param swaps the policies that another has replaced, because the configuration now names it
 * @param warnings all that the configuration and the policies have to say, old or new
 */
public record RefreshResult(List<PolicySwap> swaps, List<String> warnings) {}
