package dev.bobbin.device.kubernetes;

import dev.bobbin.api.plugin.PluginContext;
import dev.bobbin.api.settings.ConfigurationException;
import dev.bobbin.api.settings.Settings;
import dev.bobbin.device.cdi.spec.CdiFolders;
import dev.bobbin.device.cdi.spec.VendorTypes;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * The plugin's settings.
 *
 * @param folder of the sockets
 * @param withoutFiles the resources that are offered even though their devices have no files
 * @param timeout for each call to a plugin
 */
record KubernetesSettings(
        Path folder, List<Path> cdiFolders, VendorTypes types, Set<String> withoutFiles, Duration timeout) {
    private static final String PREFIX = "bobbin.nodemanager.kubernetes.";
    static final String FOLDER = PREFIX + "socket-dir";
    static final String TYPES = PREFIX + "types";
    static final String WITHOUT_FILES = PREFIX + "resources-without-files";

    /** The path of a Unix socket has about 106 bytes, and the kubelet's name takes some. */
    private static final int LONGEST_FOLDER = 90;

    static KubernetesSettings read(PluginContext context) {
        Settings settings = context.settings();
        return new KubernetesSettings(
                settings.parse(FOLDER, KubernetesSettings::folder)
                        .orElseThrow(() -> new ConfigurationException(
                                "Set " + FOLDER + " to the folder in which the plugins expect the kubelet.")),
                CdiFolders.named(settings),
                settings.parse(TYPES, unused -> VendorTypes.parse(settings.list(TYPES), context.resourceTypes()))
                        .orElse(new VendorTypes(Map.of(), context.resourceTypes())),
                Set.copyOf(settings.list(WITHOUT_FILES)),
                settings.millis(PREFIX + "call-timeout-ms", Duration.ofSeconds(30)));
    }

    private static Path folder(String text) {
        if (!text.startsWith("/") || text.getBytes(StandardCharsets.UTF_8).length > LONGEST_FOLDER) {
            throw new IllegalArgumentException("'" + text + "' must be an absolute path of at most " + LONGEST_FOLDER
                    + " bytes, to hold Unix sockets");
        }
        return Path.of(text);
    }
}
