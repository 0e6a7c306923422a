package dev.bobbin.config;

import dev.bobbin.api.plugin.PluginContext;
import dev.bobbin.api.resource.ResourceTypes;
import dev.bobbin.api.settings.ConfigurationException;
import dev.bobbin.api.settings.Faults;
import dev.bobbin.api.settings.Settings;
import java.net.InetSocketAddress;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** The site files of one directory. */
final class LoadedConfiguration implements Configuration {
    private static final List<String> SITE_FILES = List.of(
            "core-site.xml",
            "hdfs-site.xml",
            "mapred-site.xml",
            "yarn-site.xml",
            "resource-types.xml",
            "node-resources.xml");
    private static final String STATE_DIRECTORY = "bobbin.state-dir";

    private final Path directory;
    private final Map<String, String> environment;
    private final List<String> overlays;
    private final Layers layers;
    private final Settings settings;
    private final ResourceTypes resourceTypes;
    private final Addresses addresses;
    private final Protection protection;
    private final Path stateDirectory;
    private final Optional<String> manager;
    private final List<String> warnings = new ArrayList<>();

    private LoadedConfiguration(
            Path directory,
            Map<String, String> environment,
            List<String> overlays,
            ResourceTypes earlier,
            Faults faults) {
        this.overlays = overlays;
        this.directory = directory;
        this.environment = environment;
        layers = readSiteFiles(faults);
        settings = layers.expand(environment, faults);
        resourceTypes = ResourceTypeSettings.read(settings, earlier, faults, warnings::add);
        manager = Optional.empty();
        List<String> managers = faults.read(() -> Managers.ids(settings), List.<String>of());
        protection = faults.read(() -> Protection.of(settings), new Protection(false, false, false));
        addresses = new Addresses(settings, protection, managers.stream().findFirst());
        addresses.check(faults, warnings::add);
        managers.stream()
                .skip(1)
                .forEach(id -> new Addresses(settings, protection, Optional.of(id)).check(faults, unused -> {}));
        stateDirectory = faults.read(this::readStateDirectory, directory);
        warnings.addAll(MissingFeatures.warnings(settings));
        // A fault in an address has been noted above.
        warnings.addAll(new Faults().read(() -> Exposure.warnings(settings, protection, addresses), List.of()));
    }

    private LoadedConfiguration(LoadedConfiguration files, String manager) {
        this.manager = Optional.of(manager);
        directory = files.directory;
        environment = files.environment;
        overlays = files.overlays;
        layers = files.layers;
        settings = files.settings;
        resourceTypes = files.resourceTypes;
        protection = files.protection;
        addresses = new Addresses(settings, protection, this.manager);
        stateDirectory = files.stateDirectory;
        warnings.addAll(files.warnings);
    }

    @Override
    public Configuration ofManager(String id) {
        return new LoadedConfiguration(this, id);
    }

    static Configuration load(Path directory, Map<String, String> environment, String... overlays) {
        return load(directory, environment, List.of(overlays), ResourceTypes.DEFAULT);
    }

    @Override
    public Configuration reloaded() {
        Configuration next = load(directory, environment, overlays, resourceTypes);
        return manager.map(next::ofManager).orElse(next);
    }

    private static Configuration load(
            Path directory, Map<String, String> environment, List<String> overlays, ResourceTypes earlier) {
        Faults faults = new Faults();
        Configuration configuration = read(directory, environment, overlays, earlier, faults);
        faults.throwIfAny();
        return configuration;
    }

    static Configuration read(
            Path directory,
            Map<String, String> environment,
            List<String> overlays,
            ResourceTypes earlier,
            Faults faults) {
        if (!Files.isDirectory(directory)) {
            throw new ConfigurationException("The configuration directory " + directory
                    + (Files.exists(directory) ? " is a file; name the directory that holds it" : " does not exist"));
        }
        return new LoadedConfiguration(directory.toAbsolutePath(), environment, overlays, earlier, faults);
    }

    private Layers readSiteFiles(Faults faults) {
        List<List<Declaration>> files = Stream.concat(SITE_FILES.stream(), overlays.stream())
                .map(name ->
                        faults.read(() -> SiteFileReader.read(directory, name, warnings::add), List.<Declaration>of()))
                .toList();
        if (SITE_FILES.stream().map(directory::resolve).noneMatch(Files::exists)) {
            warnings.add(directory + " has no yarn-site.xml or other site file, so every setting has its default");
        }
        Layers result = Layers.ofDefaults(defaults(files));
        for (List<Declaration> file : files) {
            result = result.with(file, warnings::add);
        }
        return result;
    }

    /** What Hadoop's default files and start scripts define, as far as site files commonly refer to it. */
    private Map<String, String> defaults(List<List<Declaration>> files) {
        Map<String, String> defaults = new HashMap<>(Map.of(
                STATE_DIRECTORY,
                defaultStateDirectory().toString(),
                "fs.defaultFS",
                "file:///",
                "hadoop.tmp.dir",
                "/tmp/hadoop-${user.name}",
                "hadoop.log.dir",
                environment.getOrDefault("HADOOP_LOG_DIR", "${" + STATE_DIRECTORY + "}/logs"),
                "yarn.log.dir",
                "${hadoop.log.dir}",
                "yarn.nodemanager.remote-app-log-dir",
                "/tmp/logs",
                "yarn.timeline-service.hostname",
                Addresses.LOOPBACK));
        for (Endpoint endpoint : Endpoint.values()) {
            boolean isBound = files.stream()
                    .flatMap(List::stream)
                    .anyMatch(declaration -> declaration.key().equals(endpoint.bindHostKey())
                            && !declaration.value().orElse("").isBlank());
            defaults.put(endpoint.hostnameKey(), isBound ? "${" + endpoint.bindHostKey() + "}" : Addresses.LOOPBACK);
        }
        return defaults;
    }

    private Path defaultStateDirectory() {
        String states = environment.getOrDefault("XDG_STATE_HOME", "");
        return states.startsWith("/")
                ? Path.of(states, "bobbin")
                : Path.of(System.getProperty("user.home"), ".local", "state", "bobbin");
    }

    private Path readStateDirectory() {
        return settings.parse(STATE_DIRECTORY, text -> {
                    if (text.contains("${") || text.startsWith("~")) {
                        throw new IllegalArgumentException(
                                "'" + text + "' has a variable or a '~' that nothing expands");
                    }
                    return text.startsWith("file:") ? Path.of(URI.create(text)) : directory.resolve(text);
                })
                .orElseGet(this::defaultStateDirectory);
    }

    @Override
    public Path directory() {
        return directory;
    }

    @Override
    public Settings settings() {
        return settings;
    }

    @Override
    public ResourceTypes resourceTypes() {
        return resourceTypes;
    }

    @Override
    public Protection protection() {
        return protection;
    }

    @Override
    public Path stateDirectory() {
        return stateDirectory;
    }

    @Override
    public InetSocketAddress address(Endpoint endpoint) {
        return addresses.address(endpoint);
    }

    @Override
    public InetSocketAddress bindAddress(Endpoint endpoint) {
        return addresses.bindAddress(endpoint);
    }

    @Override
    public boolean hasAddress(Endpoint endpoint) {
        return addresses.isSet(endpoint);
    }

    @Override
    public List<String> warnings() {
        return List.copyOf(warnings);
    }

    @Override
    public void requireSupported() {
        List<String> refusals = new ArrayList<>(MissingProtections.refusals(settings));
        // A fault in the address itself has been noted at the loading.
        new Faults().read(addresses::nodeNameFault, Optional.<String>empty()).ifPresent(refusals::add);
        if (!refusals.isEmpty()) {
            throw new ConfigurationException(refusals);
        }
    }

    @Override
    public PluginContext pluginContext(Consumer<String> pluginWarnings, Consumer<Path> filesAskedFor) {
        return new PluginContext() {
            @Override
            public Settings settings() {
                return settings;
            }

            @Override
            public Settings settingsWith(String fileName) {
                Faults faults = new Faults();
                Settings overlaid = layers.with(
                                SiteFileReader.read(directory, fileName, pluginWarnings), pluginWarnings)
                        .expand(environment, faults);
                faults.throwIfAny();
                return overlaid;
            }

            @Override
            public Optional<Path> file(String name) {
                Path file = directory.resolve(name);
                filesAskedFor.accept(file);
                return Optional.of(file).filter(Files::exists);
            }

            @Override
            public ResourceTypes resourceTypes() {
                return resourceTypes;
            }

            @Override
            public void warn(String message) {
                pluginWarnings.accept(message);
            }
        };
    }
}
