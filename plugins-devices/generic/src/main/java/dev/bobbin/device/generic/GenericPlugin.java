package dev.bobbin.device.generic;

import dev.bobbin.api.device.Device;
import dev.bobbin.api.device.DeviceDriver;
import dev.bobbin.api.device.DevicePlugin;
import dev.bobbin.api.device.DriversByType;
import dev.bobbin.api.plugin.PluginContext;
import dev.bobbin.api.resource.ResourceType;
import dev.bobbin.api.resource.ResourceTypes;
import dev.bobbin.api.settings.ConfigurationException;
import dev.bobbin.api.settings.Faults;
import dev.bobbin.api.settings.Setting;
import dev.bobbin.api.settings.Settings;
import dev.bobbin.api.settings.Spelling;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.osgi.service.component.annotations.Component;

/** Offers any device that a pattern of files or a script can find, as any number of resource types. */
@Component
public final class GenericPlugin implements DevicePlugin {
    private static final String PREFIX = "bobbin.nodemanager.generic-devices.";
    private static final List<String> SUFFIXES = List.of("files", "script", "shared-files", "variable", "timeout-ms");

    @Override
    public String name() {
        return "generic";
    }

    @Override
    public boolean isEnabled(Settings settings) {
        return ours(settings).findAny().isPresent();
    }

    @Override
    public DeviceDriver create(PluginContext context) {
        Settings settings = context.settings();
        Faults faults = new Faults();
        Map<String, Setting> types = new TreeMap<>();
        ours(settings).forEach(setting -> {
            String rest = setting.key().substring(PREFIX.length());
            int dot = rest.lastIndexOf('.');
            String suffix = rest.substring(dot + 1);
            if (dot > 0 && SUFFIXES.contains(suffix)) {
                types.putIfAbsent(rest.substring(0, dot), setting);
            } else {
                faults.add(setting.fault("the name must end in a resource type, a dot and one of "
                        + String.join(", ", SUFFIXES) + Spelling.hint(suffix, SUFFIXES)));
            }
        });
        Map<String, DeviceDriver> drivers = new HashMap<>();
        types.forEach((type, first) -> {
            faults.check(() -> requireDeclared(type, first, context.resourceTypes()));
            faults.check(() -> drivers.put(type, driver(type, first, context)));
        });
        faults.throwIfAny();
        return new DriversByType(drivers, context::warn);
    }

    private static Stream<Setting> ours(Settings settings) {
        return settings.startingWith(PREFIX).stream()
                .filter(setting -> !setting.value().isBlank());
    }

    private static void requireDeclared(String type, Setting first, ResourceTypes types) {
        List<String> custom = types.all().stream()
                .map(ResourceType::name)
                .filter(name -> ResourceTypes.DEFAULT.indexOf(name).isEmpty())
                .toList();
        if (!custom.contains(type)) {
            throw new ConfigurationException(first.fault(
                    type + " is no custom resource type that yarn.resource-types lists" + Spelling.hint(type, custom)));
        }
    }

    private static DeviceDriver driver(String type, Setting first, PluginContext context) {
        Settings settings = context.settings();
        String prefix = PREFIX + type + ".";
        Optional<FilePatterns> files = settings.parse(prefix + "files", FilePatterns::parse);
        Optional<Path> script =
                settings.parse(prefix + "script", name -> context.file(name).orElse(Path.of(name)));
        if (files.isPresent() == script.isPresent()) {
            throw new ConfigurationException(first.fault("set one of " + prefix + "files and " + prefix + "script"
                    + (files.isPresent() ? ", not both" : "")));
        }
        Duration timeout = settings.millis(prefix + "timeout-ms", Duration.ofSeconds(10));
        GenericDriver.Source source = files.isPresent()
                ? () -> files.get().find().stream()
                        .map(file -> Device.of(file.toString(), type, List.of(file)))
                        .toList()
                : new DiscoveryScript(type, script.orElseThrow(), timeout);
        String variable = settings.parse(prefix + "variable", GenericPlugin::variable)
                .orElse("BOBBIN_DEVICES_" + type.toUpperCase(Locale.ROOT).replaceAll("\\W", "_"));
        return new GenericDriver(
                source,
                variable,
                settings.parse(prefix + "shared-files", FilePatterns::parse).orElse(FilePatterns.NONE));
    }

    private static String variable(String name) {
        if (!name.matches("[A-Za-z_]\\w*")) {
            throw new IllegalArgumentException("'" + name + "' is not the name of an environment variable");
        }
        return name;
    }
}
