package dev.bobbin.resourcemanager.policy;

import dev.bobbin.api.plugin.Harm;
import dev.bobbin.api.plugin.PluginKind;
import dev.bobbin.cluster.ClusterLoop;
import dev.bobbin.host.AvailablePlugin;
import dev.bobbin.host.PluginException;
import dev.bobbin.resourcemanager.history.PolicyEvent;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;

/** Dry runs and shadows. They run one at a time, on snapshots, commit nothing and hold up no change. Thread-safe. */
public final class PolicyTrials {
    private final ClusterLoop cluster;
    private final PolicyStore store;
    private final PolicySwapper swapper;
    private volatile Optional<ShadowRun> shadow = Optional.empty();

    PolicyTrials(ClusterLoop cluster, PolicyStore store, PolicySwapper swapper) {
        this.cluster = cluster;
        this.store = store;
        this.swapper = swapper;
        swapper.history().addListener(this::endShadowOf);
    }

    /** What {@link PolicyManager#use} would do. */
    public SwapPreview previewUse(PluginKind kind, String name) {
        return previewUse(kind, name, Set.of());
    }

    /** The same, with some harms accepted. */
    public SwapPreview previewUse(PluginKind kind, String name, Set<Harm> accepted) {
        String revision = store.revision();
        List<String> warnings = new ArrayList<>();
        AvailablePlugin candidate = candidate(kind, name, warnings::add);
        return dryRun(run -> run.ofSwap(candidate, accepted, warnings, revision));
    }

    /** What {@link PolicyManager#refresh} would do. */
    public RefreshPreview previewRefresh() {
        return dryRun(DryRun::ofRefresh);
    }

    synchronized <T> T dryRun(Function<DryRun, T> question) {
        return question.apply(new DryRun(swapper.loader(), store.state(), cluster.snapshot(), cluster.sample()));
    }

    /** Starts comparing a candidate with the policy in force, in the place of any earlier shadow. */
    public synchronized ShadowReport startShadow(PluginKind kind, String name) {
        AvailablePlugin candidate = candidate(kind, name, warning -> {});
        ShadowRun next = ShadowRun.start(
                PluginId.of(candidate),
                () -> new ShadowComparison(swapper.loader(), store.state(), cluster.sample()).with(candidate));
        close();
        shadow = Optional.of(next);
        return next.report();
    }

    private AvailablePlugin candidate(PluginKind kind, String name, Consumer<String> warnings) {
        if (kind == PluginKind.ADMISSION) {
            throw new PluginException(
                    PluginException.Fault.INVALID,
                    "An admission policy decides nothing about the work that is there, so it has no dry run and no shadow."
                            + " Try it with: bobbin simulate --admission " + name.replace(',', '+'));
        }
        return swapper.find(kind, name, warnings);
    }

    /** That of the latest shadow, running or not. */
    public ShadowReport shadowReport() {
        return latestShadow().report();
    }

    public ShadowReport stopShadow() {
        ShadowRun latest = latestShadow();
        latest.stop();
        return latest.report();
    }

    private ShadowRun latestShadow() {
        return shadow.orElseThrow(() -> new PluginException(
                PluginException.Fault.UNKNOWN,
                "No policy has been shadowed since the start. Run: bobbin policy shadow KIND NAME"));
    }

    /** The candidate of the shadow that runs, if one does. */
    Optional<PluginId> shadowed() {
        return shadow.flatMap(ShadowRun::candidateIfRunning);
    }

    /** There is nothing left to compare once the candidate is in force. */
    private void endShadowOf(PolicyEvent event) {
        boolean isSwap = !event.isRefused() && !event.previous().equals(PolicyEvent.Subject.NONE);
        Optional<ShadowRun> latest = shadow;
        latest.flatMap(ShadowRun::candidateIfRunning)
                .filter(id -> isSwap && event.subject().name().equals(id.name()))
                .filter(id -> store.state().choices().plugin(id.kind()).equals(id))
                .ifPresent(id -> latest.orElseThrow().stop());
    }

    void close() {
        shadow.ifPresent(ShadowRun::stop);
    }
}
