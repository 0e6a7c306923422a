package dev.bobbin.node;

import dev.bobbin.host.AvailablePlugin;
import dev.bobbin.host.PluginCatalog;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;

/** Changes a node's device plugins. A call returns when the node has tried the change. Refusals are {@link PluginException}s. */
public interface NodePlugins extends PluginCatalog {
    /** Returns the bundle's plugins. */
    List<AvailablePlugin> install(InputStream jar, boolean allowsFewerDevices) throws IOException;

    /** Takes a name as {@link PluginHost#remove} does, and returns the plugins that have gone. */
    List<AvailablePlugin> remove(String name) throws IOException;

    /** As {@link PluginHost#reinstate}. */
    List<AvailablePlugin> reinstate(String name) throws IOException;
}
