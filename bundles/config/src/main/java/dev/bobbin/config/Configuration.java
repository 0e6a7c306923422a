package dev.bobbin.config;

import dev.bobbin.api.plugin.PluginContext;
import dev.bobbin.api.resource.ResourceTypes;
import dev.bobbin.api.settings.ConfigurationException;
import dev.bobbin.api.settings.Faults;
import dev.bobbin.api.settings.Settings;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;
import org.osgi.annotation.versioning.ProviderType;

/** A configuration directory as it was when it was loaded. Immutable. */
@ProviderType
public interface Configuration {
    /**
     * Reads the site files of a Hadoop configuration directory. Any of them may be missing.
     *
     * @throws ConfigurationException with every fault found
     */
    static Configuration load(Path directory) {
        return LoadedConfiguration.load(directory, System.getenv());
    }

    /** As {@link #load(Path)}, with one more file of the directory laid over the site files. */
    static Configuration load(Path directory, String overlay) {
        return LoadedConfiguration.load(directory, System.getenv(), overlay);
    }

    /**
     * As {@link #load(Path)}, but notes the faults and goes on with stand-ins, so that a validator can look for more.
     *
     * @throws ConfigurationException if there is no such directory
     */
    static Configuration inspect(Path directory, Faults faults) {
        return LoadedConfiguration.read(directory, System.getenv(), List.of(), ResourceTypes.DEFAULT, faults);
    }

    /**
     * The same files as they are now. Every resource type keeps its index.
     *
     * @throws ConfigurationException with every fault found, of which one is a type that has gone or changed its unit
     */
    Configuration reloaded();

    Path directory();

    /** The site files over the defaults that variables may refer to. */
    Settings settings();

    ResourceTypes resourceTypes();

    Protection protection();

    /** Where a daemon keeps its state: {@code bobbin.state-dir}. */
    Path stateDirectory();

    /** The same, with the addresses of one of the {@link Managers#ids}. Otherwise they are those of the first. */
    Configuration ofManager(String id);

    /** The address at which others reach a server. Unresolved, and loopback unless configured. */
    InetSocketAddress address(Endpoint endpoint);

    /** The {@link #address} of a server at each ResourceManager. */
    default List<InetSocketAddress> addresses(Endpoint endpoint) {
        List<String> ids = Managers.ids(settings());
        return ids.isEmpty()
                ? List.of(address(endpoint))
                : ids.stream().map(id -> ofManager(id).address(endpoint)).toList();
    }

    /** The address on which a server listens: {@link #address}, unless a {@code bind-host} is set. Unresolved. */
    InetSocketAddress bindAddress(Endpoint endpoint);

    /** Whether the settings say where a server listens: by its address, its daemon's host name, or a {@code bind-host}. */
    boolean hasAddress(Endpoint endpoint);

    /** What was accepted but is probably not what the operator meant. */
    List<String> warnings();

    /**
     * A daemon calls this before it serves anything, so that it never runs open where the operator asked for protection.
     *
     * @throws ConfigurationException if a feature is on that Bobbin lacks and that would be unsafe to ignore, or
     *     a node has a name that Hadoop's clients cannot read
     */
    void requireSupported();

    /** The site files under one more, such as {@code ssl-server.xml}, which is read now and may be missing. */
    default Settings settingsWith(String fileName) {
        return pluginContext(warning -> {}).settingsWith(fileName);
    }

    /** What a plugin may read. Files other than the site files are read when it asks for them. */
    default PluginContext pluginContext(Consumer<String> warnings) {
        return pluginContext(warnings, file -> {});
    }

    /** As {@link #pluginContext(Consumer)}, and tells of each path that {@link PluginContext#file} is about to look at. */
    PluginContext pluginContext(Consumer<String> warnings, Consumer<Path> filesAskedFor);
}
