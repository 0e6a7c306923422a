package dev.bobbin.resourcemanager.policy;

import dev.bobbin.api.plugin.PluginKind;
import dev.bobbin.api.settings.ConfigurationException;
import dev.bobbin.host.AvailablePlugin;
import dev.bobbin.host.PluginCatalog;
import dev.bobbin.host.PluginException;
import dev.bobbin.host.PluginHost;
import dev.bobbin.resourcemanager.history.ChangeRequest;
import dev.bobbin.resourcemanager.history.PolicyEvent;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/**
 * The policies and plugins of an active ResourceManager. Changes are made one at a time. Each is rehearsed first, and enters
 * the history whether it is made or refused; the call returns once it is stored. Dry runs and shadows commit nothing, and hold up no change.
 *
 * <p>A policy that refuses its configuration or fails its rehearsal gives a {@link ConfigurationException}; any other
 * refusal is a {@link PluginException}. Names are as for {@link PluginCatalog#find}. Thread-safe.
 */
public interface PolicyService extends RefreshService {
    /** The kinds that a ResourceManager runs, in the order in which they are chosen: a queue plan may name the calculator. */
    List<PluginKind> KINDS =
            List.of(PluginKind.SCHEDULER, PluginKind.CALCULATOR, PluginKind.PLACEMENT, PluginKind.RANKER);

    /**
     * Reads the label of one of the {@link #KINDS}.
     *
     * @throws IllegalArgumentException with a message for the user
     */
    static PluginKind kind(String label) {
        return KINDS.stream()
                .filter(kind -> kind.label().equalsIgnoreCase(label))
                .findFirst()
                .orElseThrow(() -> new IllegalArgumentException(
                        "'" + label + "' is not a kind of policy that the ResourceManager runs; those are "
                                + KINDS.stream().map(PluginKind::label).collect(Collectors.joining(", "))));
    }

    PolicyStatus status();

    /** The latest events, oldest first. */
    List<PolicyEvent> history(long limit);

    /** Tells of each event from now on. The listener must be quick. */
    void addListener(Consumer<PolicyEvent> listener);

    /** Swaps to a plugin. Naming the one in force makes it read its file again. */
    PolicySwap use(PluginKind kind, String name, ChangeRequest request);

    /**
     * Swaps to the policy before the one in force, with the queues that it had. Doing it again undoes it.
     *
     * @param kind empty for the kinds that were changed last
     */
    List<PolicySwap> rollback(Optional<PluginKind> kind, ChangeRequest request);

    /** As {@link PluginCatalog#offers}. */
    List<AvailablePlugin> plugins();

    /**
     * As {@link PluginHost#install}. A higher version of a policy in force takes over from it, or else is refused, and the
     * versions before the last retire.
     */
    List<AvailablePlugin> install(InputStream jar, ChangeRequest request) throws IOException;

    /** As {@link PluginHost#remove}, but never a plugin whose code is in use. */
    List<AvailablePlugin> remove(String name, ChangeRequest request) throws IOException;

    /** What {@link #use} would do. */
    SwapPreview previewUse(PluginKind kind, String name);

    /** What {@link #refresh} would do. */
    RefreshPreview previewRefresh();

    /** Starts comparing a candidate with the policy in force, in the place of any earlier shadow. */
    ShadowReport startShadow(PluginKind kind, String name);

    /** That of the latest shadow, running or not. */
    ShadowReport shadowReport();

    ShadowReport stopShadow();
}
