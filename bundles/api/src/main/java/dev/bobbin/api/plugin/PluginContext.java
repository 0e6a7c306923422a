package dev.bobbin.api.plugin;

import dev.bobbin.api.resource.ResourceTypes;
import dev.bobbin.api.settings.ConfigurationException;
import dev.bobbin.api.settings.Setting;
import dev.bobbin.api.settings.Settings;
import java.nio.file.Path;
import java.util.Optional;
import org.osgi.annotation.versioning.ProviderType;

/** What a plugin may read while it creates a policy. */
@ProviderType
public interface PluginContext {
    /** The daemon's settings. */
    Settings settings();

    /**
     * The daemon's settings, overlaid with another file in Hadoop's format if the configuration has it.
     *
     * @throws ConfigurationException if the file is malformed
     */
    Settings settingsWith(String fileName);

    /** An existing file, by its absolute path or its name in the configuration directory. */
    Optional<Path> file(String name);

    /** The cluster's types, which give the indexes of every resource vector their meaning. */
    ResourceTypes resourceTypes();

    /** Tells the operator of something that is accepted but probably not what they meant. */
    void warn(String message);

    /**
     * Tells of a property that the plugin does not read. If it is one of Hadoop's that Bobbin goes without, the operator
     * is warned where the value asks for something.
     *
     * @return whether it is such a one; if not, any warning is the plugin's to give
     */
    default boolean reportUnread(Setting setting) {
        return false;
    }
}
