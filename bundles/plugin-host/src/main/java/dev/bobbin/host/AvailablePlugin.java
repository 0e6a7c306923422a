package dev.bobbin.host;

import dev.bobbin.api.plugin.Plugin;
import dev.bobbin.api.plugin.PluginKind;
import java.util.Optional;
import java.util.Set;

/**
 * A plugin and where it comes from. The names are copies, so that listing plugins runs none of their code.
 *
 * @param isBuiltIn whether it came with the distribution, in which case it cannot be removed
 * @param jar present if it was installed from one
 */
public record AvailablePlugin(
        PluginKind kind,
        String name,
        Set<String> aliases,
        String bundle,
        String version,
        boolean isBuiltIn,
        Plugin<?> plugin,
        Optional<Provenance> jar) {
    /** One that came in no jar of its own. */
    public AvailablePlugin(
            PluginKind kind,
            String name,
            Set<String> aliases,
            String bundle,
            String version,
            boolean isBuiltIn,
            Plugin<?> plugin) {
        this(kind, name, aliases, bundle, version, isBuiltIn, plugin, Optional.empty());
    }

    /** Names one version of one bundle, in the form that {@link PluginHost#remove} reads. */
    public String origin() {
        return bundle + "@" + version;
    }

    /** Whether it comes from a lower version of another plugin's bundle. */
    public boolean isOlderThan(AvailablePlugin other) {
        return bundle.equals(other.bundle) && PluginJar.isOlder(version, other.version);
    }
}
