package dev.bobbin.resourcemanager.policy;

import dev.bobbin.api.plugin.PluginKind;
import dev.bobbin.api.settings.ConfigurationException;
import dev.bobbin.cluster.ClusterLoop;
import dev.bobbin.host.AvailablePlugin;
import dev.bobbin.host.PluginException;
import dev.bobbin.host.PluginException.Fault;
import java.util.Optional;
import java.util.function.BiFunction;

/**
 * Tries policies on snapshots of a running cluster, and commits nothing. Trials take turns with each other, but not with
 * swaps. A policy that fails in one gives a {@link ConfigurationException}, and an unknown one a {@link PluginException}.
 */
public final class Trials {
    private final Stage stage;
    private final ClusterLoop kernel;
    private final BiFunction<PluginKind, String, AvailablePlugin> offers;
    private volatile Optional<Shadow> shadow = Optional.empty();

    Trials(Stage stage, ClusterLoop kernel, BiFunction<PluginKind, String, AvailablePlugin> offers) {
        this.stage = stage;
        this.kernel = kernel;
        this.offers = offers;
    }

    /** What {@link PolicyManager#use} would do. */
    public synchronized Preview dryRun(PluginKind kind, String name) {
        AvailablePlugin offer = offers.apply(kind, name);
        return new DryRun(stage.workshop(), stage.cast(), kernel.snapshot()).of(offer);
    }

    /** What {@link PolicyManager#refresh} would do. */
    public synchronized RefreshPreview dryRunOfRefresh() {
        return new DryRun(stage.workshop(), stage.cast(), kernel.snapshot()).ofRefresh();
    }

    /** Starts comparing a candidate with the policy in force, in the place of any earlier shadow. */
    public synchronized ShadowReport startShadow(PluginKind kind, String name) {
        AvailablePlugin offer = offers.apply(kind, name);
        Shadow next = Shadow.start(
                Pick.of(offer), () -> new Comparison(stage.workshop(), stage.cast(), kernel.snapshot()).with(offer));
        shadow.ifPresent(Shadow::stop);
        shadow = Optional.of(next);
        return next.report();
    }

    /** That of the latest shadow, running or not. */
    public ShadowReport shadowReport() {
        return latest().report();
    }

    public ShadowReport stopShadow() {
        Shadow latest = latest();
        latest.stop();
        return latest.report();
    }

    private Shadow latest() {
        return shadow.orElseThrow(() -> new PluginException(
                Fault.UNKNOWN, "No policy has been shadowed since the start. Run: bobbin policy shadow KIND NAME"));
    }

    boolean shadows(AvailablePlugin offer) {
        return shadow.filter(latest -> latest.runs(offer)).isPresent();
    }

    void close() {
        shadow.ifPresent(Shadow::stop);
    }
}
