package dev.bobbin.client.model;

import java.util.List;

/** One version of a plugin. It is {@code inForce} while the kernel runs its policy or its queue plan, or a node its driver. */
public record PluginInfo(
        String kind,
        String name,
        List<String> aliases,
        String bundle,
        String version,
        boolean builtIn,
        boolean inForce) {}
