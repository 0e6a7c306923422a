package dev.bobbin.kernel.policy;

import dev.bobbin.api.plugin.PluginKind;
import java.util.Map;

/**
 * What the policies of one kind and name have kept. The names of its components are part of the stored format.
 *
 * @param state in the order of {@link dev.bobbin.api.plugin.PolicyHost#state}; empty if there is nothing to keep
 */
public record PolicyRecord(PluginKind kind, String name, Map<String, String> state) {}
