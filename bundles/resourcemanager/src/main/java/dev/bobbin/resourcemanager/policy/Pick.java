package dev.bobbin.resourcemanager.policy;

import dev.bobbin.api.plugin.PluginKind;
import dev.bobbin.host.AvailablePlugin;
import dev.bobbin.host.PluginCatalog;
import dev.bobbin.kernel.policy.PolicyReport;
import dev.bobbin.resourcemanager.history.Event.Subject;
import java.util.Optional;
import java.util.Properties;

/** One version of a plugin, by name, so that it can be stored and keeps no classes loaded. */
record Pick(PluginKind kind, String name, String origin) {
    static Pick of(AvailablePlugin offer) {
        Pick pick = new Pick(offer.kind(), offer.name(), offer.origin());
        return pick.isFallback() ? fallback(offer.kind()) : pick;
    }

    /** The kernel's own policy. */
    static Pick fallback(PluginKind kind) {
        return new Pick(kind, PolicyReport.FALLBACK, "");
    }

    boolean isFallback() {
        return name.equals(PolicyReport.FALLBACK);
    }

    boolean is(AvailablePlugin offer) {
        return equals(of(offer));
    }

    Optional<AvailablePlugin> in(PluginCatalog catalogue) {
        return catalogue.offers().stream().filter(this::is).findFirst();
    }

    Subject subject() {
        return new Subject(kind.label(), name, origin);
    }

    static Optional<Pick> read(Properties stored, String key, PluginKind kind) {
        return Optional.ofNullable(stored.getProperty(key))
                .map(name -> new Pick(kind, name, stored.getProperty(key + ".origin", "")));
    }

    void write(Properties stored, String key) {
        stored.setProperty(key, name);
        stored.setProperty(key + ".origin", origin);
    }
}
