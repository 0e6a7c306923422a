package dev.bobbin.client.model;

import java.util.List;

/**
 * A refresh that has taken place.
 *
 * @param swaps the policies that were replaced because the configuration now names others
 */
public record RefreshInfo(List<SwapInfo> swaps, List<String> warnings) {}
