package dev.bobbin.resourcemanager.rollout;

import dev.bobbin.api.resource.ResourceTypes;
import dev.bobbin.config.AtomicFiles;
import dev.bobbin.daemon.state.StateFile;
import dev.bobbin.daemon.store.Codec;
import dev.bobbin.host.PluginException;
import dev.bobbin.host.PluginException.Fault;
import dev.bobbin.host.PluginJar;
import dev.bobbin.host.TrustedSigners;
import dev.bobbin.resourcemanager.history.ChangeRequest;
import dev.bobbin.resourcemanager.rollout.Rollout.State;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The wanted bundles and their jars, in the state directory. The ResourceManager runs none of them. Only {@link #jar} is thread-safe. */
final class WantedPlugins {
    private record Stored(List<WantedBundle> bundles) {}

    /** A revision means nothing once its change has been made. */
    private record StoredRequest(String who, String reason) {}

    private final Path file;
    private final Path jars;
    private final TrustedSigners signers;
    private final Codec codec = new Codec(() -> ResourceTypes.DEFAULT)
            .storing(
                    ChangeRequest.class,
                    StoredRequest.class,
                    request -> new StoredRequest(request.who(), request.reason()),
                    stored -> new ChangeRequest(stored.who(), stored.reason()));
    private final SortedMap<String, WantedBundle> bundles = new TreeMap<>();

    WantedPlugins(Path stateDirectory, TrustedSigners signers) throws IOException {
        this.signers = signers;
        file = stateDirectory.resolve("rollouts.json");
        jars = Files.createDirectories(stateDirectory.resolve("rollouts-v1"));
        if (Files.exists(file)) {
            byte[] json = Files.readAllBytes(file);
            try {
                codec.decode(json, Stored.class).bundles().forEach(bundle -> bundles.put(bundle.name(), bundle));
            } catch (IOException e) {
                throw StateFile.unreadable(file, "leave the nodes' device plugins as they are");
            }
        }
    }

    Collection<WantedBundle> all() {
        return bundles.values();
    }

    Optional<WantedBundle> find(String bundle) {
        return Optional.ofNullable(bundles.get(bundle));
    }

    WantedBundle add(String name, Rollout rollout) {
        WantedBundle bundle =
                bundles.computeIfAbsent(name, key -> new WantedBundle(key, new HashSet<>(), new ArrayList<>()));
        bundle.rollouts().add(rollout);
        return bundle;
    }

    /** Keeps a jar until the next {@link #save}, and from then on for as long as a roll-out needs it. */
    PluginJar keep(byte[] content) throws IOException {
        Path incoming = jars.resolve("incoming");
        try {
            AtomicFiles.write(incoming, content);
            PluginJar jar = PluginJar.inspect(incoming, signers);
            Path kept = path(jar.bundle(), jar.version());
            if (!Files.exists(kept)) {
                AtomicFiles.move(incoming, kept);
            } else if (Files.mismatch(incoming, kept) >= 0) {
                throw new PluginException(
                        Fault.CONFLICT,
                        "The bundle " + jar.origin()
                                + " is already installed. A changed jar needs a higher Bundle-Version.");
            }
            return jar;
        } finally {
            Files.deleteIfExists(incoming);
        }
    }

    byte[] jar(String bundle, String version) {
        try {
            return Files.readAllBytes(path(bundle, version));
        } catch (IOException e) {
            throw new PluginException(
                    Fault.CONFLICT,
                    "The ResourceManager cannot read its copy of the jar (" + e + "). Install it again.");
        }
    }

    private Path path(String bundle, String version) {
        return jars.resolve(bundle + "@" + version + ".jar");
    }

    void save() throws IOException {
        all().forEach(WantedBundle::trim);
        AtomicFiles.write(file, codec.encode(new Stored(List.copyOf(all()))));
        Set<Path> needed = all().stream()
                .flatMap(bundle -> bundle.rollouts().stream()
                        .filter(each -> each.state() == State.ROLLING || each.state() == State.DONE)
                        .map(each -> path(bundle.name(), each.version())))
                .collect(Collectors.toSet());
        try (Stream<Path> files = Files.list(jars)) {
            for (Path jar : files.filter(each -> !needed.contains(each)).toList()) {
                Files.delete(jar);
            }
        }
    }
}
