package dev.bobbin.host;

import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import org.osgi.framework.Version;

/** The plugins of a process, which come and go while it runs. Thread-safe. Refusals are {@link PluginException}s. */
public interface PluginHost extends PluginCatalog, AutoCloseable {
    /** Followed by the origin, this is the location of a bundle that did not come with the distribution. */
    String INSTALLED = "bobbin-plugin:";

    /** The size of the largest jar that is installed. */
    int MAX_JAR_BYTES = 64 << 20;

    /** How long a plugin's code may take to start, or to create a policy, in a daemon that is running. */
    Duration TIMEOUT = Duration.ofSeconds(3);

    /**
     * Installs a bundle beside those that run, earlier versions of it included. A refused jar leaves nothing behind,
     * and one that is installed already changes nothing.
     *
     * @return the plugins that it offers
     */
    List<AvailablePlugin> install(InputStream jar) throws IOException;

    /**
     * Starts a bundle as {@link #install} would, for as long as a trial of its plugins takes. They are neither offered nor stored.
     * A jar that is installed already is left so.
     */
    <T> T tryOut(InputStream jar, Function<List<AvailablePlugin>, T> trial) throws IOException;

    /**
     * Uninstalls the installed bundles that a name stands for: all of them, or none.
     *
     * @param name of a plugin or a bundle, with {@code @VERSION} to pick one version
     * @param veto says why a plugin must stay, if it must; the listeners are asked too
     * @return the plugins that have gone
     */
    List<AvailablePlugin> remove(String name, Function<AvailablePlugin, Optional<String>> veto) throws IOException;

    /**
     * Removes the versions of a bundle that an upgrade has left behind, except those that are vetoed and one to roll back to.
     *
     * @param isRollbackTarget picks that one; if it picks none, it is the highest
     * @return the plugins that have gone
     */
    default List<AvailablePlugin> retireOlderVersions(
            AvailablePlugin upgrade,
            Predicate<AvailablePlugin> isRollbackTarget,
            Function<AvailablePlugin, Optional<String>> veto)
            throws IOException {
        List<AvailablePlugin> older = offers().stream()
                .filter(offer -> !offer.isBuiltIn() && offer.isOlderThan(upgrade))
                .sorted(Comparator.comparing(offer -> Version.parseVersion(offer.version()), Comparator.reverseOrder()))
                .toList();
        List<String> kept = (older.stream().anyMatch(isRollbackTarget)
                        ? older.stream().filter(isRollbackTarget)
                        : older.stream().limit(1))
                .map(AvailablePlugin::origin)
                .toList();
        List<AvailablePlugin> gone = new ArrayList<>();
        for (String origin :
                older.stream().map(AvailablePlugin::origin).distinct().toList()) {
            try {
                gone.addAll(kept.contains(origin) ? List.of() : remove(origin, veto));
            } catch (PluginException stillInUse) {
                // The next upgrade tries again.
            }
        }
        return gone;
    }

    /**
     * Starts the bundle that is {@link #leftOut} under a name, which is the bundle's with or without {@code @VERSION}.
     *
     * @return its plugins; none if the daemon died before it had stored the jar, which may now be installed again
     */
    List<AvailablePlugin> reinstate(String name) throws IOException;

    /** Asks a daemon what it has in force, from now on and at least once a second. */
    void addUse(PluginUse use);

    /** Tells a listener of each change from now on, and asks it before each removal. */
    void addListener(PluginListener listener);

    /** Where to call this host's plugins, so that all threads that are lost to them are counted together. */
    PluginExecutor executor();

    @Override
    void close();
}
