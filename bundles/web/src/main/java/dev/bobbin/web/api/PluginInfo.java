package dev.bobbin.web.api;

import dev.bobbin.host.AvailablePlugin;
import java.util.List;

/** One version of a plugin. It is {@code inForce} while the kernel runs its policy or its queue plan, or a node its driver. */
public record PluginInfo(
        String kind,
        String name,
        List<String> aliases,
        String bundle,
        String version,
        boolean builtIn,
        boolean inForce) {
    public static PluginInfo of(AvailablePlugin offer, boolean inForce) {
        return new PluginInfo(
                offer.kind().label(),
                offer.name(),
                offer.aliases().stream().sorted().toList(),
                offer.bundle(),
                offer.version(),
                offer.isBuiltIn(),
                inForce);
    }
}
