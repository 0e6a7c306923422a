package dev.bobbin.resourcemanager.rollout;

import dev.bobbin.api.plugin.PluginKind;
import dev.bobbin.api.settings.Settings;
import dev.bobbin.config.Configuration;
import dev.bobbin.host.PluginException;
import dev.bobbin.host.PluginException.Fault;
import dev.bobbin.host.PluginJar;
import dev.bobbin.host.TrustedSigners;
import dev.bobbin.resourcemanager.history.ChangeRequest;
import dev.bobbin.resourcemanager.history.PolicyEvent;
import dev.bobbin.resourcemanager.history.PolicyEvent.Action;
import dev.bobbin.resourcemanager.history.PolicyEvent.Subject;
import dev.bobbin.resourcemanager.rollout.Rollout.State;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps the device plugins that the nodes should have, and brings each node to them. A change is stored before any node is told of
 * it. Refusals are {@link PluginException}s. Thread-safe.
 */
public final class DeviceRollouts {
    private static final Logger LOG = LoggerFactory.getLogger(DeviceRollouts.class);
    private static final Duration SHORT_PAUSE = Duration.ofSeconds(5);
    private static final Duration LONG_PAUSE = Duration.ofSeconds(30);

    /** Between roll-outs, a large fleet's pauses grow so that about this many nodes are visited in a second. */
    private static final int ROUTINE_VISITS = 100;

    private static final Comparator<Rollout> PRECEDENCE = Comparator.comparing(
                    (Rollout rollout) -> rollout.state() == State.ROLLING)
            .thenComparingLong(Rollout::at);

    /**
     * What roll-outs need of the ResourceManager.
     *
     * @param threads for calls to nodes
     * @param awaitStored returns once the state directory would outlast a failover, and otherwise throws
     */
    public record Context(
            Supplier<List<RolloutTarget>> nodes,
            Executor threads,
            InstantSource clock,
            Consumer<PolicyEvent> history,
            Runnable awaitStored) {}

    private final Context context;
    private final Duration watch;
    private final WantedPlugins wanted;
    private final NodeVisits visits;
    private final RolloutHistory history;
    private final Map<String, Waves> waves = new HashMap<>();
    private Optional<NodeGateway> gateway = Optional.empty();
    private Instant quietUntil = Instant.MIN;
    private boolean isSaved = true;

    /** Reads the state directory, and calls no node before {@link #connect}. */
    public DeviceRollouts(Configuration configuration, Context context) throws IOException {
        this.context = context;
        watch = watchTime(configuration.settings());
        wanted = new WantedPlugins(configuration.stateDirectory(), TrustedSigners.of(configuration.settings()));
        visits = new NodeVisits(this, wanted, context.threads(), context.clock(), this::visited);
        history = new RolloutHistory(context.history());
    }

    /** For how long each wave of an upgrade is watched. */
    public static Duration watchTime(Settings settings) {
        return settings.millis("bobbin.rollout.watch-ms", Duration.ofSeconds(30));
    }

    public synchronized void connect(NodeGateway nodes) {
        gateway = Optional.of(nodes);
    }

    /**
     * Starts to roll a bundle out, and returns at once. To repeat one that is under way changes nothing.
     *
     * @param names each is {@code all}, a host or a node's id
     */
    public synchronized RolloutReport install(
            byte[] content, List<String> names, boolean allowsFewerDevices, ChangeRequest request) throws IOException {
        try {
            requireKnown(names);
            PluginJar jar = wanted.keep(content);
            Rollout rollout = Rollout.of(State.ROLLING, jar.version(), names, allowsFewerDevices, request, now());
            Optional<WantedBundle> busy = wanted.find(jar.bundle()).filter(WantedBundle::isRolling);
            if (busy.isPresent() && !busy.get().latest().admitted().isEmpty()) {
                requireSame(busy.get(), rollout);
                return report(busy.get(), context.nodes().get());
            }
            busy.ifPresent(bundle -> stop(bundle, "", "It gave way to " + jar.origin() + "."));
            WantedBundle bundle = wanted.add(jar.bundle(), rollout);
            history.ordered(Action.INSTALL, bundle, rollout, Optional.of(jar.provenance()));
            return commit(bundle);
        } catch (PluginException e) {
            context.history()
                    .accept(PolicyEvent.refusal(
                            Action.INSTALL, new Subject(PluginKind.DEVICE.label(), "", ""), request, e));
            throw e;
        }
    }

    private void requireSame(WantedBundle bundle, Rollout next) throws IOException {
        Rollout rolling = bundle.latest();
        if (!rolling.version().equals(next.version())
                || !rolling.covers(next)
                || rolling.allowsFewerDevices() != next.allowsFewerDevices()) {
            wanted.save();
            throw new PluginException(
                    Fault.CONFLICT,
                    bundle.name() + "@" + rolling.version()
                            + " is still being rolled out. Wait for it, or stop it with: bobbin policy rollback device");
        }
    }

    private void requireKnown(List<String> names) {
        List<RolloutTarget> nodes = context.nodes().get();
        for (String name : names) {
            if (!name.equals(RolloutTarget.ALL)
                    && nodes.stream().noneMatch(node -> RolloutTarget.includes(name, node.name()))) {
                throw new PluginException(Fault.UNKNOWN, "No node is called '" + name + "'. See: bobbin nodes");
            }
        }
    }

    /**
     * Takes a bundle from nodes, at once or when they return.
     *
     * @param name of a plugin or a bundle, with {@code @VERSION} to pick one version
     * @return none if no bundle of that name and version has been rolled out
     */
    public synchronized List<RolloutReport> remove(String name, List<String> names, ChangeRequest request)
            throws IOException {
        requireKnown(names);
        String version = name.replaceFirst("[^@]*@?", "");
        List<RolloutReport> reports = new ArrayList<>();
        for (WantedBundle bundle : wanted.all()) {
            if (bundle.isCalled(name)) {
                if (bundle.isRolling()) {
                    stop(bundle, "", request.who() + " removed " + name + ".");
                }
                Rollout removal = Rollout.of(State.REMOVED, version, names, false, request, now());
                bundle.rollouts().add(removal);
                history.ordered(Action.REMOVE, bundle, removal, Optional.empty());
                reports.add(commit(bundle));
            }
        }
        return reports;
    }

    /** Whether {@link #remove} would find something under a name. */
    public synchronized boolean has(String name) {
        return wanted.all().stream().anyMatch(bundle -> bundle.isCalled(name));
    }

    /** A rollback that has begun, and the version to which the nodes return. That is empty if they had none. */
    public record Return(String bundle, String from, String to) {}

    /** Undoes the latest roll-out that is under way, or else the latest change if that is a roll-out, on all of its nodes at once. */
    public synchronized Return rollBack(ChangeRequest request) throws IOException {
        Map.Entry<WantedBundle, Rollout> latest = wanted.all().stream()
                .flatMap(bundle -> bundle.rollouts().stream()
                        .filter(each -> each.state() != State.STOPPED)
                        .map(each -> Map.entry(bundle, each)))
                .reduce((one, other) -> PRECEDENCE.compare(one.getValue(), other.getValue()) > 0 ? one : other)
                .filter(last -> Set.of(State.ROLLING, State.DONE)
                        .contains(last.getValue().state()))
                .orElseThrow(() -> refusal(
                        "There is no roll-out to undo: none was made, or the last change was a rollback or a removal.",
                        request));
        WantedBundle bundle = latest.getKey();
        Rollout rollout = latest.getValue();
        Optional<String> earlier = versionBefore(bundle, rollout);
        if (rollout.state() == State.ROLLING) {
            bundle.replace(rollout, rollout.stopped("", request.who() + " rolled it back."));
            waves.remove(bundle.name());
        } else if (earlier.isPresent()) {
            bundle.rollouts().remove(rollout);
            bundle.rollouts()
                    .add(Rollout.of(State.ROLLED_BACK, rollout.version(), rollout.nodes(), false, request, now()));
        } else {
            throw refusal(
                    bundle.name() + " has no earlier version to go back to. To take it away: bobbin plugin remove "
                            + bundle.name(),
                    request);
        }
        history.rolledBack(bundle, rollout.version(), earlier.orElse(""), request, "");
        commit(bundle);
        return new Return(bundle.name(), rollout.version(), earlier.orElse(""));
    }

    private PluginException refusal(String cause, ChangeRequest request) {
        PluginException refusal = new PluginException(Fault.CONFLICT, cause + " See: bobbin plugin status");
        context.history()
                .accept(PolicyEvent.refusal(
                        Action.ROLLBACK, new Subject(PluginKind.DEVICE.label(), "", ""), request, refusal));
        return refusal;
    }

    /** The one that was rolled out before, or else an older one that a node has in another way. */
    private Optional<String> versionBefore(WantedBundle bundle, Rollout rollout) {
        List<String> nodes = context.nodes().get().stream()
                .map(RolloutTarget::name)
                .filter(rollout::covers)
                .toList();
        WantedBundle before = new WantedBundle(
                bundle.name(),
                bundle.plugins(),
                bundle.rollouts().subList(0, bundle.rollouts().lastIndexOf(rollout)));
        return nodes.stream()
                .flatMap(node -> before.wantedOn(node).stream())
                .map(Rollout::version)
                .filter(version -> !version.equals(rollout.version()))
                .findFirst()
                .or(() -> nodes.stream()
                        .flatMap(node -> visits.view(node).stream())
                        .flatMap(view -> view.of(bundle.name()))
                        .map(NodePlugin::version)
                        .filter(version -> PluginJar.isOlder(version, rollout.version()))
                        .findFirst());
    }

    private RolloutReport commit(WantedBundle bundle) throws IOException {
        visits.forget(node -> true);
        quietUntil = Instant.MIN;
        isSaved = false;
        save();
        return report(bundle, context.nodes().get());
    }

    private void save() throws IOException {
        if (!isSaved) {
            wanted.save();
            context.awaitStored().run();
            isSaved = true;
        }
    }

    /** By the bundles' names. */
    public synchronized List<RolloutReport> reports() {
        List<RolloutTarget> nodes = context.nodes().get();
        return wanted.all().stream().map(bundle -> report(bundle, nodes)).toList();
    }

    private RolloutReport report(WantedBundle bundle, List<RolloutTarget> nodes) {
        return RolloutReport.of(bundle, nodes, visits, node -> isWatched(bundle, node));
    }

    private boolean isWatched(WantedBundle bundle, String node) {
        Waves rolling = waves.get(bundle.name());
        return rolling != null && rolling.isWatching(node);
    }

    /** Takes the next steps, and waits for no node. Call it about once a second. */
    public synchronized void advance() {
        if (gateway.isEmpty() || wanted.all().isEmpty() || now().isBefore(quietUntil)) {
            return;
        }
        List<RolloutTarget> live =
                context.nodes().get().stream().filter(RolloutTarget::isLive).toList();
        Set<String> names = live.stream().map(RolloutTarget::name).collect(Collectors.toSet());
        visits.forget(node -> !names.contains(node));
        wanted.all().stream().filter(WantedBundle::isRolling).forEach(bundle -> advance(bundle, live));
        history.flush();
        try {
            save();
        } catch (IOException e) {
            LOG.warn("Roll-outs wait until they can be stored: {}", e.toString());
            quietUntil = now().plus(LONG_PAUSE);
            return;
        }
        boolean isRolling = wanted.all().stream().anyMatch(WantedBundle::isRolling);
        quietUntil = isRolling ? Instant.MIN : now().plus(SHORT_PAUSE);
        for (RolloutTarget node : live) {
            List<NodeOrder> orders = wanted.all().stream()
                    .flatMap(bundle -> bundle.orderFor(node.name()).stream())
                    .toList();
            if (!orders.isEmpty()) {
                visits.start(gateway.orElseThrow(), node, orders, pause(node.name(), isRolling, live.size()));
            }
        }
    }

    private Duration pause(String node, boolean isRolling, int fleet) {
        if (wanted.all().stream().anyMatch(bundle -> isWatched(bundle, node))) {
            return Duration.ZERO;
        }
        return isRolling || visits.view(node).flatMap(NodeFindings::silence).isPresent()
                ? SHORT_PAUSE
                : Duration.ofSeconds(Math.max(LONG_PAUSE.toSeconds(), fleet / ROUTINE_VISITS));
    }

    private void advance(WantedBundle bundle, List<RolloutTarget> live) {
        Rollout rollout = bundle.latest();
        Map<String, Optional<NodeFindings>> views = new LinkedHashMap<>();
        live.stream()
                .map(RolloutTarget::name)
                .filter(rollout::covers)
                .forEach(node -> views.put(node, visits.view(node)));
        Waves.Step step = waves.computeIfAbsent(bundle.name(), name -> new Waves(name, rollout, watch, now()))
                .next(views, now());
        if (step instanceof Waves.Admit wave) {
            visits.forget(Set.copyOf(wave.nodes())::contains);
            history.reached(bundle, wave.nodes());
            isSaved = false;
        } else if (step instanceof Waves.Stop stop) {
            stop(bundle, stop.node(), stop.cause());
        } else if (step instanceof Waves.Finish) {
            history.finished(bundle);
            bundle.replace(rollout, rollout.done());
            waves.remove(bundle.name());
            isSaved = false;
        }
    }

    private void stop(WantedBundle bundle, String node, String cause) {
        Rollout rollout = bundle.latest();
        history.rolledBack(
                bundle,
                rollout.version(),
                versionBefore(bundle, rollout).orElse(""),
                RolloutHistory.GUARD,
                node.isEmpty() ? cause : node + ": " + cause);
        bundle.replace(rollout, rollout.stopped(node, cause));
        waves.remove(bundle.name());
        visits.forget(rollout.admitted()::contains);
        isSaved = false;
    }

    private void visited(String node, List<NodeOrder> orders, NodeFindings view, Set<String> changed) {
        for (NodeOrder order : view.hasAnswered() ? orders : List.<NodeOrder>of()) {
            WantedBundle bundle = wanted.find(order.bundle()).orElseThrow();
            if (bundle.plugins()
                    .addAll(view.of(bundle.name()).map(NodePlugin::name).toList())) {
                isSaved = false;
            }
            if (!view.refusals().containsKey(bundle.name()) && !order.taking().isEmpty()) {
                order.taking().forEach(rollout -> rollout.cleared().add(node));
                isSaved = false;
            }
            order.wanted()
                    .filter(rollout -> rollout.state() == State.DONE)
                    .ifPresent(rollout -> history.seen(
                            bundle.subject(rollout.version()),
                            node,
                            changed.contains(bundle.name()) && order.taking().isEmpty(),
                            view.fault(bundle.name(), rollout.version())));
        }
    }

    private Instant now() {
        return context.clock().instant();
    }
}
