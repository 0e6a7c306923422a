package dev.bobbin.host;

import dev.bobbin.api.plugin.PluginKind;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;

/** Plugins to choose from. */
@FunctionalInterface
public interface PluginCatalog {
    /** All plugins, by kind and name, and the newest version first. */
    List<AvailablePlugin> offers();

    /** Keeps a plugin's code loaded, even after its removal, until the result is run. */
    default Runnable retain(AvailablePlugin offer) {
        return () -> {};
    }

    /** If the daemon dies before the result is run, those of these origins that are installed and unproven are to blame. */
    default Runnable beginTrial(Collection<String> origins) {
        return () -> {};
    }

    default List<LeftOutPlugin> leftOut() {
        return List.of();
    }

    default List<LeakedThreads> leakedThreads() {
        return List.of();
    }

    /** The newest plugin that has a name or, failing that, an alias. {@code NAME@VERSION} picks one version. */
    default Optional<AvailablePlugin> find(PluginKind kind, String name) {
        List<AvailablePlugin> ofKind =
                offers().stream().filter(offer -> offer.kind() == kind).toList();
        return ofKind.stream()
                .filter(offer -> offer.name().equals(name) || name.equals(offer.name() + "@" + offer.version()))
                .findFirst()
                .or(() -> ofKind.stream()
                        .filter(offer -> offer.aliases().contains(name))
                        .findFirst());
    }

    /** What to tell someone for whom {@link #find} found nothing. */
    default String unknown(PluginKind kind, String name) {
        return missing(kind, name)
                + leftOut().stream().map(plugin -> "\n" + plugin.notice()).collect(Collectors.joining());
    }

    private String missing(PluginKind kind, String name) {
        String plain = name.split("@", 2)[0];
        String versions = offers().stream()
                .filter(offer -> offer.kind() == kind && offer.name().equals(plain))
                .map(AvailablePlugin::version)
                .collect(Collectors.joining(", "));
        if (!versions.isEmpty()) {
            return "There is no " + name + ". The installed versions of " + plain + " are: " + versions;
        }
        return "No " + kind.label() + " is called " + name + ". The installed ones are: "
                + offers().stream()
                        .filter(offer -> offer.kind() == kind)
                        .map(AvailablePlugin::name)
                        .distinct()
                        .collect(Collectors.joining(", "));
    }
}
