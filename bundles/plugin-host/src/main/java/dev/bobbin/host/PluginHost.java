package dev.bobbin.host;

import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.osgi.annotation.versioning.ProviderType;

/** The plugins of a process, which come and go while it runs. Thread-safe. Refusals are {@link PluginException}s. */
@ProviderType
public interface PluginHost extends Catalogue, AutoCloseable {
    /** The size of the largest jar that is installed. */
    int MAX_JAR_BYTES = 64 << 20;

    /** How long a plugin's code may take to start, or to create a policy, in a daemon that is running. */
    Duration PATIENCE = Duration.ofSeconds(3);

    /**
     * Installs a bundle beside those that run, earlier versions of it included. A refused jar leaves nothing behind,
     * and one that is installed already changes nothing.
     *
     * @return the plugins that it offers
     */
    List<AvailablePlugin> install(InputStream jar) throws IOException;

    /**
     * Uninstalls the installed bundles that a name stands for: all of them, or none.
     *
     * @param name of a plugin or a bundle, with {@code @VERSION} to pick one version
     * @param veto says why a plugin must stay, if it must; the subscribers are asked too
     * @return the plugins that have gone
     */
    List<AvailablePlugin> remove(String name, Function<AvailablePlugin, Optional<String>> veto) throws IOException;

    /** Tells a subscriber of each change from now on, and asks it before each removal. */
    void subscribe(Subscriber subscriber);

    /** Where to call this host's plugins, so that all threads that are lost to them are counted together. */
    PluginExecutor errands();

    @Override
    void close();
}
