package dev.bobbin.config;

import dev.bobbin.api.plugin.PluginContext;
import dev.bobbin.api.resource.ResourceTypes;
import dev.bobbin.api.settings.ConfigurationException;
import dev.bobbin.api.settings.Faults;
import dev.bobbin.api.settings.Setting;
import dev.bobbin.api.settings.Settings;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Consumer;

/** A configuration directory as it was when it was loaded. It gathers the warnings of those who read it. Thread-safe. */
public final class Configuration {
    private final SiteDirectory site;
    private final Layers layers;
    private final Settings written;
    private final Settings settings;
    private final ResourceTypes resourceTypes;
    private final Protection protection;
    private final Path stateDirectory;
    private final Optional<String> manager;
    private final Addresses addresses;
    private final Warnings warnings;
    private final Map<String, List<Declaration>> replacedFiles;

    private Configuration(SiteDirectory site, ResourceTypes earlier, Faults faults, boolean isInspected) {
        this.site = site;
        warnings = new Warnings();
        layers = site.read(faults, warnings::add);
        written = layers.expand(site.environment(), faults);
        Settings lenient = written.lenient(PropertyTable::isLenient, warnings::add);
        settings = isInspected ? lenient.noting(faults) : lenient;
        resourceTypes = ResourceTypeSettings.read(settings, earlier, faults, warnings::add);
        manager = Optional.empty();
        replacedFiles = Map.of();
        List<String> managers = faults.read(() -> Managers.ids(settings), List.<String>of());
        protection = faults.read(() -> Protection.of(settings), new Protection(false, false, false));
        addresses = new Addresses(settings, protection, managers.stream().findFirst());
        addresses.check(faults, warnings::add);
        managers.stream()
                .skip(1)
                .forEach(id -> new Addresses(settings, protection, Optional.of(id)).check(faults, unused -> {}));
        stateDirectory = faults.read(() -> site.stateDirectory(settings), site.path());
        // A fault in an address has been noted above.
        new Faults()
                .check(() -> Exposure.warnings(settings, protection, addresses).forEach(warnings::add));
    }

    private Configuration(Configuration files, Optional<String> manager, Map<String, List<Declaration>> replacedFiles) {
        this.manager = manager;
        this.replacedFiles = replacedFiles;
        site = files.site;
        layers = files.layers;
        written = files.written;
        settings = files.settings;
        resourceTypes = files.resourceTypes;
        protection = files.protection;
        stateDirectory = files.stateDirectory;
        addresses = manager.isEmpty() ? files.addresses : new Addresses(settings, protection, manager);
        warnings = files.warnings;
    }

    /**
     * Reads the site files of a Hadoop configuration directory. Any of them may be missing.
     *
     * @throws ConfigurationException with every fault found
     */
    public static Configuration load(Path directory) {
        return load(directory, System.getenv());
    }

    /** As {@link #load(Path)}, with one more file of the directory laid over the site files. */
    public static Configuration load(Path directory, String overlay) {
        return load(directory, System.getenv(), overlay);
    }

    public static Configuration load(Path directory, Overrides overrides) {
        return load(new SiteDirectory(directory, System.getenv(), List.of(), overrides), ResourceTypes.DEFAULT);
    }

    static Configuration load(Path directory, Map<String, String> environment, String... overlays) {
        return load(
                new SiteDirectory(directory, environment, List.of(overlays), Overrides.NONE), ResourceTypes.DEFAULT);
    }

    private static Configuration load(SiteDirectory site, ResourceTypes earlier) {
        Faults faults = new Faults();
        Configuration configuration = new Configuration(site, earlier, faults, false);
        faults.throwIfAny();
        return configuration;
    }

    /**
     * As {@link #load(Path)}, but notes the faults and goes on with stand-ins, so that a validator can look for more.
     * The readers of flags and numbers in its {@link #settings} do the same.
     *
     * @throws ConfigurationException if there is no such directory
     */
    public static Configuration inspect(Path directory, Faults faults) {
        return new Configuration(
                new SiteDirectory(directory, System.getenv(), List.of(), Overrides.NONE),
                ResourceTypes.DEFAULT,
                faults,
                true);
    }

    /**
     * The same files as they are now. Every resource type keeps its index.
     *
     * @throws ConfigurationException with every fault found, of which one is a type that has gone or changed its unit
     */
    public Configuration reloaded() {
        return new Configuration(load(site.reopened(), resourceTypes), manager, replacedFiles);
    }

    /**
     * The same, with properties in the place of a file that {@link #settingsWith} would read.
     *
     * @param source names them in messages
     */
    public Configuration replacing(String fileName, Map<String, String> properties, String source) {
        Map<String, List<Declaration>> replaced = new HashMap<>(replacedFiles);
        replaced.put(
                fileName,
                properties.entrySet().stream()
                        .map(each -> new Declaration(each.getKey(), Optional.of(each.getValue()), false, source))
                        .toList());
        return new Configuration(this, manager, replaced);
    }

    /** Whether something is {@link #replacing} a file. */
    public boolean isReplaced(String fileName) {
        return replacedFiles.containsKey(fileName);
    }

    /** What one more file of the directory says now, whatever is {@link #replacing} it. Variables are not expanded. */
    public Map<String, String> declaredOnDisk(String fileName) {
        Map<String, String> properties = new TreeMap<>();
        SiteFileReader.read(site.path(), fileName, warning -> {})
                .forEach(each -> each.value().ifPresent(value -> properties.put(each.key(), value)));
        return properties;
    }

    private List<Declaration> declarations(String fileName, Consumer<String> warnings) {
        List<Declaration> replacement = replacedFiles.get(fileName);
        return replacement != null ? replacement : SiteFileReader.read(site.path(), fileName, warnings);
    }

    /** The settings with their variables as they are written, for showing: a variable may stand for a secret. */
    public Settings unexpanded() {
        return new Settings(List.copyOf(layers.unexpanded().values()));
    }

    public Path directory() {
        return site.path();
    }

    /** The site files over the defaults that variables may refer to. */
    public Settings settings() {
        return settings;
    }

    public ResourceTypes resourceTypes() {
        return resourceTypes;
    }

    public Protection protection() {
        return protection;
    }

    /** Where a daemon keeps its state: {@code bobbin.state-dir}. */
    public Path stateDirectory() {
        return stateDirectory;
    }

    /** The same, with the addresses of one of the {@link Managers#ids}. Otherwise they are those of the first. */
    public Configuration ofManager(String id) {
        return new Configuration(this, Optional.of(id), replacedFiles);
    }

    /** The address at which others reach a server. Unresolved, and loopback unless configured. */
    public InetSocketAddress address(Endpoint endpoint) {
        return addresses.address(endpoint);
    }

    /** The {@link #address} of a server at each ResourceManager. */
    public List<InetSocketAddress> addresses(Endpoint endpoint) {
        List<String> ids = Managers.ids(settings);
        return ids.isEmpty()
                ? List.of(address(endpoint))
                : ids.stream().map(id -> ofManager(id).address(endpoint)).toList();
    }

    /** The address on which a server listens: {@link #address}, unless a {@code bind-host} is set. Unresolved. */
    public InetSocketAddress bindAddress(Endpoint endpoint) {
        return addresses.bindAddress(endpoint);
    }

    /** The port on which a web server speaks HTTPS besides HTTP on its own, if {@code yarn.http.policy} asks for both. */
    public Optional<Integer> secondTlsPort(Endpoint web) {
        return Protection.addsTls(settings)
                ? Optional.of(new Addresses(settings, protection.withTls(), addresses.manager())
                        .bindAddress(web)
                        .getPort())
                : Optional.empty();
    }

    /** Whether the settings say where a server listens: by its address, its daemon's host name, or a {@code bind-host}. */
    public boolean hasAddress(Endpoint endpoint) {
        return addresses.isSet(endpoint);
    }

    /** What was accepted but is probably not what the operator meant, as far as the settings have been read. */
    public List<String> warnings() {
        PropertyTable.warnings(settings).forEach(warnings::add);
        return warnings.all();
    }

    /** Passes on the {@link #warnings} so far, and each later one. */
    public void reportWarnings(Consumer<String> listener) {
        PropertyTable.warnings(settings).forEach(warnings::add);
        warnings.forward(listener);
    }

    /** Adds to the {@link #warnings}, so that a daemon's log and {@code bobbin check} say the same. */
    public void warn(String warning) {
        warnings.add(warning);
    }

    /**
     * A daemon calls this before it serves anything, so that it never runs open where the operator asked for protection.
     *
     * @throws ConfigurationException if a feature is on that Bobbin lacks and that would be unsafe to ignore, or
     *     a node has a name that Hadoop's clients cannot read
     */
    public void requireSupported() {
        List<String> refusals = new ArrayList<>(PropertyTable.refusals(settings));
        // A fault in the address itself has been noted at the loading.
        new Faults().read(addresses::nodeNameFault, Optional.<String>empty()).ifPresent(refusals::add);
        if (!refusals.isEmpty()) {
            throw new ConfigurationException(refusals);
        }
    }

    /** The site files under one more, such as {@code ssl-server.xml}, which is read now and may be missing. */
    public Settings settingsWith(String fileName) {
        return pluginContext(warning -> {}).settingsWith(fileName);
    }

    /** What a plugin may read. Files other than the site files are read when it asks for them. */
    public PluginContext pluginContext(Consumer<String> warnings) {
        return pluginContext(warnings, file -> {});
    }

    /** As {@link #pluginContext(Consumer)}, and tells of each path that {@link PluginContext#file} is about to look at. */
    public PluginContext pluginContext(Consumer<String> warnings, Consumer<Path> filesAskedFor) {
        return new PluginContext() {
            @Override
            public Settings settings() {
                return written.lenient(PropertyTable::isLenient, warnings);
            }

            @Override
            public Settings settingsWith(String fileName) {
                Faults faults = new Faults();
                List<Declaration> file = declarations(fileName, warnings);
                Settings overlaid = layers.with(file, warnings).expand(site.environment(), faults);
                faults.throwIfAny();
                return overlaid.lenient(PropertyTable::isLenient, warnings);
            }

            @Override
            public Optional<Path> file(String name) {
                Path file = site.path().resolve(name);
                filesAskedFor.accept(file);
                return Optional.of(file).filter(Files::exists);
            }

            @Override
            public ResourceTypes resourceTypes() {
                return resourceTypes;
            }

            @Override
            public void warn(String message) {
                warnings.accept(message);
            }

            @Override
            public boolean reportUnread(Setting setting) {
                Optional<KnownProperty> row = PropertyTable.find(setting.key())
                        .filter(known -> known.treatment() != KnownProperty.Treatment.HONOURED);
                row.flatMap(known -> known.warning(setting)).ifPresent(warnings);
                return row.isPresent();
            }
        };
    }
}
