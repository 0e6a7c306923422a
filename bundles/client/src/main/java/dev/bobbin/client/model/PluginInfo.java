package dev.bobbin.client.model;

import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One version of a plugin.
 *
 * @param inForce while the kernel runs its policy or its queue plan, or a node its driver
 * @param jar null for a built-in plugin
 */
public record PluginInfo(
        String kind,
        String name,
        List<String> aliases,
        String bundle,
        String version,
        boolean builtIn,
        boolean inForce,
        @Nullable JarInfo jar) {
    /** Whether {@code plugin remove} takes it for a name: its own or its bundle's, with or without {@code @VERSION}. */
    public boolean isRemovedBy(String request) {
        return !builtIn
                && Stream.of(name, bundle).anyMatch(own -> request.equals(own) || request.equals(own + "@" + version));
    }
}
