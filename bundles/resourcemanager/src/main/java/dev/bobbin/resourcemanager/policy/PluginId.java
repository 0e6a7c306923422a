package dev.bobbin.resourcemanager.policy;

import dev.bobbin.api.plugin.PluginKind;
import dev.bobbin.host.AvailablePlugin;
import dev.bobbin.host.PluginCatalog;
import dev.bobbin.kernel.policy.PolicyReport;
import dev.bobbin.resourcemanager.history.PolicyEvent.Subject;
import java.util.Optional;
import java.util.Properties;

/** One version of a plugin, by name, so that it can be stored and keeps no classes loaded. */
record PluginId(PluginKind kind, String name, String origin) {
    static PluginId of(AvailablePlugin plugin) {
        PluginId id = new PluginId(plugin.kind(), plugin.name(), plugin.origin());
        return id.isFallback() ? fallback(plugin.kind()) : id;
    }

    /** The kernel's own policy. */
    static PluginId fallback(PluginKind kind) {
        return new PluginId(kind, PolicyReport.FALLBACK, "");
    }

    boolean isFallback() {
        return name.equals(PolicyReport.FALLBACK);
    }

    String version() {
        return origin.substring(origin.lastIndexOf('@') + 1);
    }

    /** Such as "scheduler fair". */
    String title() {
        return kind.label() + " " + name;
    }

    Optional<AvailablePlugin> in(PluginCatalog catalog) {
        return catalog.offers().stream().filter(plugin -> equals(of(plugin))).findFirst();
    }

    Subject subject() {
        return new Subject(kind.label(), name, origin);
    }

    static Optional<PluginId> read(Properties stored, String key, PluginKind kind) {
        return Optional.ofNullable(stored.getProperty(key))
                .map(name -> new PluginId(kind, name, stored.getProperty(key + ".origin", "")));
    }

    void write(Properties stored, String key) {
        stored.setProperty(key, name);
        stored.setProperty(key + ".origin", origin);
    }
}
